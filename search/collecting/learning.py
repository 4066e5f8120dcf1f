"""Feature words and their Naive Bayes weights, from examples and a sample of unlabelled documents. No I/O."""

from collections import Counter
from collections.abc import Sequence, Set
from dataclasses import dataclass
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from search.collecting.errors import CollectionError
from search.collecting.likeness import Vector, memberships, sigmoid

FEATURES = 300
DAMPING = 2
_COMMONEST_SHARE = 0.8
_VOCABULARY = 5000
_EXAMPLE_WEIGHT = 4
_SMOOTHING = 0.2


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
