"""Feature words and their Naive Bayes weights, from examples and a sample of unlabelled documents. No I/O."""

from collections import Counter
from collections.abc import Sequence, Set
from dataclasses import dataclass
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from search.collections.models import CollectionError

FEATURES = 300
DAMPING = 2
_COMMONEST_SHARE = 0.8
_VOCABULARY = 5000
_EXAMPLE_WEIGHT = 4
_SMOOTHING = 0.2
Matrix = NDArray[np.float32]
Vector = NDArray[np.float64]
_TOPICS = 40
_POWER_ITERATIONS = 3
_SHRINKAGE = 3
_SHARE_OF_WORDS = 0.3
_BLUR = 0.25
_LEAST_RECALL = 0.5
_SOFTNESS = 0.15
_PAD = 3


@dataclass(frozen=True, slots=True)
class Bayes:
    """The log-odds of a document that holds n of the words are `bias` + (sum of their weights) / sqrt(n + DAMPING).

    Words come in groups and are not independent evidence; without the root, length would decide.
    """

    weights: dict[str, float]
    bias: float


def learn(examples: Sequence[Set[str]], others: Sequence[Set[str]]) -> Bayes:
    """A document is the set of its words."""
    if not others:
        raise CollectionError("The library holds nothing but the examples. Add documents to tell them from.")
    words = _vocabulary(examples, others)
    presence = _presence([*examples, *others], words)
    if not presence[: len(examples)].any():
        raise CollectionError("The examples have no word that sets them apart from the rest of the library.")
    shares = memberships(presence, len(examples))
    # A document's vote is spread over its words, or a book would outvote the rest.
    votes = 1 / np.sqrt(presence.sum(axis=1) + 1)
    inside, outside = shares * votes, (1 - shares) * votes
    inside[: len(examples)] *= _EXAMPLE_WEIGHT
    counts = np.einsum("i,ij->j", inside, presence), np.einsum("i,ij->j", outside, presence)
    totals = counts[0].sum(), counts[1].sum() + 1e-9
    rates = counts[0] / totals[0], counts[1] / totals[1]
    weights = _log_ratio(*rates)
    chosen = np.argsort((rates[1] - rates[0]) * weights, kind="stable")[:FEATURES]

    # The scale is fitted on what each document would score had it not been counted, as one that is added later is not.
    held = presence[:, chosen]
    unseen = _log_ratio(
        rates[0][chosen] - held * inside[:, None] / totals[0], rates[1][chosen] - held * outside[:, None] / totals[1]
    )
    slope, bias = _calibration((held * unseen).sum(axis=1) / np.sqrt(held.sum(axis=1) + DAMPING), shares)
    scaled = {words[place]: round(float(slope * weights[place]), 2) for place in chosen}
    return Bayes({word: weight for word, weight in scaled.items() if weight}, round(bias, 2))


def _vocabulary(examples: Sequence[Set[str]], others: Sequence[Set[str]]) -> list[str]:
    in_examples, in_others = Counter(chain.from_iterable(examples)), Counter(chain.from_iterable(others))
    everywhere = in_examples + in_others
    usable = [word for word, count in everywhere.items() if count < _COMMONEST_SHARE * (len(examples) + len(others))]
    usable.sort(key=lambda word: (-in_others[word] - _EXAMPLE_WEIGHT * in_examples[word], word))
    return usable[:_VOCABULARY]


def _presence(documents: Sequence[Set[str]], words: Sequence[str]) -> NDArray[np.bool_]:
    places = {word: place for place, word in enumerate(words)}
    presence = np.zeros((len(documents), len(words)), bool)
    for row, document in zip(presence, documents, strict=True):
        row[[places[word] for word in document if word in places]] = True
    return presence


def _log_ratio(inside: Vector, outside: Vector) -> Vector:
    common = _SMOOTHING * np.abs(inside + outside) / 2 + 1e-9
    return np.log((np.abs(inside) + common) / (np.abs(outside) + common))


