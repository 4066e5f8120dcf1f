"""Nodes to rows, and the scripts within a row to their bases."""

from collections.abc import Iterable
from dataclasses import replace
from operator import attrgetter

from extraction import limits
from extraction.pdf.model import GUESSED, MATH_STYLE, SCRIPT_RATIO, Kind, Node, Role, Row, bounds

# Tolerances, in em of the row.
_SAME_BASELINE = 0.09
_SAME_AXIS = 0.13
_CJK_SHIFT = 0.2
_SCRIPT_GAP = 0.6
_HIGHEST_SCRIPT = 0.85
_LOWEST_SCRIPT = 0.6
_FULL_SIZE_SCRIPT_GAP = 0.2
_FULL_SIZE_SCRIPT_SHIFT = 0.55
_GAP_WITHIN_SCRIPT = 0.35
_FRAGMENT_GAP = 0.55  # under the narrowest gutter, over a word space
_LONGEST_LOOSE_SCRIPT = 16  # glyphs; more are another line that runs into this one

_BY_LEFT = attrgetter("left")
_BY_ORDER = attrgetter("order")


def split_rows(nodes: Iterable[Node], *, merge: bool = True) -> list[Row]:
    """Follow the painting order, then put together the rows that were painted in several goes."""
    rows: list[Row] = []
    row = base = None
    for node in nodes:
        if row is not None and base is not None and node.left > base.left - 0.5 * row.size:
            if node.y == row.y and node.size == row.size:
                row.add(node)
                base = node
                continue
            if is_level(row, node) or _follows_prescript(row, node):
                _settle(row, node)
                row.add(node)
                base = node
                continue
            if _is_script(row, base, node):
                row.add(node)
                continue
        row, base = Row.of(node), node
        rows.append(row)
    limits.PAGE_RUNS.check(len(rows))  # the later stages compare them in pairs
    return _merge_fragments(rows) if merge and len(rows) > 1 else rows


def one_row(nodes: Iterable[Node]) -> Row:
    """Nodes that are known to belong together. Where they make several rows, the reading is a guess."""
    row, *others = sorted(split_rows(sorted(nodes, key=_BY_ORDER)), key=lambda row: (-round(row.size), row.left))
    for other in others:
        for node in other.nodes:
            node.confidence = min(node.confidence, GUESSED)
            row.add(node)
    return row


def is_level(row: Row, item: Node | Row) -> bool:
    if row.centred or item.centred:
        size = item.size if row.centred and not item.centred else row.size
        return abs(row.axis - item.axis) < _SAME_AXIS * size
    shift = abs(row.y - item.y)
    if shift < _SAME_BASELINE * max(row.size, item.size):
        return True
    alike = min(row.size, item.size) > 0.85 * max(row.size, item.size)
    return alike and shift < _CJK_SHIFT * row.size and row.size > 6.5


def _settle(row: Row, item: Node | Row) -> None:
    """A row takes its baseline and size from its largest ordinary glyph."""
    if not item.centred and (row.centred or item.size > row.size):
        row.y, row.size, row.centred = item.y, item.size, False


def _follows_prescript(row: Row, node: Node) -> bool:
    small = row.size < SCRIPT_RATIO * node.size and row.width < 3 * node.size and not (node.centred or row.centred)
    return small and abs(node.left - row.right) < 0.3 * node.size and -0.4 < (node.y - row.y) / node.size < 0.6


def _is_script(row: Row, base: Node, node: Node) -> bool:
    size, last = row.size, row.nodes[-1]
    if node.left > row.right + _SCRIPT_GAP * size or node.left < base.left:
        return False
    if node.size >= SCRIPT_RATIO * size and not (node.centred or row.centred):
        # The smallest type has no smaller size for its scripts.
        gap = abs(node.left - row.right)
        if last is not base and last.size == node.size and abs(node.y - last.y) < _SAME_BASELINE * size:
            return gap < _GAP_WITHIN_SCRIPT * size
        return gap < _FULL_SIZE_SCRIPT_GAP * size and abs(node.y - row.y) < _FULL_SIZE_SCRIPT_SHIFT * size
    if node.centred and node.left < base.right - 0.3 * size:
        return False
    if last is not base and node.left > last.left and abs(node.y - last.y) < _LOWEST_SCRIPT * size:
        return True
    highest = min(row.y - (_HIGHEST_SCRIPT + 0.3 * node.centred) * size, base.top - 0.2 * size)
    return highest < node.y < max(row.y + _LOWEST_SCRIPT * size, base.bottom + 0.45 * size)


