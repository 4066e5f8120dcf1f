"""Hats, tildes and arrows that are drawn as paths over a letter, as printed web pages and some books have them."""

import numpy as np
from PIL import Image, ImageDraw

from extraction.pdf.model import MATH_STYLE, Node, Outline, Role, Rule

_TALLEST = 8  # points
_COLUMNS, _ROWS = 100, 40
# Tolerances, in em of the letter.
_GAP = 0.35
_HEIGHT = 0.45
_WIDEST = 5


def drawn_accent(outline: Outline) -> str | None:
    """An accent is known by how high and how thick its stroke is along its length."""
    box = outline.box
    height = box.bottom - box.top
    if not 0.5 < height < min(_TALLEST, box.width / 1.3):
        return None
    picture = Image.new("1", (_COLUMNS + 1, _ROWS + 1))
    for polygon in outline.polygons:
        points = [((x - box.left) / box.width * _COLUMNS, (y - box.top) / height * _ROWS) for x, y in polygon]
        ImageDraw.Draw(picture).polygon(points, 1)
    ink = np.asarray(picture)
    if ink.mean() > 0.6:
        return None
    depths = (ink.T * np.arange(_ROWS + 1)).sum(axis=1) / np.maximum(ink.sum(axis=0), 1) / _ROWS
    start, early, middle, late, end = (float(depths[column]) for column in (4, 28, 50, 72, 96))
    if abs(start - end) < 0.2 and abs(early - late) < 0.2 and min(start, end) > early > middle < start - 0.35:
        return "ˆ"
    if start > early + 0.15 and late > early + 0.25 and late > end + 0.15:
        return "˜"
    shaft = ink[:, 10:45].any(axis=1).mean() < 0.35 and abs(early - 0.5) < 0.12
    return "⃗" if shaft and ink[:, 55:].any(axis=1).mean() > 0.9 else None


def add_accent(glyphs: list[Node], text: str, box: Rule) -> bool:
    """Paint the accent just before the letters that it lies on, if there are any."""
    for index, glyph in enumerate(glyphs):
        size = glyph.size
        if (
            glyph.role is Role.LETTER
            and box.left < glyph.middle < box.right
            and -0.05 * size < glyph.top - box.bottom < _GAP * size
            and box.bottom - box.top < _HEIGHT * size
            and box.width < _WIDEST * size
        ):
            glyphs.insert(
                index, Node(text, Role.ACCENT, MATH_STYLE, box.left, box.right, box.top, box.bottom, glyph.y, size, 0)
            )
            return True
    return False
