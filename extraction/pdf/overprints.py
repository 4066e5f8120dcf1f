"""Glyphs that are painted twice, for a shadow or a poor man's bold, count once."""

from dataclasses import replace
from operator import attrgetter

import numpy as np

from extraction.pdf.model import Node

_OVERPRINT = 0.07  # em between the two
_BAND = 8  # points, more than twice as far as that
_BAND_LENGTH = 1e5  # points, more than a page is wide
_MOST_RIVALS = 80  # like glyphs one under another, among which a twin is looked for


def without_overprints(glyphs: list[Node]) -> list[Node]:
    gone: set[Node] = set()
    ranked = sorted(_crowded(glyphs), key=attrgetter("text", "left"))
    for index, glyph in enumerate(ranked):
        near = _OVERPRINT * glyph.size
        for twin in reversed(ranked[max(index - _MOST_RIVALS, 0) : index]) if not glyph.centred else ():
            if twin.text != glyph.text or glyph.left - twin.left > near:
                break
            if abs(twin.y - glyph.y) <= near and twin not in gone:
                kept, again = (twin, glyph) if twin.order < glyph.order else (glyph, twin)
                gone.add(again)
                if twin.left != glyph.left:
                    kept.style = replace(kept.style, bold=True)
                break
    return [glyph for glyph in glyphs if glyph not in gone] if gone else glyphs


def _crowded(glyphs: list[Node]) -> list[Node]:
    """The few glyphs that start about where another does. The page is cut into bands twice, so that none is missed."""
    lefts = np.fromiter([glyph.left for glyph in glyphs], float, len(glyphs))
    ys = np.fromiter([glyph.y for glyph in glyphs], float, len(glyphs))
    reach = _OVERPRINT * np.fromiter([glyph.size for glyph in glyphs], float, len(glyphs))
    crowded = np.zeros(len(glyphs), bool)
    for offset in (0, _BAND / 2):
        places = np.floor((ys + offset) / _BAND) * _BAND_LENGTH + lefts
        ranks = places.argsort(kind="stable")
        close = np.diff(places[ranks]) <= reach[ranks[1:]]
        crowded[ranks[1:][close]] = crowded[ranks[:-1][close]] = True
    return [glyphs[index] for index in np.flatnonzero(crowded).tolist()]
