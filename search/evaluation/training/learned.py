"""Train the learned ranker: scikit-learn for its first pass, LightGBM for its trees."""

import warnings
from collections.abc import Mapping, Sequence
from functools import cache

import numpy as np
from numpy.typing import NDArray

from search.evaluation.training.examples import RELATED, RIGHT, UNJUDGED, Example
from search.ranking.learned.model import FirstPass, standardised
from search.ranking.learned.tokens import DIMENSIONS

TREES = 300
LIKELIHOOD_TREES = 200
SIEVE_TREES = 100
_TREE_SETTINGS = {
    "num_leaves": 7,
    "min_data_in_leaf": 40,
    "feature_fraction": 0.15,
    "bagging_fraction": 0.8,
    "bagging_freq": 1,
    "lambda_l2": 10,
    "max_bin": 31,
    "use_missing": False,
    "deterministic": True,
    "force_col_wise": True,
    "num_threads": 1,
    "verbose": -1,
}
_RELATED_WORTH = 0.12
_FOR_ORDER = {
    "objective": "lambdarank",
    "label_gain": [0, _RELATED_WORTH, 1],
    "lambdarank_truncation_level": 8,
    "learning_rate": 0.06,
}
# LambdaRank compares formulas only within a term, so its scores cannot say that a term has no answer at all.
_FOR_LIKELIHOOD = {"objective": "cross_entropy", "learning_rate": 0.08, "num_leaves": 15, "feature_fraction": 0.2}
_FOR_SIEVE = _FOR_LIKELIHOOD | {"learning_rate": 0.12, "feature_fraction": 0.4}
# Those of a Shortlist's own signals that tell the most.
_CHEAP_SIGNALS = [
    f"{family}.{name}"
    for family, names in {
        "nearness": "promise before after core_before core_after alone_before own_before displays_before "
        "displays_after formulas_before mentions_around mentions_later",
        "mention": "order emphasised fresh longer_term_uses extended_right",
        "heading": "names_term names_it_alone nearest_distance nearest_displays",
        "box": "kind names_term",
        "place": "in_section displays_in_section formulas_in_section section_density displays_in_document "
        "displays_since_first_mention share_of_mentions_before after_display repeats",
        "document": "rank own_name foreign_share mentions density alone_share length display_density",
        "form": "display",
        "agreement": "documents",
    }.items()
    for name in names.split()
]
_SIGNAL_SCALE = 0.1  # of a standardised signal beside a token, for one penalty to suit both
_USUAL_RIGHT_COUNT = 12


class LearnedTrainer:
    """Trains on all folds but one. The trees must meet the first pass as it behaves on terms that it has not seen,
    so each fold's signals come from a first pass that was trained without that fold as well.
    """

    def __init__(self, examples: Sequence[Example], folds: Mapping[str, int]) -> None:
        self._examples, self._folds = examples, folds
        self._first_pass = cache(self._train_first_pass)

    def train(self, without_fold: int | None) -> dict[str, str]:
        """The text of each of the model's files. With no fold, it is trained on every term."""
        import lightgbm

        examples = self._outside(frozenset({without_fold}))
        unseen = (self._first_pass(frozenset({without_fold, self._folds[each.term_key]}) - {None}) for each in examples)
        extended = [first_pass.extend(each.sheet) for first_pass, each in zip(unseen, examples, strict=True)]
        grades = np.concatenate([example.grades for example in examples])
        signals, names = np.concatenate([signals for _, signals in extended]), list(extended[0][0])
        worth, doubts = _worth_and_doubts(examples)
        sizes = [len(example.grades) for example in examples]
        by_grade = lightgbm.Dataset(signals, np.maximum(grades, 0), weight=doubts, group=sizes, feature_name=names)
        by_worth = lightgbm.Dataset(signals, worth, weight=doubts, feature_name=names)
        return {
            "sieve.txt": train_sieve(examples),
            "first-pass.json": self._first_pass(frozenset({without_fold}) - {None}).dump(),
            "trees.txt": lightgbm.train(_TREE_SETTINGS | _FOR_ORDER, by_grade, TREES).model_to_string(),
            "likelihood.txt": lightgbm.train(
                _TREE_SETTINGS | _FOR_LIKELIHOOD, by_worth, LIKELIHOOD_TREES
            ).model_to_string(),
        }

    def _outside(self, folds: frozenset[int | None]) -> list[Example]:
        return [example for example in self._examples if self._folds[example.term_key] not in folds]

    def _train_first_pass(self, without_folds: frozenset[int | None]) -> FirstPass:
        from scipy import sparse
        from sklearn.exceptions import ConvergenceWarning
        from sklearn.linear_model import LogisticRegression

        examples = self._outside(without_folds)
        sheets = [example.sheet for example in examples]
        signals = np.concatenate([sheet.columns(sheets[0].signal_names) for sheet in sheets])
        mean, deviation = signals.mean(0, dtype=float), signals.std(0, dtype=float) + 1e-3
        tokens = [
            sparse.vstack(
                [sparse.csr_matrix((b.values, (b.owners, b.tokens)), (len(b.sizes), DIMENSIONS)) for b in bags]
            )
            for bags in ([sheet.wording for sheet in sheets], [sheet.symbols for sheet in sheets])
        ]
        columns = sparse.hstack([*tokens, standardised(signals, mean, deviation) * _SIGNAL_SCALE], format="csr")
        right = np.concatenate([example.grades for example in examples]) == RIGHT
        model = LogisticRegression(C=0.5, solver="liblinear", dual=True, max_iter=30, random_state=0)
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):  # it has long been near enough
            model.fit(columns, right, sample_weight=_weights(examples) * np.where(right, 3, 1))
        wording, symbols, weights = np.split(model.coef_[0], [DIMENSIONS, 2 * DIMENSIONS])
        exact = FirstPass(
            sheets[0].signal_names,
            mean,
            deviation,
            weights * _SIGNAL_SCALE,
            wording,
            symbols,
            float(model.intercept_[0]),
        )
        return FirstPass.parse(exact.dump())


def train_sieve(examples: Sequence[Example]) -> str:
    import lightgbm

    worth, doubts = _worth_and_doubts(examples)
    signals = np.concatenate([example.sheet.columns(_CHEAP_SIGNALS) for example in examples])
    rows = lightgbm.Dataset(signals, worth, weight=doubts, feature_name=_CHEAP_SIGNALS)
    return lightgbm.train(_TREE_SETTINGS | _FOR_SIEVE, rows, SIEVE_TREES).model_to_string()


def _worth_and_doubts(examples: Sequence[Example]) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    grades = np.concatenate([example.grades for example in examples])
    doubts = np.concatenate([np.where(each.grades == UNJUDGED, each.doubt, 1) * each.weight for each in examples])
    return (grades == RIGHT) + _RELATED_WORTH * (grades == RELATED), doubts


def _weights(examples: Sequence[Example]) -> NDArray[np.float64]:
    """A term with many right answers does not drown one with few."""
    weights = []
    for example in examples:
        right, unjudged = example.grades == RIGHT, example.grades == UNJUDGED
        weights.append(
            np.select([right, unjudged], [np.sqrt(_USUAL_RIGHT_COUNT / max(right.sum(), 3)), example.doubt], 1)
        )
    return np.concatenate(weights)
