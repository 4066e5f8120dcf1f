"""Several documents as one."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import TypeVar

from extraction.document import Document, Format, Span

_Span = TypeVar("_Span", bound=Span)


def joined(format: Format, title: str, parts: list[Document]) -> Document:
    placed: list[tuple[int, Document]] = []
    offset = 0
    for part in parts:
        if part.text:
            placed.append((offset, part))
            offset += len(part.text) + 1
    return Document(
        format=format,
        title=title,
        text="\n".join(part.text for _, part in placed),
        formulas=tuple(replace(each, offset=each.offset + shift) for shift, part in placed for each in part.formulas),
        headings=_shifted((shift, part.headings) for shift, part in placed),
        boxes=_shifted((shift, part.boxes) for shift, part in placed),
        emphases=_shifted((shift, part.emphases) for shift, part in placed),
        warnings=tuple(dict.fromkeys(warning for part in parts for warning in part.warnings)),
    )


def _shifted(groups: Iterable[tuple[int, Sequence[_Span]]]) -> tuple[_Span, ...]:
    return tuple(replace(span, start=span.start + by, end=span.end + by) for by, spans in groups for span in spans)
