"""What is set over or under something else: accents, limits and horizontal braces."""

from dataclasses import replace
from itertools import islice, takewhile
from math import inf

from extraction.pdf.bars import nearest_row
from extraction.pdf.model import LETTER_ROLES, SCRIPT_RATIO, Kind, Node, Role, Row, Rule, bounds
from extraction.pdf.rows import one_row, split_rows
from extraction.pdf.sheet import Sheet
from extraction.pdf.symbols import command_for
from extraction.pdf.words import FUNCTIONS, OPERATOR_NAMES, spelling

_ACCENT_GAP = 0.5  # em
_WIDE_ACCENT = 0.53  # em
_SKEW = 0.08  # em; an accent follows the slant of its letter
_ARROW_SKEW = 0.075  # em, for the arrow of an italic font
_SCRIPT_SPACE = 0.05  # em
_LIMIT_GAP = 0.65  # em
_OFF_CENTRE = 0.25  # em
_INTEGRAL_OFF_CENTRE = 0.6  # em
_LABEL_OFF_CENTRE = 0.5  # em
_FURTHEST_OPERAND = 24  # glyphs painted between an operator and its operand
_LONGEST_NAME = 12  # letters in an operator that takes limits
_WORD_GAP = 0.38  # em
_ACCENT_SLACK = 0.1  # em
_ACCENT_OVERHANG = 0.15  # em past a single letter
_TALLEST_ACCENTED = 1.5  # em
_SCRIPT_GAP = 0.25  # em
_RAISED = 0.1  # em
_CENTRED = 0.04  # em
_SLANTED_SKEW = 0.26  # em by which an accent is off the centre of a letter that leans far
_PLAIN_SKEW = 0.13  # em, for other letters
_ARROW_GAP = 0.22  # em
_HIGHEST_ARROW = 0.9  # em between baselines
_LIMIT_OVERLAP = 0.12  # em
_HIGHEST_LIMIT = 3  # em
_DEEPEST_LIMIT = 3.5  # em
_THIN_SPACE = 0.1  # em
_LABEL_REACH = 1.4  # times the reach of a limit
_STACK_GAP = 0.45  # em between the rows of a limit
_NEIGHBOUR_GAP = 0.15  # em between the limits of two operators

_WIDE = {"ˆ": r"\widehat", "˜": r"\widetilde", "¯": r"\overline", "⃗": r"\overrightarrow", "ˇ": r"\widecheck"}
_ARROW_ACCENTS = {"→": r"\overrightarrow", "⟶": r"\overrightarrow", "←": r"\overleftarrow", "⟵": r"\overleftarrow"}


def place_accent(sheet: Sheet, accent: Node) -> None:
    size = accent.size
    beneath = sheet.within(
        accent.left - _ACCENT_SLACK * size, accent.bottom, accent.right, accent.bottom + _ACCENT_GAP * size
    )
    under = [node for node in beneath if node.role is not Role.ACCENT and node.top > accent.top - _ACCENT_SLACK * size]
    if accent.text in "˙¨":  # a rate of change is never that of the sign of a derivative
        under = [node for node in under if node.text != "∂"]
    if not under:
        return
    wide = accent.width > _WIDE_ACCENT * size and accent.text in _WIDE
    base = min(
        under, key=lambda n: abs(n.middle + _SKEW * size - accent.middle) + abs(n.top - accent.bottom) + size - n.size
    )
    if wide and accent.width > base.width + _ACCENT_OVERHANG * size:
        covered = sheet.run_around(
            base,
            lambda n: (
                n is accent
                or (accent.left < n.middle < accent.right and 0 < n.y - accent.bottom < _TALLEST_ACCENTED * size)
            ),
        )
        covered = [node for node in covered if node is not accent]
    else:
        covered = [base]
    row = one_row(_with_covered_scripts(sheet, accent, covered))
    command = _WIDE[accent.text] if wide and len(row.nodes) > 1 else command_for(accent.text)
    marked = sheet.collapse(Kind.MARKED, command or "", (row,), [accent], row)
    marked.left, marked.right = row.left, row.right
    if len(row.nodes) == 1 and base.role is Role.LETTER:
        marked.role, marked.style = Role.LETTER, base.style


