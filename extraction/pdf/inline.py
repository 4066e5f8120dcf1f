"""Tells the formulas in a row of words from its prose."""

from enum import auto

from extraction.choices import Choice
from extraction.pdf.habits import Habits
from extraction.pdf.model import Alphabet, Kind, Node, Role
from extraction.pdf.words import FUNCTIONS, OPERATOR_NAMES, SHORT_WORDS, spelling

FORMULA_SPACE = 0.235  # em
_F_OVERHANG = 0.18  # em; an italic f leans over the room that is left after it
_FACTOR_GAP = 0.8  # em; under the gap between the cells of a table
_TABLE_GAP = 1.15  # em
CELL_GAP = 1.6  # em
_SURELY_A_WORD = 5  # letters
_SHORTEST_NAME = 3  # letters; fewer that are bold or have a power are variables
_LONGER_THAN_FUNCTIONS = 7  # letters
_TOUCHING = 0.19  # em
_WORDS_BEFORE = 3  # words that show the style of a phrase
_WORDS_FROM = 4  # words, likewise, from the word on
_LONGEST_PRODUCT = 3  # letters
_LIST_GAP = 0.3  # em after a comma within a formula
_LONGEST_BRACKET = 30  # words and symbols
_MOST_WORDS_IN_BRACKET = 4  # words

_JOINERS = frozenset((Role.RELATION, Role.BINARY, Role.OPERATOR))
_CLOSERS = {"{": "}", "(": ")", "[": "]"}


class _Use(Choice):
    PROSE = auto()
    EITHER = auto()  # digits, brackets and the like, which go with their neighbours
    MATH = auto()


def formula_spans(words: list[list[Node]], habits: Habits, *, carries_on: bool) -> dict[int, int]:
    """Where each formula starts, and where it ends. A row `carries_on` a formula that the row before left open."""
    uses = _uses(words, habits)
    if carries_on and uses[0] is _Use.EITHER:
        uses[0] = _Use.MATH
    if not _is_formula(words, uses):
        return {}
    if _Use.PROSE in uses:
        _take_in_brackets(words, uses)
    return dict(_formula_spans(words, uses, carries_on))


def _take_in_brackets(words: list[list[Node]], uses: list[_Use]) -> None:
    """A few words between the braces of a set, or the brackets of a function, belong to the formula."""
    for index, word in enumerate(words):
        opener = word[0].text
        if (closer := _CLOSERS.get(opener)) and (
            opener == "{" or (uses[index - 1] is _Use.MATH and _touches_next(words, index - 1))
        ):
            inside = range(index + 1, min(index + _LONGEST_BRACKET, len(words)))
            end = next((at for at in inside if words[at][0].text == closer), index)
            prose = [at for at in range(index + 1, end) if uses[at] is _Use.PROSE]
            is_formula = opener != "{" or _Use.MATH in uses[index:end]
            if is_formula and len(prose) <= _MOST_WORDS_IN_BRACKET and all(_is_plain_word(words[at]) for at in prose):
                for at in prose:
                    uses[at] = _Use.EITHER


def _is_plain_word(word: list[Node]) -> bool:
    return word[0].role is Role.LETTER and word[0].style.alphabet is not Alphabet.MONO


def _uses(words: list[list[Node]], habits: Habits) -> list[_Use]:
    uses = [_use(word) for word in words]
    if (
        _Use.MATH not in uses
        and not habits.upright_capitals
        and not any(w[0].style.italic or w[0].style.bold for w in words)
    ):
        return uses  # nothing here can make a variable of a letter
    for index, word in enumerate(words):
        first = word[0]
        if (
            uses[index] is _Use.PROSE
            and first.role is Role.LETTER
            and (len(word) < _SURELY_A_WORD or _touches_next(words, index))
        ):
            uses[index] = _use_in_context(words, uses, index, habits)
            leads = uses[index] is _Use.MATH and uses[index - 1] is _Use.PROSE and _touches_next(words, index - 1)
            if leads and words[index - 1][0].role is Role.LETTER:  # as the d of dx does
                uses[index - 1] = _use_in_context(words, uses, index - 1, habits)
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
    beside_operator = (index > 0 and words[index - 1][0].role in _JOINERS) or (
        index + 1 < len(words) and words[index + 1][0].role in _JOINERS
    )
    follows, leads = _touches_next(words, index - 1), _touches_next(words, index)
    leads_math = leads and uses[index + 1] is _Use.MATH
    touches_math = leads_math or (follows and uses[index - 1] is _Use.MATH)
    applied = leads and words[index + 1][0].role is Role.OPEN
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
            abbreviated = (follows and words[index - 1][0].text in ".’'") or (
                leads and words[index + 1][0].text in ".’'"
            )
            return _Use.EITHER if in_phrase and (abbreviated or style.bold) else _Use.MATH
        if name not in SHORT_WORDS and (beside_operator or touches_math or applied):
            return _Use.MATH
        if name not in SHORT_WORDS and len(word) == 2 and not in_phrase:
            return _Use.MATH if style.italic else _Use.EITHER
        return _Use.EITHER if touches_math or (beside_operator and not in_phrase) else _Use.PROSE
    if applied or name in OPERATOR_NAMES or ("?" in name and len(word) == 1):
        return _Use.EITHER
    return _Use.EITHER if leads_math or (len(word) == 1 and (touches_math or beside_operator)) else _Use.PROSE


