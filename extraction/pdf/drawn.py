"""Radicals and brackets that are drawn as paths, as slide programs and printed web pages have them."""

from itertools import pairwise, takewhile
from math import dist

import numpy as np
from PIL import Image, ImageDraw

from extraction.pdf.drawn_accents import add_accent, drawn_accent
from extraction.pdf.model import (
    AXIS_HEIGHT,
    GUESSED,
    MATH_STYLE,
    TALL_DELIMITER,
    Marks,
    Node,
    Outline,
    Role,
    Rule,
    bounds,
)
from extraction.pdf.paths import THICKEST_RULE
from extraction.pdf.symbols import role_of

_THICKEST_BAR = 1.5  # points
_RADICAL_BAR = 0.5  # points
_WIDEST_RADICAL = 25  # points
_WIDEST_BRACKET = 22  # points
_SHORTEST_BRACKET = 4  # points

_CONTENT_GAP = 0.9  # em between a bracket and what it holds
_HUGGING = 0.25  # em
_MOST_UPRIGHTS = 40  # rules; a page with more has tables
_COLUMNS, _ROWS = 24, 300  # pixels
# How much of its bend a bracket has made at 15% and at 35% of its height, and how far from that it may be.
_BENDS = (("()", (0.55, 0.93)), ("()", (0.75, 0.97)), ("[]", (1, 1)), ("⟨⟩", (0.3, 0.7)), ("{}", (0.5, 0.5)))
_ALIKE, _UNLIKE = 0.17, 0.34

_ON_EDGE = 0.05  # share of a bar's height
_LEVEL = 0.05  # points that an edge may stray and still be straight
_BAR_ASPECT = 3  # width over height
_RADICAL_ASPECT = 14  # a radical's height over its bar's thickness
_FEWEST_RADICAL_POINTS = 9  # corners
_SHORTEST_RADICAL = 4  # thicknesses of its bar
_NARROWEST_BRACKET = 0.2  # points
_BRACKET_ASPECT = 2.2  # height over width
_SOLID = 0.85  # share of the box, inked
_END = 0.004  # share of the height, at which the bend is measured
_NEAR = 0.15  # share of the height
_FAR = 0.35  # share of the height
_MIDDLE = 0.5  # share of the height
_NEAR_FOOT = 0.85  # share of the height
_FAR_FOOT = 0.65  # share of the height
_ASYMMETRY = 0.1  # share of the width
_LEAST_BEND = 0.15  # share of the width
_MOST_INK = 0.6  # share of the box
_SERIF = 0.8  # share of the width, inked along the top
_SAME_EXTENT = 0.3  # points
_HELD_DROP = 0.1  # em under a bracket's foot
_HELD_OVERLAP = 0.25  # em
_GLYPHS_BEFORE = 4  # glyphs from which a bracket takes its size
_GLYPHS_FROM = 5  # glyphs, likewise, from the nearest on
_LARGEST_NEIGHBOUR = 1.25  # times the bracket's height


def add_drawn_symbols(marks: Marks) -> None:
    """Turn outlines into glyphs, placed in the painting order beside what they hold. The rest are drawings."""
    drawn = len(marks.drawings)
    for outline in marks.outlines:
        box = outline.box
        if _is_bar(outline):
            marks.bars.append(box)
            continue
        if (accent := drawn_accent(outline)) and add_accent(marks.glyphs, accent, box):
            continue
        if corner := _radical_corner(outline):
            if _insert(marks.glyphs, "√", Rule(box.left, box.top, corner, box.bottom), 1):
                marks.bars.append(Rule(corner, box.top, box.right, box.top + _RADICAL_BAR))
                continue
        elif bracket := _bracket(outline):
            if bracket[0] == "|":
                marks.uprights.append(box)
                continue
            if _insert(marks.glyphs, bracket[0], box, bracket[1]):
                continue
        marks.drawings.append(box)
    read = {outline.box for outline in marks.outlines}.difference(marks.drawings[drawn:])
    marks.fills = [box for box in marks.fills if box not in read]
    _add_upright_pairs(marks)


def _is_bar(outline: Outline) -> bool:
    """A rectangle may be drawn with more points than its four corners."""
    box = outline.box
    height = box.bottom - box.top
    on_edges = all(
        min(y - box.top, box.bottom - y) < _ON_EDGE * height for polygon in outline.polygons for _, y in polygon
    )
    square = all(
        abs(a[0] - b[0]) < _LEVEL or abs(a[1] - b[1]) < _LEVEL
        for polygon in outline.polygons
        for a, b in pairwise(polygon)
    )
    return height < THICKEST_RULE and box.width > _BAR_ASPECT * height and on_edges and square