def _calibration(scores: Vector, shares: Vector) -> tuple[float, float]:
    """Logistic regression by Newton's method, drawn towards a slope of 1, which is Bayes unscaled."""
    inputs, fitted = np.column_stack([scores, np.ones(len(scores))]), np.array([1.0, 0.0])
    start, pull = fitted.copy(), np.diag([1, 0.01])
    for _ in range(100):
        predicted = sigmoid(inputs @ fitted)
        curvature = inputs.T * (predicted * (1 - predicted)) @ inputs + pull
        step = np.linalg.solve(curvature, inputs.T @ (predicted - shares) + pull @ (fitted - start))
        fitted -= step / max(1, 2 * np.abs(step).max())  # a full step can overshoot
    return max(float(fitted[0]), 0.1), float(fitted[1])


def memberships(presence: NDArray[np.bool_], examples: int) -> Vector:
    """From 0 to 1 for each row, which is a document; a column is a word."""
    vectors = presence.astype(np.float32)
    vectors *= np.log((len(presence) + 1) / presence.sum(axis=0)).astype(np.float32)
    _normalise(vectors)
    topics = _topics(vectors)
    vectors -= vectors.mean(axis=0)
    # Words still count for something, since a rare class is none of the main topics.
    likeness = (1 - _SHARE_OF_WORDS) * _likeness(topics, examples) + _SHARE_OF_WORDS * _likeness(vectors, examples)
    shares = sigmoid((likeness - _boundary(likeness, examples)) / _SOFTNESS)
    shares[:examples] = 1
    return shares


def sigmoid(logits: Vector) -> Vector:
    shares: Vector = (1 + np.tanh(logits / 2)) / 2
    return shares


def _normalise(rows: Matrix) -> None:
    rows /= np.sqrt(np.einsum("ij,ij->i", rows, rows))[:, None] + 1e-9


def _topics(vectors: Matrix) -> Matrix:
    """A randomised singular value decomposition, partly whitened so that the largest topics do not drown the rest."""
    basis = np.random.default_rng(0).standard_normal((len(vectors), _TOPICS + 10), np.float32)
    for _ in range(_POWER_ITERATIONS):
        basis = np.linalg.qr(vectors @ (vectors.T @ basis)).Q
    small = np.linalg.svd(basis.T @ vectors, full_matrices=False)
    topics = (basis @ small.U * small.S)[:, :_TOPICS]
    _normalise(topics)
    topics -= topics.mean(axis=0)
    variances, axes = np.linalg.eigh(topics.T @ topics)
    whitened: Matrix = topics @ axes / np.sqrt(variances + _SHRINKAGE * variances.mean() + 1e-9)
    return whitened


def _likeness(rows: Matrix, examples: int) -> Vector:
    """To the mean example, in standard deviations. An example is compared with the other examples alone."""
    known = rows[:examples]
    likeness = (rows @ known.mean(axis=0)).astype(float)
    if examples > 1:
        likeness[:examples] = (examples * likeness[:examples] - np.einsum("ij,ij->i", known, known)) / (examples - 1)
    else:
        # With no second example to show how far the class reaches, take it to be as far as a near neighbour.
        likeness[0] = np.sort(likeness[1:])[-int(np.sqrt(len(rows) - 1))]
    standard: Vector = likeness / (likeness.std() + 1e-9)
    return standard


def _boundary(likeness: Vector, examples: int) -> float:
    """Where recall squared over the number of members peaks. That follows F1, and needs no counter-example."""
    known, others = likeness[:examples], np.sort(likeness[examples:])[::-1]
    blur = _BLUR * np.sqrt((examples * known.var() + 1) / examples)
    cuts = np.linspace(known.min() - 4 * blur, known.max(), 200)
    recall = sigmoid((known - cuts[:, None]) / blur).mean(axis=1)
    members = np.searchsorted(-others, -cuts)
    merit = np.where(recall >= _LEAST_RECALL, recall**2 / (members + _PAD), 0)
    # Where a gap parts the class from the rest, many cuts are about as good, and the middle one is safest.
    return float(np.median(cuts[merit >= 0.98 * merit.max()]))
