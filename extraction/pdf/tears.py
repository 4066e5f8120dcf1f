"""Formulas that came apart into several rows, because they were not painted in the order in which they are read.

Such rows are read a second time, by place alone. That reading is kept if it makes one row that passes the proof;
otherwise none of the pieces is sure.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

from extraction.document import SURE_CONFIDENCE
from extraction.pdf.doubts import doubt
from extraction.pdf.habits import Habits
from extraction.pdf.model import Kind, Node, Role, Row, Rule, bounds
from extraction.pdf.numbers import is_number
from extraction.pdf.rows import nest
from extraction.pdf.structures import Layout, build_rows
from extraction.pdf.writing import Writer

_TEAR_WIDTH = 1.5  # em between the halves of a formula
_TEAR_OVERLAP = 0.3  # em
_SHARED_HEIGHT = 0.5  # share of the lower half
_ROWS_IN_A_TEAR = 6  # rows painted between the two halves, such as a limit that found no place
_SMALL = 0.86  # share of a row's size, under which another may be its script or limit
_LONGEST_SCRAP = 16  # glyphs
_SCRAP_REACH = 0.55  # em over and under a glyph
_SCRAP_GAP = 0.3  # em beside it
_NEARBY = 0.6  # em to each side of a glyph, within which a row's height is taken
_KERN = 0.12  # em by which neighbours may overlap
_RUN_GAP = 0.45  # em between the glyphs of a script
_MOST_GLYPHS = 300  # glyphs in what is read again
_MOST_TEARS = 60  # tears; a page with more is a drawing

_JOINERS = (Role.RELATION, Role.BINARY)
_LEFT, _RIGHT, _TOP, _ORDER = map(attrgetter, ("left", "right", "top", "order"))


class _Tear(NamedTuple):
    rows: tuple[Row, Row]
    edges: list[Node]  # the nodes along it


class _Item(NamedTuple):
    box: Rule
    glyphs: list[Node]


def mend_tears(layout: Layout, habits: Habits) -> None:
    tears = list(_tears(layout.rows))
    layout.untorn.update(set(layout.rows).difference(row for tear in tears for row in tear.rows))
    mended: set[Row] = set()
    for group in _groups(tears) if len(tears) <= _MOST_TEARS else ():
        if whole := second_reading(layout, group, habits):
            turn = min(map(layout.rows.index, group))
            layout.rows[turn:] = [whole, *(row for row in layout.rows[turn:] if row not in group)]
            mended |= group
    for tear in tears:
        if tear.rows[0] not in mended:
            doubt(*tear.edges)


def _tears(rows: list[Row]) -> Iterator[_Tear]:
    turns = {row: turn for turn, row in enumerate(rows)}
    ranked = sorted((row for row in rows if not is_number(row)), key=_TOP)
    if ranked and all(node.role is Role.DIGIT for node in ranked[-1].nodes):
        ranked.pop()  # the page number
    for index, upper in enumerate(ranked):
        for place in range(index + 1, len(ranked)):
            lower = ranked[place]
            size = max(upper.size, lower.size)
            if lower.top > upper.bottom + _TEAR_WIDTH * upper.size:
                break
            if max(upper.left, lower.left) - min(upper.right, lower.right) > _TEAR_WIDTH * size:
                continue
            if lower.top > upper.bottom and min(upper.size, lower.size) > _SMALL * size:
                continue
            in_turn = abs(turns[upper] - turns[lower]) <= _ROWS_IN_A_TEAR
            for one, other in ((upper, lower), (lower, upper)):
                if edges := (in_turn and _halves(one, other)) or _scrap(one, other) or _intrusion(one, other):
                    yield _Tear((one, other), edges)
                    break


def _halves(row: Row, following: Row) -> list[Node]:
    """Side by side, each would pass for a whole. A formula beside words is whole, unless it is left hanging."""
    size = max(row.size, following.size)
    shared = min(row.bottom, following.bottom) - max(row.top, following.top)
    if not -_TEAR_OVERLAP * size < following.left - row.right < _TEAR_WIDTH * size:
        return []
    if shared <= _SHARED_HEIGHT * min(row.bottom - row.top, following.bottom - following.top):
        return []
    if not (row.centred or following.centred) and min(row.size, following.size) < _SMALL * size:
        return []  # a note in the margin
    ends = [max(row.nodes, key=_RIGHT), min(following.nodes, key=_LEFT)]
    is_beside_words = ends[1].role is Role.SIGN or any(map(_is_text, ends))
    return [] if is_beside_words and not any(end.role in _JOINERS for end in ends) else ends


def _scrap(row: Row, scrap: Row) -> list[Node]:
    """A script or a limit that found no place."""
    if scrap.size > _SMALL * row.size or len(scrap.nodes) > _LONGEST_SCRAP or scrap.nodes[0].role is Role.CJK:
        return []
    gap, reach = _SCRAP_GAP * row.size, _SCRAP_REACH * row.size
    near = [
        node
        for node in row.nodes
        if node.left - gap < scrap.right and scrap.left < node.right + gap
        if node.top - reach < scrap.bottom and scrap.top < node.bottom + reach
    ]
    return near + scrap.nodes if any(map(_is_mathematical, near + scrap.nodes)) and near else []


def _intrusion(row: Row, other: Row) -> list[Node]:
    """Glyphs of one row that stand in the midst of another."""
    edges: list[Node] = []
    reach = _NEARBY * row.size
    for node in other.nodes[:_MOST_GLYPHS]:
        level = (node.top + node.bottom) / 2
        if row.top < level < row.bottom and row.left < node.middle < row.right:
            near = [own for own in row.nodes[:_MOST_GLYPHS] if own.left - reach < node.middle < own.right + reach]
            if near and min(map(_TOP, near)) < level < max(own.bottom for own in near):
                edges += (node, *near)
    return edges if any(map(_is_mathematical, edges)) else []


def _is_text(node: Node) -> bool:
    return node.role is Role.CJK or (node.role is Role.LETTER and not _is_mathematical(node))


def _is_mathematical(node: Node) -> bool:
    return node.style.math or node.style.italic or node.role in _JOINERS


def _groups(tears: list[_Tear]) -> list[set[Row]]:
    groups: list[set[Row]] = []
    for tear in tears:
        touched = [group for group in groups if not group.isdisjoint(tear.rows)]
        groups = [group for group in groups if group not in touched] + [set(tear.rows).union(*touched)]
    return groups


def second_reading(layout: Layout, group: Iterable[Row], habits: Habits) -> Row | None:
    """The rows' glyphs read by place alone, if that makes one row which uses every bar and passes the proof."""
    glyphs, bars = layout.sheet.marks_of(node for row in group for node in row.nodes)
    if len(glyphs) > _MOST_GLYPHS:
        return None
    left, top, right, bottom = bounds(glyphs)
    slack = _SCRAP_GAP * habits.size
    spare = [b for b in layout.spare_bars if left - slack < b.left and b.right < right + slack and top < b.y < bottom]
    items = [*_runs(sorted(glyphs, key=_ORDER)), *(_Item(bar, []) for bar in bars + spare)]
    second = build_rows(list(_by_place(items, _KERN * habits.size)), bars + spare)
    if len(second.rows) > 1 or second.spare_bars:
        return None
    writer = Writer(habits)
    if writer.confidence_in(writer.rows([nest(second.rows[0])])) < SURE_CONFIDENCE:
        return None
    layout.spare_bars[:] = [bar for bar in layout.spare_bars if bar not in spare]
    return second.rows[0]


