"""Which lines of a column are displayed formulas, and which of those make one formula."""

from dataclasses import dataclass
from itertools import pairwise

from extraction.pdf.lines import Line
from extraction.pdf.model import Kind, Marks, Node, Role, Rule

# Tolerances, in em.
_FLUSH = 0.15
_INDENT = 0.9
_PARAGRAPH_INDENT = 1.6
_OFF_CENTRE = 1.6
_CELL_GAP = 0.95
_ROW_GAP = 1.5
_DISPLAY_SKIP = 0.6
_NUMBER_REACH = 1.6
_SHORTEST_FLUSH = 5  # symbols; fewer are as likely a label
_NEIGHBOURS = 8  # lines on each side from which the margins are taken


@dataclass(slots=True)
class Display:
    lines: list[Line]
    number: str | None = None


def find_displays(column: list[Line], marks: Marks, rules: list[Rule]) -> list[Line | Display]:
    """The column in order, with displays in place of their lines and numbers."""
    numbers = [line for line in column if line.number and not line.math_share]
    lines = [line for line in column if line not in numbers]
    verdicts = [_is_display(lines, index, marks, rules) for index in range(len(lines))]
    for order in (range(len(lines)), reversed(range(len(lines)))):
        for index in order:
            if verdicts[index] is None and any(
                0 <= at < len(lines) and verdicts[at] and _are_rows_of_one(lines[min(at, index)], lines[max(at, index)])
                for at in (index - 1, index + 1)
            ):
                verdicts[index] = True
    items: list[Line | Display] = []
    for line, verdict in zip(lines, verdicts, strict=True):
        last = items[-1] if items else None
        if not verdict:
            items.append(line)
        elif isinstance(last, Display) and _continues(last, line):
            last.lines.append(line)
            last.number = last.number or line.number
        else:
            items.append(Display([line], line.number))
    for number in numbers:
        _place_number(items, number)
    return items


def _is_display(lines: list[Line], index: int, marks: Marks, rules: list[Rule]) -> bool | None:
    """None for a line that is a display only as a row of one."""
    line = lines[index]
    size = line.row.size
    if not line.math_share:
        return False
    if line.number:
        return line.math_share > 0.15 or line.words < 4 or _has_relation(line)
    if line.label_length or _is_in_table(line, marks, rules) or _is_in_figure(line, marks):
        return False
    near = lines[max(index - _NEIGHBOURS, 0) : index] + lines[index + 1 : index + 1 + _NEIGHBOURS]
    prose = list(filter(_is_prose, near)) or [other for other in lines if other is not line and _is_prose(other)]
    left = min((other.left for other in prose), default=0)
    right = max((other.row.right for other in prose), default=marks.width)
    above = lines[index - 1] if index else None
    grand = any(map(_is_display_style, line.nodes))
    apart = above is None or line.row.top - above.row.bottom > _DISPLAY_SKIP * size
    if any(abs(line.left - start) < _FLUSH * size for other in prose for start in (other.left, other.text_left)):
        if line.words:
            return None if _is_spaced_out(line) and line.left > left + _INDENT * size else False
        if apart and _stands_alone(lines, index) and (grand or marks.width > marks.height):
            return True
        fills = line.right > right - 2 * size and _has_relation(line)
        return (
            True
            if apart and fills and (grand or not above or above.right < right - size)
            else None
            if grand or fills
            else False
        )
    indent = (line.left - left) / size
    middle = (line.left + line.right) / 2
    centres = [(other.text_left + right) / 2 for other in prose] + [marks.width / 2]
    centred = any(abs(middle - centre) < _OFF_CENTRE * size for centre in centres)
    substantial = _has_relation(line) or grand or len(line.nodes) > 3 or any(n.parts for n in line.nodes)
    if not substantial or _is_row_of_cells(line):
        return None
    if not line.words:
        return True if indent > _INDENT or grand or line.right > right - size else None
    if _reads_as_sentence(line):
        return None if centred else False
    if indent < _PARAGRAPH_INDENT and not line.stretches[0].is_math and not _is_spaced_out(line):
        return False
    if indent < _INDENT:
        return True if apart and line.math_share > 0.7 and (grand or _is_spaced_out(line)) else None
    if line.math_share > 0.6 and (centred or grand or indent > 3):
        return True
    set_off = grand or (centred and apart) or _is_spaced_out(line)
    return True if _has_relation(line) and indent > 2.2 and set_off else None


def _stands_alone(lines: list[Line], index: int) -> bool:
    """A whole statement with room under it, as slides and books that do not centre their displays set one."""
    line = lines[index]
    room = index + 1 == len(lines) or lines[index + 1].row.top - line.row.bottom > _DISPLAY_SKIP * line.row.size
    whole = Role.RELATION not in (line.nodes[0].role, line.nodes[-1].role)
    return room and whole and _has_relation(line) and len(line.nodes) >= _SHORTEST_FLUSH


