"""Proofreads a transcription: its TeX is typeset, and every piece of ink must have its counterpart there.

The picture is in a font that we do not know, so no pixels are compared. The pieces are paired one for one. Each glyph
must then be recognised, on its own, as the typeset one, and stand to its neighbours as that does.
"""

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from scipy import ndimage
from scipy.optimize import linear_sum_assignment

from extraction.ocr.blots import EM, Blot, blots_of, joined, typeset_blots
from extraction.ocr.glyphs import FLAT, Glyph, are_all_known, glyphs_of, look_alike
from extraction.ocr.pictures import WHITE
from extraction.pdf.shapes import thumbnail

Floats = NDArray[np.float64]
Flags = NDArray[np.bool]

_THRESHOLDS = (128, 100, 156, 76, 180, 56)  # grey levels: hairlines break at one, and letters touch at another
_SMALLEST_EM = 15  # pixels; below it a script has too few to tell a 3 from an 8
_HEIGHT_SPREAD = 1.3  # between the letters that are most too tall and most too low; a script is 1.43 times smaller
_BOLD = 1.25  # times the stroke of the other letters
_PLACE_WEIGHTS, _SIZE_WEIGHT, _LOOKS_WEIGHT = (1, 2), 2, 1 / 6
# All in em.
_SPECK = 0.05  # across, which is half of a full stop
_OFF_BASELINE, _OFF_LEVEL, _OFF_TALL = 0.13, 0.22, 0.42  # between neighbours
_TALL = 1.1
_BESIDE, _NEAR = 0.6, 1.5
_KERN = 0.06
_TOUCHING, _SPACED = 0.17, 0.5  # between two letters


def agrees_with_ink(tex: str, picture: Image.Image) -> bool:
    """`picture` is dark on white, with little margin. Raises RenderError."""
    typeset, places = typeset_blots(tex)
    glyphs = glyphs_of(typeset, places)
    if not glyphs or not are_all_known(tex, glyphs):
        return False
    zoom = np.sqrt(joined(typeset).ink.size / (picture.width * picture.height))
    if EM / zoom < _SMALLEST_EM:
        return False
    size = max(round(picture.width * zoom), 1), max(round(picture.height * zoom), 1)
    shades = WHITE - np.asarray(picture.resize(size, Image.Resampling.BICUBIC))
    # In TeX's own font the two signs of a ± touch.
    touching = [
        blot
        for glyph in glyphs
        for blot in ([glyph.blot] if glyph.text in ("±", "∓") else [typeset[piece] for piece in glyph.pieces])
    ]
    faint = _without_specks(blots_of(shades, shades > min(_THRESHOLDS)))
    for threshold in _THRESHOLDS if len(faint) <= len(typeset) else ():
        seen = _without_specks(blots_of(shades, shades > threshold))
        if not all(any(_is_part(blot, whole) for blot in seen) for whole in faint):
            continue  # a pale decimal point or minus must not simply vanish
        if pieces := next((each for each in (typeset, touching) if len(each) == len(seen)), None):
            pairs = list(zip(pieces, _paired(pieces, seen), strict=True))
            found = [joined([blot for piece, blot in pairs if piece.shapes == glyph.blot.shapes]) for glyph in glyphs]
            if _agree(glyphs, found):
                return True
    return False


def _without_specks(blots: list[Blot]) -> list[Blot]:
    return [blot for blot in blots if max(blot.ink.shape) > _SPECK * EM]


def _is_part(blot: Blot, whole: Blot) -> bool:
    row, column = blot.top - whole.top, blot.left + int(blot.ink[0].argmax()) - whole.left
    return 0 <= row < whole.ink.shape[0] and 0 <= column < whole.ink.shape[1] and bool(whole.ink[row, column])


def _paired(typeset: list[Blot], seen: list[Blot]) -> list[Blot]:
    """For each typeset piece, the one in the picture that is most like it in place, size and shape."""
    extent = np.array(joined(typeset).ink.shape[::-1]) / EM

    def traits(blots: list[Blot]) -> Floats:
        starts, ends = np.hsplit(np.array([blot.box for blot in blots], float), 2)
        centres = ((starts + ends) / 2 - starts.min(axis=0)) / (ends.max(axis=0) - starts.min(axis=0)) * extent
        sizes = np.log(ends - starts + FLAT * EM)
        looks = np.array([thumbnail(Image.fromarray(blot.shades)) for blot in blots])
        return np.hstack([centres * _PLACE_WEIGHTS, sizes * _SIZE_WEIGHT, looks * _LOOKS_WEIGHT])

    costs = np.square(traits(typeset)[:, None] - traits(seen)[None]).sum(axis=2)
    return [seen[index] for index in linear_sum_assignment(costs)[1]]


