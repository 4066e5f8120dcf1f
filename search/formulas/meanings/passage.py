"""The prose around a formula, with one mark for each symbol however the author set it."""

import re
from bisect import bisect_left, bisect_right
from dataclasses import dataclass
from functools import cached_property
from operator import attrgetter

from extraction import FORMULA_MARK, Document, Formula
from search.formulas.meanings.symbols import as_plain_text, defined_symbol, has_condition, named_symbols

SYMBOL, EXPRESSION, DISPLAY = "\ue000", FORMULA_MARK, "\ue001"
REACH_BEFORE, REACH_AFTER = 900, 700

_LETTER = re.compile(r"[A-Za-zΑ-Ωα-ω](?<![0-9A-Za-zÀ-ɏΑ-ω'’./^_\\°-].)(?![0-9A-Za-zÀ-ɏΑ-ω'’/^_(=-]|\.[a-z])")
# "a", "A" and "I" are words, unless what follows could not follow the word.
_AFTER_A_SYMBOL = re.compile(r" (?:is|be|and|are|denotes?|represents)\b| ?[,:.はをがの]")
_SENTENCE_END = re.compile(r"\.(?<!e\.g\.)(?<!i\.e\.)(?<!Eq\.)(?<!Fig\.) |[?!] |[。．\n]")
_OWN_MARKS = re.compile(f"[{SYMBOL}{DISPLAY}]")


@dataclass(frozen=True, slots=True)
class Statement:
    """The prose says that the symbol at `position` of a passage is `phrase`. A formula may list several symbols."""

    position: int
    phrase: str
    index: int = 0
    is_explicit: bool = True


class Passage:
    """`text` is the document's from `start`, character for character, but for the marks. It stays in one section."""

    def __init__(self, document: Document, formula: Formula) -> None:
        self.start, end = _bounds(document, formula)
        self.centre = formula.offset - self.start
        self._source = _OWN_MARKS.sub(" ", document.text[self.start : end])
        self._tex: dict[int, str] = {}
        characters = list(self._source)
        first, last = (bisect_left(document.formulas, edge, key=attrgetter("offset")) for edge in (self.start, end))
        for each in document.formulas[first:last]:
            position = each.offset - self.start
            if each.display:
                characters[position] = DISPLAY
            elif each.tex and each.is_sure:
                self._tex[position] = each.tex
                characters[position] = SYMBOL if named_symbols(each.tex) else EXPRESSION
        emphasised = _emphasised_letters(document, self.start, end)
        for letter in _LETTER.finditer(self._source):
            position = letter.start()
            if letter[0] not in "aAI" or position in emphasised or _AFTER_A_SYMBOL.match(self._source, position + 1):
                self._tex[position] = letter[0]
                characters[position] = SYMBOL
        self.text = "".join(characters)
        if formula.display and (defined := defined_symbol(formula.tex or "")):
            self._tex[self.centre] = defined

    @property
    def defines_a_symbol(self) -> bool:
        """Whether the formula is a display with one symbol on its left, which then counts as standing at `centre`."""
        return self.text[self.centre] == DISPLAY and self.centre in self._tex

    def symbols_at(self, position: int) -> tuple[str, ...]:
        return named_symbols(self._tex[position])

    def stands_alone(self, position: int) -> bool:
        """False for the x of "x = 3", which is said more of than its name."""
        return not has_condition(self._tex[position])

    def plain(self, start: int, end: int) -> str | None:
        """A stretch as plain text, or None if it holds a formula that needs typesetting."""
        parts = []
        for position, character in enumerate(self._source[start:end], start):
            if self.text[position] == DISPLAY:
                return None
            part = as_plain_text(self._tex.get(position, "")) if character == FORMULA_MARK else character
            if part is None:
                return None
            parts.append(part)
        return "".join(parts).strip()

    def sentence_start(self, position: int) -> int:
        return self._sentence_starts[bisect_right(self._sentence_starts, position) - 1]

    @cached_property
    def _sentence_starts(self) -> list[int]:
        return [0, *(end.end() for end in _SENTENCE_END.finditer(self.text))]


def _bounds(document: Document, formula: Formula) -> tuple[int, int]:
    start, end = max(formula.offset - REACH_BEFORE, 0), formula.offset + REACH_AFTER
    index = bisect_right(document.headings, formula.offset, key=attrgetter("start"))
    section_start = min(document.headings[index - 1].end, formula.offset) if index else 0
    section_end = document.headings[index].start if index < len(document.headings) else len(document.text)
    # A sentence that the reach cuts is left out, as its phrases could be cut too.
    if start > section_start:
        first_end = _SENTENCE_END.search(document.text, start, formula.offset)
        start = first_end.end() if first_end else formula.offset
    if end < section_end:
        ends = _SENTENCE_END.finditer(document.text, formula.offset, end)
        end = max((each.end() for each in ends), default=formula.offset + 1)
    return max(start, section_start), min(end, section_end)


def _emphasised_letters(document: Document, start: int, end: int) -> set[int]:
    first, last = (bisect_left(document.emphases, edge, key=attrgetter("start")) for edge in (start, end))
    return {span.start - start for span in document.emphases[first:last] if span.end - span.start == 1}
