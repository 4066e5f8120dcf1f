"""TeX's bitmap fonts have no names. Each TeX encoding is tried, and the one that the shapes bear out is kept."""

from collections import Counter
from dataclasses import replace
from statistics import fmean, median
from typing import NamedTuple

from playa.font import Type3Font

from extraction.pdf.faces import Face
from extraction.pdf.model import MATH_STYLE, Alphabet, Style
from extraction.pdf.outlines import Outlines
from extraction.pdf.shapes import Match, Shape
from extraction.pdf.symbols import character_in_slot

_LAYOUTS = ("OML", "OT1", "T1", "OMS", "OMX", "MSBM")
_TEXT_LAYOUTS = ("OT1", "T1")
_SAMPLE = 16  # glyphs by which a font is judged

# Distances between shapes.
_FITS = 0.06
_EMPTY_SLOT = 0.09
_WRONG_ALPHABET = 0.035
_WORST_MISFIT = 0.18

_SMALLEST_PLAIN_EM = 0.6  # share of the font size; outside this range a font is measured in pixels
_LARGEST_PLAIN_EM = 1.6  # share of the font size
_BOLD_MAJORITY = 0.75  # share of the sampled letters


class _Trial(NamedTuple):
    misfit: float
    layout: str
    matches: list[Match]
    em: float


def identify_bitmap_font(font: Type3Font, outlines: Outlines) -> tuple[float, Face | None]:
    """The length of an em at font size 1, and the face if the font follows a TeX encoding."""
    codes = sorted(code for code, name in font.encoding.items() if name in font.charprocs)
    codes = codes[:: 1 + len(codes) // _SAMPLE]
    trial = _best_trial(codes, outlines)
    if font.matrix[3] < 0:
        outlines.turn_over()
        turned = _best_trial(codes, outlines)
        if trial and turned and turned.misfit < min(trial.misfit, _FITS):
            trial = turned
        else:
            outlines.turn_over()
    if trial is None:
        return 1, None
    em = 1 if _SMALLEST_PLAIN_EM < trial.em < _LARGEST_PLAIN_EM else trial.em
    if trial.misfit > _FITS:
        return em, None
    letters = replace(_prevailing_style(trial.matches), math=trial.layout not in _TEXT_LAYOUTS)
    return em, Face(replace(letters, alphabet=Alphabet.PLAIN) if letters.math else letters, letters, trial.layout)


def _best_trial(codes: list[int], outlines: Outlines) -> _Trial | None:
    shapes: list[tuple[int, Shape, float]] = []
    for code in codes:
        if picture := outlines.picture(code):
            ink = outlines.ink(code)
            shapes.append((code, Shape(picture, ink, in_em=False), max(ink[2] - ink[0], ink[3] - ink[1])))
    trials = []
    for layout in _LAYOUTS if shapes else ():
        matches = [shape.best_as(character_in_slot(layout, code)) for code, shape, _ in shapes]
        misfit = fmean(_misfit(layout, match) for match in matches)
        ems = [
            extent / (match if match and misfit <= _FITS else shape.best()).extent
            for match, (_, shape, extent) in zip(matches, shapes, strict=True)
        ]
        trials.append(_Trial(misfit, layout, list(filter(None, matches)), median(ems)))
    return min(trials, key=lambda trial: trial.misfit, default=None)


def _misfit(layout: str, match: Match | None) -> float:
    if match is None:
        return _EMPTY_SLOT
    if not (match.text.isascii() and match.text.isalpha()):
        return min(match.distance, _WORST_MISFIT)
    special = {Alphabet.SCRIPT: "OMS", Alphabet.BLACKBOARD: "MSBM"}.get(match.style.alphabet)
    suits = layout == special if special else layout in _TEXT_LAYOUTS or (layout == "OML" and match.style.italic)
    return match.distance + (0 if suits else _WRONG_ALPHABET)


def _prevailing_style(matches: list[Match]) -> Style:
    styles = [match.style for match in matches if match.text.isalnum()] or [MATH_STYLE]
    style = Counter(replace(style, bold=False) for style in styles).most_common(1)[0][0]
    # Small sizes are cut wide and dark, so that some of their letters pass for bold.
    return replace(style, bold=fmean(style.bold for style in styles) > _BOLD_MAJORITY)
