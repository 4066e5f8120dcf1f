"""A document as searches see it, its place in a list, and one of its formulas."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import compress
from typing import Self
from urllib.parse import urlsplit

import numpy as np
from numpy.typing import NDArray

from extraction import Document, Formula
from search.formulas.copies import Sketch
from search.formulas.spans import Spans
from search.formulas.table import FormulaTable, Keys
from search.language.folding import fold, has_cjk

SHORTEST_FORMULA = 6
SHORTEST_DISPLAY = 4


@dataclass(frozen=True, eq=False)
class Reading:
    """A document, with what is worked out when it is stored. `table` has its formulas, and `spans` its outline."""

    document: Document
    table: FormulaTable
    spans: Spans
    sketch: Sketch
    is_japanese: bool

    @classmethod
    def of(cls, document: Document) -> Self:
        table = FormulaTable.of(document.formulas)
        stored = replace(document, formulas=table)
        return cls(stored, table, Spans.of(document), sketch_of(document.text, table.rows), has_cjk(document.text))

    @cached_property
    def folded(self) -> str:
        return fold(self.document.text)

    @cached_property
    def keys(self) -> list[str]:
        return [key.decode() for key in self.table.rows["key"].tolist()]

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
        return list(np.flatnonzero(_are_long_enough(self.table.rows)).tolist())

    @cached_property
    def display_offsets(self) -> list[int]:
        return list(self.table.rows["offset"][self.table.rows["display"]].tolist())


def sketch_of(text: str, rows: NDArray[np.void]) -> Sketch:
    """Of the prose, and as much of each formula's key as a word is long."""
    return Sketch.of(text + rows["key"].astype("S4").tobytes().decode())


def are_candidates(rows: NDArray[np.void]) -> NDArray[np.bool]:
    """Those that are long enough, and the short displays that the filter would lose, such as F = ma."""
    return np.asarray(_are_long_enough(rows) | (rows["display"] & (rows["length"] >= SHORTEST_DISPLAY)))


def _are_long_enough(rows: NDArray[np.void]) -> NDArray[np.bool]:
    return np.asarray((rows["length"] >= SHORTEST_FORMULA) | ~rows["has_tex"])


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


def first_statements(keys: Iterable[str], hits: Iterable[Hit]) -> dict[str, dict[Hit, Candidate]]:
    """By key, the first candidate that has it in each document."""
    found: dict[str, dict[Hit, Candidate]] = {key: {} for key in keys}
    sought = Keys(found)
    for hit in hits:
        if places := sought.among(rows := hit.reading.table.rows):
            for index, key in compress(places, are_candidates(rows)[[index for index, _ in places]].tolist()):
                if hit not in found[key]:
                    found[key][hit] = Candidate(hit, index)
    return found
