"""How much text two documents share, estimated from bottom-k sketches of their shingles."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

SKETCH_SIZE = 256
_SHINGLE_BYTES = 12
_FEWEST_FOR_CONTAINMENT = 32
_LEAST_RESEMBLANCE, _LEAST_CONTAINMENT = 0.5, 0.8
_MIXERS = np.uint64(0x9E3779B97F4A7C15), np.uint64(0xC2B2AE3D27D4EB4F)


@dataclass(frozen=True, eq=False)
class Sketch:
    """The smallest hashes of a text's shingles, in order. They are stored, so a change to them needs a migration."""

    hashes: NDArray[np.uint32]

    @classmethod
    def of(cls, text: str) -> Self:
        data = text.encode(errors="replace").ljust(_SHINGLE_BYTES)
        count = len(data) - _SHINGLE_BYTES + 1
        heads, tails = (np.ndarray(count, "<u8", data, start, (1,)) for start in (0, _SHINGLE_BYTES - 8))
        hashes = heads * _MIXERS[0]
        hashes ^= hashes >> np.uint64(32)
        hashes += tails
        hashes *= _MIXERS[1]
        hashes = (hashes >> np.uint64(32)).astype("<u4")
        # Hashes are spread evenly, so the smallest lie below a bound, unless most shingles are repeats.
        smallest = _distinct(hashes[hashes <= (2**32 - 1) // max(count // (4 * SKETCH_SIZE), 1)])
        return cls((smallest if len(smallest) >= SKETCH_SIZE else _distinct(hashes))[:SKETCH_SIZE].copy())

    @classmethod
    def parse(cls, data: bytes) -> Self:
        return cls(np.frombuffer(data, "<u4"))

    def is_version_of(self, other: Self) -> bool:
        """Whether most of each is in the other."""
        shared, _, larger = self._overlap(other)
        return shared >= _LEAST_RESEMBLANCE * larger

    def is_copy_of(self, other: Self) -> bool:
        """A version, or one that holds nearly all of the other."""
        shared, smaller, larger = self._overlap(other)
        is_contained = smaller >= _FEWEST_FOR_CONTAINMENT and shared >= _LEAST_CONTAINMENT * smaller
        return is_contained or shared >= _LEAST_RESEMBLANCE * larger

    def _overlap(self, other: Self) -> tuple[int, int, int]:
        """How many hashes they share, and how many each has in the range that both cover."""
        both = self.hashes, other.hashes
        ends = [hashes[-1] for hashes in both if len(hashes) == SKETCH_SIZE]
        smaller, larger = sorted(
            int(hashes.searchsorted(min(ends), "right")) if ends else len(hashes) for hashes in both
        )
        return len(np.intersect1d(*both, assume_unique=True)), smaller, larger


def may_be_copies(sketches: Sequence[Sketch]) -> list[bool]:
    """Which have enough in common with all the others together to be worth comparing with each."""
    sizes = np.array([len(sketch.hashes) for sketch in sketches])
    every = np.concatenate([sketch.hashes for sketch in sketches]).astype(np.int64) * len(sizes)
    hashes, owners = np.divmod(np.sort(every + np.repeat(np.arange(len(sizes)), sizes)), len(sizes))
    is_like_next = np.concatenate(([False], hashes[1:] == hashes[:-1], [False]))
    shared = np.bincount(owners, is_like_next[1:] | is_like_next[:-1], len(sizes))
    least = np.minimum(_LEAST_CONTAINMENT * _FEWEST_FOR_CONTAINMENT, _LEAST_RESEMBLANCE * sizes)
    return list((shared >= least).tolist())


def _distinct(hashes: NDArray[np.uint32]) -> NDArray[np.uint32]:
    """In order. Sorting is ten times as quick as np.unique."""
    hashes = np.sort(hashes)
    return np.concatenate((hashes[:1], hashes[1:][hashes[1:] != hashes[:-1]]))
