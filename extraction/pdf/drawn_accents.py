"""Hats, tildes and arrows that are drawn as paths over a letter, as printed web pages and some books have them."""

import numpy as np
from PIL import Image, ImageDraw

from extraction.pdf.model import MATH_STYLE, Node, Outline, Role, Rule

_TALLEST = 8  # points
_COLUMNS, _ROWS = 100, 40  # pixels
_PROBES = (4, 28, 50, 72, 96)  # columns at which the stroke is measured
_GAP = 0.35  # em
_HEIGHT = 0.45  # em
_WIDEST = 5  # em
_FLATTEST = 0.5  # points
_ASPECT = 1.3  # width over height
_MOST_INK = 0.6  # share of the box
_ASYMMETRY = 0.2  # share of the height
_HAT_RISE = 0.35  # share of the height
_TILDE_ENDS = 0.15  # share of the height
_TILDE_WAVE = 0.25  # share of the height
_SHAFT_START = 10  # columns
_SHAFT_END = 45  # columns
_SHAFT_THICKNESS = 0.35  # share of the height
_SHAFT_OFF_CENTRE = 0.12  # share of the height
_HEAD_START = 55  # columns
_HEAD_HEIGHT = 0.9  # share of the height
_OVERLAP = 0.05  # em


def drawn_accent(outline: Outline) -> str | None:
    """An accent is known by how high and how thick its stroke is along its length."""
    box = outline.box
    height = box.bottom - box.top
    if not _FLATTEST < height < min(_TALLEST, box.width / _ASPECT):
        return None
    picture = Image.new("1", (_COLUMNS + 1, _ROWS + 1))
    for polygon in outline.polygons:
        points = [((x - box.left) / box.width * _COLUMNS, (y - box.top) / height * _ROWS) for x, y in polygon]
        ImageDraw.Draw(picture).polygon(points, 1)
    ink = np.asarray(picture)
    if ink.mean() > _MOST_INK:
        return None
    depths = (ink.T * np.arange(_ROWS + 1)).sum(axis=1) / np.maximum(ink.sum(axis=0), 1) / _ROWS
    start, early, middle, late, end = (float(depths[column]) for column in _PROBES)
    if (
        abs(start - end) < _ASYMMETRY
        and abs(early - late) < _ASYMMETRY
        and min(start, end) > early > middle < start - _HAT_RISE
    ):
        return "ˆ"
    if start > early + _TILDE_ENDS and late > early + _TILDE_WAVE and late > end + _TILDE_ENDS:
        return "˜"
    shaft = (
        ink[:, _SHAFT_START:_SHAFT_END].any(axis=1).mean() < _SHAFT_THICKNESS and abs(early - 1 / 2) < _SHAFT_OFF_CENTRE
    )
    return "⃗" if shaft and ink[:, _HEAD_START:].any(axis=1).mean() > _HEAD_HEIGHT else None


def add_accent(glyphs: list[Node], text: str, box: Rule) -> bool:
    """Paint the accent just before the letters that it lies on, if there are any."""
    for index, glyph in enumerate(glyphs):
        size = glyph.size
        if (
            glyph.role is Role.LETTER
            and box.left < glyph.middle < box.right
            and -_OVERLAP * size < glyph.top - box.bottom < _GAP * size
            and box.bottom - box.top < _HEIGHT * size
            and box.width < _WIDEST * size
        ):
            glyphs.insert(
                index, Node(text, Role.ACCENT, MATH_STYLE, box.left, box.right, box.top, box.bottom, glyph.y, size, 0)
            )
            return True
    return False
