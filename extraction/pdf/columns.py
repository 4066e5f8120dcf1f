"""Reading order: which lines make a column, and which column comes first.

Typesetters paint a column from top to bottom, and one column after another. Browsers and slide programs paint in
layers, so runs of lines that fit between each other are merged again.
"""

from dataclasses import dataclass

from extraction.pdf.lines import Line
from extraction.pdf.model import Row, bounds

_MOST_COLUMNS = 40  # a page with more runs than this is full of labels, and the rest are left as painted
_STEP_BACK = 0.3  # em up the page that still continues a run
_NUMBER_REACH = 8  # em by which a number may be under the row painted after it
_SHARED_WIDTH = 0.5  # share of the narrower run
_SHARED_HEIGHT = 0.2  # em


@dataclass(slots=True)
class _Run:
    lines: list[Line]
    left: float
    right: float


def split_columns(lines: list[Line]) -> list[list[Line]]:
    runs: list[_Run] = []
    for line in lines:
        row = line.row
        last = runs[-1].lines[-1] if runs else None
        # An equation number can be painted after the rows beside which it is centred.
        if last and (
            row.axis > last.row.axis - _STEP_BACK * row.size
            or _is_bare_number(line)
            or (_is_bare_number(last) and last.row.top - row.top < _NUMBER_REACH * row.size)
        ):
            run = runs[-1]
            run.lines.append(line)
            run.left, run.right = min(run.left, row.left), max(run.right, row.right)
        else:
            runs.append(_Run([line], row.left, row.right))
    columns: list[_Run] = []
    for run in runs:
        host = next((column for column in reversed(columns[-_MOST_COLUMNS:]) if _fits_into(column, run)), None)
        if host:
            host.lines += run.lines
            host.left, host.right = min(host.left, run.left), max(host.right, run.right)
        else:
            columns.append(run)
    return [sorted(column.lines, key=lambda line: line.row.axis) for column in columns]


def _is_bare_number(line: Line) -> bool:
    return line.number is not None and not line.math_share


def _fits_into(column: _Run, run: _Run) -> bool:
    shared = min(column.right, run.right) - max(column.left, run.left)
    if shared < _SHARED_WIDTH * min(column.right - column.left, run.right - run.left):
        return False
    _, top, _, bottom = bounds(line.row for line in run.lines)
    rivals = [
        line.row
        for line in column.lines
        if line.row.bottom > top and line.row.top < bottom and not _is_bare_number(line)
    ]
    return not any(
        _are_side_by_side(line.row, rival) for line in run.lines if not _is_bare_number(line) for rival in rivals
    )


def _are_side_by_side(one: Row, other: Row) -> bool:
    return min(one.bottom, other.bottom) - max(one.top, other.top) > _SHARED_HEIGHT * one.size
