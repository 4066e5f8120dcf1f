"""What a ranker is given, and what it gives back."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from urllib.parse import urlsplit

from extraction import Document, Formula
from search.language.folding import fold
from search.language.terms import Term

SHORTEST_FORMULA = 6
SHORTEST_DISPLAY = 4


@dataclass(frozen=True)
class Query:
    """A term, with what the sources said of it."""

    term: Term
    marked: tuple[str, ...] = ()
    synonyms: tuple[str, ...] = ()
    defining_formulas: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class Reading:
    """A document with the key and the length of each formula. Searches share it, and what it has worked out."""

    document: Document
    keys: tuple[str, ...]
    lengths: tuple[int, ...]

    @cached_property
    def folded(self) -> str:
        return fold(self.document.text)

    @cached_property
    def long_enough(self) -> tuple[int, ...]:
        """Which formulas pass the length filter. An image has no length, and passes."""
        pairs = enumerate(zip(self.document.formulas, self.lengths, strict=True))
        return tuple(index for index, (formula, length) in pairs if length >= SHORTEST_FORMULA or formula.tex is None)

    @cached_property
    def candidates(self) -> tuple[int, ...]:
        """Those, and the short displays that the filter would lose, such as F = ma."""
        pairs = enumerate(zip(self.document.formulas, self.lengths, strict=True))
        short = (index for index, (formula, length) in pairs if formula.display and length >= SHORTEST_DISPLAY)
        return tuple(sorted({*self.long_enough, *short}))

    @cached_property
    def places(self) -> dict[str, list[int]]:
        """Where each candidate stands, by key."""
        places: dict[str, list[int]] = {}
        for index in self.candidates:
            places.setdefault(self.keys[index], []).append(index)
        return places

    @cached_property
    def candidate_offsets(self) -> tuple[int, ...]:
        return tuple(self.document.formulas[index].offset for index in self.candidates)

    @cached_property
    def display_offsets(self) -> tuple[int, ...]:
        return tuple(formula.offset for formula in self.document.formulas if formula.display)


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
        """Documents of one site do not vouch for each other. Each local file is a site of its own."""
        return urlsplit(self.url).hostname or self.url

    def candidates(self) -> Iterator["Candidate"]:
        return (Candidate(self, index) for index in self.reading.long_enough if self.can_show(index))

    def can_show(self, index: int) -> bool:
        return self.reading.document.formulas[index].tex is not None or self.reading.keys[index] in self.pictures


@dataclass(frozen=True, slots=True)
class Candidate:
    hit: Hit
    index: int

    @property
    def formula(self) -> Formula:
        return self.hit.reading.document.formulas[self.index]

    @property
    def key(self) -> str:
        return self.hit.reading.keys[self.index]


@dataclass(frozen=True, slots=True)
class Ranked:
    """A candidate with its score, and the named parts that the score is made of.

    `likelihood` is the chance that it answers the term, from a ranker that can tell.
    """

    candidate: Candidate
    score: float
    parts: Mapping[str, float]
    reasons: tuple[str, ...] = ()
    likelihood: float | None = None
