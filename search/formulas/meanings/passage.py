"""The prose around a formula, with one mark for each symbol however the author set it."""

import re
from bisect import bisect_right
from dataclasses import dataclass
from functools import cached_property

from extraction import FORMULA_MARK, Formula
from extraction.document import SURE_CONFIDENCE
from search.formulas.meanings.symbols import UsedSymbols, as_plain_text, defined_symbol, has_condition, named_symbols
from search.formulas.readings import Reading

SYMBOL, EXPRESSION, DISPLAY = "\ue000", FORMULA_MARK, "\ue001"
REACH_BEFORE, REACH_AFTER = 900, 700

# It begins with what stands before the letter, which is rarer than a letter and so quicker to look for.
_LETTER = re.compile(r"[^0-9A-Za-zÀ-ɏΑ-ω'’./^_\\°-]([A-Za-zΑ-Ωα-ω])(?![0-9A-Za-zÀ-ɏΑ-ω'’/^_(=-]|\.[a-z])")
# "a", "A" and "I" are words, unless what follows could not follow the word.
_AFTER_A_SYMBOL = re.compile(r" (?:is|be|and|are|denotes?|represents)\b| ?[,:.はをがの]")
_SENTENCE_END = re.compile(r"[.?!。．\n](?:(?<![.?!])|(?<!e\.g\.)(?<!i\.e\.)(?<!Eq\.)(?<!Fig\.) )")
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

    def __init__(self, reading: Reading, formula: Formula) -> None:
        document, table = reading.document, reading.table
        self.start, end = _bounds(reading, formula)
        self.centre = formula.offset - self.start
        self._source = _OWN_MARKS.sub(" ", document.text[self.start : end])
        self._tex: dict[int, str] = {}
        self._symbols: dict[int, tuple[str, ...]] = {}
        marks, inside = {}, table.between(self.start, end)
        rows = table.rows[inside.start : inside.stop]
        for index, offset, is_display, confidence in zip(
            inside, *(rows[column].tolist() for column in ("offset", "display", "confidence")), strict=True
        ):
            position = offset - self.start
            if is_display:
                marks[position] = DISPLAY
            elif confidence >= SURE_CONFIDENCE and (spellings := table.spellings(index))[0]:
                self._tex[position], self._symbols[position] = spellings[0], named_symbols(*spellings)
                marks[position] = SYMBOL if self._symbols[position] else EXPRESSION
        emphasised = _emphasised_letters(reading, self.start)
        for letter in _LETTER.finditer(f" {self._source}"):
            position = letter.start()
            if letter[1] not in "aAI" or position in emphasised or _AFTER_A_SYMBOL.match(self._source, position + 1):
                self._tex[position], self._symbols[position] = letter[1], named_symbols(letter[1])
                marks[position] = SYMBOL
        self.text = _marked(self._source, marks)
        if formula.display and (defined := defined_symbol(formula.tex or "")):
            self._tex[self.centre], self._symbols[self.centre] = defined, named_symbols(defined)

    def marks_of(self, used: UsedSymbols) -> set[int]:
        """The positions of the symbols that a formula may use. What is said of the others need not be read."""
        return {position for position, symbols in self._symbols.items() if any(map(used.may_have, symbols))}

    @property
    def defines_a_symbol(self) -> bool:
        """Whether the formula is a display with one symbol on its left, which then counts as standing at `centre`."""
        return self.text[self.centre] == DISPLAY and self.centre in self._tex

    def symbols_at(self, position: int) -> tuple[str, ...]:
        return self._symbols[position]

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


def _bounds(reading: Reading, formula: Formula) -> tuple[int, int]:
    document, headings = reading.document, reading.spans.headings
    start, end = max(formula.offset - REACH_BEFORE, 0), formula.offset + REACH_AFTER
    index = headings[:, 0].searchsorted(formula.offset, "right")
    section_start = min(headings.item(index - 1, 1), formula.offset) if index else 0
    section_end = headings.item(index, 0) if index < len(headings) else len(document.text)
    # A sentence that the reach cuts is left out, as its phrases could be cut too.
    if start > section_start:
        first_end = _SENTENCE_END.search(document.text, start, formula.offset)
        start = first_end.end() if first_end else formula.offset
    if end < section_end:
        ends = _SENTENCE_END.finditer(document.text, formula.offset, end)
        end = max((each.end() for each in ends), default=formula.offset + 1)
    return max(start, section_start), min(end, section_end)


def _emphasised_letters(reading: Reading, start: int) -> set[int]:
    starts, ends, _ = reading.spans.emphases.T
    return set((starts[ends - starts == 1] - start).tolist())


def _marked(text: str, marks: dict[int, str]) -> str:
    parts, start = list[str](), 0
    for position in sorted(marks):
        parts += text[start:position], marks[position]
        start = position + 1
    return "".join([*parts, text[start:]])
