"""Which lines of a column are displayed formulas, and which of those make one formula.

A display is mathematics that is set off from the prose: by a number, by an indent, or by room above and below.
Each line is judged by how it stands to the prose around it, and a doubtful one goes with its neighbours.
"""

from dataclasses import dataclass
from enum import auto

from extraction.choices import Choice
from extraction.pdf.floats import is_in_figure, is_in_table, open_tables
from extraction.pdf.lines import Line
from extraction.pdf.model import Marks, Role, Rule
from extraction.pdf.placement import FLUSH, Placement, is_prose, is_row_of_cells, is_spaced_out

_INDENT = 0.9  # em
_PARAGRAPH_INDENT = 1.6  # em
_CLEAR_INDENT = 2.2  # em, more than any paragraph has
_DEEP_INDENT = 3  # em, more than a list has
_ROW_GAP = 1.5  # em between the rows of a display
_ROW_STEP = 2  # em by which a row may start to the right of the one above
_NUMBER_REACH = 1.6  # em
_SHORTEST_FLUSH = 5  # symbols; fewer are as likely a label
_LONGEST_LABEL = 3  # symbols
_FEW_WORDS = 3  # words
_MOST_WORDS = 8  # words in a row of a display
# Shares of a line's width that is mathematics.
_TRACE, _SOME, _HALF, _MOST, _NEARLY_ALL = 0.15, 0.2, 0.5, 0.6, 0.7

_JOINERS = (Role.RELATION, Role.BINARY)


class _Verdict(Choice):
    PROSE = auto()
    ROW = auto()  # a display only beside one
    DISPLAY = auto()


@dataclass(slots=True)
class Display:
    lines: list[Line]
    number: str | None = None


def find_displays(column: list[Line], marks: Marks, rules: list[Rule]) -> list[Line | Display]:
    """The column in order, with displays in place of their lines and numbers."""
    numbers = [line for line in column if line.number and not line.math_share]
    lines = [line for line in column if line not in numbers]
    cells, prose = open_tables(lines), set(filter(is_prose, lines))
    verdicts = [
        _Verdict.PROSE if line in cells else _judge(lines, at, prose, marks, rules) for at, line in enumerate(lines)
    ]
    displayed = _spread(lines, verdicts)
    items: list[Line | Display] = []
    for line in lines:
        last = items[-1] if items else None
        if line not in displayed:
            items.append(line)
        elif isinstance(last, Display) and _continues(last, line):
            last.lines.append(line)
            last.number = last.number or line.number
        else:
            items.append(Display([line], line.number))
    for number in numbers:
        _place_number(items, number)
    return items


def _judge(lines: list[Line], index: int, prose: set[Line], marks: Marks, rules: list[Rule]) -> _Verdict:
    line = lines[index]
    if not line.math_share:
        return _Verdict.PROSE
    if line.number or line.is_picture:
        is_equation = line.math_share > _TRACE or line.words <= _FEW_WORDS or line.has_relation
        return _Verdict.DISPLAY if is_equation else _Verdict.PROSE
    if line.label_length or is_in_table(line, marks, rules) or is_in_figure(line, marks):
        return _Verdict.PROSE
    place = Placement.of(lines, index, prose, marks)
    if place.is_flush:
        return _judge_flush(line, place, marks)
    is_label = len(line.nodes) <= _LONGEST_LABEL and not any(node.parts for node in line.nodes)
    if (is_label and not (line.has_relation and len(line.nodes) > 1) and not place.is_grand) or is_row_of_cells(line):
        return _Verdict.ROW
    if line.words:
        return _judge_worded(line, place)
    return _Verdict.DISPLAY if place.indent > _INDENT or place.is_grand or place.is_full else _Verdict.ROW


def _judge_flush(line: Line, place: Placement, marks: Marks) -> _Verdict:
    """A line that starts where prose does needs room around it, or must be too long to centre."""
    if line.words:
        return _Verdict.ROW if is_spaced_out(line) and place.indent > _INDENT else _Verdict.PROSE
    is_statement = (
        line.has_relation
        and len(line.nodes) >= _SHORTEST_FLUSH
        and Role.RELATION not in (line.nodes[0].role, line.nodes[-1].role)
    )
    if is_statement and place.has_room_above and place.has_room_below and (place.is_grand or marks.is_landscape):
        return _Verdict.DISPLAY
    fills = place.is_nearly_full and line.has_relation
    if fills and place.has_room_above and (place.is_grand or not place.follows_full_line):
        return _Verdict.DISPLAY
    return _Verdict.ROW if place.is_grand or fills else _Verdict.PROSE


