"""Tall delimiters around several rows: matrices, binomials and cases."""

from itertools import pairwise, takewhile

from extraction.pdf.model import SCRIPT_RATIO, Kind, Node, Role, Row
from extraction.pdf.rows import is_level, nest, split_rows
from extraction.pdf.sheet import Sheet

_SAME_EXTENT = 0.15  # em
_ROW_OVERHANG = 0.35  # em of a row past the ends of its delimiter
_FIRST_CELL_GAP = 3.0  # em
_CELL_GAP = 0.8  # em
_MOST_WAITING = 40  # delimiters among which a partner is looked for
_SCRIPT_REACH = 0.2  # em from the end of a bar
_ROW_STEP = 0.5  # em
_ON_AXIS = 0.2  # em
_OVERLAP = 0.1  # em

Fence = tuple[Node | None, Node | None]


def pair_delimiters(delimiters: list[Node]) -> list[Fence]:
    """Match tall delimiters of the same extent. One with no partner is paired with None."""
    fences: list[Fence] = []
    waiting: list[Node] = []
    for node in delimiters:
        near = _SAME_EXTENT * node.size
        opener = next(
            (
                other
                for other in reversed(waiting[-_MOST_WAITING:])
                if abs(other.top - node.top) < near
                and abs(other.bottom - node.bottom) < near
                and other.left < node.left
                if not (node.role is Role.CLOSE and other.role is Role.BAR and node.text != "⟩")
            ),
            None,
        )
        if opener and (node.role is Role.CLOSE or (node.role is Role.BAR and node.text == opener.text)):
            waiting.remove(opener)
            fences.append((opener, node))
        elif node.role is Role.CLOSE:
            fences.append((None, node))
        else:
            waiting.append(node)
    return fences + [(node, None) for node in waiting]


def build_grid(sheet: Sheet, opener: Node | None, closer: Node | None) -> None:
    delimiters = [node for node in (opener, closer) if node]
    if not all(node in sheet for node in delimiters):
        return
    first = delimiters[0]
    if opener and closer:
        inside = sheet.within(opener.right, first.top, closer.left, first.bottom)
        held = {node for node in inside if node not in delimiters and _is_beside(node, first)}
        # Scripts can stick out past the delimiters, but they are painted between them.
        between = takewhile(
            lambda node: opener.left < node.middle < closer.left and node.order < closer.order, sheet.onwards(opener, 1)
        )
        held.update(node for node in between if first.top - first.size < node.y < first.bottom + first.size)
        rows = _level_rows(split_rows(sorted(held, key=lambda node: node.order)))
    else:
        rows = _open_ended_rows(sheet, first, 1 if opener else -1)
    if first.role is Role.BAR and any(_is_script_of(first, row) for row in rows):
        return
    if len(rows) > 1 or (rows and opener and closer and _is_row_vector(rows[0])):
        text = (opener.text if opener else ".") + (closer.text if closer else ".")
        grid = sheet.collapse(Kind.GRID, text, tuple(rows), delimiters, first)
        grid.size = max(row.size for row in rows)


def _is_script_of(bar: Node, row: Row) -> bool:
    """As in a difference "evaluated at" its limits."""
    at_end = row.y > bar.bottom - _SCRIPT_REACH * row.size or row.top < bar.top - _SCRIPT_REACH * row.size
    return at_end and row.left - bar.right < _SCRIPT_REACH * row.size and row.size < bar.size


def _is_row_vector(row: Row) -> bool:
    nodes = nest(row)
    parted = [a for a, b in pairwise(nodes) if b.left - a.right > _CELL_GAP * row.size]
    return bool(parted) and not any(node.role is Role.RELATION for node in nodes) and parted[0].text not in (",", ";")


def _is_beside(node: Node, delimiter: Node) -> bool:
    slack = _ROW_OVERHANG * node.size
    middle = (node.top + node.bottom) / 2
    return delimiter.top - slack / 2 < middle < delimiter.bottom + slack / 2 and node.y < delimiter.bottom + slack


def _open_ended_rows(sheet: Sheet, delimiter: Node, side: int) -> list[Row]:
    """With nothing to close them, the rows end where the painting returns to the formula's own line."""

    def belongs(node: Node) -> bool:
        return (node.middle - delimiter.middle) * side > 0 and _is_beside(node, delimiter)

    run = sorted(takewhile(belongs, sheet.onwards(delimiter, side)), key=lambda node: node.order)
    rows: list[Row] = []
    for row in split_rows(run, merge=False)[::side]:
        if (
            rows
            and (row.axis - rows[-1].axis) * side < -_ROW_STEP * row.size
            and abs(row.axis - delimiter.y) < _ON_AXIS * row.size
        ):
            gap = row.left - max(r.right for r in rows) if side > 0 else min(r.left for r in rows) - row.right
            if gap > -_OVERLAP * row.size:
                break
        rows.append(row)
    rows = _level_rows(split_rows(sorted((node for row in rows for node in row.nodes), key=lambda node: node.order)))
    if any(row.size < SCRIPT_RATIO * delimiter.size for row in rows) and delimiter.text != "{":
        return []  # the scripts of a bar or a bracket
    gaps = [row.left - delimiter.right if side > 0 else delimiter.left - row.right for row in rows]
    return rows if rows and min(gaps) < _FIRST_CELL_GAP * rows[0].size else []


def _level_rows(fragments: list[Row]) -> list[Row]:
    """Join cells that were painted column by column, and sort the rows from the top."""
    rows: list[Row] = []
    for fragment in sorted(fragments, key=lambda row: row.axis):
        if rows and is_level(rows[-1], fragment):
            for node in fragment.nodes:
                rows[-1].add(node)
        else:
            rows.append(fragment)
    return rows