def _with_covered_scripts(sheet: Sheet, accent: Node, covered: list[Node]) -> list[Node]:
    """An accent that is centred on a letter together with its scripts was set on them all."""
    size = max(node.size for node in covered)
    bases = [node for node in covered if node.size > SCRIPT_RATIO * size]
    whole = [node for node in covered if node.order <= bases[-1].order]
    bare = list(whole)
    for node in sheet.onwards(bases[-1], 1):
        if node is not accent:
            if (
                node.size > SCRIPT_RATIO * size
                or not bases[-1].left < node.left < max(n.right for n in whole) + _SCRIPT_GAP * size
            ):
                break
            whole.append(node)
    middle = accent.middle - _ARROW_SKEW * size * (accent.text == "⃗" and accent.style.italic)
    left, right = bare[0].left, max(node.right for node in whole) + _SCRIPT_SPACE * size
    off_centre = middle - (left + bare[-1].right) / 2
    raised = any(node.bottom < bases[-1].y - _RAISED * size and node.top < accent.bottom for node in whole[len(bare) :])
    on_all = (
        abs(middle - (left + right) / 2) < _CENTRED * size
        and off_centre > (_SLANTED_SKEW if bases[-1].text in "fjdJA" else _PLAIN_SKEW) * size
        and not raised
    )
    return whole if on_all else bare


def place_arrow(sheet: Sheet, arrow: Node) -> bool:
    """An arrow that lies on top of letters is their accent."""
    if arrow.text not in _ARROW_ACCENTS:
        return False
    row = nearest_row(sheet, Rule(arrow.left, arrow.top, arrow.right, arrow.bottom), 1)
    if not row or row.size < SCRIPT_RATIO * arrow.size or row.top - arrow.bottom > _ARROW_GAP * row.size:
        return False
    if row.y - arrow.y > _HIGHEST_ARROW * row.size or not sheet.are_consecutive([arrow, *row.nodes]):
        return False
    sheet.collapse(Kind.MARKED, _ARROW_ACCENTS[arrow.text], (row,), [arrow], row)
    return True


def _word_around(sheet: Sheet, letter: Node) -> list[Node]:
    """The letters that run on from this one, such as "lim" or "arg max"."""
    word = [letter]
    for step in (-1, 1):
        for node in sheet.onwards(letter, step):
            gap = node.left - word[-1].right if step > 0 else word[0].left - node.right
            if abs(gap) > _WORD_GAP * letter.size or (node.y, node.role, node.style) != (
                letter.y,
                Role.LETTER,
                letter.style,
            ):
                break
            word.insert(len(word) if step > 0 else 0, node)
    return word


def place_word_limit(sheet: Sheet, letter: Node) -> None:
    """A limit is centred under a whole name such as "arg max", or under its last word."""
    letters = _word_around(sheet, letter)
    spaces = [
        at for at in range(1, len(letters)) if letters[at].left - letters[at - 1].right > _THIN_SPACE * letter.size
    ]
    word_starts = [0, *spaces][-2:]
    for start in range(max(len(letters) - _LONGEST_NAME, 0), len(letters)):
        name = spelling(letters[start:])
        is_name = letters[start].style.math or name in OPERATOR_NAMES
        if (start in word_starts or name in FUNCTIONS) and place_limits(sheet, letters[start:], takes_words=is_name):
            return


def place_limits(sheet: Sheet, anchor: list[Node], *, takes_words: bool = True) -> bool:
    """Take the small rows that are centred over and under an operator, a relation or a word.

    Under a word that is no known name, a row that is mostly text is only the next line, in smaller type.
    """
    first = anchor[0]
    left, top, right, bottom = bounds(anchor)
    size = first.size
    text_size = _size_beside(sheet, first) if first.centred else size
    ceiling, floor = top + _LIMIT_OVERLAP * size, bottom - _LIMIT_OVERLAP * size

    def belongs(node: Node) -> bool:
        small = node.size < SCRIPT_RATIO * text_size or (node.centred and node.role is not Role.OPERATOR)
        return (
            small
            and (node.bottom <= ceiling or node.top >= floor)
            and top - _HIGHEST_LIMIT * size < node.y < bottom + _DEEPEST_LIMIT * size
        )

    before = list(takewhile(belongs, sheet.onwards(first, -1)))[::-1]
    after = list(takewhile(belongs, sheet.onwards(anchor[-1], 1)))
    if after and (rest := next(sheet.onwards(after[-1], 1), None)) and _runs_on(after[-1], rest):
        after = [node for node in after if node.y != after[-1].y]  # the start of a script that is tucked under its base
    if not (before or after) or not (takes_words or _is_symbolic(after)):
        return False
    slack = (_INTEGRAL_OFF_CENTRE if first.text in "∫∬∭∮" else _OFF_CENTRE) * size
    middle = (left + right) / 2
    below = above = None
    for run in (after, before):
        below = below or _limit([node for node in run if node.top >= floor], bottom, 1, middle, slack, size)
    for run in (before, after) if first.role is not Role.LETTER else ():
        above = above or _limit([node for node in run if node.bottom <= ceiling], top, -1, middle, slack, size)
    below = None if below and sheet.is_barred(middle, bottom, below.top) else below
    above = None if above and sheet.is_barred(middle, above.bottom, top) else above
    if below or above:
        whole = _with_limits(sheet, Kind.LIMITS, "", one_row(anchor), [], below, above)
        whole.role = Role.RELATION if first.role is Role.RELATION else Role.OPERATOR
    return bool(below or above)


