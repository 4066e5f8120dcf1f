"""How a line stands to the prose around it: the measurements by which displays are known."""

from dataclasses import dataclass
from itertools import pairwise

from extraction.pdf.lines import Line
from extraction.pdf.model import Kind, Marks, Node, Role

FLUSH = 0.15  # em
_OFF_CENTRE = 1.6  # em
_CELL_GAP = 0.95  # em
_COLUMN_GAP = 4.5  # em, more than a formula has within it
_DISPLAY_SKIP = 0.6  # em
_FULL, _NEARLY_FULL = 1, 2  # em short of the right margin
_GRAND_FRACTION = 1.55  # em high
_GRAND_PITCH = 1.25  # em from numerator to denominator
_GRAND_OPERATOR = 1.9  # em high
_NEIGHBOURS = 8  # lines on each side from which the margins are taken
_SHORTEST_PHRASE = 3  # words
_MOST_MATH_IN_PROSE = 0.5  # share of a line's width


@dataclass(frozen=True, slots=True)
class Placement:
    indent: float  # em from the left margin
    is_flush: bool  # it starts where some line of prose does
    is_centred: bool
    is_full: bool
    is_nearly_full: bool
    follows_full_line: bool
    has_room_above: bool
    has_room_below: bool
    is_grand: bool  # it has a fraction or an operator in display style

    @classmethod
    def of(cls, lines: list[Line], index: int, all_prose: set[Line], marks: Marks) -> "Placement":
        line = lines[index]
        size = line.row.size
        before, after = lines[max(index - _NEIGHBOURS, 0) : index], lines[index + 1 : index + 1 + _NEIGHBOURS]
        prose = all_prose.intersection(before + after) or all_prose - {line}
        left = min((other.left for other in prose), default=0)
        right = max((other.row.right for other in prose), default=marks.width)
        centres = [(other.text_left + right) / 2 for other in prose] + [marks.width / 2]
        return cls(
            indent=(line.left - left) / size,
            is_flush=any(abs(line.left - x) < FLUSH * size for other in prose for x in (other.left, other.text_left)),
            is_centred=any(abs((line.left + line.right) / 2 - centre) < _OFF_CENTRE * size for centre in centres),
            is_full=line.right > right - _FULL * size,
            is_nearly_full=line.right > right - _NEARLY_FULL * size,
            follows_full_line=bool(before) and before[-1].right >= right - _FULL * size,
            has_room_above=not before or line.row.top - before[-1].row.bottom > _DISPLAY_SKIP * size,
            has_room_below=not after or after[0].row.top - line.row.bottom > _DISPLAY_SKIP * size,
            is_grand=any(_is_display_style(node) for node in line.nodes if node.parts or node.role is Role.OPERATOR),
        )


def is_spaced_out(line: Line) -> bool:
    """Whether a quad parts a relation from the words that go with it."""
    return line.math_share > 0 and line.has_relation and _wide_gaps(line.nodes[line.label_length :], line) > 0


def is_row_of_cells(line: Line) -> bool:
    has_grid = any(node.kind is Kind.GRID for node in line.nodes)
    if has_grid or line.has_relation:
        return False
    return _wide_gaps(line.nodes, line) > 1 or _wide_gaps(line.nodes, line, _COLUMN_GAP) > 0


def _wide_gaps(nodes: list[Node], line: Line, least: float = _CELL_GAP) -> int:
    width = least * line.row.size
    return len([b for a, b in pairwise(nodes) if b.left - a.right > width])


def is_prose(line: Line) -> bool:
    phrase = line.words >= _SHORTEST_PHRASE and line.math_share < _MOST_MATH_IN_PROSE
    plain = line.words > 0 and (not line.math_share or line.label_length > 0)
    return (phrase or plain) and not line.number and not is_spaced_out(line)


def _is_display_style(node: Node) -> bool:
    if node.kind is Kind.FRACTION:
        pitch = node.parts[1].axis - node.parts[0].axis
        return node.height > _GRAND_FRACTION * node.size and pitch > _GRAND_PITCH * node.size
    return node.role is Role.OPERATOR and (node.kind is Kind.LIMITS or node.height > _GRAND_OPERATOR * node.size)
