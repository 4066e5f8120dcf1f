"""Tells the formulas in a row from its prose."""

import re
import unicodedata
from dataclasses import dataclass, field
from enum import auto

from extraction.choices import Choice
from extraction.pdf.habits import Habits
from extraction.pdf.model import Alphabet, Kind, Node, Role, Row
from extraction.pdf.rows import nest
from extraction.pdf.words import FUNCTIONS, OPERATOR_NAMES, SHORT_WORDS, SPACE, spelling, split_words

_WORD_SPACE = 0.235  # em
_F_OVERHANG = 0.18  # em; an italic f leans over the room that is left after it
_FACTOR_GAP = 0.8  # em; under the gap between the cells of a table
_TABLE_GAP = 1.15  # em
_CELL_GAP = 1.6  # em
_NUMBER_GAP = 0.7  # em
_SHORTEST_SQUEEZED_NUMBER = 2  # characters
_SHORTEST_SQUEEZING_ROW = 20  # em
_CJK_WORD = 3  # characters that count as a word
_CJK_WIDTH = 2  # letters
_LETTER_WIDTH = 0.5  # em
_SHORTEST_NUMBER = 3  # glyphs, with the brackets
_LONGEST_NUMBER = 14  # glyphs
_LONGEST_LEFT_NUMBER = 10  # glyphs
_LONGEST_LABEL = 8  # glyphs
_LABEL_GAP = 0.29  # em
_SURELY_A_WORD = 5  # letters
_SHORTEST_NAME = 3  # letters; fewer that are bold or have a power are variables
_LONGER_THAN_FUNCTIONS = 7  # letters
_TOUCHING = 0.19  # em
_WORDS_BEFORE = 3  # words that show the style of a phrase
_WORDS_FROM = 4  # words, likewise, from the word on
_LONGEST_PRODUCT = 3  # letters
_LIST_GAP = 0.3  # em after a comma within a formula

_NUMBER = re.compile(r"[(（]((?:[A-Z]{1,3}[.-]?)?\d+(?:[.\-–]\d+)*\.?[a-z]?['′’*]?|[*∗⋆†‡]{1,3}|[ivx]{1,4})[)）]")
_LABEL = re.compile(
    r"[•◦∘▶▷►▸‣■□▪●○◆◇⋄★⋆∗*–—・✓➢➤\ufffd]|\(?(?:\d{1,2}|[a-zA-Z]|[ivx]{1,4})\)|(?:\d{1,3}(?:\.\d+)*|[a-zA-Z]|[ivx]{1,4})\."
)
_COMBINING = {
    r"\acute": "\u0301", r"\grave": "\u0300", r"\hat": "\u0302", r"\tilde": "\u0303", r"\bar": "\u0304",
    r"\breve": "\u0306", r"\dot": "\u0307", r"\ddot": "\u0308", r"\mathring": "\u030a", r"\check": "\u030c",
}  # fmt: skip
_JOINERS = (Role.RELATION, Role.BINARY, Role.OPERATOR)


class _Use(Choice):
    PROSE = auto()
    EITHER = auto()  # digits, brackets and the like, which go with their neighbours
    MATH = auto()


@dataclass(slots=True)
class Stretch:
    """A word of prose, or a formula."""

    nodes: list[Node]
    is_math: bool
    spaced: bool
    text: str = field(init=False)

    def __post_init__(self) -> None:
        self.text = "".join([n.text if n.kind is Kind.GLYPH and n.above is None else _plain(n) for n in self.nodes])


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

    @property
    def left(self) -> float:
        return self.nodes[0].left

    @property
    def right(self) -> float:
        return self.nodes[-1].right

    @property
    def text_left(self) -> float:
        return self.nodes[self.label_length].left

    def __post_init__(self) -> None:
        self.text = "".join([" " * stretch.spaced + stretch.text for stretch in self.stretches])


def read_line(row: Row, habits: Habits) -> Line:
    nodes = nest(row)
    body, number = _without_number(nodes)
    line = _read(row, body, number, habits)
    if number is None or body is nodes:
        return line
    # A long formula squeezes its number, but so does a sentence that ends in a reference.
    squeezed = body[0] is nodes[0] and nodes[len(body)].left - body[-1].right < _NUMBER_GAP * row.size
    doubtful = squeezed and (
        line.words > 0 or len(number) < _SHORTEST_SQUEEZED_NUMBER or row.width < _SHORTEST_SQUEEZING_ROW * row.size
    )
    return _read(row, nodes, None, habits) if doubtful or not line.math_share else line


