"""Everything that the model is told about one term's shortlist. Ranking and training both start from this."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from search.ranking.evidence import sites_of
from search.ranking.learned.bags import Bags
from search.ranking.learned.context import context_signals
from search.ranking.learned.form import form_signals
from search.ranking.learned.outline import Outline
from search.ranking.learned.shortlist import Listed
from search.ranking.learned.tokens import symbol_tokens, wording_tokens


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
        rows, stating = context_signals(shortlist), _stating(shortlist)
        for row, listed in zip(rows, shortlist, strict=True):
            row |= form_signals(listed) | {"agreement.documents": stating[listed.key]}
        candidates = [listed.candidate for listed in shortlist]
        sites = sites_of(each.hit for each in candidates)
        return cls(
            signal_names=tuple(rows[0]),
            # Rounded as the shipped training features are.
            signals=np.array([list(row.values()) for row in rows], float).astype(np.float16).astype(np.float32),
            wording=wording_tokens(shortlist),
            symbols=symbol_tokens(shortlist),
            outlines=[listed.outline for listed in shortlist],
            places=np.array([(sites[each.hit], each.hit.rank, each.formula.offset) for each in candidates]),
        )


def _stating(shortlist: Sequence[Listed]) -> Counter[str]:
    """How many of the documents state each formula, however far from the term."""
    keys = {listed.key.encode() for listed in shortlist}
    tables = (reading.table for reading in {listed.whole.hit.reading for listed in shortlist})
    return Counter(key.decode() for table in tables for key in keys.intersection(table.rows["key"].tolist()))