def _judge_worded(line: Line, place: Placement) -> _Verdict:
    """The more words an indented line has, the more clearly it must be set off."""
    if _reads_as_sentence(line):
        return _Verdict.ROW if place.is_centred else _Verdict.PROSE
    if place.indent < _PARAGRAPH_INDENT and not line.stretches[0].is_math and not is_spaced_out(line):
        return _Verdict.PROSE
    display_style = place.is_grand or is_spaced_out(line)
    if place.indent < _INDENT:
        set_off = place.has_room_above and line.math_share > _NEARLY_ALL and display_style
    elif line.math_share > _MOST and (place.is_centred or place.is_grand or place.indent > _DEEP_INDENT):
        set_off = True
    else:
        stands_out = display_style or (place.is_centred and place.has_room_above)
        set_off = line.has_relation and place.indent > _CLEAR_INDENT and stands_out
    return _Verdict.DISPLAY if set_off else _Verdict.ROW


def _reads_as_sentence(line: Line) -> bool:
    first = line.stretches[0]
    capitalised = not first.is_math and first.text[:1].isupper()
    is_caption = line.text.startswith(("Fig", "Table", "図", "表"))
    return is_caption or (capitalised and line.words > _FEW_WORDS and line.math_share < _MOST)


def _spread(lines: list[Line], verdicts: list[_Verdict]) -> set[Line]:
    """The displayed lines, and the doubtful ones that are rows of the same formulas, downwards and then upwards."""
    displayed = {line for line, verdict in zip(lines, verdicts, strict=True) if verdict is _Verdict.DISPLAY}
    doubtful = [index for index, verdict in enumerate(verdicts) if verdict is _Verdict.ROW]
    for index in doubtful + doubtful[::-1]:
        neighbours = (at for at in (index - 1, index + 1) if 0 <= at < len(lines) and lines[at] in displayed)
        if any(_are_rows_of_one(lines[min(at, index)], lines[max(at, index)]) for at in neighbours):
            displayed.add(lines[index])
    return displayed


def _are_rows_of_one(upper: Line, lower: Line) -> bool:
    size = max(upper.row.size, lower.row.size)
    if upper.is_picture or lower.is_picture:
        return False
    if lower.row.top - upper.row.bottom > _ROW_GAP * size or max(upper.words, lower.words) > _MOST_WORDS:
        return False
    near = FLUSH * size
    edges = [[node.left for node in line.nodes if node.role is Role.RELATION] for line in (upper, lower)]
    if any(abs(one - other) < near for one in edges[0] for other in edges[1]):
        return True
    least_math = min(upper.math_share, lower.math_share)
    if least_math < _HALF and lower.words + upper.words > 0:
        return abs(upper.left - lower.left) < near and least_math > _SOME
    overlap = upper.left < lower.right and lower.left < upper.right + _ROW_STEP * size
    return overlap and not (upper.words and lower.words)


def _continues(display: Display, line: Line) -> bool:
    last = display.lines[-1]
    if line.row.top - last.row.bottom > _ROW_GAP * line.row.size or line.is_picture or last.is_picture:
        return False
    return line.nodes[0].role in _JOINERS or last.nodes[-1].role in _JOINERS or not last.number


def _place_number(items: list[Line | Display], number: Line) -> None:
    """A number on a line of its own goes to the nearest display that has none, or else is prose."""
    row = number.row

    def distance(display: Display) -> float:
        return max(display.lines[0].row.top - row.axis, row.axis - display.lines[-1].row.bottom)

    nearest = min((item for item in items if isinstance(item, Display) and not item.number), key=distance, default=None)
    if nearest and distance(nearest) < _NUMBER_REACH * row.size:
        nearest.number = number.number
    else:
        tops = (item.lines[0].row.top if isinstance(item, Display) else item.row.top for item in items)
        items.insert(sum(top < row.top for top in tops), number)