def _runs(glyphs: list[Node]) -> Iterator[_Item]:
    """Each glyph by itself, except that small ones which were painted side by side stay together."""
    size = max((glyph.size for glyph in glyphs if glyph.kind is Kind.GLYPH and not glyph.centred), default=0)
    for (_, own_size), level in groupby(glyphs, attrgetter("y", "size")):
        run: list[Node] = []
        for glyph in level:
            if run and not (own_size < _SMALL * size and abs(glyph.left - run[-1].right) < _RUN_GAP * own_size):
                yield _Item(Rule(*bounds(run)), run)
                run = []
            run.append(glyph)
        yield _Item(Rule(*bounds(run)), run)


def _by_place(items: Sequence[_Item], kern: float) -> Iterator[Node]:
    """The order in which TeX would paint: cut into columns from the left, those into rows from the top, and so on."""
    for start, end, slack in (("left", "right", kern), ("top", "bottom", 0)):
        parts: list[list[_Item]] = []
        reach = 0.0
        for item in sorted(items, key=attrgetter(f"box.{start}")):
            if not parts or getattr(item.box, start) >= reach - slack:
                parts.append([])
            parts[-1].append(item)
            reach = max(reach, getattr(item.box, end))
        if len(parts) > 1:
            for part in parts:
                yield from _by_place(part, kern)
            return
    for item in sorted(items, key=attrgetter("box.left")):
        yield from item.glyphs
