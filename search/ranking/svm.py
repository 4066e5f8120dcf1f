"""Apply a LIBSVM model with NumPy, so that searching needs no compiler."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from extraction.rendering import RenderError, image_features, to_png
from search.formulas.readings import Candidate

FEATURE_COUNT = 5
# Sizes in bytes and pixels span orders of magnitude, and a radial kernel wants like scales: the model sees the
# logarithm of each feature relative to that of a middling formula.
_MIDDLING_FEATURES = np.array([2800, 250, 48, 0.25, 5.5])


def scaled(features: ArrayLike) -> NDArray[np.float64]:
    return np.asarray(np.log(np.divide(features, _MIDDLING_FEATURES)), dtype=float)


@dataclass(frozen=True, eq=False)
class ImageSvm:
    """A two-class model with a radial kernel, in which label 1 is a likely answer."""

    vectors: NDArray[np.float64]
    coefficients: NDArray[np.float64]
    rho: float
    gamma: float

    @classmethod
    def parse(cls, text: str) -> Self:
        head, _, body = text.partition("\nSV\n")
        fields = dict(line.split(" ", 1) for line in head.splitlines())
        rows = [line.split() for line in body.splitlines()]
        vectors = np.zeros((len(rows), FEATURE_COUNT))
        for vector, row in zip(vectors, rows, strict=True):
            for index, value in (pair.split(":") for pair in row[1:]):
                vector[int(index) - 1] = float(value)
        sign = 1 if fields["label"].split()[0] == "1" else -1  # LIBSVM's decision is positive for its first label
        coefficients = np.array([float(row[0]) for row in rows])
        return cls(vectors, sign * coefficients, sign * float(fields["rho"]), float(fields["gamma"]))

    def decision(self, features: Sequence[float]) -> float:
        distances = np.square(self.vectors - scaled(features)).sum(axis=1)
        return float(np.exp(-self.gamma * distances) @ self.coefficients - self.rho)

    def looks_right(self, candidate: Candidate) -> bool:
        formula = candidate.formula
        features = measure(formula.tex) if formula.tex else candidate.hit.pictures.get(candidate.key)
        return features is not None and self.decision(features) > 0


@lru_cache(maxsize=20_000)
def measure(tex: str) -> Sequence[float] | None:
    """The five features of the formula as a PNG, or None if it cannot be drawn."""
    try:
        return image_features(to_png(tex))
    except RenderError:
        return None
