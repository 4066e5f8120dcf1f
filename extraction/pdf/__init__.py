"""Reads prose and formulas out of a PDF, from the glyphs' fonts and places. See docs/formats.md."""

import logging
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from dataclasses import replace
from itertools import groupby
from typing import Protocol

from extraction.builder import DocumentBuilder
from extraction.document import Document, with_crop_addresses
from extraction.errors import LimitError
from extraction.pdf.blocks import Block
from extraction.pdf.content import read_marks
from extraction.pdf.damage import Damage
from extraction.pdf.flow import without_overlays, write_blocks
from extraction.pdf.folios import Folio, page_labels
from extraction.pdf.fonts import Fonts
from extraction.pdf.objects import ParsedPdf
from extraction.pdf.page import read_page
from extraction.pdf.pieces import Prose
from extraction.pdf.source import open_for_parsing
from extraction.pdf.symbols import UNREAD_CJK

__all__ = ["read_pdf"]

_log = logging.getLogger(__name__)
_WHEN_DAMAGED = 0.5  # no reading of such a page is sure
_MOSTLY_TURNED = 2  # times as many glyphs as are level
_SHORTEST_TITLE, _LONGEST_TITLE = 3, 80  # characters
_UNMAPPED_RUN = 2  # characters in a row
_NOT_A_TITLE = re.compile(
    r"^(untitled|microsoft |powerpoint|slide ?\d|title$|document\d*$|about:)"
    r"|\.(pdf|dvi|tex|docx?|pptx?|odt|ps|html?|key)$|^\S*[_/\\]\S*$|^\W*$|プレゼンテーション$",
    re.IGNORECASE,
)


class Scans(Protocol):
    """Reads the pages that have no text."""

    warnings: list[str]

    def pdf_page(self, number: int) -> list[Block]: ...


def read_pdf(data: bytes, *, pages: Iterable[int] | None = None, scans: Scans | None = None) -> Document:
    """Convert a PDF, or only the given pages of it, counted from 1. Raises ExtractionError if it cannot be opened."""
    parsed, count, size, title, labels = open_for_parsing(data)
    numbers = range(1, count + 1) if pages is None else sorted({n for n in pages if 1 <= n <= count})
    builder = DocumentBuilder()
    with closing(_Pages(parsed, scans.pdf_page if scans else lambda _: [])) as reader:
        write_blocks(without_overlays(reader.read(numbers), are_slides=size[0] > size[1]), builder)
        for warning in (*reader.warnings(), *(scans.warnings if scans else ())):
            builder.warn(warning)
        damaged = set(reader.damaged)
        folios = dict(reader.folios)
        if _NOT_A_TITLE.search(title):
            title = reader.largest_text()
    document = builder.build("pdf", title, page_count=count, page_size=(round(size[0], 2), round(size[1], 2)))
    formulas = (
        replace(each, confidence=min(each.confidence, _WHEN_DAMAGED)) if each.page in damaged else each
        for each in document.formulas
    )
    document = replace(document, formulas=tuple(formulas), page_labels=page_labels(folios, labels))
    return with_crop_addresses(document, data)


class _Pages:
    def __init__(self, document: ParsedPdf, read_scan: Callable[[int], list[Block]]) -> None:
        self._document, self._read_scan = document, read_scan
        self._fonts = Fonts(document)
        self._first: list[Block] | None = None
        self._without_text: list[int] = []
        self._unmapped: list[int] = []
        self._failed: list[int] = []
        self.folios: dict[int, list[Folio]] = {}
        self._damage = Damage()
        self.damaged: list[int] = []
        self._past_limit: defaultdict[str, list[int]] = defaultdict(list)

    def read(self, numbers: Iterable[int]) -> Iterator[list[Block]]:
        return map(self._blocks, numbers)

    def _blocks(self, number: int) -> list[Block]:
        blocks: list[Block] = []
        self.folios[number] = []
        try:
            marks = read_marks(page := self._document.page(number), self._fonts)
            if len(marks.turned_text) > _MOSTLY_TURNED * len(marks.glyphs):
                blocks = [Block(number, [Prose("".join(marks.turned_text))], 0)]
            elif marks.glyphs:
                blocks, self.folios[number] = read_page(marks, number)
                if any(UNREAD_CJK * _UNMAPPED_RUN in block.key for block in blocks):
                    self._unmapped.append(number)
            elif (marks.has_pictures or marks.drawings) and not (blocks := self._read_scan(number)):
                self._without_text.append(number)
            if self._damage.touches(page):
                self.damaged.append(number)
        except LimitError as error:
            self._past_limit[str(error)].append(number)
        except Exception:  # one page must not cost the others
            _log.debug("Page %d could not be read", number, exc_info=True)
            self._failed.append(number)
        self._fonts.trim()
        if number == 1:
            self._first = blocks
        return blocks

    def largest_text(self) -> str:
        blocks = [
            block
            for block in (self._blocks(1) if self._first is None else self._first)
            if len(block.key) >= _SHORTEST_TITLE
        ]
        largest = max(blocks, key=lambda block: round(block.size), default=None)
        if largest is None or not (largest.level or len(largest.key) < _LONGEST_TITLE):
            return ""
        return "".join(
            piece.text if isinstance(piece, Prose) else f"${piece.tex}$"
            for piece in largest.pieces
            if isinstance(piece, Prose) or piece.tex
        )

    def warnings(self) -> Iterator[str]:
        if self._without_text:
            yield f"No text layer on {_page_list(self._without_text)}: scans and pictures are not read."
        if self._unmapped:
            yield f"A font on {_page_list(self._unmapped)} does not say which characters it shows: that text is lost."
        if self._failed:
            yield f"Could not read {_page_list(self._failed)}."
        if self.damaged:
            yield f"The file is damaged on {_page_list(self.damaged)}: formulas there may be missing or wrong."
        for cause, numbers in self._past_limit.items():
            yield f"Left out {_page_list(numbers)}. {cause}"

    def close(self) -> None:
        self._fonts.trim(0)


def _page_list(numbers: list[int]) -> str:
    runs = ([n for _, n in run] for _, run in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0]))
    spans = ", ".join(f"{run[0]}-{run[-1]}" if run[1:] else str(run[0]) for run in runs)
    return f"pages {spans}" if numbers[1:] else f"page {spans}"
