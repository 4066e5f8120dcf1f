"""Apply a LightGBM model file with NumPy, so that searching needs neither LightGBM nor OpenMP."""

from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]


class _Split(NamedTuple):
    """Its left side holds the leaves from `first` to `middle`, and its right side those from there to `last`."""

    signal: int = 0
    threshold: float = np.inf
    first: int = 0
    middle: int = 0
    last: int = 0
    left_move: float = 0
    right_move: float = 0


class _Tree(NamedTuple):
    baseline: float
    splits: list[_Split]
    leaves: list[float]


@dataclass(frozen=True, eq=False)
class Forest:
    """All splits are tested at once, as in QuickScorer (Lucchese et al., 2015): one that goes right rules out the
    leaves on its left, and a formula ends in the first leaf that remains.

    Signals are never missing and never categorical, so a split is a plain comparison.
    """

    signal_names: tuple[str, ...]
    baseline: float
    splits: Floats  # by field of _Split, then by split and by tree
    values: Floats  # by tree and leaf
    signal: Indices
    threshold: NDArray[np.float32]
    left_leaves: NDArray[np.unsignedinteger[Any]]  # a bit for each

    @classmethod
    def parse(cls, text: str) -> Self:
        head, *blocks = (_fields(block) for block in text.partition("\nend of trees")[0].split("\nTree="))
        trees = list(map(_tree, blocks))
        width = max(len(tree.leaves) for tree in trees)
        splits = np.array([tree.splits + [_Split()] * (width - len(tree.leaves)) for tree in trees])
        splits = splits.reshape(len(trees), width - 1, len(_Split._fields)).T
        values = np.array([tree.leaves + [0] * (width - len(tree.leaves)) for tree in trees])
        signal, threshold, first, middle, *_ = splits
        rounded = threshold.astype(np.float32)
        rounded = np.where(rounded > threshold, np.nextafter(rounded, -np.inf), rounded)
        left_leaves = (2**middle - 2**first).astype(np.min_scalar_type(2**width - 1))
        return cls(
            tuple(head["feature_names"]),
            sum(tree.baseline for tree in trees),
            splits,
            values,
            np.ascontiguousarray(signal, np.intp),
            np.ascontiguousarray(rounded)[..., None],
            np.ascontiguousarray(left_leaves)[..., None],
        )

    def leaves(self, signals: NDArray[np.float32]) -> Indices:
        """By tree and formula, numbered through the whole forest."""
        goes_right = np.ascontiguousarray(signals.T, np.float32).take(self.signal, axis=0) > self.threshold
        ruled_out = np.bitwise_or.reduce(goes_right * self.left_leaves, axis=0)
        firsts = np.arange(0, self.values.size, self.values.shape[1])[:, None]
        return np.asarray(firsts + np.bitwise_count(ruled_out & ~(ruled_out + 1)))

    def predict(self, signals: NDArray[np.float32]) -> Floats:
        return np.asarray(self.values.take(self.leaves(signals)).sum(axis=0))

    def moves(self, groups: NDArray[np.bool]) -> Floats:
        """For each leaf, how far each group of signals moved the score from `baseline` on the way to it.

        `groups` has a row for each signal.
        """
        _, _, first, middle, last, left_move, right_move = self.splits[..., None]
        leaf = np.arange(self.values.shape[1])
        moves = np.where(leaf < middle, left_move, right_move) * ((first <= leaf) & (leaf < last))
        by_tree = moves.transpose(1, 2, 0) @ groups[self.signal.T].astype(float)
        return np.asarray(by_tree.reshape(self.values.size, groups.shape[1]))


def _tree(fields: dict[str, list[str]]) -> _Tree:
    splits: list[_Split] = []
    leaves: list[float] = []

    def visit(node: int) -> float:
        if node < 0:
            leaves.append(float(fields["leaf_value"][~node]))
            return leaves[-1]
        value, first = float(fields["internal_value"][node]), len(leaves)
        left, middle = visit(int(fields["left_child"][node])), len(leaves)
        right = visit(int(fields["right_child"][node]))
        test = int(fields["split_feature"][node]), float(fields["threshold"][node])
        splits.append(_Split(*test, first, middle, len(leaves), left - value, right - value))
        return value

    return _Tree(visit(0 if fields["split_feature"] else ~0), splits, leaves)


def _fields(block: str) -> dict[str, list[str]]:
    return {name: values.split() for name, _, values in (line.partition("=") for line in block.splitlines())}
