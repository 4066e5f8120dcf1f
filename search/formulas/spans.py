"""A document's headings, boxes and emphases as arrays. A row has a start, an end, and a level or kind."""

from collections.abc import Callable
from typing import NamedTuple, Self, TypeVar

import numpy as np
from numpy.typing import NDArray

from extraction import Box, Document, Heading, Span
from extraction.document import BoxKind
from search.formulas.table import OnDemand

AnySpan = TypeVar("AnySpan", bound=Span)
SpanRows = NDArray[np.int32]

# A stored box has its kind's place here.
BOX_KINDS: tuple[BoxKind, ...] = ("definition", "theorem", "proof", "example", "exercise", "remark")


class Spans(NamedTuple):
    headings: SpanRows
    boxes: SpanRows
    emphases: SpanRows

    @classmethod
    def of(cls, document: Document) -> Self:
        headings = [(each.start, each.end, each.level) for each in document.headings]
        boxes = [(each.start, each.end, BOX_KINDS.index(each.kind)) for each in document.boxes]
        emphases = [(each.start, each.end, 0) for each in document.emphases]
        return cls(*(np.array(rows, "<i4").reshape(-1, 3) for rows in (headings, boxes, emphases)))

    @classmethod
    def parse(cls, data: bytes) -> Self:
        rows = np.frombuffer(data, "<i4").reshape(-1, 3)
        headings, boxes, _ = rows[0].tolist()
        return cls(rows[1 : 1 + headings], rows[1 + headings : 1 + headings + boxes], rows[1 + headings + boxes :])

    def dump(self) -> bytes:
        """The first row counts the rest."""
        return np.vstack((list(map(len, self)), *self)).astype("<i4").tobytes()

    def as_objects(self) -> tuple[OnDemand[Heading], OnDemand[Box], OnDemand[Span]]:
        return _Objects(self.headings, Heading), _Objects(self.boxes, _box), _Objects(self.emphases, _emphasis)


def _box(start: int, end: int, kind: int) -> Box:
    return Box(start, end, BOX_KINDS[kind])


def _emphasis(start: int, end: int, _: int) -> Span:
    return Span(start, end)


class _Objects(OnDemand[AnySpan]):
    def __init__(self, rows: SpanRows, make: Callable[[int, int, int], AnySpan]) -> None:
        super().__init__(rows)
        self._of_row = make

    def _make(self, index: int) -> AnySpan:
        return self._of_row(*self.rows[index].tolist())
