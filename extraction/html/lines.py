"""Writes a page's lines into a document: which formulas are displays, their numbers, emphasis and labelled boxes."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby
from typing import Any

from extraction.builder import DocumentBuilder
from extraction.html import pieces
from extraction.html.config import Config
from extraction.html.delimited import split_text
from extraction.html.finishing import Finisher
from extraction.html.pieces import Found, Literal, Piece, Skipped, unmarked
from extraction.html.plain import split_plain

_NUMBER = r"[(（\[]\s*(?:Eq\.?\s*|式\s*)?((?:[A-Z]{1,3}[.\-]?)?\d+(?:[.\-–]\d+)*\.?[a-z]?'?|[*†]+)\s*[)）\]]"
EQUATION_NUMBER = re.compile(_NUMBER)
_AROUND_DISPLAY = re.compile(rf"[\s.,;:。、，．…・⋯\u200b\u2060]*+(?:{_NUMBER}[\s.,]*+)?")
_EMPHASIS = re.compile(f"([{pieces.ITALIC}-{pieces.BOLD_END}])")
_POWER = re.compile(rf"(?<=\d){pieces.SUP}(?=[-−\d])")  # 10³ is not 103
_EMPHASIS_STARTS = (pieces.ITALIC, pieces.STRESS, pieces.BOLD)


class LineWriter:
    def __init__(self, builder: DocumentBuilder, config: Config, base: str) -> None:
        self._builder = builder
        self._config = config
        self._finisher = Finisher(config.macros, base)
        self._emphasis_depth = 0
        self._skipped: Counter[str] = Counter()
        self.page: int | None = None

    def read(self, line: list[Piece]) -> list[Piece]:
        """The line with its formulas found and finished, and those that only define macros gone."""
        parts: list[Piece] = []
        for piece in self._split(line):
            part = self._finisher.finished(piece) if isinstance(piece, Found) else piece
            if isinstance(part, Skipped):
                self._skipped[part.reason] += 1
                parts.append(Literal(" … "))
            elif isinstance(part, Found) and parts and isinstance(parts[-1], Found) and _are_twins(parts[-1], part):
                parts[-1] = parts[-1] if parts[-1].tex else part
            elif part:
                parts.append(part)
        return parts

    def warn_of_skipped(self) -> None:
        for reason, count in self._skipped.items():
            self._builder.warn(f"Left out {count} formula{'s' * (count > 1)} with {reason}.")

    def define(self, text: str) -> None:
        """Take the macros from text that is not shown."""
        for part in split_text(unmarked(text), self._config):
            if isinstance(part, Found):
                self._finisher.finished(part)

    def _split(self, line: list[Piece]) -> list[Piece]:
        delimited: list[Piece] = []
        for kind, run in groupby(line, key=type):
            group: list[Any] = list(run)
            delimited += split_text("".join(group), self._config) if kind is str else group
        split: list[Piece] = []
        for piece in delimited:
            split += split_plain(piece, is_line=len(delimited) == 1) if isinstance(piece, str) else (piece,)
        return split

    def write(self, parts: list[Piece], *, can_display: bool) -> None:
        """Write one paragraph. Without `can_display`, a formula alone in it keeps the mode that it was given."""
        rows = list(_rows(parts))
        for row in rows:
            for part in _with_displays(row, can_display or len(rows) > 2):
                if isinstance(part, Found):
                    self._builder.formula(
                        part.tex,
                        display=part.display,
                        number=part.number,
                        page=self.page,
                        confidence=part.confidence,
                        image_url=part.image_url,
                    )
                else:
                    self._text(part if isinstance(part, str) else text_of(part))
            self._builder.text(" ")
        self._builder.paragraph()

    def _text(self, text: str) -> None:
        if text.isascii() or not pieces.MARK.search(text):
            self._builder.text(text, emphasised=self._emphasis_depth > 0)
            return
        for place, run in enumerate(_EMPHASIS.split(_POWER.sub("^", text) if pieces.SUP in text else text)):
            if place % 2:
                self._emphasis_depth = max(self._emphasis_depth + (1 if run in _EMPHASIS_STARTS else -1), 0)
            elif run:
                self._builder.text(unmarked(run), emphasised=self._emphasis_depth > 0)


def text_of(piece: Piece) -> str:
    if isinstance(piece, str):
        return piece if piece.isascii() else unmarked(piece)
    return piece.text if isinstance(piece, Literal) else ""


def _are_twins(first: Found, second: Found) -> bool:
    """A formula and, hard by it, its fallback image."""
    return (first.tex is None) != (second.tex is None) or (first.tex == second.tex and len(first.tex or "") > 3)


def _rows(parts: list[Piece]) -> Iterator[list[Piece]]:
    """The paragraph, cut at each <br>."""
    row: list[Piece] = []
    for part in parts:
        if isinstance(part, str) and pieces.BREAK in part:
            *ended, part = part.split(pieces.BREAK)
            for text in ended:
                yield [*row, text]
                row = []
        row.append(part)
    yield row


def _with_displays(row: list[Piece], can_display: bool) -> list[Piece]:
    """Make a display of a formula that stands alone, and hand a display the number that stands beside it."""
    places = [index for index, part in enumerate(row) if isinstance(part, Found)]
    if not places:
        return row
    first, last = places[0], places[-1]
    formula = row[last]
    assert isinstance(formula, Found)
    if first != last and not formula.display:
        return row
    leading = _AROUND_DISPLAY.fullmatch("".join(map(text_of, row[:first])))
    trailing = _AROUND_DISPLAY.fullmatch("".join(map(text_of, row[last + 1 :])))
    is_alone = bool(leading and trailing and first == last)
    # A number in front of an inline formula is the label of an exercise.
    if is_alone and leading and trailing and not formula.display and (trailing[1] or (can_display and not leading[1])):
        formula = replace(formula, display=True)
    if not formula.display:
        return row
    head, tail = row[:last], row[last + 1 :]
    if trailing and trailing[1]:
        formula, tail = replace(formula, number=formula.number or trailing[1]), _marks_only(tail)
    elif is_alone and leading and leading[1]:
        formula, head = replace(formula, number=formula.number or leading[1]), _marks_only(head)
    return [*head, formula, *tail]


def _marks_only(parts: list[Piece]) -> list[Piece]:
    return ["".join(pieces.MARK.findall(part)) for part in parts if isinstance(part, str)]
