"""Nodes to rows, and the scripts within a row to their bases."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from operator import attrgetter

from extraction import limits
from extraction.pdf.model import GUESSED, MATH_STYLE, SCRIPT_RATIO, Kind, Node, Role, Row, bounds

_SAME_BASELINE = 0.09  # em
_SAME_AXIS = 0.13  # em
_CJK_SHIFT = 0.2  # em
_SCRIPT_GAP = 0.6  # em
_HIGHEST_SCRIPT = 0.85  # em
_LOWEST_SCRIPT = 0.6  # em
_FULL_SIZE_SCRIPT_GAP = 0.2  # em
_FULL_SIZE_SCRIPT_SHIFT = 0.55  # em
_GAP_WITHIN_SCRIPT = 0.35  # em
_FRAGMENT_GAP = 0.55  # em; under the narrowest gutter, over a word space
_LONGEST_LOOSE_SCRIPT = 16  # glyphs; more are another line that runs into this one
_STEP_BACK = 0.5  # em to the left that still continues a row
_LARGER = 1.02  # times the size; less is only rounding
_ALIKE_RATIO = 0.88  # share of the larger size
_SMALLEST_CJK = 6.5  # points
_WIDEST_PRESCRIPT = 3  # em
_PRESCRIPT_GAP = 0.3  # em
_LOWEST_PRESCRIPT = 0.4  # em
_HIGHEST_PRESCRIPT = 0.6  # em
_TUCKED_IN = 0.3  # em under the end of its base
_AXIS_ALLOWANCE = 0.3  # em, for a script that is placed by its axis
_OVER_TALL_BASE = 0.2  # em
_UNDER_TALL_BASE = 0.45  # em
_FRAGMENT_DROP = 0.3  # em
_SHORTEST_COLUMN = 12  # em
_LOOSE_SCRIPT_GAP = 0.25  # em
_HIGHEST_LOOSE_SCRIPT = 0.6  # em
_LOWEST_LOOSE_SCRIPT = 0.4  # em
_SURELY_SMALL = 0.8  # share of the row's size
_LEAST_DROP = 0.05  # em
_SCRIPT_RUN_GAP = 0.2  # em
_RELATION_SCRIPT_GAP = 0.2  # em

_BY_LEFT = attrgetter("left")
_BY_ORDER = attrgetter("order")


def split_rows(nodes: Iterable[Node], *, merge: bool = True) -> list[Row]:
    """Follow the painting order, then put together the rows that were painted in several goes."""
    rows: list[Row] = []
    row = base = None
    for node in nodes:
        if row is not None and base is not None and node.left > base.left - _STEP_BACK * row.size:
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


def one_row(nodes: Sequence[Node]) -> Row:
    """Nodes that are known to belong together. Where they make several rows, the reading is a guess."""
    if len(nodes) == 1:
        return Row.of(nodes[0])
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
    smaller, larger = (row.size, item.size) if row.size < item.size else (item.size, row.size)
    if shift < _SAME_BASELINE * larger:
        return True
    if not (smaller > _ALIKE_RATIO * larger and shift < _CJK_SHIFT * row.size and row.size > _SMALLEST_CJK):
        return False
    # Bullets and Japanese stand off the baseline of their line, but a symbol off a settled one is a script.
    if not (isinstance(item, Node) and item.style.math and shift > _SAME_AXIS * row.size):
        return True
    settled = sum(node.y == row.y and node.role is not Role.SIGN for node in row.nodes) > 1
    return not settled or any(node.role is Role.CJK for node in row.nodes)


def _settle(row: Row, item: Node | Row) -> None:
    """A row takes its baseline and size from its largest ordinary glyph."""
    if not item.centred and (row.centred or item.size > _LARGER * row.size):
        row.y, row.size, row.centred = item.y, item.size, False


def _follows_prescript(row: Row, node: Node) -> bool:
    small = (
        row.size < SCRIPT_RATIO * node.size
        and row.width < _WIDEST_PRESCRIPT * node.size
        and not (node.centred or row.centred)
    )
    return (
        small
        and abs(node.left - row.right) < _PRESCRIPT_GAP * node.size
        and -_LOWEST_PRESCRIPT < (node.y - row.y) / node.size < _HIGHEST_PRESCRIPT
    )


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
    if node.centred and node.left < base.right - _TUCKED_IN * size:
        return False
    if last is not base and node.left > last.left and abs(node.y - last.y) < _LOWEST_SCRIPT * size:
        return True
    highest = min(row.y - (_HIGHEST_SCRIPT + _AXIS_ALLOWANCE * node.centred) * size, base.top - _OVER_TALL_BASE * size)
    return highest < node.y < max(row.y + _LOWEST_SCRIPT * size, base.bottom + _UNDER_TALL_BASE * size)


def _merge_fragments(rows: list[Row]) -> list[Row]:
    ranked = sorted(rows, key=attrgetter("top"))
    gone: set[Row] = set()
    for index, first in enumerate(ranked):
        merging = first not in gone
        while merging:
            merging = False
            for place in range(index + 1, len(ranked)):
                second = ranked[place]
                if second.top > first.bottom + _FRAGMENT_DROP * first.size:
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
        if gap > 0 and min(row.width, other.width) > _SHORTEST_COLUMN * size:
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
    slack = _LOOSE_SCRIPT_GAP * row.size
    bases = [node for node in row.nodes if is_level(row, node)]
    attached = any(
        base.left < script.left < base.right + slack
        and min(row.y - _HIGHEST_LOOSE_SCRIPT * row.size, base.top)
        < script.y
        < max(row.y + _LOWEST_LOOSE_SCRIPT * row.size, base.bottom + slack)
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
    small = node.size < _SURELY_SMALL * row.size and not node.centred and not row.centred
    return small and (
        node.y - row.y > _LEAST_DROP * row.size
        or any(node.left - s.right < _SCRIPT_RUN_GAP * row.size for s in scripts)
    )


def _attach(bases: list[Node], scripts: list[Node], row: Row) -> None:
    left = scripts[0].left
    if (
        not bases
        or left - bases[-1].right
        > (_RELATION_SCRIPT_GAP if bases[-1].role is Role.RELATION else _SCRIPT_GAP) * row.size
    ):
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
