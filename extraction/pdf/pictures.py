"""Formulas that are only a picture, or outlines with no text. They have no TeX, but the words around them find them."""

from collections.abc import Iterator

from extraction.pdf.habits import Habits
from extraction.pdf.model import MATH_STYLE, MOST_STRAYS, Kind, Marks, Node, Role, Row, Rule, bounds

_LOWEST = 0.4  # em
_TALLEST_INLINE = 3  # em
_TALLEST_DISPLAY = 7  # em
_TALLEST_SQUARE = 3.6  # em; a picture that is taller must be wide
_WIDE = 2.5  # width over height
_SHORTEST_DISPLAY = 2  # em
_WORD_REACH = 1  # em from an inline formula to the word beside it
_KERN = 0.2  # em
_TEXT_REACH = 3.5  # em from a display to the prose over it
_SHORTEST_PROSE = 6  # glyphs
_OUTLINE_GAP = 2.2  # em between the outlines of one formula, as wide as two quads
_OUTLINE_STEP = 0.8  # em up or down between them
_WIDEST_OUTLINE = 3  # em
_FEWEST_SHAPES = 3  # different outlines in a display; fewer are bullets or the marks of a plot
_FIGURE_REACH = 3  # em from a label to the strokes of its figure
_MOST_PICTURES = 80  # pictures; a page with more is tiled with them
_CAPTIONS = ("Fig", "FIG", "Tab", "Abb", "図", "表")


def add_pictures(rows: list[Row], marks: Marks, habits: Habits) -> None:
    """Put each such formula in the row of words that it interrupts, or in a row of its own under its prose."""
    size = habits.size
    found = [(box, True) for box in marks.pictures] + list(_outlined(marks, size))
    for box, may_be_displayed in found if len(found) <= _MOST_PICTURES else ():
        height = (box.bottom - box.top) / size
        if not _LOWEST < height < _TALLEST_DISPLAY:
            continue
        level = [row for row in rows if row.top < box.bottom and box.top < row.bottom and _is_near(row, box, size)]
        if level:
            if height < _TALLEST_INLINE:
                _add_inline(level, box)
        elif may_be_displayed and box.width > size * max(
            _SHORTEST_DISPLAY, height * (1 if height < _TALLEST_SQUARE else _WIDE)
        ):
            _add_display(rows, box, size)


def _outlined(marks: Marks, size: float) -> Iterator[tuple[Rule, bool]]:
    """Runs of small filled shapes that belong to no figure, and whether each is varied enough to stand alone."""
    runs: list[tuple[Rule, set[tuple[float, float]]]] = []
    letters = [box for box in marks.fills if box.width < _WIDEST_OUTLINE * size]
    for box in letters:
        shape = (round(box.width, 1), round(box.bottom - box.top, 1))
        if runs and _is_within(runs[-1][0], box, _OUTLINE_GAP * size, _OUTLINE_STEP * size):
            runs[-1] = Rule(*bounds((runs[-1][0], box))), runs[-1][1] | {shape}
        else:
            runs.append((box, {shape}))
    own = set(letters)
    strokes = [stroke for stroke in marks.drawings + marks.uprights if stroke not in own][:MOST_STRAYS] if own else []
    for box, shapes in runs[: _MOST_PICTURES + 1]:
        reach = _FIGURE_REACH * size
        if not any(_is_within(box, stroke, reach, reach) for stroke in strokes):
            bars = [bar for bar in marks.bars if _is_within(box, bar, 0, 1) and bar.width < box.width + size]
            yield Rule(*bounds((box, *bars))), len(shapes) >= _FEWEST_SHAPES


def _is_within(box: Rule, other: Rule, across: float, down: float) -> bool:
    beside = max(box.left, other.left) - min(box.right, other.right)
    return beside < across and max(box.top, other.top) - min(box.bottom, other.bottom) < down


def _is_near(row: Row, box: Rule, size: float) -> bool:
    return max(row.left, box.left) - min(row.right, box.right) < _WORD_REACH * size


def _add_inline(level: list[Row], box: Rule) -> None:
    """It follows a word, on that word's line, and has no glyph on top of it."""
    for row in level:
        kern = _KERN * row.size
        before = [node for node in row.nodes if node.right < box.left + kern]
        if not (box.top < row.axis < box.bottom and before and box.left - before[-1].right < _WORD_REACH * row.size):
            continue
        after = [node for node in row.nodes if node.left > box.right - kern]
        is_word = before[-1].role in (Role.LETTER, Role.CJK, Role.SIGN) and not _is_variable(before[-1])
        if (
            is_word
            and (after or box.width > row.size)
            and len(before) + len(after) == len(row.nodes) >= _SHORTEST_PROSE
        ):
            row.add(_node(box, row.y, row.size, before[-1].order))
            return


def _is_variable(node: Node) -> bool:
    return node.style.math or node.style.italic


def _add_display(rows: list[Row], box: Rule, size: float) -> None:
    """It comes under a line of prose, and has no caption."""
    reach = _TEXT_REACH * size
    prose = [row for row in rows if len(row.nodes) >= _SHORTEST_PROSE or row.nodes[0].kind is Kind.PICTURE]
    above = max((row for row in rows if row.bottom <= box.top and row.left < box.right), key=_bottom, default=None)
    below = min((row for row in prose if 0 <= row.top - box.bottom < reach), key=_bottom, default=None)
    captioned = below and "".join(node.text for node in below.nodes[:_SHORTEST_PROSE]).startswith(_CAPTIONS)
    if above and box.top - above.bottom < reach and not captioned:
        rows.insert(rows.index(above) + 1, Row.of(_node(box, box.y, size, above.nodes[-1].order, centred=True)))


def _bottom(row: Row) -> float:
    return row.bottom


def _node(box: Rule, y: float, size: float, order: int, *, centred: bool = False) -> Node:
    sides = (box.left, box.right, box.top, box.bottom)
    return Node("", Role.STRUCTURE, MATH_STYLE, *sides, y, size, order, centred, 0, Kind.PICTURE)
