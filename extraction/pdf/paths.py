"""Sorts painted paths into bars, upright rules and drawings."""

from dataclasses import dataclass, field

from playa.pdftypes import Matrix
from playa.utils import transform_bbox

from extraction.document import Rectangle
from extraction.pdf.drawn import record_drawn_symbol
from extraction.pdf.model import Marks, Rule

THICKEST_RULE = 2.6  # points
_FEWEST_POINTS, _MOST_POINTS = 8, 120  # in the outline of a symbol
_MOST_DRAWINGS = 60  # after this many, a page's paths are figures
_LEVEL = 0.05  # points that a line may stray and still be horizontal or vertical


@dataclass(slots=True)
class Path:
    strokes: list[list[float]] = field(default_factory=list)  # each is x, y, x, y, ...
    curved: bool = False

    def bounds(self, matrix: Matrix) -> Rectangle:
        return _bounds([number for stroke in self.strokes for number in stroke], matrix)


def record_path(marks: Marks, path: Path, matrix: Matrix, clip: Rectangle, line_width: float | None) -> None:
    """Note a path that is stroked with `line_width`, or filled if that is None."""
    if not path.strokes:
        return
    if (
        line_width is None
        and _FEWEST_POINTS < sum(map(len, path.strokes)) / 2 < _MOST_POINTS
        and len(marks.drawings) < _MOST_DRAWINGS
    ):
        a, b, c, d, e, f = matrix
        outlines = [
            [(a * x + c * y + e, b * x + d * y + f) for x, y in zip(s[::2], s[1::2], strict=True)]
            for s in path.strokes
            if len(s) > 4
        ]
        if outlines and record_drawn_symbol(marks, outlines, _clipped(path.bounds(matrix), clip)):
            return
    if path.curved or not all(map(_is_square, path.strokes)):
        left, top, right, bottom = _clipped(path.bounds(matrix), clip)
        if left <= right and top <= bottom:
            marks.drawings.append(Rule(left, top, right, bottom))
        return
    for stroke in path.strokes:
        if line_width is None:
            record_box(marks, _clipped(_bounds(stroke, matrix), clip))
            continue
        half = max(line_width * (abs(matrix[0]) + abs(matrix[1])), _LEVEL) / 2
        for start in range(0, len(stroke) - 2, 2):
            left, top, right, bottom = _bounds(stroke[start : start + 4], matrix)
            flat = right - left > bottom - top
            box = (left, top - half, right, bottom + half) if flat else (left - half, top, right + half, bottom)
            record_box(marks, _clipped(box, clip))


def record_box(marks: Marks, box: Rectangle) -> bool:
    """Note a box if it is thin enough to be a rule."""
    width, height = box[2] - box[0], box[3] - box[1]
    if not 0 <= min(width, height) <= THICKEST_RULE:
        return False
    if width > 1.5 * height:
        marks.bars.append(Rule(*box))
    elif height > 2 * width:
        marks.uprights.append(Rule(*box))
    return True


def _is_square(stroke: list[float]) -> bool:
    return all(
        abs(stroke[at] - stroke[at + 2]) < _LEVEL or abs(stroke[at + 1] - stroke[at + 3]) < _LEVEL
        for at in range(0, len(stroke) - 2, 2)
    )


def _bounds(points: list[float], matrix: Matrix) -> Rectangle:
    xs, ys = points[::2], points[1::2]
    return transform_bbox(matrix, (min(xs), min(ys), max(xs), max(ys)))


def _clipped(box: Rectangle, clip: Rectangle) -> Rectangle:
    return max(box[0], clip[0]), max(box[1], clip[1]), min(box[2], clip[2]), min(box[3], clip[3])