def _agree(glyphs: list[Glyph], seen: list[Blot]) -> bool:
    ours, theirs = np.array([glyph.blot.box for glyph in glyphs]) / EM, np.array([blot.box for blot in seen]) / EM
    letters = np.array([glyph.text.isalnum() for glyph in glyphs])
    if letters.sum() < 2:  # nothing tells the size or the weight of one letter
        return False
    taller = ((theirs[:, 3] - theirs[:, 1]) / (ours[:, 3] - ours[:, 1]))[letters]
    scale = float(np.median(taller))
    bolder = np.array([_stroke(blot) / _stroke(glyph.blot) for glyph, blot in zip(glyphs, seen, strict=True)])[letters]
    return bool(
        taller.max() < _HEIGHT_SPREAD * taller.min()
        and np.abs(np.log(bolder / np.median(bolder))).max() < np.log(_BOLD)
        and _stand_alike(ours, theirs / scale, glyphs, letters)
        and _stand_alike(theirs / scale, ours, glyphs, letters)
        and look_alike(glyphs, seen, scale)
    )


def _stroke(blot: Blot) -> float:
    """Grows with the width of the thick strokes."""
    depths = ndimage.distance_transform_edt(np.pad(blot.ink, 1))
    return float(np.sqrt(np.square(depths[depths > 0]).mean()))


def _stand_alike(boxes: Floats, others: Floats, glyphs: list[Glyph], letters: Flags) -> bool:
    """Whether what holds of any two near glyphs at `boxes` holds at `others`. A matrix has an entry for each pair."""
    across, down = _gaps(boxes, 0), _gaps(boxes, 1)
    apart_across, apart_down = np.maximum(across, across.T), np.maximum(down, down.T)
    near = (apart_across < _NEAR) & (apart_down < _BESIDE) & ~np.eye(len(boxes), dtype=bool)
    is_reordered = (across > -_KERN) & (_steps(boxes, 0) > 3 * _KERN) & (_steps(others, 0) < 0)
    is_reordered |= (down > 0) & (apart_across < _BESIDE) & (_steps(others, 1) < 0)

    baselines = np.array([glyph.place.baseline if glyph.place else np.nan for glyph in glyphs])
    is_level = baselines[None] == baselines[:, None]
    is_tall = np.maximum(boxes[:, 3] - boxes[:, 1], others[:, 3] - others[:, 1]) > _TALL
    slack = np.where(is_tall[None] | is_tall[:, None], _OFF_TALL, np.where(is_level, _OFF_BASELINE, _OFF_LEVEL))
    is_beside = (apart_across < _BESIDE) & ((apart_down < FLAT) | is_level)
    is_shifted = is_beside & (np.abs(_steps(boxes, 1) - _steps(others, 1)) > slack)

    is_rule = np.isnan(baselines)
    is_uncovered = is_rule[:, None] & ~is_rule[None] & (apart_down < _BESIDE / 2) & _spans(boxes) & ~_spans(others)
    is_word = letters[None] & letters[:, None] & is_level & (_steps(boxes, 0) > 0)
    is_parted = is_word & (across < _TOUCHING) & (_gaps(others, 0) > _SPACED)
    return not (near & (is_reordered | is_shifted | is_uncovered | is_parted)).any()


def _gaps(boxes: Floats, axis: int) -> Floats:
    """From the end of one box to the start of another."""
    return np.asarray(boxes[None, :, axis] - boxes[:, None, axis + 2])


def _steps(boxes: Floats, axis: int) -> Floats:
    """From the centre of one box to that of another."""
    centres = (boxes[:, axis] + boxes[:, axis + 2]) / 2
    return np.asarray(centres[None] - centres[:, None])


def _spans(boxes: Floats) -> Flags:
    """Whether one box reaches over the centre of another."""
    return np.asarray(np.abs(_steps(boxes, 0)) < (boxes[:, None, 2] - boxes[:, None, 0]) / 2)
