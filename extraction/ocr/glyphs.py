"""Whether a piece of ink, in a font that we do not know, is the glyph that we typeset."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple

import mathra
import numpy as np
from PIL import Image
from scipy import ndimage

from extraction.ocr.blots import EM, Blot, Place, joined
from extraction.ocr.pictures import WHITE
from extraction.pdf.model import MATH_STYLE, Alphabet, Style
from extraction.pdf.shapes import Match, Shape
from extraction.pdf.symbols import plain_form

FLAT = 0.16  # em, the thickest that a bar is
_KNOWN = 0.04  # distance between shapes, as of a typeset glyph from itself in the library
_ALIKE = 0.09
_LEAD = 1.25  # how many times further the next character must be
_SIZE = 1.6  # times too large or too small
_STRAY = 0.22  # em from the typeset ink
_SOLID, _ROUND = 0.6, 1.5  # the share of a dot's box that is ink, and the most that its sides differ
_RAGGED = 0.02  # em by which a bar may waver; a tilde does more
_SLOPE = 1 / 40  # of a bar on a page that lay askew
# Each of these differs from the others only in size or place, which its neighbours tell.
_DOTS = ".⋅·˙•"
_TWINS = (_DOTS, "−-–¯", "|∣⏐", "˜∼~", "⊗⨂", "⊕⨁", "‖∥")


class Glyph(NamedTuple):
    """What is typeset as one. A rule, or a compound such as a root with its bar, has no `match` and no `place`."""

    blot: Blot
    pieces: list[int]
    match: Match | None
    place: Place | None

    @property
    def text(self) -> str:
        return self.match.text if self.match else ""


def glyphs_of(typeset: list[Blot], places: list[Place | None]) -> list[Glyph]:
    pieces = defaultdict[frozenset[int], list[int]](list)
    for index, blot in enumerate(typeset):
        pieces[blot.shapes].append(index)
    glyphs = []
    for shapes, indices in pieces.items():
        blot, place = joined([typeset[index] for index in indices]), places[min(shapes)] if len(shapes) == 1 else None
        glyphs.append(Glyph(blot, indices, place and _shape(blot, blot, place, 1).best(), place))
    return glyphs


def are_all_known(tex: str, glyphs: list[Glyph]) -> bool:
    """Whether the library of shapes knows each typeset glyph for what the TeX says it is."""
    written = Counter(text for text in _symbols(json.loads(mathra.tex_to_tree(tex))) if text.isalnum())
    told = Counter(glyph.text for glyph in glyphs)
    return not written - told and all(glyph.match.distance < _KNOWN for glyph in glyphs if glyph.match)


def look_alike(glyphs: list[Glyph], seen: list[Blot], scale: float) -> bool:
    """`scale` is the size of the picture's type over ours."""
    # In some fonts a 1 is an upright l. Where the TeX has no upright word, it is taken for the digit.
    has_words = any(glyph.match and glyph.text.isalpha() and _is_upright_latin(glyph.match) for glyph in glyphs)
    return all(_looks_like(glyph, blot, scale, has_words) for glyph, blot in zip(glyphs, seen, strict=True))


def _looks_like(glyph: Glyph, seen: Blot, scale: float, has_words: bool) -> bool:
    height, width = np.array(seen.ink.shape) / EM / scale
    own_height, own_width = np.array(glyph.blot.ink.shape) / EM
    if glyph.match and not 1 / _SIZE < (max(height, width) + FLAT) / (max(own_height, own_width) + FLAT) < _SIZE:
        return False
    if own_height < min(FLAT, own_width / 2) and glyph.blot.ink.mean() > _SOLID:
        thickest = seen.ink.sum(axis=0).max() / EM / scale
        return bool(height < width / 2 and thickest < FLAT and height < thickest + _RAGGED + _SLOPE * width)
    if not (glyph.match and glyph.place):
        return len(glyph.blot.shapes) > 1 and _coincide(glyph.blot, seen)
    if glyph.text in _DOTS:
        return bool(max(height, width) < _ROUND * min(height, width) and seen.ink.mean() > _SOLID)
    shape = _shape(seen, glyph.blot, glyph.place, scale)
    match, twins = shape.best(), next((each for each in _TWINS if glyph.text in each), glyph.text)
    if glyph.text == "1" and not has_words and not match.style.italic:
        twins += "l"
    return (
        match.text in twins
        and match.distance < _ALIKE
        and shape.runner_up(twins) > _LEAD * match.distance
        and (not glyph.text.isalnum() or _alphabet(match.style) == _alphabet(glyph.match.style))
    )


def _shape(blot: Blot, typeset: Blot, place: Place, scale: float) -> Shape:
    """With its own size, at the height of the typeset glyph."""
    height, width = (side / scale / place.em for side in blot.ink.shape)
    middle = (place.baseline - (typeset.box[1] + typeset.box[3]) / 2) / place.em
    return Shape(Image.fromarray(blot.shades), (0, middle - height / 2, width, middle + height / 2))


def _alphabet(style: Style) -> tuple[Alphabet, bool]:
    """Serifs are the font's affair, and boldness is told by comparing the letters with each other."""
    return Alphabet.PLAIN if style.alphabet is Alphabet.SANS else style.alphabet, style.italic


def _is_upright_latin(match: Match) -> bool:
    return match.text.isascii() and not match.style.italic


def _coincide(typeset: Blot, seen: Blot) -> bool:
    """Stretched over each other, neither has ink far from the other's."""
    stretched = np.asarray(Image.fromarray(seen.shades).resize(typeset.ink.shape[::-1])) > WHITE // 4
    return bool(stretched.any()) and all(
        ndimage.distance_transform_edt(~one)[other].max() < _STRAY * EM
        for one, other in ((typeset.ink, stretched), (stretched, typeset.ink))
    )


def _symbols(tree: Any) -> Iterator[str]:
    if isinstance(tree, dict):
        text = tree.get("name") or tree.get("symbol") or tree.get("value") or ""
        yield from (plain_form(character, MATH_STYLE)[0] for character in text)
    for child in tree.values() if isinstance(tree, dict) else tree if isinstance(tree, list) else ():
        yield from _symbols(child)