def _size_beside(sheet: Sheet, operator: Node) -> float:
    """Big operators come in sizes of their own, so their limits are measured against what is on their axis."""
    for node in islice(sheet.onwards(operator, 1), _FURTHEST_OPERAND):
        if not node.centred and abs(node.axis - operator.y) < _RAISED * node.size and node.left > operator.middle:
            return node.size
    return inf


def _runs_on(node: Node, following: Node) -> bool:
    level = abs(node.axis - following.axis) < _RAISED * node.size and node.size == following.size
    return level and abs(following.left - node.right) < _THIN_SPACE * node.size


def _is_symbolic(nodes: list[Node]) -> bool:
    words = sum(node.role in LETTER_ROLES and not (node.style.math or node.style.italic) for node in nodes)
    return 2 * words < len(nodes)


def place_brace(sheet: Sheet, brace: Node) -> None:
    side = -1 if brace.text == "⏟" else 1
    span = Rule(brace.left, brace.top, brace.right, brace.bottom)
    body = nearest_row(sheet, span, side)
    if body is None:
        return
    edge = brace.bottom if side < 0 else brace.top

    def in_label(node: Node) -> bool:
        return node in body.nodes or 0 < (edge - (node.top + node.bottom) / 2) * side < _DEEPEST_LIMIT * body.size

    label = None
    for step in (-side, side):
        run = [node for node in takewhile(in_label, sheet.onwards(brace, step)) if node not in body.nodes][::step]
        label = label or _limit(run, edge, -side, brace.middle, _LABEL_OFF_CENTRE * body.size, _LABEL_REACH * body.size)
    limits = (label, None) if side < 0 else (None, label)
    _with_limits(sheet, Kind.BRACED, command_for(brace.text) or "", body, [brace], *limits)


def _limit(nodes: list[Node], edge: float, side: int, middle: float, slack: float, size: float) -> Row | None:
    """The centred rows that stack outwards from an edge."""
    stack: list[Row] = []
    for whole in sorted(split_rows(nodes), key=lambda row: row.y * side):
        row = _centred_part(whole, middle, slack)
        if row is None:
            continue
        gap = row.top - edge if side > 0 else edge - row.bottom
        if gap > (_STACK_GAP if stack else _LIMIT_GAP) * size or (stack and row.size > stack[0].size / SCRIPT_RATIO):
            break
        stack.append(row)
        edge = row.bottom if side > 0 else row.top
    if len(stack) < 2:
        return stack[0] if stack else None
    left, top, right, bottom = bounds(stack)
    parts = tuple(sorted(stack, key=lambda row: row.y))
    grid = replace(stack[0].nodes[0], text="", role=Role.STRUCTURE, kind=Kind.GRID, parts=parts, below=None, above=None)
    return Row.of(replace(grid, left=left, top=top, right=right, bottom=bottom))


def _centred_part(row: Row, middle: float, slack: float) -> Row | None:
    """The row, less what belongs to a neighbour's limit."""
    if abs(row.middle - middle) < slack:
        return row
    reach = 2 * middle - row.left + slack
    part = list(takewhile(lambda node: node.right < reach, row.nodes))
    rest = row.nodes[len(part) :]
    if part and rest and rest[0].left - part[-1].right > _NEIGHBOUR_GAP * row.size:
        return _centred_part(one_row(part), middle, slack)
    return None


def _with_limits(
    sheet: Sheet, kind: Kind, text: str, base: Row, marks: list[Node], below: Row | None, above: Row | None
) -> Node:
    limits = [node for limit in (below, above) if limit for node in limit.nodes]
    stacked = [node for grid in limits if grid not in sheet for part in grid.parts for node in part.nodes]
    whole = sheet.collapse(kind, text, (base,), [*marks, *limits, *stacked], base)
    whole.below, whole.above = below, above
    return whole
