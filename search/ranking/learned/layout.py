"""A search's excerpts laid end to end, so that one operation on arrays serves them all.

They lie so far apart that whatever is in another one is as far as what is nowhere.
"""

from collections.abc import Iterable, Sequence
from itertools import chain
from typing import Self

import numpy as np
from numpy.typing import NDArray

from search.formulas.readings import are_candidates
from search.formulas.spans import SpanRows
from search.formulas.table import joined_rows
from search.ranking.learned.bags import Numbers, owners_of
from search.ranking.learned.mentions import Mentions

_APART = 2**34
_ENDS_OF_ALL = np.array([[-_APART], [2**60]])


def is_near(distance: Numbers) -> NDArray[np.bool]:
    """Whether two offsets that far apart are in one excerpt."""
    return distance < _APART // 2


class Marks:
    """Things in order of their starts, which are the first of the `columns`. A false one stands far out at each end."""

    def __init__(self, columns: Numbers) -> None:
        first, last = _ENDS_OF_ALL.repeat(len(columns), 1)[..., None]
        self.columns: Numbers = np.concatenate((first, columns, last), axis=1)
        self.starts: Numbers = self.columns[0]

    def only(self, chosen: NDArray[np.bool]) -> Self:
        """Chosen from the true ones."""
        return type(self)(self.columns[:, 1:-1][:, chosen])

    def after(self, offsets: Numbers) -> Numbers:
        """The number of the first that starts at each offset or later."""
        return self.starts.searchsorted(offsets)

    def before(self, offsets: Numbers) -> Numbers:
        """The columns of the last that starts before each offset."""
        return self.columns[:, self.after(offsets) - 1]

    def count(self, starts: Numbers, ends: Numbers) -> Numbers:
        return self.after(ends) - self.after(starts)


class Layout:
    """`rows` are all the formulas. `owners` has the number of each one's excerpt, and `offsets` its place.

    A mention's columns are its start, its end, whether a word is joined on before and after it, how many mentions have
    that word, and whether it is foreign. A candidate's are its offset and its row.
    """

    def __init__(self, excerpts: Sequence[Mentions]) -> None:
        self.excerpts = excerpts
        self.bases = _APART * np.arange(len(excerpts))
        self.lengths = np.array([len(each.folded) for each in excerpts])
        sizes = [len(each.excerpt.rows) for each in excerpts]
        self.rows, self.owners = joined_rows(each.excerpt.rows for each in excerpts), owners_of(sizes)
        self.first_rows = np.cumsum([0, *sizes])
        self.offsets = self.bases[self.owners] + self.rows["offset"]
        [candidates] = are_candidates(self.rows).nonzero()
        self.candidates = Marks(np.array((self.offsets[candidates], candidates)))
        self.displays = Marks(self.offsets[self.rows["display"]][None])
        spans = zip(*(each.excerpt.spans for each in excerpts), strict=True)
        self.headings, self.boxes, self.emphases = map(self._spans, spans)
        self.mentions = self._listed(map(_mention_rows, excerpts), 6)
        self.cores = self._listed((each.core_places for each in excerpts), 2)
        named = np.concatenate((self.mentions.starts[1:-1], self.cores.starts[1:-1]))
        over = self.headings.after(named + 1) - 1
        namings = np.bincount(over[named < self.headings.columns[1, over]], minlength=len(self.headings.starts))
        self.naming_headings = self.headings.only(namings[1:-1] > 0)

    def _listed(self, lists: Iterable[Sequence[Sequence[int]]], width: int) -> Marks:
        every = list(lists)
        rows = np.fromiter(chain.from_iterable(chain.from_iterable(every)), np.int64).reshape(-1, width)
        return self._marks(rows, list(map(len, every)))

    def _spans(self, tables: Sequence[SpanRows]) -> Marks:
        return self._marks(np.concatenate(tables, dtype=np.int64), list(map(len, tables)))

    def _marks(self, rows: Numbers, sizes: list[int]) -> Marks:
        rows[:, :2] += self.bases.repeat(sizes)[:, None]
        return Marks(rows.T)


def _mention_rows(mentions: Mentions) -> list[tuple[int, ...]]:
    every = zip(mentions.places, mentions.joined, mentions.longer_term_uses(), strict=True)
    return [
        (start, end, bool(left), bool(right), uses, start in mentions.foreign)
        for (start, end), (left, right), uses in every
    ]
