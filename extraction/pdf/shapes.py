"""Knows a glyph by its looks, for fonts that do not say what their glyphs are or say it wrongly.

data/shapes.npz holds small pictures of the glyphs of some free math fonts; benchmarks/pdf_shapes.py makes it.
"""

from collections import defaultdict
from functools import cache
from importlib.resources import files
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from extraction.document import Rectangle
from extraction.pdf.model import MATH_STYLE, Role, Style
from extraction.pdf.symbols import plain_form, role_of

SIDE = 12  # pixels
LEVELS = 7  # shades of grey

# What a difference in proportions, in height and in place costs, beside one in the pictures.
_PROPORTION_WEIGHT = 0.06
_HEIGHT_WEIGHT = 0.05
_PLACE_WEIGHT = 0.12
_BOLD_HANDICAP = 0.012  # letters that are cut for scripts look much like bold ones
_WHITE = 255  # grey levels
_STORED_PER_EM = 100  # the unit of the stored boxes
_INK_FLOOR = 0.01  # mean square ink, which keeps a faint picture faint
_USUAL_INK = 0.45  # root mean square ink
_THINNEST = 0.05  # em added to each side, so that hairlines compare alike
_FAINTEST = 15  # grey levels
_SERIF_WIDTH = 0.7  # share of the glyph's width
_SERIF_ROWS = 5  # pixels
_RARE_HANDICAP = 0.012  # for a character that is much rarer than one that it looks like
_RARE = frozenset("ιıȷυονϰϖ∮∯ℏ•")
_CASE_HANDICAP = 0.03  # for a capital as low as a small letter, the other way round, or a giant letter
_LOWEST_CAPITAL = 0.57  # em
_TALLEST_LETTER = 1.3  # em
_LIKE_THEIR_CAPITALS = "cosuvwxz"
# Fonts hang these at any height, and leave it to the typesetter to centre them.
_FLOATING = (Role.OPEN, Role.CLOSE, Role.BAR, Role.OPERATOR, Role.RADICAL, Role.PIECE, Role.PART, Role.BRACE)

_BRACKETS = ("|⌈⌊[", "|⌉⌋]")

Floats = NDArray[np.float32]


class Match(NamedTuple):
    text: str
    style: Style
    distance: float
    extent: float  # the longer side of the known glyph, in em


class _Library(NamedTuple):
    pictures: Floats
    squares: Floats
    boxes: Floats
    anchored: Floats
    handicaps: Floats
    readings: list[tuple[str, Style]]
    by_text: dict[str, NDArray[np.intp]]


def thumbnail(picture: Image.Image) -> Floats:
    """The ink stretched over a small square, from 0 to 1."""
    return np.asarray(picture.resize((SIDE, SIDE), Image.Resampling.BILINEAR), np.float32).ravel() / np.float32(_WHITE)


@cache
def _library() -> _Library:
    with (files(__package__) / "data/shapes.npz").open("rb") as file, np.load(file) as stored:
        pictures = _normalised(stored["pictures"].astype(np.float32) / LEVELS)
        labels, boxes = stored["labels"].tolist(), stored["boxes"].astype(np.float32) / _STORED_PER_EM
    forms = {label: plain_form(chr(label), MATH_STYLE) for label in set(labels)}
    readings = [forms[label] for label in labels]
    places = defaultdict(list)
    for index, (text, _) in enumerate(readings):
        places[text].append(index)
    by_text = {text: np.array(indices) for text, indices in places.items()}
    anchored = np.ones(len(labels), np.float32)
    for text, indices in by_text.items():
        anchored[indices] = role_of(text) not in _FLOATING
    handicaps = np.array(
        [_BOLD_HANDICAP * style.bold + _RARE_HANDICAP * (text in _RARE) for text, style in readings], np.float32
    )
    return _Library(pictures, (pictures**2).sum(axis=1), boxes, anchored, handicaps, readings, by_text)


def _normalised(pictures: Floats) -> Floats:
    """Evens out light and heavy cuts of the same design."""
    return np.asarray(
        pictures / np.sqrt((pictures**2).mean(axis=-1, keepdims=True) + _INK_FLOOR) * _USUAL_INK, np.float32
    )


class Shape:
    """One glyph's distance from every known glyph."""

    def __init__(self, picture: Image.Image, ink: Rectangle, *, in_em: bool = True) -> None:
        """Unless the `ink` is `in_em`, only its proportions count."""
        self._known = known = _library()
        self._picture = picture
        own = _normalised(thumbnail(picture))
        distances = (known.squares - 2 * np.einsum("ij,j", known.pictures, own) + own @ own) / SIDE**2
        width, height, middle = ink[2] - ink[0], ink[3] - ink[1], (ink[1] + ink[3]) / 2
        widths, bottoms, tops = known.boxes.T
        heights = tops - bottoms
        scale = 1 if in_em else np.maximum(widths, heights) / max(width, height)
        taller = np.log((heights + _THINNEST) / (height * scale + _THINNEST))
        wider = np.log((widths + _THINNEST) / (width * scale + _THINNEST))
        distances += _PROPORTION_WEIGHT * (taller - wider) ** 2 + _HEIGHT_WEIGHT * taller**2
        distances += known.handicaps if in_em else 0  # a bitmap font is judged bold or not as a whole
        for letter in _LIKE_THEIR_CAPITALS if in_em else ():
            distances[known.by_text[letter.upper() if ink[3] < _LOWEST_CAPITAL else letter]] += _CASE_HANDICAP
        if in_em and height > _TALLEST_LETTER:
            distances += _CASE_HANDICAP * known.anchored
        self._distances = distances + _PLACE_WEIGHT * known.anchored * ((tops + bottoms) / 2 - middle * scale) ** 2

    def best(self) -> Match:
        match = self._match(int(self._distances.argmin()))
        family = next((family for family in _BRACKETS if match.text in family[1:]), None)
        return match._replace(text=family[self._serifs()]) if family else match

    def _serifs(self) -> int:
        """1 for a stroke across the top, plus 2 for one across the bottom. A thumbnail is too coarse to show them."""
        ink = np.asarray(self._picture) > _FAINTEST
        top, bottom = (bool(rows.any(axis=0).mean() > _SERIF_WIDTH) for rows in (ink[:_SERIF_ROWS], ink[-_SERIF_ROWS:]))
        return top + 2 * bottom

    def best_as(self, text: str) -> Match | None:
        """The nearest known glyph of that character, in any style."""
        indices = self._known.by_text.get(text)
        return None if indices is None else self._match(int(indices[self._distances[indices].argmin()]))

    def runner_up(self, twins: str = "") -> float:
        """The distance of the nearest other character that is not among the `twins`."""
        others = self._distances.copy()
        text = self.best().text
        for character in next((family[1:] for family in _BRACKETS if text in family[1:]), text) + twins:
            others[self._known.by_text.get(character, [])] = np.inf
        return float(others.min())

    def _match(self, index: int) -> Match:
        width, bottom, top = self._known.boxes[index].tolist()
        return Match(*self._known.readings[index], float(self._distances[index]), max(width, top - bottom))
