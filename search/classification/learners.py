"""The learners of scikit-learn and LightGBM, each trained and then copied into plain arrays."""

import warnings
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_matrix
from sklearn.ensemble import ExtraTreesClassifier, RandomForestClassifier
from sklearn.exceptions import ConvergenceWarning
from sklearn.naive_bayes import ComplementNB, MultinomialNB
from sklearn.svm import LinearSVC

from search.classification.methods import Learner
from search.classification.model import Boosted, Forest, Linear, Predictor
from search.classification.vectors import Floats, Indexes

_SMOTE_NEIGHBOURS = 5
_KEPT_BITS = np.uint32(0xFFFFE000)  # ten of the mantissa; with the rest zero, a saved model is half the size


@dataclass(frozen=True)
class Table:
    """Training rows. `measured` are the places of the columns that hold measurements and not words."""

    rows: csr_matrix
    classes: Indexes
    weights: NDArray[np.float64]
    measured: Indexes

    def part(self, places: NDArray[np.intp]) -> "Table":
        return replace(self, rows=self.rows[places], classes=self.classes[places], weights=self.weights[places])


def learn(learner: Learner, table: Table) -> Predictor:
    """The predictor has a score for each class that the table holds, in order."""
    if learner.smote:
        table = oversampled(table)
    match learner.name:
        case "svm":
            return _svm(learner, table)
        case "bayes" | "complement bayes":
            return _bayes(learner, table)
        case "boosting":
            return _boosting(learner, table)
        case "forest":
            forest = RandomForestClassifier(learner.trees, min_samples_leaf=int(learner.smoothing), random_state=0)
            return _forest(forest, table, np.arange(table.rows.shape[1], dtype=np.int32))
        case "shape forest":
            leaf = int(learner.smoothing)
            forest = ExtraTreesClassifier(learner.trees, min_samples_leaf=leaf, max_features=0.3, random_state=0)
            return _forest(forest, table, table.measured)


def oversampled(table: Table) -> Table:
    """SMOTE brings each class up to the largest. A class of one document has no neighbour to mix with."""
    from imblearn.over_sampling import SMOTE

    sizes = np.bincount(table.classes)
    rows, classes = table.rows, table.classes
    for rare in np.flatnonzero((sizes > 1) & (sizes < sizes.max())):
        neighbours = min(_SMOTE_NEIGHBOURS, int(sizes[rare]) - 1)
        smote = SMOTE(sampling_strategy={rare: sizes.max()}, k_neighbors=neighbours, random_state=0)
        rows, classes = smote.fit_resample(rows, classes)
    return replace(table, rows=rows, classes=classes, weights=np.r_[table.weights, np.ones(len(classes) - sizes.sum())])


def _svm(learner: Learner, table: Table) -> Linear:
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        svm = LinearSVC(C=1 / learner.smoothing, dual=True, tol=0.01, random_state=0)
        svm.fit(table.rows, table.classes, table.weights)
    return _linear(_a_column_a_class(svm.coef_.T), _a_column_a_class(svm.intercept_))


def _bayes(learner: Learner, table: Table) -> Linear:
    if learner.name == "bayes":
        bayes = MultinomialNB(alpha=learner.smoothing).fit(table.rows, table.classes, table.weights)
        return Linear(bayes.feature_log_prob_.T.astype(np.float32), bayes.class_log_prior_.astype(np.float32))
    is_word = np.ones(table.rows.shape[1], np.float32)
    is_word[table.measured] = 0
    bayes = ComplementNB(alpha=learner.smoothing).fit(table.rows.multiply(is_word), table.classes, table.weights)
    weights = bayes.feature_log_prob_ - bayes.feature_log_prob_.mean(axis=0)
    return _linear((weights * is_word).T, np.zeros(len(weights)))


def _a_column_a_class(scores: NDArray[Any]) -> NDArray[Any]:
    """Of two classes, scikit-learn scores only the second."""
    return np.concatenate([-scores, scores], axis=-1) if scores.shape[-1] == 1 else scores


def _linear(weights: NDArray[Any], biases: NDArray[Any]) -> Linear:
    bits = np.ascontiguousarray(weights, np.float32).view(np.uint32)
    return Linear((bits & _KEPT_BITS).view(np.float32), biases.astype(np.float32))


def _forest(forest: Any, table: Table, columns: Indexes) -> Forest:
    rows = table.rows[:, columns]
    forest.fit(rows.toarray() if columns is table.measured else rows, table.classes, table.weights)
    trees = [estimator.tree_ for estimator in forest.estimators_]
    roots = np.cumsum([0, *(tree.node_count for tree in trees[:-1])], dtype=np.int32)
    is_leaf = np.concatenate([tree.children_left < 0 for tree in trees])
    feature = np.concatenate([columns[np.maximum(tree.feature, 0)] for tree in trees])
    left = np.concatenate([tree.children_left + root for tree, root in zip(trees, roots, strict=True)])
    right = np.concatenate([tree.children_right + root for tree, root in zip(trees, roots, strict=True)])
    feature[is_leaf], left[is_leaf], right[is_leaf] = -1, np.arange(is_leaf.sum()), 0
    thresholds = _rounded_down(np.concatenate([tree.threshold for tree in trees]))
    leaves = np.concatenate([tree.value[:, 0] for tree in trees])[is_leaf].astype(np.float32)
    return Forest(roots, feature, thresholds, left.astype(np.int32), right.astype(np.int32), leaves)


def _boosting(learner: Learner, table: Table) -> Boosted:
    import lightgbm  # here, as it needs the system's OpenMP, which the other learners can do without

    present, classes = np.unique(table.classes, return_inverse=True)
    options = {"objective": "multiclass", "num_class": len(present), "num_leaves": 8, "learning_rate": 0.15}
    options |= {"feature_fraction": 0.3, "min_data_in_leaf": 2, "min_data_in_bin": 1, "max_bin": 15}
    options |= {"lambda_l2": learner.smoothing, "num_threads": 1, "force_col_wise": True, "verbose": -1, "seed": 0}
    booster = lightgbm.train(options, lightgbm.Dataset(table.rows, classes, weight=table.weights), learner.trees)
    nodes: list[tuple[int, float, int, int]] = []
    leaves: list[NDArray[np.float64]] = []

    def copy(node: dict[str, Any], column: int) -> int:
        place = len(nodes)
        nodes.append((-1, 0, len(leaves), 0))
        if "leaf_value" in node:
            leaves.append(node["leaf_value"] * (np.arange(len(present)) == column))
        else:
            sides = copy(node["left_child"], column), copy(node["right_child"], column)
            nodes[place] = (node["split_feature"], node["threshold"], *sides)
        return place

    trees = booster.dump_model()["tree_info"]
    roots = [copy(tree["tree_structure"], number % len(present)) for number, tree in enumerate(trees)]
    feature, thresholds, left, right = zip(*nodes, strict=True)
    return Boosted(
        roots=np.array(roots, np.int32),
        feature=np.array(feature, np.int32),
        threshold=_rounded_down(thresholds),
        left=np.array(left, np.int32),
        right=np.array(right, np.int32),
        leaves=np.array(leaves, np.float32),
    )


def _rounded_down(thresholds: Iterable[float]) -> Floats:
    """In single precision, such that every single-precision value still falls on the same side."""
    exact = np.fromiter(thresholds, np.float64)
    near = exact.astype(np.float32)
    return np.where(near > exact, np.nextafter(near, np.float32(-np.inf)), near)
