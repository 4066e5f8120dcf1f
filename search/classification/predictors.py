"""Trained learners as arrays. Each gives a score a class, on the scale of a log-probability."""

from dataclasses import dataclass

import numpy as np

from search.classification.vectors import Floats, Indexes

_FOREST_SMOOTHING = 0.01


@dataclass(frozen=True)
class Linear:
    """`weights` has a row a feature and a column a class."""

    weights: Floats
    biases: Floats

    def scores(self, places: Indexes, values: Floats) -> Floats:
        return values @ self.weights[places] + self.biases


@dataclass(frozen=True)
class Boosted:
    """Trees whose leaves add up. A leaf has no `feature` (-1), and its `left` is its row of `leaves`."""

    roots: Indexes
    feature: Indexes
    threshold: Floats
    left: Indexes
    right: Indexes
    leaves: Floats

    def scores(self, places: Indexes, values: Floats) -> Floats:
        row = np.zeros(places.max(initial=0) + 2, np.float32)  # the last zero stands for every later feature
        row[places] = values
        nodes = self.roots.copy()
        while len(moving := np.flatnonzero(self.feature[nodes] >= 0)):
            at = nodes[moving]
            goes_left = row.take(self.feature[at], mode="clip") <= self.threshold[at]
            nodes[moving] = np.where(goes_left, self.left[at], self.right[at])
        total: Floats = self.leaves[self.left[nodes]].sum(axis=0)
        return total


@dataclass(frozen=True)
class Forest(Boosted):
    """Trees whose leaves are votes."""

    def scores(self, places: Indexes, values: Floats) -> Floats:
        return np.log(super().scores(places, values) / np.float32(len(self.roots)) + np.float32(_FOREST_SMOOTHING))


Predictor = Linear | Boosted
