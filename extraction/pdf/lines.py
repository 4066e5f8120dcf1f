"""A row as a line of text: its label, its words and formulas, and its equation number."""

import re
import unicodedata
from dataclasses import dataclass, field
from itertools import chain
from math import inf

from extraction.pdf.habits import Habits
from extraction.pdf.inline import CELL_GAP, FORMULA_SPACE, formula_spans
from extraction.pdf.model import Kind, Node, Role, Row
from extraction.pdf.numbers import LONGEST_NUMBER, number_in
from extraction.pdf.rows import nest
from extraction.pdf.words import SPACE, spelling, split_words

_NUMBER_GAP = 0.7  # em
_SHORTEST_SQUEEZED_NUMBER = 2  # characters
_SHORTEST_SQUEEZING_ROW = 20  # em
_CJK_WORD = 3  # characters that count as a word
_CJK_WIDTH = 2  # letters
_LETTER_WIDTH = 0.5  # em
_SHORTEST_NUMBER = 3  # glyphs, with the brackets
_LONGEST_LEFT_NUMBER = 10  # glyphs
_LONGEST_LABEL = 8  # glyphs
_MOSTLY_MATH = 0.7  # share of a line's width
_LABEL_GAP = 0.29  # em

_LABEL = re.compile(
    r"[•◦∘▶▷►▸‣■□▪●○◆◇⋄★⋆∗*–—・✓➢➤\ufffd]|\(?(?:\d{1,2}|[a-zA-Z]|[ivx]{1,4})\)|(?:\d{1,3}(?:\.\d+)*|[a-zA-Z]|[ivx]{1,4})\."
)
_COMBINING = {
    r"\acute": "\u0301", r"\grave": "\u0300", r"\hat": "\u0302", r"\tilde": "\u0303", r"\bar": "\u0304",
    r"\breve": "\u0306", r"\dot": "\u0307", r"\ddot": "\u0308", r"\mathring": "\u030a", r"\check": "\u030c",
}  # fmt: skip


@dataclass(slots=True)
class Stretch:
    """A word of prose, or a formula."""

    nodes: list[Node]
    is_math: bool
    spaced: bool
    text: str

    @property
    def is_left_open(self) -> bool:
        """A formula that the line end broke after an operator."""
        return self.is_math and self.nodes[-1].role in (Role.RELATION, Role.BINARY)


@dataclass(slots=True, eq=False)
class Line:
    row: Row
    nodes: list[Node]  # without the equation number
    stretches: list[Stretch]
    number: str | None
    label_length: int  # how many nodes make its bullet or its number in a list
    words: int
    math_share: float
    text: str = field(init=False)
    has_relation: bool = field(init=False)
    left: float = field(init=False)
    right: float = field(init=False)

    @property
    def is_picture(self) -> bool:
        return self.nodes[0].kind is Kind.PICTURE

    @property
    def text_left(self) -> float:
        return self.nodes[self.label_length].left

    def __post_init__(self) -> None:
        self.text = "".join([" " * stretch.spaced + stretch.text for stretch in self.stretches])
        self.has_relation = Role.RELATION in {node.role for node in self.nodes}
        self.left, self.right = self.nodes[0].left, self.nodes[-1].right


def read_lines(rows: list[Row], habits: Habits) -> list[Line]:
    lines: list[Line] = []
    for row in rows:
        lines.append(read_line(row, habits, carries_on=bool(lines) and lines[-1].stretches[-1].is_left_open))
    return lines


def read_line(row: Row, habits: Habits, *, carries_on: bool = False) -> Line:
    nodes = nest(row)
    at_margin = nodes[-1].text == ")" and habits.is_at_margin(row)
    body, number = _without_number(nodes, at_margin)
    line = _read(row, body, number, habits, carries_on)
    if number is None or body is nodes:
        return line
    # A long formula squeezes its number, but so does a sentence that ends in a reference.
    squeezed = body[0] is nodes[0] and nodes[len(body)].left - body[-1].right < _NUMBER_GAP * row.size
    short = len(number) < _SHORTEST_SQUEEZED_NUMBER or row.width < _SHORTEST_SQUEEZING_ROW * row.size
    if squeezed and at_margin and number[0].isdigit():
        doubtful = line.math_share < _MOSTLY_MATH or not line.stretches[0].is_math
    else:
        doubtful = squeezed and (line.words > 0 or short)
    return _read(row, nodes, None, habits, carries_on) if doubtful or not line.math_share else line