def _is_spaced_out(line: Line) -> bool:
    """Whether a quad parts a relation from the words that go with it."""
    nodes = line.nodes[line.label_length :]
    return (
        line.math_share > 0
        and _has_relation(line)
        and any(b.left - a.right > _CELL_GAP * line.row.size for a, b in pairwise(nodes))
    )


def _reads_as_sentence(line: Line) -> bool:
    first = line.stretches[0]
    capitalised = not first.is_math and first.text[:1].isupper()
    return line.text.startswith(("Fig", "Table", "図", "表")) or (
        capitalised and line.words > 3 and line.math_share < 0.6
    )


def _is_prose(line: Line) -> bool:
    wordy = (line.words > 2 and line.math_share < 0.5) or (
        line.words > 0 and (not line.math_share or line.label_length > 0)
    )
    return wordy and not line.number and not _is_spaced_out(line)


def _has_relation(line: Line) -> bool:
    return any(node.role is Role.RELATION for node in line.nodes)


def _is_display_style(node: Node) -> bool:
    if node.kind is Kind.FRACTION:
        return node.height > 1.55 * node.size and node.parts[1].axis - node.parts[0].axis > 1.25 * node.size
    return node.role is Role.OPERATOR and (node.kind is Kind.LIMITS or node.height > 1.9 * node.size)


def _is_row_of_cells(line: Line) -> bool:
    gaps = sum(b.left - a.right > _CELL_GAP * line.row.size for a, b in pairwise(line.nodes))
    return gaps > 1 and not _has_relation(line) and not any(node.kind is Kind.GRID for node in line.nodes)


def _is_in_table(line: Line, marks: Marks, rules: list[Rule]) -> bool:
    row = line.row
    gaps = [
        (a.right, b.left)
        for a, b in pairwise(line.nodes)
        if b.left - a.right > 0.7 * row.size and Role.RELATION not in (a.role, b.role)
    ]
    if not gaps:
        return False
    if any(rule.top < row.axis < rule.bottom and any(a < rule.left < b for a, b in gaps) for rule in marks.uprights):
        return True
    snug = [
        r
        for r in rules
        if 0 <= row.left - r.left + 1 < 4 * row.size and r.right > row.right - 1 and abs(r.y - row.axis) < 14 * row.size
    ]
    return (
        any(rule.y < row.top for rule in snug)
        and any(rule.y > row.bottom for rule in snug)
        and max(b - a for a, b in gaps) > 1.15 * row.size
    )


def _is_in_figure(line: Line, marks: Marks) -> bool:
    row = line.row
    if row.width > 14 * row.size:
        return False
    reach = 1.2 * row.size
    # A frame or a tinted panel encloses the line with room to spare; a figure's strokes run close by it.
    near = (
        d
        for d in marks.drawings
        if d.right > row.left - reach
        and d.left < row.right + reach
        and d.bottom > row.top - reach
        and d.top < row.bottom + reach
        if not (d.left < row.left and d.right > row.right and d.width > 0.4 * marks.width)
    )
    return next(near, None) is not None


def _are_rows_of_one(upper: Line, lower: Line) -> bool:
    size = max(upper.row.size, lower.row.size)
    if lower.row.top - upper.row.bottom > _ROW_GAP * size or max(upper.words, lower.words) > 8:
        return False
    near = _FLUSH * size
    edges = [[node.left for node in line.nodes if node.role is Role.RELATION] for line in (upper, lower)]
    if any(abs(one - other) < near for one in edges[0] for other in edges[1]):
        return True
    if min(upper.math_share, lower.math_share) < 0.5 and lower.words + upper.words > 0:
        return abs(upper.left - lower.left) < near and min(upper.math_share, lower.math_share) > 0.2
    return not (upper.words and lower.words) and upper.left < lower.right and lower.left < upper.right + 2 * size


def _continues(display: Display, line: Line) -> bool:
    last = display.lines[-1]
    if line.row.top - last.row.bottom > _ROW_GAP * line.row.size:
        return False
    carried_on = line.nodes[0].role in (Role.RELATION, Role.BINARY) or last.nodes[-1].role in (
        Role.RELATION,
        Role.BINARY,
    )
    return carried_on or not last.number


def _place_number(items: list[Line | Display], number: Line) -> None:
    row = number.row

    def distance(display: Display) -> float:
        return max(display.lines[0].row.top - row.axis, row.axis - display.lines[-1].row.bottom)

    nearest = min((item for item in items if isinstance(item, Display) and not item.number), key=distance, default=None)
    if nearest and distance(nearest) < _NUMBER_REACH * row.size:
        nearest.number = number.number
    else:
        tops = (item.lines[0].row.top if isinstance(item, Display) else item.row.top for item in items)
        items.insert(sum(top < row.top for top in tops), number)
