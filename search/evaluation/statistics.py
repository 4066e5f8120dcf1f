"""How far a mean over terms can be trusted. Seeded: the same terms give the same figures."""

from collections.abc import Sequence
from itertools import product
from typing import NotRequired, TypedDict

import numpy as np

SEED = 0
RESAMPLES = 10_000
_BATCHES = 20  # keeps memory flat on thousands of terms
_MOST_TERMS_ENUMERATED = 13


class Estimate(TypedDict):
    """`low` and `high` bound the 95% interval; one term gives none. A difference has `p`."""

    mean: float
    low: float | None
    high: float | None
    p: NotRequired[float]


def estimate(values: Sequence[float]) -> Estimate:
    """The percentile bootstrap over terms."""
    sample, random = np.array(values, dtype=float), np.random.default_rng(SEED)
    if len(sample) < 2:
        return {"mean": float(sample.mean()), "low": None, "high": None}
    means = [random.choice(sample, (RESAMPLES // _BATCHES, len(sample))).mean(axis=1) for _ in range(_BATCHES)]
    low, high = np.percentile(np.concatenate(means), [2.5, 97.5])
    return {"mean": float(sample.mean()), "low": float(low), "high": float(high)}


def difference(values: Sequence[float], baseline: Sequence[float]) -> Estimate:
    """The two lists are paired term by term."""
    differences = [value - base for value, base in zip(values, baseline, strict=True)]
    return {**estimate(differences), "p": _permutation_p(differences)}


def _permutation_p(differences: Sequence[float]) -> float:
    """Two-sided: how often swapping the sides of pairs at random gives a difference as large."""
    changed = np.array([each for each in differences if each])
    observed = abs(changed.sum()) - 1e-9
    if len(changed) <= _MOST_TERMS_ENUMERATED:
        signs = np.array(list(product((-1.0, 1.0), repeat=len(changed))))
        return float(np.mean(np.abs(signs @ changed) >= observed))
    random, shape = np.random.default_rng(SEED), (RESAMPLES // _BATCHES, len(changed))
    as_large = sum(
        int(np.sum(np.abs(random.choice((-1.0, 1.0), shape) @ changed) >= observed)) for _ in range(_BATCHES)
    )
    return (as_large + 1) / (RESAMPLES + 1)