def _formula_spans(words: list[list[Node]], uses: list[_Use], carries_on: bool) -> list[tuple[int, int]]:
    spans: list[tuple[int, int]] = []
    start = depth = 0
    for index, use in enumerate([*uses, _Use.PROSE]):
        ends = use is _Use.PROSE
        if ends or (index > start and _are_apart(words, uses, start, index, depth)):
            if index > start and _is_formula(words[start:index], uses[start:index]):  # trimming only takes away
                first, end = _trimmed(words, start, index, carries_on)
                if _is_formula(words[first:end], uses[first:end]) and _has_operand(words[first:end]):
                    spans.append((first, end))
            start, depth = index + ends, 0
        if not ends:
            role = words[index][0].role
            depth += 1 if role is Role.OPEN else -1 if depth and role is Role.CLOSE else 0
    return spans


def _is_formula(words: list[list[Node]], uses: list[_Use]) -> bool:
    return _Use.MATH in uses or (len(words) > 2 and _is_arithmetic(words))


def _has_operand(words: list[list[Node]]) -> bool:
    return words[0][0].style.math or any(word[0].role not in _JOINERS for word in words)


def _is_arithmetic(words: list[list[Node]]) -> bool:
    """Numbers alone are a formula when an operator or a math font's comma joins them."""
    return any(word[0].role is Role.BINARY or (word[0].text == "," and word[0].style.math) for word in words[1:-1])


def _are_apart(words: list[list[Node]], uses: list[_Use], start: int, index: int, depth: int) -> bool:
    """Whether the formula that began at `start` ends before the word at `index`."""
    before, use, next_use = words[index - 1], uses[index - 1], uses[index]
    left, right = before[-1], words[index][0]
    if Kind.PICTURE in (left.kind, right.kind):
        return True
    gap = (right.left - left.right) / max(left.size, right.size) - _F_OVERHANG * (left.text == "f")
    if gap > CELL_GAP or (
        gap > _TABLE_GAP and not depth and left.text != "," and Role.RELATION not in (left.role, right.role)
    ):
        return True
    if (
        gap < FORMULA_SPACE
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
    if (
        left.role is Role.CLOSE
        and next_use is _Use.MATH
        and gap < _FACTOR_GAP
        and (left.above or left.below or _Use.MATH in uses[start:index])
    ):
        return False  # a factor follows a bracket
    if right.role is Role.OPEN and index + 1 < len(words) and spelling(words[index + 1]) == "mod":
        return False
    return (use is _Use.EITHER and left.role is not Role.LETTER) or (
        next_use is _Use.EITHER and right.role is not Role.LETTER
    )


def _trimmed(words: list[list[Node]], start: int, end: int, carries_on: bool) -> tuple[int, int]:
    """Leave the sentence its punctuation and its brackets. A formula that spans two rows has some in each."""
    has_head = carries_on and start == 0
    has_tail = start < end == len(words) and words[-1][0].role in _JOINERS
    while start < end:
        first, last = words[start][0], words[end - 1][0]
        roles = [word[0].role for word in words[start:end]] if last.text in (")", "]") or first.text == "(" else []
        balance = roles.count(Role.OPEN) - roles.count(Role.CLOSE)
        dots = end - start > 2 and last.text == words[end - 2][0].text == words[end - 3][0].text == "."
        if (
            (last.text in (",", ".", ";", ":") and not dots)
            or (balance < 0 and last.text in (")", "]") and not (last.above or has_head))
            or last.role is Role.OPEN
        ):
            end -= 1
        elif (
            first.text in (",", ".", ";", ":", "!")
            or first.role is Role.CLOSE
            or (balance > 0 and first.text == "(" and not (first.centred or has_tail))
        ):
            start += 1
        else:
            break
    return start, end
