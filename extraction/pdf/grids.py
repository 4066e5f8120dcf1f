"""Cuts the rows of a matrix, or of cases, into cells."""

from bisect import bisect
from collections.abc import Sequence

from extraction.pdf.model import Node, Role, Row
from extraction.pdf.rows import nest

# The narrowest gap between columns, in em. It is wider than the space around a relation.
_COLUMN_GAP = 0.45
_BESIDE_OPERATOR = 1.4  # times the narrowest gap
_IN_SMALL_TYPE = 0.7  # times the narrowest gap
_SMALL_TYPE = 7.5  # points


def split_cells(rows: Sequence[Row], most_columns: int | None = None) -> list[list[list[Node]]]:
    """Columns are parted by the gaps that run through every row."""
    nested = [nest(row) for row in rows]
    size = max(row.size for row in rows)
    gaps: list[tuple[float, float]] = []
    reach = None
    for node in sorted((node for nodes in nested for node in nodes), key=lambda node: node.left):
        if reach is not None and node.left - reach.right > _least_gap(reach, node) * size:
            gaps.append((node.left - reach.right, (node.left + reach.right) / 2))
        if reach is None or node.right > reach.right:
            reach = node
    cuts = sorted(middle for _, middle in sorted(gaps, reverse=True)[: most_columns and most_columns - 1])
    table: list[list[list[Node]]] = [[[] for _ in range(len(cuts) + 1)] for _ in rows]
    for cells, nodes in zip(table, nested, strict=True):
        for node in nodes:
            cells[bisect(cuts, node.middle)].append(node)
    return table


def _least_gap(left: Node, right: Node) -> float:
    spaced = left.role in (Role.RELATION, Role.BINARY) or right.role is Role.RELATION
    return (
        _BESIDE_OPERATOR * _COLUMN_GAP
        if spaced
        else _COLUMN_GAP * (_IN_SMALL_TYPE if left.size < _SMALL_TYPE and right.size < _SMALL_TYPE else 1)
    )