def _read(row: Row, nodes: list[Node], number: str | None, habits: Habits, carries_on: bool) -> Line:
    label_length = _label_length(nodes)
    words = split_words(nodes[label_length:])
    label = nodes[:label_length]
    stretches = [Stretch(label, False, False, _prose(label))] if label else []
    formulas = formula_spans(words, habits, carries_on=carries_on)
    index = count = prose = 0
    math = 0.0
    right, was_math = label[-1].right if label else inf, False
    while index < len(words):
        if is_math := index in formulas:
            members, index = list(chain.from_iterable(words[index : formulas[index]])), formulas[index]
        else:
            members, index = words[index], index + 1
        first = members[0]
        space = FORMULA_SPACE if was_math and first.text in ".,;:-)’" else SPACE
        stretches.append(Stretch(members, is_math, first.left - right > space * first.size, _prose(members)))
        right, was_math = members[-1].right, is_math
        if is_math:
            math += right - first.left
        elif first.role is Role.LETTER:
            count += len(members) > 1
            prose += len(members)
        elif first.role is Role.CJK:
            count += (len(members) + 1) // _CJK_WORD
            prose += len(members) * _CJK_WIDTH
    if number and not math:  # an equation in words: work = force × distance
        math = sum(node.right - node.left for node in nodes if node.text == "=")
    share = math / (math + prose * _LETTER_WIDTH * row.size) if math > 0 else 0
    return Line(row, nodes, stretches, number, label_length, count, share)


def _without_number(nodes: list[Node], at_margin: bool) -> tuple[list[Node], str | None]:
    if nodes[-1].text in ")）":
        for start in range(len(nodes) - _SHORTEST_NUMBER, max(len(nodes) - LONGEST_NUMBER, -1), -1):
            if nodes[start].text in "(（":
                gap = (nodes[start].left - nodes[start - 1].right) / nodes[start].size if start else 0
                number = number_in(_prose(nodes[start:]), is_apart=gap > CELL_GAP)
                # A formula that is too long runs right up to its number.
                crowded = number and "." in number and nodes[start - 1].role in (Role.CLOSE, Role.SIGN)
                if number and (start == 0 or gap > FORMULA_SPACE or (crowded and at_margin)):
                    return nodes[:start] or nodes, number
    if nodes[0].text == "(":
        for end in range(_SHORTEST_NUMBER, min(len(nodes), _LONGEST_LEFT_NUMBER)):
            apart = nodes[end].left - nodes[end - 1].right > CELL_GAP * nodes[0].size
            if apart and (number := number_in(spelling(nodes[:end]), is_apart=False)):
                return nodes[end:], number
    return nodes, None


def _label_length(nodes: list[Node]) -> int:
    for end in range(1, min(len(nodes), _LONGEST_LABEL)):
        if nodes[end].left - nodes[end - 1].right > _LABEL_GAP * nodes[end].size:
            scripted = any(
                node.below or node.above or (node.style.italic and node.style.math and node.role is Role.LETTER)
                for node in nodes[:end]
            )
            operand = nodes[end].role is Role.RELATION
            return end if not scripted and not operand and _LABEL.fullmatch(spelling(nodes[:end])) else 0
    return 0


def _prose(nodes: list[Node]) -> str:
    text, glyph = "", Kind.GLYPH
    for node in nodes:
        text += node.text if node.kind is glyph and node.above is None else _plain(node)
    return text


def _plain(node: Node) -> str:
    """A node as prose, without any footnote mark."""
    if node.kind is Kind.GLYPH:
        if node.above and node.role is Role.DIGIT and spelling(node.above.nodes).isalpha():
            return node.text + spelling(node.above.nodes)
        return node.text
    inner = "".join(_plain(member) for part in node.parts for member in part.nodes)
    if node.text in _COMBINING:
        return unicodedata.normalize("NFC", inner.replace("ı", "i") + _COMBINING[node.text])
    return inner
