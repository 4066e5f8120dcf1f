"""Sets of token numbers, one for each formula of a shortlist, made and used for all formulas at once."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import Self

import numpy as np
from numpy.typing import NDArray

Numbers = NDArray[np.int64]

LONGEST_RUN = 3
_TOKEN_BITS, _CHARACTER_BITS = 32, 21


@dataclass(frozen=True, eq=False)
class Bags:
    """The sets end to end, each in order."""

    tokens: Numbers
    sizes: Numbers

    @classmethod
    def of(cls, bags: Sequence[Sequence[int]]) -> Self:
        tokens = np.fromiter(chain.from_iterable(bags), np.int64)
        return cls.of_pairs(_owners([len(bag) for bag in bags]), tokens, len(bags))

    @classmethod
    def of_pairs(cls, owners: Numbers, tokens: Numbers, count: int) -> Self:
        """From each token and the formula that has it, in any order and with repeats."""
        pairs = np.sort(owners << _TOKEN_BITS | tokens)
        owners, tokens = np.divmod(pairs[np.diff(pairs, prepend=-1) > 0], 1 << _TOKEN_BITS)
        return cls(tokens, np.bincount(owners, minlength=count))

    @cached_property
    def owners(self) -> Numbers:
        """The formula that each token belongs to."""
        return _owners(self.sizes)

    @property
    def values(self) -> NDArray[np.float64]:
        """Each bag as a vector of length one."""
        return np.repeat(1 / np.sqrt(np.maximum(self.sizes, 1)), self.sizes)

    def dot(self, weights: NDArray[np.float64]) -> NDArray[np.float64]:
        return np.bincount(self.owners, weights[self.tokens] * self.values, len(self.sizes)).astype(float)


@dataclass(frozen=True, eq=False)
class Runs:
    """Every run of a few characters in some texts: the text that it is in, and its place among the distinct `codes`."""

    owners: Numbers
    numbers: Numbers
    codes: Numbers

    @classmethod
    def of(cls, texts: Sequence[str], longest: int = LONGEST_RUN) -> Self:
        characters = np.frombuffer("".join(texts).encode("utf-32-le", "surrogatepass"), "<u4").astype(np.int64) + 1
        holders, runs = _owners([len(text) for text in texts]), characters
        owners, codes = [holders], [runs]
        for shift in range(1, longest):
            runs = runs[:-1] << _CHARACTER_BITS | characters[shift:]
            is_whole = holders[:-shift] == holders[shift:]
            owners.append(holders[shift:][is_whole])
            codes.append(runs[is_whole])
        distinct, numbers = np.unique(np.concatenate(codes), return_inverse=True)
        return cls(np.concatenate(owners), numbers, distinct)

    def spelled(self) -> list[str]:
        """Each of the distinct runs."""
        shifts = _CHARACTER_BITS * np.arange(LONGEST_RUN)[::-1]
        rows = (self.codes[:, None] >> shifts) % (1 << _CHARACTER_BITS)
        return ["".join([chr(code - 1) for code in row if code]) for row in rows.tolist()]


def _owners(sizes: Sequence[int] | Numbers) -> Numbers:
    return np.repeat(np.arange(len(sizes), dtype=np.int64), sizes)
