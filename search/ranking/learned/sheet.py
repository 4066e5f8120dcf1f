"""Everything that the model is told about one term's shortlist. Ranking and training both start from this."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from search.ranking.evidence import sites_of
from search.ranking.learned.bags import Bags, Numbers
from search.ranking.learned.context import context_signals
from search.ranking.learned.form import form_signals
from search.ranking.learned.outline import Outline
from search.ranking.learned.shortlist import Shortlist
from search.ranking.learned.tokens import symbol_tokens, wording_tokens

_LARGEST = float(np.finfo(np.float16).max)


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
    def of(cls, shortlist: Shortlist) -> Self:
        listed = shortlist.listed
        rows = [row | form_signals(each) for row, each in zip(context_signals(listed), listed, strict=True)]
        sites = sites_of({each.whole.hit: each.mentions.excerpt.sketch for each in listed})
        return cls(
            signal_names=(*shortlist.signals, *rows[0]),
            signals=np.hstack(
                (rounded(list(shortlist.signals.values())).T, rounded([[*row.values()] for row in rows]))
            ),
            wording=wording_tokens(listed),
            symbols=symbol_tokens(listed),
            outlines=[each.outline for each in listed],
            places=np.array([(sites[each.whole.hit], each.whole.hit.rank, each.offset) for each in listed]),
        )

    def columns(self, names: Sequence[str]) -> NDArray[np.float32]:
        numbers = {name: number for number, name in enumerate(self.signal_names)}
        return self.signals[:, [numbers[name] for name in names]]

    def only(self, rows: Numbers) -> Self:
        """The rows must be in order."""
        return replace(
            self,
            signals=self.signals[rows],
            wording=self.wording.only(rows),
            symbols=self.symbols.only(rows),
            outlines=[self.outlines[row] for row in rows],
            places=self.places[rows],
        )


def rounded(signals: ArrayLike) -> NDArray[np.float32]:
    """As the shipped examples are."""
    return np.array(signals, float).clip(-_LARGEST, _LARGEST).astype(np.float16).astype(np.float32)
