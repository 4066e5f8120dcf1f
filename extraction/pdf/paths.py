"""Sorts painted paths into bars, upright rules, outlines that may be symbols, and drawings."""

from dataclasses import dataclass, field

from playa.pdftypes import Matrix
from playa.utils import apply_matrix_pt, transform_bbox

from extraction.document import Rectangle
from extraction.pdf.model import Marks, Node, Outline, Rule, bounds

THICKEST_RULE = 3.6  # points
_FEWEST_POINTS, _MOST_POINTS = 7, 160  # in the outline of a symbol
_MOST_STROKES = 4  # closed curves in the outline of a symbol
_MOST_OUTLINES = 200  # after this many, a page's paths are figures
_CURVE_WEIGHTS = [((1 - t) ** 3, 3 * t * (1 - t) ** 2, 3 * t**2 * (1 - t), t**3) for t in (0.15, 0.35, 0.5, 0.65, 0.85)]
_LEVEL = 0.05  # points that a line may stray and still be horizontal or vertical
_MOST_LABEL_GLYPHS = 500  # glyphs
_DRAWN = 0.3  # share of a figure's area that its strokes span
_FEWEST_STROKES = 5  # strokes; fewer around all the text are its frame
_TALLEST_FIGURE = 0.8  # share of the page's height
_BAR_ASPECT = 1.5  # width over height
_UPRIGHT_ASPECT = 2  # height over width


@dataclass(slots=True)
class Path:
    strokes: list[list[float]] = field(default_factory=list)  # each is x, y, x, y, ...
    curved: bool = False

    def add_curve(self, numbers: list[float]) -> None:
        """A steep Bézier curve, which may be the side of a bracket, is followed by a few points on it."""
        self.curved = True
        if not self.strokes:
            return
        stroke = self.strokes[-1]
        x0, y0, (x1, y1, x2, y2, x3, y3) = stroke[-2], stroke[-1], numbers
        if len(stroke) < 2 * _MOST_POINTS and abs(x3 - x0) < abs(y3 - y0):
            for a, b, c, d in _CURVE_WEIGHTS:
                stroke += (a * x0 + b * x1 + c * x2 + d * x3, a * y0 + b * y1 + c * y2 + d * y3)
        stroke += (x3, y3)

    def bounds(self, matrix: Matrix) -> Rectangle:
        return _bounds([number for stroke in self.strokes for number in stroke], matrix)


def record_path(marks: Marks, path: Path, matrix: Matrix, clip: Rectangle, line_width: float | None) -> None:
    """Note a path that is stroked with `line_width`, or filled if that is None."""
    strokes = [stroke for stroke in path.strokes if len(stroke) > 2]
    if not strokes:
        return
    symbol_like = len(strokes) <= _MOST_STROKES and _FEWEST_POINTS <= max(map(len, strokes)) / 2 <= _MOST_POINTS
    if line_width is None and symbol_like and len(marks.outlines) < _MOST_OUTLINES:
        _record_outlines(marks, strokes, matrix, clip)
    elif path.curved or not all(map(_is_square, strokes)):
        left, top, right, bottom = _clipped(path.bounds(matrix), clip)
        if left <= right and top <= bottom:
            marks.drawings.append(Rule(left, top, right, bottom))
            if line_width is None:
                marks.fills.append(marks.drawings[-1])
    elif line_width is None:
        for stroke in strokes:
            record_box(marks, _clipped(_bounds(stroke, matrix), clip))
    else:
        half = max(line_width * (abs(matrix[0]) + abs(matrix[1])), _LEVEL) / 2
        for segment in (stroke[start : start + 4] for stroke in strokes for start in range(0, len(stroke) - 2, 2)):
            left, top, right, bottom = _bounds(segment, matrix)
            flat = right - left > bottom - top
            box = (left, top - half, right, bottom + half) if flat else (left - half, top, right + half, bottom)
            record_box(marks, _clipped(box, clip))


def _record_outlines(marks: Marks, strokes: list[list[float]], matrix: Matrix, clip: Rectangle) -> None:
    """One path may draw a pair of brackets, or one symbol in overlapping parts."""
    outlines: list[Outline] = []
    for stroke in strokes:
        box = Rule(*_clipped(_bounds(stroke, matrix), clip))
        polygons = [[apply_matrix_pt(matrix, point) for point in zip(stroke[::2], stroke[1::2], strict=True)]]
        if box.left >= box.right or box.top >= box.bottom:
            continue
        if outlines and outlines[-1].box.left < box.right and box.left < outlines[-1].box.right:
            last = outlines.pop()
            polygons, box = last.polygons + polygons, Rule(*bounds((last.box, box)))
        outlines.append(Outline(polygons, box))
    marks.outlines += outlines
    marks.fills += (outline.box for outline in outlines)


def record_figure(marks: Marks, drawings: list[Rule], labels: list[Node]) -> None:
    """Note a form that is a figure: it has strokes, and far less text than a page or a slide has."""
    if drawings and 0 < len(labels) < _MOST_LABEL_GLYPHS:
        box = Rule(*bounds([*drawings, *labels]))
        strokes = bounds(drawings)
        is_mostly_drawn = (strokes[2] - strokes[0]) * (strokes[3] - strokes[1]) > _DRAWN * box.width * (
            box.bottom - box.top
        )
        is_panel = len(drawings) < _FEWEST_STROKES and all(
            strokes[0] < label.left < strokes[2] and strokes[1] < label.y < strokes[3] for label in labels
        )
        if is_mostly_drawn and not is_panel and box.bottom - box.top < _TALLEST_FIGURE * marks.height:
            marks.figures.append(box)


def record_box(marks: Marks, box: Rectangle) -> bool:
    """Note a box if it is thin enough to be a rule."""
    width, height = box[2] - box[0], box[3] - box[1]
    if not 0 <= min(width, height) <= THICKEST_RULE:
        return False
    if width > _BAR_ASPECT * height:
        marks.bars.append(Rule(*box))
    elif height > _UPRIGHT_ASPECT * width:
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
