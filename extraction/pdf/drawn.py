"""Radicals and tall brackets that are drawn as paths, as formulas in printed web pages have them."""

from PIL import Image, ImageDraw

from extraction.document import Rectangle
from extraction.pdf.model import GUESSED, MATH_STYLE, Marks, Node, Role, Rule
from extraction.pdf.shapes import Shape
from extraction.pdf.symbols import role_of

Outline = list[tuple[float, float]]

# Lengths, in points.
_THICKEST_BAR = 1.5
_WIDEST_RADICAL = 25
_WIDEST_BRACKET = 14
_SHORTEST_BRACKET = 18

_PIXELS_PER_POINT = 3
_ALIKE = 0.12  # the greatest distance between shapes; the proportions of a long bracket alone cost much of it


def record_drawn_symbol(marks: Marks, outlines: list[Outline], box: Rectangle) -> bool:
    """Note a filled path as a glyph, if it has the shape of one."""
    left, top, right, bottom = box
    if corner := _radical_corner(outlines[0], box):
        _add(marks, "√", (left, top, corner, bottom), 1)
        marks.bars.append(Rule(corner, top, right, top + _THICKEST_BAR / 3))
        return True
    width, height = right - left, bottom - top
    if not (2 < width < _WIDEST_BRACKET and height > max(_SHORTEST_BRACKET, 4 * width)):
        return False
    picture = Image.new("L", (int(width * _PIXELS_PER_POINT) + 1, int(height * _PIXELS_PER_POINT) + 1))
    for outline in outlines:
        points = [((x - left) * _PIXELS_PER_POINT, (y - top) * _PIXELS_PER_POINT) for x, y in outline]
        ImageDraw.Draw(picture).polygon(points, fill=255)
    match = Shape(picture, (0, 0, width, min(height, 6 * width)), in_em=False).best()
    if match.distance > _ALIKE or role_of(match.text) not in (Role.OPEN, Role.CLOSE):
        return False
    _add(marks, match.text, box, 1 if match.distance < _ALIKE / 2 else GUESSED)
    return True


def _radical_corner(outline: Outline, box: Rectangle) -> float | None:
    """Where the tick of a radical meets its bar."""
    left, top, right, bottom = box
    if len(outline) < 10 or bottom - top < 4 * _THICKEST_BAR:
        return None
    corner = min((x for x, y in outline if y < top + _THICKEST_BAR / 2), default=left)
    tip = max(outline, key=lambda point: point[1])[0]
    only_bar = all(y < top + _THICKEST_BAR for x, y in outline if x > corner + _THICKEST_BAR)
    ticked = left + 1 < tip < corner - 1 < left + _WIDEST_RADICAL
    return corner if only_bar and ticked and right > corner + 2 * _THICKEST_BAR else None


def _add(marks: Marks, text: str, box: Rectangle, confidence: float) -> None:
    left, top, right, bottom = box
    size = max((glyph.size for glyph in marks.glyphs[-5:]), default=10)
    axis, order = (top + bottom) / 2, len(marks.glyphs)
    marks.glyphs.append(
        Node(text, role_of(text), MATH_STYLE, left, right, top, bottom, axis, size, order, True, confidence)
    )
