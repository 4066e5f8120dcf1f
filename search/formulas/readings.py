"""A document as searches see it, its place in a list, and one of its formulas."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self
from urllib.parse import urlsplit

import numpy as np
from numpy.typing import NDArray

from extraction import Document, Formula, Span
from search.formulas.copies import Sketch
from search.formulas.table import FormulaTable
from search.language.folding import fold, has_cjk
from search.language.terms import Term

SHORTEST_FORMULA = 6
SHORTEST_DISPLAY = 4


@dataclass(frozen=True, eq=False)
class Reading:
    """A document whose formulas are `table`. Searches share it, and what it has worked out."""

    document: Document
    table: FormulaTable

    @classmethod
    def of(cls, document: Document) -> Self:
        table = FormulaTable.of(document.formulas)
        return cls(replace(document, formulas=table), table)

    @cached_property
    def folded(self) -> str:
        return fold(self.document.text)

    @cached_property
    def is_japanese(self) -> bool:
        return has_cjk(self.document.text)

    @cached_property
    def keys(self) -> list[str]:
        return [key.decode() for key in self.table.rows["key"].tolist()]

    @cached_property
    def sketch(self) -> Sketch:
        """Of the prose, and as much of each formula's key as a word is long."""
        return Sketch.of(self.document.text + self.table.rows["key"].astype("S4").tobytes().decode())

    @cached_property
    def offsets(self) -> list[int]:
        return list(self.table.rows["offset"].tolist())

    @cached_property
    def images(self) -> frozenset[int]:
        """Which formulas carry no TeX."""
        return frozenset(np.flatnonzero(~self.table.rows["has_tex"]).tolist())

    @cached_property
    def long_enough(self) -> list[int]:
        """Which formulas pass the length filter. An image has no length, and passes."""
        return list(np.flatnonzero(self._is_long_enough).tolist())

    @cached_property
    def candidates(self) -> list[int]:
        """Those, and the short displays that the filter would lose, such as F = ma."""
        return list(np.flatnonzero(self._is_candidate).tolist())

    @cached_property
    def candidate_offsets(self) -> list[int]:
        return list(self.table.rows["offset"][self._is_candidate].tolist())

    @cached_property
    def display_offsets(self) -> list[int]:
        return list(self.table.rows["offset"][self.table.rows["display"]].tolist())

    def mentions(self, term: Term) -> list[Span]:
        return term.mentions(self.folded) if not term.is_japanese or self.is_japanese else []

    def places(self, key: str) -> list[int]:
        """The candidates that have this key."""
        wanted, places = key.encode(), []
        start = self._candidate_keys.find(wanted)
        while start >= 0:
            number, remainder = divmod(start, self.table.rows["key"].itemsize)
            places += [] if remainder else [self.candidates[number]]
            start = self._candidate_keys.find(wanted, start + 1)
        return places

    @cached_property
    def _candidate_keys(self) -> bytes:
        return self.table.rows["key"][self._is_candidate].tobytes()

    @property
    def _is_long_enough(self) -> NDArray[np.bool]:
        return np.asarray((self.table.rows["length"] >= SHORTEST_FORMULA) | ~self.table.rows["has_tex"])

    @cached_property
    def _is_candidate(self) -> NDArray[np.bool]:
        rows = self.table.rows
        return np.asarray(self._is_long_enough | (rows["display"] & (rows["length"] >= SHORTEST_DISPLAY)))


@dataclass(frozen=True, eq=False)
class Hit:
    """A document at its place in the search's list, counted from 0.

    `pictures` has the five features of each formula image of which we hold a copy, by key.
    """

    rank: int
    reading: Reading
    url: str
    title: str = ""
    document_id: int = 0
    origin: str = "web"
    credit: str = ""
    pictures: Mapping[str, Sequence[float]] = field(default_factory=dict)

    @property
    def is_on_the_web(self) -> bool:
        return self.url.lower().startswith(("http://", "https://"))

    @cached_property
    def folded_title(self) -> str:
        return fold(self.title)

    @cached_property
    def site(self) -> str:
        """Documents of one site do not vouch for each other. A local file is its own; `sites_of` joins copies."""
        return urlsplit(self.url).hostname or self.url

    def candidates(self) -> Iterator["Candidate"]:
        return (Candidate(self, index) for index in self.reading.long_enough if self.can_show(index))

    def can_show(self, index: int) -> bool:
        table = self.reading.table
        return index not in self.reading.images or table.key(index) in self.pictures or table[index].is_crop


@dataclass(frozen=True, slots=True)
class Candidate:
    hit: Hit
    index: int

    @property
    def formula(self) -> Formula:
        return self.hit.reading.table[self.index]

    @property
    def key(self) -> str:
        return self.hit.reading.table.key(self.index)

    @property
    def normal(self) -> str:
        return self.hit.reading.table.normal(self.index)
