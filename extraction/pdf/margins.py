"""Running heads, footers and page numbers, known by their place and look on the page alone."""

from itertools import pairwise

from extraction.pdf.folios import PAGE_NUMBER
from extraction.pdf.habits import Habits
from extraction.pdf.lines import Line
from extraction.pdf.model import Marks

_HEAD_ZONE = 0.15  # share of the page's height
_FOOT_ZONE = 0.2  # share of the page's height
_SLIDE_EDGE = 0.07  # share of the page's height
_CLEARANCE = 0.9  # em between a running head and the text
_SAME_LINE = 0.5  # em
_LARGEST_RUNNING = 1.1  # share of the text's size
_SLIDE_FURNITURE = 0.72  # share of the text's size
_MOST_MATH = 0.4  # share of a running head's width
_WIDE_GAP = 2.5  # em between the parts of a running head
_SMALL_TYPE = 0.93  # share of the text's size
_LONGEST_RUNNING = 14  # words


def margin_lines(lines: list[Line], marks: Marks, habits: Habits) -> set[Line]:
    if not lines:
        return set()
    dropped = {line for line in lines if _is_slide_furniture(line, marks, habits)}
    top, bottom = min(line.row.y for line in lines), max(line.row.y for line in lines)
    head = [line for line in lines if line.row.y < top + _SAME_LINE * habits.size]
    foot = [line for line in lines if line.row.y > bottom - _SAME_LINE * habits.size]
    for edge, in_zone in ((head, top < _HEAD_ZONE * marks.height), (foot, bottom > (1 - _FOOT_ZONE) * marks.height)):
        row = edge[0].row
        others = (line.row for line in lines if line not in edge)
        gap = min((max(other.top - row.bottom, row.top - other.bottom) for other in others), default=marks.height)
        if in_zone:
            dropped.update(line for line in edge if PAGE_NUMBER.fullmatch(line.text) and not line.number)
            if gap > _CLEARANCE * habits.size and any(_is_running(line, edge, habits, edge is head) for line in edge):
                dropped.update(line for line in edge if line.row.size < _LARGEST_RUNNING * habits.size)
    return dropped


def _is_slide_furniture(line: Line, marks: Marks, habits: Habits) -> bool:
    at_edge = min(line.row.top, marks.height - line.row.bottom) < _SLIDE_EDGE * marks.height
    return marks.is_landscape and at_edge and line.row.size < _SLIDE_FURNITURE * habits.size


def _is_running(line: Line, edge: list[Line], habits: Habits, is_head: bool) -> bool:
    if line.math_share > _MOST_MATH or line.number or line.row.size > _LARGEST_RUNNING * habits.size:
        return False
    if PAGE_NUMBER.fullmatch(line.text):
        return len(edge) > 1
    wide_gap = any(b.left - a.right > _WIDE_GAP * line.row.size for a, b in pairwise(line.nodes))
    bold = all(node.style.bold for node in line.nodes)
    small = line.row.size < _SMALL_TYPE * habits.size and line.words < _LONGEST_RUNNING
    return wide_gap or (is_head and not bold and (small or line.text.isupper()))
