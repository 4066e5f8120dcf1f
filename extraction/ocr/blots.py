"""The connected pieces of ink in a picture of a formula, and in our own typesetting of some TeX."""

import io
import re
from dataclasses import dataclass
from itertools import count
from typing import NamedTuple

import numpy as np
import resvg_py
from numpy.typing import NDArray
from PIL import Image
from scipy import ndimage

from extraction.ocr.pictures import WHITE
from extraction.rendering import to_svg

EM = 64  # pixels in our typesetting
_UNITS = 1000  # of the drawing, in an em
_MOST_PIXELS = 4_000_000
_SHAPE = re.compile(r"<(?:path|rect|line|polyline|polygon|circle|ellipse) [^>]*>")
_PLACE = re.compile(r'transform="translate\(\S+ ([^ )]+)\)(?: scale\(([\d.]+)\))?')
_NEIGHBOURS = np.ones((3, 3), bool)


@dataclass(frozen=True, slots=True)
class Blot:
    """`shades` has its ink alone, white on black. In our typesetting it is part of `shapes`: glyphs and rules."""

    left: int
    top: int
    shades: NDArray[np.uint8]
    ink: NDArray[np.bool]
    shapes: frozenset[int] = frozenset()

    @property
    def box(self) -> tuple[int, int, int, int]:
        return self.left, self.top, self.left + self.ink.shape[1], self.top + self.ink.shape[0]


class Place(NamedTuple):
    """Of a typeset glyph: the row of its baseline, and its em, in pixels."""

    baseline: float
    em: float


def blots_of(shades: NDArray[np.uint8], ink: NDArray[np.bool], owners: NDArray[np.uint8] | None = None) -> list[Blot]:
    labels, _ = ndimage.label(ink, _NEIGHBOURS)
    blots = []
    for label, area in enumerate(ndimage.find_objects(labels), 1):
        own = labels[area] == label
        shapes = frozenset(() if owners is None else (np.unique(owners[area][own]) - 1).tolist())
        with_edges = shades[area] * (ndimage.binary_dilation(own, _NEIGHBOURS) & (own | ~ink[area]))
        blots.append(Blot(area[1].start, area[0].start, with_edges, own, shapes))
    return blots


def joined(blots: list[Blot]) -> Blot:
    """The pieces of a glyph, such as the stem and the dot of an i."""
    boxes = np.array([blot.box for blot in blots])
    (left, top), (right, bottom) = boxes[:, :2].min(axis=0).tolist(), boxes[:, 2:].max(axis=0).tolist()
    shades, ink = np.zeros((bottom - top, right - left), np.uint8), np.zeros((bottom - top, right - left), bool)
    for blot in blots:
        area = np.s_[blot.top - top : blot.box[3] - top, blot.left - left : blot.box[2] - left]
        shades[area] = np.maximum(shades[area], blot.shades)
        ink[area] |= blot.ink
    return Blot(left, top, shades, ink, frozenset().union(*(blot.shapes for blot in blots)))


def typeset_blots(tex: str) -> tuple[list[Blot], list[Place | None]]:
    """With the place of each shape, which a rule has not. None of either if it is too much to compare."""
    svg = to_svg(tex)
    shapes = _SHAPE.findall(svg)
    width, height = (float(side) * EM for side in re.findall(r' (?:width|height)="([\d.]+)em"', svg))
    if "<text" in svg or len(shapes) >= WHITE or width * height > _MOST_PIXELS:
        return [], []
    # Each shape is drawn in a colour of its own. An italic letter may overhang its box, so there is a margin.
    colours = count(1)
    coloured = _SHAPE.sub(
        lambda shape: '<g color="#{0:02x}0000" fill="#{0:02x}0000">{1}</g>'.format(next(colours), shape[0]), svg
    )
    framed = (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width + 2 * EM:.0f}" height="{height + 2 * EM:.0f}" '
        f'shape-rendering="crispEdges"><g transform="translate({EM} {EM})">'
        + coloured.replace("<svg ", '<svg overflow="visible" ', 1)
        + "</g></svg>"
    )
    png = resvg_py.svg_to_bytes(svg_string=framed, font_size=EM, background="black", skip_system_fonts=True)
    owners = np.asarray(Image.open(io.BytesIO(bytes(png))).getchannel("R"))
    ascent = -float(re.findall(r'viewBox="0 (\S+)', svg)[0])
    places = [
        Place(EM + (ascent - float(place[1])) * EM / _UNITS, EM * float(place[2] or 1)) if place else None
        for place in map(_PLACE.search, shapes)
    ]
    return blots_of((owners > 0).astype(np.uint8) * WHITE, owners > 0, owners), places
