"""A scanned page as paragraphs and displays. The lines that read as words are prose; a display is what ink is left."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from statistics import median

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageFilter

from extraction.ocr.tesseract import Area, Line, Word
from extraction.pdf.blocks import Block
from extraction.pdf.pieces import Math, Prose

Ink = NDArray[np.bool]

_INK = 150  # grey level
_LEGIBLE, _PLAINLY_LEGIBLE = 60, 88  # a word's confidence, out of 100
_FEW_WORDS = 3
_WORDY = 0.55  # share of a line's print that is words
_WORDY_AT_MARGIN = 0.25  # the same, where it starts as the prose does
# All in em.
_INDENT = 1.8
_COLUMN_GAP, _ROW_GAP = 2.6, 0.62
_SPECK = 0.35
_LOWEST, _SHORTEST, _TALLEST = 0.45, 2, 14
_TALLEST_SQUARE = 7  # a display that is taller must be wide
_WIDEST_NUMBER = 4
_PADDING = 0.15
_DENSEST = 0.3  # share of a display that is ink; more is a photograph
_HEADING = 1.3  # times the size of the text

_CJK = "\u3000-\u30ff\u4e00-\u9fff\uff01-\uff60"
_WORD = re.compile(
    rf"[“\"(]?(?:[A-Za-z][a-z’'-]{{2,}}|[A-Z]{{4,}}|a[nst]|b[ey]|i[nst]|o[fnr]|to|[Ww]e)\W*|.*[{_CJK}].*"
)
_FUNCTION = re.compile(
    r"\W*(?:(?:arc)?(?:sin|cos|tan|cot)h?|exp|log|lim|max|min|sup|inf|det|arg|mod|div|grad|var|cov)\W*"
)
_SPACE_IN_CJK = re.compile(f"(?<=[{_CJK}]) | (?=[{_CJK}])")
_NUMBER = re.compile(r"\(([A-Z]?[\d.]*\d[a-z]?)\)")


@dataclass(slots=True)
class _Display:
    area: Area
    number: str | None = None


def page_blocks(picture: Image.Image, lines: list[Line], page: int, scale: float) -> list[Block]:
    """`picture` is dark on white, and has `scale` pixels a unit of the boxes. With no prose, it is one display."""
    ink = np.asarray(picture.filter(ImageFilter.BoxBlur(1))) < _INK
    prose = _prose(lines)
    if not prose:
        return [_block(each, page, scale) for each in _only_display(ink, lines)]
    em = median(_size(line) for line in prose)
    left = ink.copy()
    for line in prose:
        for word in line.words:
            left[_slices(_padded(word.area, _PADDING * em))] = False
    patches = [area for area in _patches(left, em) if max(_width(area), _height(area)) > _SPECK * em]
    patches = [area for area in patches if not any(_is_within(area, _area(line), em / 2) for line in prose)]
    displays = [each for each in _displays(patches, prose, lines, em) if _is_formula(each.area, ink, em)]
    return list(_in_order(lines, prose, displays, page, scale, em))


def _prose(lines: list[Line]) -> list[Line]:
    """A line with much inline mathematics is still prose if it starts at the margin. A formula may pass for a word."""
    margins = [(_area(line)[0], _size(line)) for line in lines if _wordiness(line, _PLAINLY_LEGIBLE) > _WORDY]
    return [
        line
        for line in lines
        if _wordiness(line, _LEGIBLE if len(line.words) > _FEW_WORDS else _PLAINLY_LEGIBLE) > _WORDY
        or (_wordiness(line) > _WORDY_AT_MARGIN and any(abs(_area(line)[0] - at) < _INDENT * em for at, em in margins))
    ]


def _wordiness(line: Line, least_confidence: float = _LEGIBLE) -> float:
    words = (
        word
        for word in line.words
        if word.confidence > least_confidence and _WORD.fullmatch(word.text) and not _FUNCTION.fullmatch(word.text)
    )
    return sum(_width(word.area) for word in words) / max(sum(_width(word.area) for word in line.words), 1)


def _only_display(ink: Ink, lines: list[Line]) -> list[_Display]:
    if not (whole := _trimmed(ink, (0, 0, ink.shape[1], ink.shape[0]))) or ink[_slices(whole)].mean() > _DENSEST:
        return []
    for word in _numbers(lines):
        rest = _trimmed(ink, (*whole[:2], max(word.area[0] - 2, whole[0]), whole[3]))
        if rest and word.area[2] + 2 >= whole[2] and word.area[0] - rest[2] > _height(word.area):
            return [_Display(rest, word.text.strip("()"))]
    return [_Display(whole)]


def _patches(ink: Ink, em: float) -> Iterator[Area]:
    """Cuts along every wide enough blank row and column, until there is none."""
    waiting: list[Area] = [(0, 0, ink.shape[1], ink.shape[0])]
    while waiting:
        left, top, right, bottom = area = waiting.pop()
        part = ink[_slices(area)]
        rows, columns = _runs(part.any(axis=1), _ROW_GAP * em), _runs(part.any(axis=0), _COLUMN_GAP * em)
        if len(columns) > 1:
            waiting += [(left + start, top, left + end, bottom) for start, end in columns]
        elif len(rows) > 1:
            waiting += [(left, top + start, right, top + end) for start, end in rows]
        elif rows:
            yield left + columns[0][0], top + rows[0][0], left + columns[0][1], top + rows[0][1]


def _runs(marked: Ink | np.bool, gap: float) -> list[tuple[int, int]]:
    places = np.flatnonzero(marked)
    runs = np.split(places, np.flatnonzero(np.diff(places) > gap) + 1) if places.size else []
    return [(int(run[0]), int(run[-1]) + 1) for run in runs]


def _displays(patches: list[Area], prose: list[Line], lines: list[Line], em: float) -> list[_Display]:
    """A display takes in the words that stand within its height, as those of cases do, and gives up its number."""
    displays: list[_Display] = []
    numbers, prose_areas = _numbers(lines), [_area(line) for line in prose]
    for area in sorted(patches, key=_width, reverse=True):
        level = [each for each in displays if _are_level(each.area, area)]
        nearest = min(level, key=lambda each: _gap(each.area, area), default=None)
        is_small = _width(area) < _WIDEST_NUMBER * em and _height(area) < 3 / 2 * em
        read = next((word.text.strip("()") for word in numbers if _is_within(word.area, area, em / 2)), None)
        is_flush = any(min(abs(each[0] - area[0]), abs(each[2] - area[2])) < em for each in prose_areas)
        if nearest and is_small and _gap(nearest.area, area) < _COLUMN_GAP * 2 * em and not (read or is_flush):
            nearest.area = _union([nearest.area, area])
        elif nearest and is_small and (read or is_flush):
            nearest.number = nearest.number or read
        else:
            beside = [each for each in prose_areas if _are_level(area, each) and _gap(area, each) < _COLUMN_GAP * em]
            if _height(area) > 3 / 2 * em or not beside:  # else it is the end of a line of prose
                displays.append(_Display(_union([area, *beside])))
    return displays


def _numbers(lines: list[Line]) -> list[Word]:
    return [word for line in lines for word in line.words if _NUMBER.fullmatch(word.text)]


def _is_formula(area: Area, ink: Ink, em: float) -> bool:
    width, height = _width(area) / em, _height(area) / em
    is_wide = width > max(_SHORTEST, 2 * height if height > _TALLEST_SQUARE else 0)
    return bool(is_wide and _LOWEST < height < _TALLEST and ink[_slices(area)].mean() < _DENSEST)


def _in_order(
    lines: list[Line], prose: list[Line], displays: list[_Display], page: int, scale: float, em: float
) -> Iterator[Block]:
    """Each display follows the nearest line over it. The words of a figure or a table count as text."""
    text = [
        line
        for line in lines
        if not any(_are_level(each.area, _area(line)) and _gap(each.area, _area(line)) < 0 for each in displays)
        and (line in prose or _wordiness(line) > 0)
    ]
    areas = [_area(line) for line in text]
    following: list[list[_Display]] = [[] for _ in range(len(text) + 1)]
    for display in sorted(displays, key=lambda each: each.area[1]):
        above = [at for at, area in enumerate(areas) if area[1] < display.area[1] and area[0] < display.area[2]]
        in_column = [at for at in above if _gap(areas[at], display.area) < 0]
        start = max(in_column, key=lambda at: areas[at][1], default=-1)
        while start + 1 in above and areas[start + 1][1] > areas[start][1] * (start >= 0):  # short lines come after it
            start += 1
        following[start + 1].append(display)
    yield from (_block(each, page, scale) for each in following[0])
    paragraph: list[Line] = []
    for line, after, next_line in zip(text, following[1:], [*text[1:], None], strict=False):
        paragraph.append(line)
        if after or not next_line or next_line.paragraph != line.paragraph:
            size = _size(paragraph[0]) / em
            level = 2 if size > _HEADING and len(paragraph) <= 2 else None
            yield Block(page, [Prose(_text(paragraph))], size * em / scale, level)
            paragraph = []
        yield from (_block(each, page, scale) for each in after)


def _text(paragraph: list[Line]) -> str:
    text = "\n".join(" ".join(word.text for word in line.words) for line in paragraph)
    return _SPACE_IN_CJK.sub("", re.sub(r"(?<=[a-z])-\n(?=[a-z])", "", text).replace("\n", " "))


def _block(display: _Display, page: int, scale: float) -> Block:
    left, top, right, bottom = (round(side / scale, 2) for side in display.area)
    return Block(page, [Math(None, True, (left, top, right, bottom), 0, display.number)], 0, runs_on=True)


def _size(line: Line) -> float:
    """About an em: a tall word reaches from a descender to an ascender, or at least to the latter."""
    heights = sorted(_height(word.area) for word in line.words)
    return 1.15 * heights[len(heights) * 2 // 3]


def _trimmed(ink: Ink, area: Area) -> Area | None:
    part = ink[_slices(area)]
    rows, columns = _runs(part.any(axis=1), np.inf), _runs(part.any(axis=0), np.inf)
    left, top = area[:2]
    return (left + columns[0][0], top + rows[0][0], left + columns[0][1], top + rows[0][1]) if rows else None


def _area(line: Line) -> Area:
    return _union([word.area for word in line.words])


def _union(areas: list[Area]) -> Area:
    lefts, tops, rights, bottoms = zip(*areas, strict=True)
    return min(lefts), min(tops), max(rights), max(bottoms)


def _padded(area: Area, margin: float) -> Area:
    by = round(margin)
    return max(area[0] - by, 0), max(area[1] - by, 0), area[2] + by, area[3] + by


def _slices(area: Area) -> tuple[slice, slice]:
    return slice(area[1], area[3]), slice(area[0], area[2])


def _width(area: Area) -> int:
    return area[2] - area[0]


def _height(area: Area) -> int:
    return area[3] - area[1]


def _gap(one: Area, other: Area) -> int:
    return max(one[0], other[0]) - min(one[2], other[2])


def _are_level(tall: Area, low: Area) -> bool:
    return tall[1] < (low[1] + low[3]) / 2 < tall[3]


def _is_within(inner: Area, outer: Area, margin: float) -> bool:
    return _union([inner, padded := _padded(outer, margin)]) == padded
