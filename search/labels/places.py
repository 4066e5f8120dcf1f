"""Where a formula stands in its document, which stays put when a better reader spells the formula differently."""

from collections.abc import Sequence
from typing import Any

from extraction import FORMULA_MARK, Formula
from search.formulas.readings import Candidate, Reading
from search.labels.models import Label

CONTEXT_LETTERS = 40
_CONTEXT_REACH = 400
_FEWEST_LETTERS = 12
_LEAST_OVERLAP = 0.5


def place_of(candidate: Candidate) -> dict[str, Any]:
    """As fields of a Label."""
    formula = candidate.formula
    before, after = _surroundings(candidate.hit.reading, formula)
    box = [round(side, 1) for side in formula.bbox] if formula.bbox else None
    return {"url": candidate.hit.url, "page": formula.page, "box": box, "text_before": before, "text_after": after}


def key_at(label: Label, reading: Reading) -> str | None:
    """The key of the one formula that stands where the labelled one stood.

    A box needs the words on one side too, as a revised PDF may print another formula there.
    """
    if len(label.text_before + label.text_after) < _FEWEST_LETTERS and not label.box:
        return None
    found = set()
    for formula, key in zip(reading.document.formulas, reading.keys, strict=True):
        if label.box and not (formula.page == label.page and _overlap(label.box, formula.bbox) >= _LEAST_OVERLAP):
            continue
        before, after = _surroundings(reading, formula)
        if label.box:
            is_there = _begin_alike(before[::-1], label.text_before[::-1]) or _begin_alike(after, label.text_after)
        else:
            is_there = (before, after) == (label.text_before, label.text_after)
        if is_there:
            found.add(key)
    return found.pop() if len(found) == 1 else None


def _surroundings(reading: Reading, formula: Formula) -> tuple[str, str]:
    """The letters on each side. Other formulas stay as marks, which tells neighbours in a row apart."""
    text, offset = reading.document.text, formula.offset
    before, after = text[max(offset - _CONTEXT_REACH, 0) : offset], text[offset + 1 : offset + _CONTEXT_REACH]
    return _compact(before)[-CONTEXT_LETTERS:], _compact(after)[:CONTEXT_LETTERS]


def _compact(text: str) -> str:
    return "".join("$" if each == FORMULA_MARK else each for each in text if each.isalpha() or each == FORMULA_MARK)


def _begin_alike(one: str, other: str) -> bool:
    return one.replace("$", "")[:_FEWEST_LETTERS] == other.replace("$", "")[:_FEWEST_LETTERS]


def _overlap(one: Sequence[float], other: Sequence[float] | None) -> float:
    """The shared area as a share of the area that the two boxes cover."""
    if other is None:
        return 0.0
    width, height = min(one[2], other[2]) - max(one[0], other[0]), min(one[3], other[3]) - max(one[1], other[1])
    if width <= 0 or height <= 0:
        return 0.0
    areas = sum((box[2] - box[0]) * (box[3] - box[1]) for box in (one, other))
    return width * height / (areas - width * height)
