"""Everything that the model is told about one term's shortlist. Ranking and training both start from this."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Self

import numpy as np
from numpy.typing import NDArray

from search.ranking.evidence import sites_of
from search.ranking.learned.context import context_signals
from search.ranking.learned.form import form_signals
from search.ranking.learned.outline import Outline
from search.ranking.learned.shortlist import Listed
from search.ranking.learned.tokens import symbol_tokens, wording_tokens


@dataclass(frozen=True, eq=False)
class Bags:
    """A set of token numbers for each formula, end to end."""

    tokens: NDArray[np.int64]
    sizes: NDArray[np.int64]

    @classmethod
    def of(cls, bags: Sequence[Sequence[int]]) -> Self:
        return cls(np.fromiter(chain.from_iterable(bags), np.int64), np.array([len(bag) for bag in bags], np.int64))

    @property
    def owners(self) -> NDArray[np.int64]:
        """The formula that each token belongs to."""
        return np.repeat(np.arange(len(self.sizes)), self.sizes)

    @property
    def values(self) -> NDArray[np.float64]:
        """Each bag as a vector of length one."""
        return np.repeat(1 / np.sqrt(np.maximum(self.sizes, 1)), self.sizes)

    def dot(self, weights: NDArray[np.float64]) -> NDArray[np.float64]:
        return np.bincount(self.owners, weights[self.tokens] * self.values, len(self.sizes)).astype(float)


@dataclass(frozen=True, eq=False)
class Sheet:
    """A row a formula. `places` has its site's number, its document's number and its offset."""

    signal_names: tuple[str, ...]
    signals: NDArray[np.float32]
    wording: Bags
    symbols: Bags
    outlines: Sequence[Outline]
    places: NDArray[np.int64]

    @classmethod
    def of(cls, shortlist: Sequence[Listed]) -> Self:
        stating = _stating(shortlist)
        rows = [
            context_signals(listed) | form_signals(listed) | {"agreement.documents": stating[listed.whole.key]}
            for listed in shortlist
        ]
        candidates = [listed.candidate for listed in shortlist]
        sites = sites_of(each.hit for each in candidates)
        return cls(
            signal_names=tuple(rows[0]),
            # Rounded as the shipped training features are.
            signals=np.array([list(row.values()) for row in rows], np.float16).astype(np.float32),
            wording=Bags.of([wording_tokens(listed) for listed in shortlist]),
            symbols=Bags.of([symbol_tokens(listed) for listed in shortlist]),
            outlines=[listed.outline for listed in shortlist],
            places=np.array([(sites[each.hit], each.hit.rank, each.formula.offset) for each in candidates]),
        )


def _stating(shortlist: Sequence[Listed]) -> Counter[str]:
    """How many of the documents state each formula, however far from the term."""
    keys = {listed.whole.key for listed in shortlist}
    readings = {listed.whole.hit.reading for listed in shortlist}
    return Counter(key for reading in readings for key in keys & reading.key_set)