def _radical_corner(outline: Outline) -> float | None:
    """Where the tick of a radical meets its bar."""
    box, points = outline.box, outline.polygons[0]
    height = box.bottom - box.top
    bar = max(_THICKEST_BAR, height / _RADICAL_ASPECT)
    if len(points) < _FEWEST_RADICAL_POINTS or height < _SHORTEST_RADICAL * bar:
        return None
    corner = min((x for x, y in points if y < box.top + bar / 2), default=box.left)
    tip = max(points, key=lambda point: point[1])[0]
    only_bar = all(y < box.top + bar for x, y in points if x > corner + bar)
    ticked = box.left + 1 < tip < corner - 1 < box.left + _WIDEST_RADICAL
    return corner if only_bar and ticked and box.right > corner + 2 * bar else None


def _bracket(outline: Outline) -> tuple[str, float] | None:
    """A bracket is known by how far it has bent at each height."""
    box = outline.box
    height = box.bottom - box.top
    if not (
        _NARROWEST_BRACKET < box.width < _WIDEST_BRACKET
        and height > max(_SHORTEST_BRACKET, _BRACKET_ASPECT * box.width)
    ):
        return None
    picture = Image.new("1", (_COLUMNS + 1, _ROWS + 1))
    for polygon in outline.polygons:
        points = [((x - box.left) / box.width * _COLUMNS, (y - box.top) / height * _ROWS) for x, y in polygon]
        ImageDraw.Draw(picture).polygon(points, 1)
    ink = np.asarray(picture)
    if ink.mean() > _SOLID:
        return ("|", 1) if box.width < _THICKEST_BAR else None
    centres = (ink * np.arange(_COLUMNS + 1)).sum(axis=1) / np.maximum(ink.sum(axis=1), 1) / _COLUMNS
    end, near, far, middle = (float(centres[int(share * _ROWS)]) for share in (_END, _NEAR, _FAR, _MIDDLE))
    mirrored = (
        abs(centres[int(_NEAR_FOOT * _ROWS)] - near) < _ASYMMETRY
        and abs(centres[int(_FAR_FOOT * _ROWS)] - far) < _ASYMMETRY
    )
    if not mirrored or abs(middle - end) < _LEAST_BEND or ink.mean() > _MOST_INK:
        return None
    bend = ((near - end) / (middle - end), (far - end) / (middle - end))
    misfit, pair = min((dist(bend, usual), pair) for pair, usual in _BENDS)
    if pair == "[]" and ink[1].mean() < _SERIF:
        pair = "()"  # so tall that most of it is straight
    return None if misfit > _UNLIKE else (pair[middle > end], 1 if misfit < _ALIKE else GUESSED)


def _add_upright_pairs(marks: Marks) -> None:
    """Two like rules that hug a formula, with no frame or table about them, are the bars of a modulus."""
    rules = sorted(marks.uprights, key=lambda rule: (round(rule.top), round(rule.bottom), rule.left))
    for first, second in pairwise(rules if len(rules) < _MOST_UPRIGHTS else ()):
        if (
            abs(first.top - second.top) + abs(first.bottom - second.bottom) > _SAME_EXTENT
            or first not in marks.uprights
        ):
            continue
        if any(
            b.left - 1 < first.left < b.right and min(abs(b.y - first.top), abs(b.y - first.bottom)) < 1
            for b in marks.bars
        ):
            continue  # a frame
        held = [g for g in marks.glyphs if first.top < g.axis < first.bottom and first.left < g.middle < second.left]
        if held and any(glyph.style.math for glyph in held):
            left, _, right, _ = bounds(held)
            if max(left - first.right, second.left - right) < _HUGGING * held[0].size:
                for rule, side in ((first, 1), (second, -1)):
                    _insert(marks.glyphs, "|", rule, 1, side)
                    marks.uprights.remove(rule)


def _insert(glyphs: list[Node], text: str, box: Rule, confidence: float, side: int = 1) -> bool:
    """`side` is 1 for a symbol whose contents are on its right."""
    side = -1 if role_of(text) is Role.CLOSE else side

    def gap(glyph: Node) -> float:
        return glyph.left - box.right if side > 0 else box.left - glyph.right

    def is_held(glyph: Node) -> bool:
        return (
            box.top < (glyph.top + glyph.bottom) / 2 < box.bottom + _HELD_DROP * glyph.size
            and gap(glyph) > -_HELD_OVERLAP * glyph.size
        )

    nearest = min(filter(is_held, glyphs), key=gap, default=None)
    if nearest is None or gap(nearest) > _CONTENT_GAP * nearest.size:
        return False
    index = glyphs.index(nearest)
    outer = list(takewhile(is_held, reversed(glyphs[:index]) if side > 0 else glyphs[index + 1 :]))
    height = box.bottom - box.top
    size = max(
        nearest.size,
        *(
            g.size
            for g in glyphs[max(index - _GLYPHS_BEFORE, 0) : index + _GLYPHS_FROM]
            if g.size < _LARGEST_NEIGHBOUR * height
        ),
        0,
    )
    centred = height > TALL_DELIMITER * size or text == "√"
    y = box.y if centred else box.y + AXIS_HEIGHT * size
    node = Node(
        text, role_of(text), MATH_STYLE, box.left, box.right, box.top, box.bottom, y, size, 0, centred, confidence
    )
    glyphs.insert(index - len(outer) if side > 0 else index + len(outer) + 1, node)
    return True
