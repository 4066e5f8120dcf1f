"""Tables and figures, whose cells and labels can look like displays."""

from itertools import pairwise

from extraction.pdf.lines import Line
from extraction.pdf.model import Marks, Role, Rule

_RULED_GAP = 0.7  # em between cells that have a rule between them
_OPEN_GAP = 1.15  # em between cells that have none
_RULE_SLACK = 1  # points by which a row may stick out past its table's rules
_DEEPEST_FIRST_CELL = 4  # em from the end of a rule
_RULE_REACH = 14  # em from a row to the rules over and under its table
_HEAD_GAP = 0.85  # em between the cells of a table with no rules
_NARROWEST_GUTTER = 0.5  # em that stay open through all its rows
_ROW_GAP = 2.5  # em between its rows
_SHORTEST_TABLE = 3  # rows, with the headings
_LONGEST_HEAD = 10  # words
_MOST_MATH_IN_HEAD = 0.45  # share of the line's width
_LONGEST_LABEL = 14  # em
_LABEL_REACH = 1.2  # em from a label to a stroke of its figure
_NARROWEST_PANEL = 0.4  # share of the page's width


def is_in_table(line: Line, marks: Marks, rules: list[Rule]) -> bool:
    row = line.row
    if not (marks.uprights or rules):
        return False
    gaps = [
        (a.right, b.left)
        for a, b in pairwise(line.nodes)
        if b.left - a.right > _RULED_GAP * row.size and Role.RELATION not in (a.role, b.role)
    ]
    if not gaps:
        return False
    if any(rule.top < row.axis < rule.bottom and any(a < rule.left < b for a, b in gaps) for rule in marks.uprights):
        return True
    snug = [
        rule
        for rule in rules
        if 0 <= row.left - rule.left + _RULE_SLACK < _DEEPEST_FIRST_CELL * row.size
        if rule.right > row.right - _RULE_SLACK and abs(rule.y - row.axis) < _RULE_REACH * row.size
    ]
    ruled = any(rule.y < row.top for rule in snug) and any(rule.y > row.bottom for rule in snug)
    return ruled and max(b - a for a, b in gaps) > _OPEN_GAP * row.size


def open_tables(lines: list[Line]) -> set[Line]:
    """The rows of tables that have no rules: under a line of headings, they leave a gutter open."""
    cells: set[Line] = set()
    for index, head in enumerate(lines[:-1]):
        if (
            head in cells
            or head.math_share > _MOST_MATH_IN_HEAD
            or head.words < 2
            or head.number
            or head.label_length
            or head.has_relation
        ):
            continue
        gutters, rows = _gaps(head) if head.words <= _LONGEST_HEAD else [], [head]
        for line in lines[index + 1 :] if gutters else ():
            least = _NARROWEST_GUTTER * line.row.size
            shared = [(max(a, c), min(b, d)) for a, b in gutters for c, d in _gaps(line)]
            gutters = [(start, end) for start, end in shared if end - start > least]
            if not gutters or line.number or line.row.top - rows[-1].row.bottom > _ROW_GAP * line.row.size:
                break
            rows.append(line)
        if len(rows) >= _SHORTEST_TABLE:
            cells.update(rows)
    return cells


def _gaps(line: Line) -> list[tuple[float, float]]:
    least = _HEAD_GAP * line.row.size
    return [(a.right, b.left) for a, b in pairwise(line.nodes) if b.left - a.right > least]


def is_in_figure(line: Line, marks: Marks) -> bool:
    """A frame or a tinted panel encloses a line with room to spare; a figure's strokes run close by it."""
    row = line.row
    if any(box.left < row.middle < box.right and box.top < row.axis < box.bottom for box in marks.figures):
        return True
    reach = _LABEL_REACH * row.size
    return row.width <= _LONGEST_LABEL * row.size and any(
        drawing.right > row.left - reach
        and drawing.left < row.right + reach
        and drawing.bottom > row.top - reach
        and drawing.top < row.bottom + reach
        and not (
            drawing.left < row.left and drawing.right > row.right and drawing.width > _NARROWEST_PANEL * marks.width
        )
        for drawing in marks.drawings
    )
