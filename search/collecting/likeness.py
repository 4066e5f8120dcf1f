"""Guess which unlabelled documents are of the examples' class, so that Bayes has more than the examples to count.

Documents are compared in the space of their main topics (latent semantic analysis), where two can be close without
sharing a word. In every array the examples come first.
"""

import numpy as np
from numpy.typing import NDArray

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
