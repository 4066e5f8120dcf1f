"""Sets of token numbers, one for each formula of a shortlist, made and used for all formulas at once."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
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
        return cls.of_pairs(owners_of([len(bag) for bag in bags]), tokens, len(bags))

    @classmethod
    def of_pairs(cls, owners: Numbers, tokens: Numbers, count: int) -> Self:
        """From each token and the formula that has it, in any order and with repeats."""
        pairs = np.sort(owners << _TOKEN_BITS | tokens)
        owners, tokens = np.divmod(pairs[np.diff(pairs, prepend=-1) > 0], 1 << _TOKEN_BITS)
        return cls(tokens, np.bincount(owners, minlength=count))

    def only(self, chosen: Numbers) -> Self:
        """They must be in order."""
        return type(self)(self.tokens[np.isin(self.owners, chosen)], self.sizes[chosen])

    @cached_property
    def owners(self) -> Numbers:
        """The formula that each token belongs to."""
        return owners_of(self.sizes)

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
        holders, runs = owners_of([len(text) for text in texts]), characters
        owners, codes = [holders], [runs]
        for shift in range(1, longest):
            runs = runs[:-1] << _CHARACTER_BITS | characters[shift:]
            is_whole = holders[:-shift] == holders[shift:]
            owners.append(holders[shift:][is_whole])
            codes.append(runs[is_whole])
        distinct, numbers = np.unique(np.concatenate(codes), return_inverse=True)
        return cls(np.concatenate(owners), numbers, distinct)

    @property
    def are_short(self) -> NDArray[np.bool]:
        """For each of the distinct runs."""
        return self.codes < 1 << (LONGEST_RUN - 1) * _CHARACTER_BITS

    def spelled(self) -> list[bytes]:
        """Each of the distinct runs, in UTF-8."""
        return list(map(_spelled, self.codes.tolist()))


@lru_cache(maxsize=20_000)
def _spelled(code: int) -> bytes:
    earlier, last = divmod(code, 1 << _CHARACTER_BITS)
    return (_spelled(earlier) if earlier else b"") + chr(last - 1).encode(errors="replace")


def owners_of(sizes: Sequence[int] | Numbers) -> Numbers:
    return np.repeat(np.arange(len(sizes), dtype=np.int64), sizes)
