"""Train a model. Cross-validation within the training documents sets its members' weights."""

import time
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize_scalar
from scipy.special import log_softmax

from search.classification import figures
from search.classification.errors import ClassifierError
from search.classification.examples import Example
from search.classification.features import MEASURED
from search.classification.learners import Table, learn
from search.classification.methods import Learner, Method
from search.classification.model import Member, Model
from search.classification.vectors import Vectoriser
from search.classification.vocabulary import fit_vectoriser, matrix

Scores = NDArray[np.float64]

_INNER_FOLDS = 3
_ENSEMBLE_ROUNDS = 10
_UNSEEN = -1e4  # the score of a class that a fold's training part lacks


def train(method: Method, examples: Sequence[Example], vectoriser: Vectoriser | None = None) -> Model:
    """`vectoriser` saves choosing the features again, if they were chosen from these same examples."""
    labels, classes = np.unique([example.label for example in examples], return_inverse=True)
    if len(labels) < 2:
        found = f"every document is labelled {examples[0].label!r}" if examples else "there are no documents"
        raise ClassifierError(f"Training needs two classes or more, but {found}.")
    documents, sites = [example.features for example in examples], figures.groups(examples)
    vectoriser = vectoriser or fit_vectoriser(method.recipe, documents, labels[classes].tolist(), sites)
    is_measured = [each.block in MEASURED for each in vectoriser.columns for _ in each.names]
    table = Table(
        rows=matrix(vectoriser, documents),
        classes=classes.astype(np.int32),
        weights=_balancing_weights(classes.tolist(), sites, method.balance),
        measured=np.flatnonzero(is_measured).astype(np.int32),
    )
    weights = _member_weights(method, table, figures.folds(examples, _INNER_FOLDS) if method.calibrated else [])
    members = [Member(str(learner), weight, learn(learner, table)) for learner, weight in weights.items()]
    return Model(method.name, labels.tolist(), vectoriser, members, all(example.numbered for example in examples))


def _balancing_weights(classes: Sequence[int], sites: Sequence[str], balance: float) -> Scores:
    """A site's hundredth page of a class tells less than its first, and a rare class must not be drowned."""
    sizes = Counter(zip(classes, sites, strict=True))
    weights: Scores = np.array([sizes[pair] for pair in zip(classes, sites, strict=True)], float) ** -balance
    weights /= np.bincount(classes, weights)[classes] ** balance
    return weights / float(weights.mean())


def _member_weights(method: Method, table: Table, folds: Sequence[figures.Split]) -> dict[Learner, float]:
    shares = {learner: learner.share for learner in (method.learners[:1] if method.seconds else method.learners)}
    # A document can be held out only if its class, and another, are left to learn from.
    folds = [
        (rest, held[np.isin(table.classes[held], table.classes[rest])])
        for rest, held in folds
        if len(set(table.classes[rest])) > 1
    ]
    if not any(len(held) for _, held in folds):
        return shares
    tested = table.part(np.concatenate([held for _, held in folds]))
    if method.seconds:
        return _search(method, method.seconds, table, folds, tested)
    scores = np.sum([share * _held_out(learner, table, folds) for learner, share in shares.items()], axis=0)
    sharpness, _ = _calibration(scores, tested)
    return {learner: share * sharpness for learner, share in shares.items()}


def _search(
    method: Method, seconds: float, table: Table, folds: Sequence[figures.Split], tested: Table
) -> dict[Learner, float]:
    """Try candidates until the time is up, then pick among them greedily, with repeats (Caruana's selection)."""
    deadline = time.monotonic() + seconds
    tried: dict[Learner, Scores] = {}
    sharpnesses: dict[Learner, float] = {}
    for learner in method.learners:
        scores = _held_out(learner, table, folds, deadline if tried else np.inf)
        if not len(scores):
            break
        sharpnesses[learner], _ = _calibration(scores, tested)
        tried[learner] = sharpnesses[learner] * scores
    picks: list[Learner] = []
    for _ in range(_ENSEMBLE_ROUNDS):
        so_far = sum(tried[pick] for pick in picks)
        losses = {learner: _calibration((so_far + tried[learner]) / (len(picks) + 1), tested)[1] for learner in tried}
        picks.append(min(losses, key=losses.__getitem__))
    overall, _ = _calibration(np.mean([tried[pick] for pick in picks], axis=0), tested)
    return {learner: overall * sharpnesses[learner] * count / len(picks) for learner, count in Counter(picks).items()}


def _held_out(learner: Learner, table: Table, folds: Sequence[figures.Split], deadline: float = np.inf) -> Scores:
    """Each document's scores from a learner that has not seen it. Empty if the time runs out."""
    parts = []
    for rest, held in folds:
        if time.monotonic() > deadline:
            return np.empty(0)
        predictor, rows = learn(learner, table.part(rest)), table.rows[held]
        scores, seen = np.full((len(held), table.classes.max() + 1), _UNSEEN), np.unique(table.classes[rest])
        for row, (start, end) in enumerate(pairwise(rows.indptr)):
            scores[row, seen] = predictor.scores(rows.indices[start:end], rows.data[start:end])
        parts.append(scores)
    return np.concatenate(parts)


def _calibration(scores: Scores, tested: Table) -> tuple[float, float]:
    """The factor on the scores under which the true classes are likeliest, and the log loss there.

    As in Platt's method, each truth is doubted a little, so that a few easy documents do not yield certainty.
    """
    count, is_seen = len(scores), scores > scores.max(axis=1, keepdims=True) + _UNSEEN / 100
    is_seen |= np.arange(scores.shape[1]) == tested.classes[:, None]
    targets = is_seen / is_seen.sum(axis=1, keepdims=True) / (count + 1)
    targets[np.arange(count), tested.classes] += count / (count + 1)

    def loss(log_factor: float) -> float:
        losses = -(targets * log_softmax(np.exp(log_factor) * scores, axis=1)).sum(axis=1)
        return float(np.average(losses, weights=tested.weights))

    best = minimize_scalar(loss, bounds=(-3, 4), method="bounded", options={"xatol": 0.01})
    return float(np.exp(best.x)), float(best.fun)
