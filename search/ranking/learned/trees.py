"""Apply a LightGBM model file with NumPy, so that searching needs neither LightGBM nor OpenMP."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]


@dataclass(frozen=True, eq=False)
class Forest:
    """Every tree's nodes in one set of arrays. A leaf is its own child, so all trees can be walked in step.

    Signals are never missing and never categorical, so a split is a plain comparison.
    """

    signal_names: tuple[str, ...]
    roots: Indices
    signal: Indices
    threshold: Floats
    children: Indices  # the left child of node n at 2n, the right at 2n + 1
    value: Floats

    @classmethod
    def parse(cls, text: str) -> Self:
        head, *trees = (_fields(block) for block in text.partition("\nend of trees")[0].split("\nTree="))
        roots, signal, threshold = [], [], []
        children: list[Any] = []
        value: list[float] = []
        for tree in trees:
            root, splits, leaves = len(value), len(tree["split_feature"]), len(tree["leaf_value"])
            roots.append(root)
            signal += [*map(int, tree["split_feature"]), *[0] * leaves]
            threshold += [*map(float, tree["threshold"]), *[0.0] * leaves]
            value += map(float, tree["internal_value"] + tree["leaf_value"])
            for pair in zip(tree["left_child"], tree["right_child"], strict=True):
                children += (root + (child if child >= 0 else splits + ~child) for child in map(int, pair))
            children += (root + splits + leaf for leaf in range(leaves) for _ in range(2))
        return cls(tuple(head["feature_names"]), *map(np.array, (roots, signal, threshold, children, value)))

    def predict(self, signals: NDArray[np.float32]) -> Floats:
        *_, leaves = self._walk(signals)
        return np.asarray(self.value.take(leaves).sum(axis=1))

    def contributions(self, signals: NDArray[np.float32]) -> Floats:
        """How far each signal moves each formula's score from `baseline`, summed over the splits on its paths."""
        paths = np.stack(list(self._walk(signals := np.atleast_2d(signals))))
        cells = _row_starts(signals) + self.signal.take(paths[:-1])
        moves = np.diff(self.value.take(paths), axis=0)
        return np.bincount(cells.ravel(), moves.ravel(), signals.size).astype(float).reshape(signals.shape)

    @property
    def baseline(self) -> float:
        return float(self.value[self.roots].sum())

    def _walk(self, signals: NDArray[np.float32]) -> Iterator[Indices]:
        """Each formula's node in each tree, from the roots down."""
        signals, nodes = np.ascontiguousarray(signals), np.tile(self.roots, (len(signals), 1))
        yield nodes
        while not np.array_equal(below := self._step(signals, nodes), nodes):
            yield (nodes := below)

    def _step(self, signals: NDArray[np.float32], nodes: Indices) -> Indices:
        goes_right = signals.take(_row_starts(signals) + self.signal.take(nodes)) > self.threshold.take(nodes)
        return self.children.take(2 * nodes + goes_right)


def _row_starts(signals: NDArray[np.float32]) -> Indices:
    return np.arange(0, signals.size, signals.shape[1])[:, None]


def _fields(block: str) -> dict[str, list[str]]:
    return {name: values.split() for name, _, values in (line.partition("=") for line in block.splitlines())}