def _merge_fragments(rows: list[Row]) -> list[Row]:
    ranked = sorted(rows, key=attrgetter("top"))
    gone: set[Row] = set()
    for index, first in enumerate(ranked):
        merging = first not in gone
        while merging:
            merging = False
            for place in range(index + 1, len(ranked)):
                second = ranked[place]
                if second.top > first.bottom + 0.3 * first.size:
                    break
                if second not in gone and _absorb(first, second):
                    gone.add(second)
                    merging = True
    if not gone:
        return rows
    return sorted((row for row in rows if row not in gone), key=lambda row: min(map(_BY_ORDER, row.nodes)))


def _absorb(row: Row, other: Row) -> bool:
    size = max(row.size, other.size)
    gap = max(row.left, other.left) - min(row.right, other.right)
    if gap > _FRAGMENT_GAP * size:
        return False
    if is_level(row, other):
        if gap > 0 and min(row.width, other.width) > 12 * size:
            return False
        _settle(row, other)
    elif _holds_script(other, row):
        row.y, row.size, row.centred = other.y, other.size, other.centred
    elif not _holds_script(row, other):
        return False
    for node in other.nodes:
        row.add(node)
    return True


def _holds_script(row: Row, script: Row) -> bool:
    if script.size >= SCRIPT_RATIO * row.size or len(script.nodes) > _LONGEST_LOOSE_SCRIPT:
        return False
    slack = 0.25 * row.size
    bases = [node for node in row.nodes if is_level(row, node)]
    attached = any(
        base.left < script.left < base.right + slack
        and min(row.y - 0.6 * row.size, base.top) < script.y < max(row.y + 0.4 * row.size, base.bottom + slack)
        for base in bases
    )
    return attached and not any(
        base.left < node.middle < base.right and not base.centred for node in script.nodes for base in bases
    )


def nest(row: Row) -> list[Node]:
    """The row's own nodes from left to right. One that has scripts is a copy that holds them."""
    bases: list[Node] = []
    scripts: list[Node] = []
    y, size = row.y, row.size
    for node in sorted(row.nodes, key=_BY_LEFT):
        if (node.y == y and node.size == size) or not _is_raised_or_lowered(row, node, scripts):
            if scripts:
                _attach(bases, scripts, row)
                scripts = []
            bases.append(node)
        else:
            scripts.append(node)
    if scripts:
        _attach(bases, scripts, row)
    return bases


def _is_raised_or_lowered(row: Row, node: Node, scripts: list[Node]) -> bool:
    if not is_level(row, node):
        return True
    # The superscript of a subscript can land on the main baseline, and a subscript's own axis on the main one.
    small = node.size < 0.8 * row.size and not node.centred and not row.centred
    return small and (node.y - row.y > 0.05 * row.size or any(node.left - s.right < 0.2 * row.size for s in scripts))


def _attach(bases: list[Node], scripts: list[Node], row: Row) -> None:
    left = scripts[0].left
    if not bases or left - bases[-1].right > (0.2 if bases[-1].role is Role.RELATION else _SCRIPT_GAP) * row.size:
        bases.append(Node("", Role.SIGN, MATH_STYLE, left, left, row.y, row.y, row.y, row.size, scripts[0].order))
    base = bases[-1]
    below, above = _split_scripts(sorted(scripts, key=_BY_ORDER), row)
    if base.below or base.above:
        base = replace(base, kind=Kind.LIMITS, parts=(Row.of(base),), below=None, above=None)
    bases[-1] = base = base.copy()
    base.below, base.above = one_row(below) if below else None, one_row(above) if above else None
    _, base.top, base.right, base.bottom = bounds((base, *scripts))


def _split_scripts(scripts: list[Node], row: Row) -> tuple[list[Node], list[Node]]:
    below: list[Node] = []
    above: list[Node] = []
    side, last = below, None
    for node in scripts:
        # Only a step back to the left, or a change of level at full script size, starts the other script.
        continues = last is not None and node.left > last.middle and node.size < SCRIPT_RATIO * side[0].size
        if not continues:
            side = above if node.axis < row.axis else below
        side.append(node)
        last = node
    return below, above