def _read(row: Row, nodes: list[Node], number: str | None, habits: Habits) -> Line:
    label_length = _label_length(nodes)
    words = split_words(nodes[label_length:])
    uses = _uses(words, habits)
    stretches = [Stretch(nodes[:label_length], False, False)] if label_length else []
    formulas = dict(_formula_spans(words, uses)) if uses.count(_Use.PROSE) < len(uses) else {}
    index = count = prose = 0
    math = 0.0
    while index < len(words):
        end = formulas.get(index, index + 1)
        members = [node for word in words[index:end] for node in word]
        first = members[0]
        after_formula = bool(stretches) and stretches[-1].is_math and first.text in ".,;:-)’"
        spaced = (
            bool(stretches)
            and first.left - stretches[-1].nodes[-1].right > (_WORD_SPACE if after_formula else SPACE) * first.size
        )
        stretches.append(Stretch(members, index in formulas, spaced))
        if index in formulas:
            math += members[-1].right - first.left
        elif first.role is Role.LETTER or first.role is Role.CJK:
            count += (len(members) + 1) // _CJK_WORD if first.role is Role.CJK else len(members) > 1
            prose += len(members) * (_CJK_WIDTH if first.role is Role.CJK else 1)
        index = end
    if number and not math:  # an equation in words: work = force × distance
        math = sum(node.right - node.left for node in nodes if node.text == "=")
    share = math / (math + prose * _LETTER_WIDTH * row.size) if math > 0 else 0
    return Line(row, nodes, stretches, number, label_length, count, share)


def _without_number(nodes: list[Node]) -> tuple[list[Node], str | None]:
    if nodes[-1].text in ")）":
        for start in range(len(nodes) - _SHORTEST_NUMBER, max(len(nodes) - _LONGEST_NUMBER, -1), -1):
            if nodes[start].text in "(（" and (match := _NUMBER.fullmatch("".join(map(_plain, nodes[start:])))):
                if start == 0:
                    return nodes, match[1]
                if nodes[start].left - nodes[start - 1].right > _WORD_SPACE * nodes[start].size:
                    return nodes[:start], match[1]
    if nodes[0].text == "(":
        for end in range(_SHORTEST_NUMBER, min(len(nodes), _LONGEST_LEFT_NUMBER)):
            apart = nodes[end].left - nodes[end - 1].right > _CELL_GAP * nodes[0].size
            if apart and (match := _NUMBER.fullmatch(spelling(nodes[:end]))):
                return nodes[end:], match[1]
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


def _uses(words: list[list[Node]], habits: Habits) -> list[_Use]:
    uses = [_use(word) for word in words]
    for index, word in enumerate(words):
        first = word[0]
        if (
            uses[index] is _Use.PROSE
            and first.role is Role.LETTER
            and (len(word) < _SURELY_A_WORD or _touches_next(words, index))
        ):
            uses[index] = _use_in_context(words, uses, index, habits)
    return uses


def _use(word: list[Node]) -> _Use:
    node, last = word[0], word[-1]
    role = node.role
    if role is Role.LETTER:
        if node.style.math:
            return _Use.MATH
        if last.below or (
            last.above and len(word) < _SHORTEST_NAME and spelling(word) not in SHORT_WORDS - {"a", "A", "I"}
        ):
            return _Use.MATH
        return _Use.EITHER if len(word) < _LONGER_THAN_FUNCTIONS and spelling(word) in FUNCTIONS else _Use.PROSE
    if role is Role.CJK or node.style.alphabet is Alphabet.MONO or (not node.text and node.kind is Kind.GLYPH):
        return _Use.PROSE
    if role is Role.SIGN:
        return (
            _Use.EITHER
            if node.text in ",.:;!/*'\\\ufffd" or (node.style.math and node.text not in "•†‡§¶▶")
            else _Use.PROSE
        )
    if role is Role.DIGIT:
        ordinal = node.above and spelling(node.above.nodes) in ("st", "nd", "rd", "th")
        return _Use.MATH if (node.above or node.below) and not ordinal else _Use.EITHER
    if role in (Role.OPEN, Role.CLOSE, Role.BAR, Role.BINARY) and not node.centred:
        return _Use.EITHER
    return _Use.PROSE if role is Role.ACCENT or node.text in ("□", "■", "∎", "✓") else _Use.MATH


def _touches_next(words: list[list[Node]], index: int) -> bool:
    return (
        0 <= index < len(words) - 1
        and words[index + 1][0].left - words[index][-1].right < _TOUCHING * words[index][-1].size
    )


def _use_in_context(words: list[list[Node]], uses: list[_Use], index: int, habits: Habits) -> _Use:
    """Letters from a text font can still be a variable or a name."""
    word = words[index]
    style, name = word[0].style, spelling(word)
    if style.alphabet is Alphabet.MONO:
        return _Use.PROSE
    sides = [at for at in (index - 1, index + 1) if 0 <= at < len(words)]
    beside_operator = any(words[at][0].role in _JOINERS for at in sides)
    touches_math = any(uses[at] is _Use.MATH and _touches_next(words, min(at, index)) for at in sides)
    applied = _touches_next(words, index) and words[index + 1][0].role is Role.OPEN
    variable = (style.italic and habits.text_variables) or (
        style.bold and (len(word) < _SHORTEST_NAME or beside_operator)
    )
    variable |= habits.upright_capitals and len(word) == 1 and name.isupper() and (name not in "AI" or beside_operator)
    if variable and len(word) < _SURELY_A_WORD:
        # In an italic or bold sentence, the style itself says nothing.
        around = words[max(index - _WORDS_BEFORE, 0) : index] + words[index + 1 : index + _WORDS_FROM]
        in_phrase = (style.italic or style.bold) and any(
            len(other) > _LONGEST_PRODUCT and other[0].style == style for other in around
        )
        if len(word) == 1 and not (in_phrase and name in SHORT_WORDS and not beside_operator and not applied):
            abbreviated = any(words[at][0].text in ".’'" and _touches_next(words, min(at, index)) for at in sides)
            return _Use.EITHER if in_phrase and (abbreviated or style.bold) else _Use.MATH
        if name not in SHORT_WORDS and (beside_operator or touches_math or applied):
            return _Use.MATH
        if name not in SHORT_WORDS and len(word) == 2 and not in_phrase:
            return _Use.MATH if style.italic else _Use.EITHER
        return _Use.EITHER if touches_math or (beside_operator and not in_phrase) else _Use.PROSE
    if applied or name in OPERATOR_NAMES or ("?" in name and len(word) == 1):
        return _Use.EITHER
    leads_math = _touches_next(words, index) and uses[index + 1] is _Use.MATH
    return _Use.EITHER if leads_math or (len(word) == 1 and (touches_math or beside_operator)) else _Use.PROSE


def _formula_spans(words: list[list[Node]], uses: list[_Use]) -> list[tuple[int, int]]:
    spans: list[tuple[int, int]] = []
    start = depth = 0
    for index in range(len(words) + 1):
        ends = index == len(words) or uses[index] is _Use.PROSE
        if ends or (index > start and _are_apart(words[index - 1], words[index], uses[index - 1], uses[index], depth)):
            first, end = _trimmed(words, start, index)
            operands = any(word[0].role not in _JOINERS for word in words[first:end]) or (
                end > first and words[first][0].style.math
            )
            if operands and (_Use.MATH in uses[first:end] or _is_arithmetic(words[first:end])):
                spans.append((first, end))
            start, depth = index + ends, 0
        if not ends:
            role = words[index][0].role
            depth = max(depth + (role is Role.OPEN) - (role is Role.CLOSE), 0)
    return spans


def _is_arithmetic(words: list[list[Node]]) -> bool:
    """Numbers alone are a formula when an operator or a math font's comma joins them."""
    inner = (word[0] for word in words[1:-1])
    return any(node.role is Role.BINARY or (node.text == "," and node.style.math) for node in inner)


def _are_apart(before: list[Node], after: list[Node], use: _Use, next_use: _Use, depth: int) -> bool:
    left, right = before[-1], after[0]
    gap = (right.left - left.right) / max(left.size, right.size) - _F_OVERHANG * (left.text == "f")
    if gap > _CELL_GAP or (
        gap > _TABLE_GAP and not depth and left.text != "," and Role.RELATION not in (left.role, right.role)
    ):
        return True
    if (
        gap < _WORD_SPACE
        or depth
        or left.role in _JOINERS
        or right.role in _JOINERS
        or Role.BAR in (left.role, right.role)
    ):
        return False
    if left.text in (",", ";", "."):
        return not (left.style.math and gap < _LIST_GAP)
    if ":" in (left.text, right.text) or (right.role is Role.OPEN and spelling(before) in FUNCTIONS):
        return False
    if left.role is Role.CLOSE and (left.above or left.below) and next_use is _Use.MATH and gap < _FACTOR_GAP:
        return False  # a factor follows a power
    return (use is _Use.EITHER and left.role is not Role.LETTER) or (
        next_use is _Use.EITHER and right.role is not Role.LETTER
    )


def _trimmed(words: list[list[Node]], start: int, end: int) -> tuple[int, int]:
    """Leave the sentence its punctuation and its brackets."""
    while start < end:
        first, last = words[start][0], words[end - 1][0]
        balance = sum((word[0].role is Role.OPEN) - (word[0].role is Role.CLOSE) for word in words[start:end])
        dots = end - start > 2 and all(word[0].text == "." for word in words[end - 3 : end])
        if (
            (last.text in (",", ".", ";", ":") and not dots)
            or (balance < 0 and last.role is Role.CLOSE and not last.above)
            or last.role is Role.OPEN
        ):
            end -= 1
        elif (
            first.text in (",", ".", ";", ":", "!")
            or first.role is Role.CLOSE
            or (balance > 0 and first.text == "(" and not first.centred)
        ):
            start += 1
        else:
            break
    return start, end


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
