"""Lines to the prose and the formulas that a document is made of."""

import re
from bisect import bisect_right
from dataclasses import dataclass, replace
from operator import attrgetter
from typing import NamedTuple

from extraction.document import Rectangle
from extraction.pdf.doubts import is_fragment
from extraction.pdf.habits import Habits
from extraction.pdf.lines import Line, Stretch
from extraction.pdf.model import GUESSED, Kind, Node, Role, Rule, bounds
from extraction.pdf.structures import Layout
from extraction.pdf.symbols import UNKNOWN_GLYPH
from extraction.pdf.writing import Writer

_KEPT_HYPHEN = re.compile(r"(?:\b(?:non|self|well|semi|quasi|half|two|one|first|second|cross)|-\w+|[A-Z]{2})-$")
_STRAY_REACH = 0.12  # em
_STRAY_RISE = 0.24  # em, as of an accent
_CJK_SPACE = 0.9  # em; a narrower gap only justifies the line
_LONGEST_COMPOUND = 30  # characters
_Y = attrgetter("y")


@dataclass(slots=True)
class Prose:
    text: str
    emphasised: bool = False


@dataclass(frozen=True, slots=True)
class Math:
    tex: str | None  # None for a picture
    display: bool
    bbox: Rectangle
    confidence: float
    number: str | None = None


class Setting(NamedTuple):
    """The page that a formula is on."""

    habits: Habits
    layout: Layout
    strays: list[Rule]  # the rules and drawings that were not read, from the top; a formula that has one is incomplete


def formula(rows: list[list[Node]], setting: Setting, *, display: bool, number: str | None = None) -> Math:
    if rows[0][0].kind is Kind.PICTURE:
        return Math(None, display, _rounded(bounds(rows[0])), 0, number)
    writer = Writer(setting.habits)
    tex = writer.rows(rows)
    nodes = [node for row in rows for node in row] if len(rows) > 1 else rows[0]
    box = bounds(nodes)
    incomplete = (display and (is_fragment(nodes) or nodes[0].text == ",")) or _has_stray(nodes, box, setting.strays)
    return Math(tex, display, _rounded(box), min(writer.confidence_in(tex), GUESSED if incomplete else 1), number)


def _has_stray(nodes: list[Node], box: Rectangle, strays: list[Rule]) -> bool:
    """A matrix may be ruled, and is whole without its rules."""
    left, top, right, bottom = box
    reach, rise = _STRAY_REACH * nodes[0].size, _STRAY_RISE * nodes[0].size
    for stray in strays[bisect_right(strays, top - rise, key=_Y) :]:
        if stray.y >= bottom + reach:
            break
        is_within = left - reach < stray.left and stray.right < right + reach
        if is_within and not any(node.kind is Kind.GRID and node.left < stray.left < node.right for node in nodes):
            return True
    return False


def paragraph_pieces(lines: list[Line], setting: Setting) -> list[Prose | Math]:
    pieces: list[Prose | Math] = []
    last: Stretch | None = None
    nodes: list[Node] = []  # of the last formula, over all its lines
    for turn, line in enumerate(lines):
        for index, stretch in enumerate(line.stretches):
            spaced = stretch.spaced if index else last is not None and _break_is_space(pieces, last, stretch)
            if (
                last
                and last.nodes[-1].role is Role.CJK
                and stretch.nodes[0].role is Role.CJK
                and stretch.nodes[0].left - last.nodes[-1].right < _CJK_SPACE * line.row.size
            ):
                spaced = False
            if not stretch.is_math:
                _add_prose(pieces, " " * spaced + stretch.text, stretch.nodes[0], setting.habits)
            else:
                math = formula([stretch.nodes], setting, display=False)
                if index == 0 and last and last.is_left_open and math.tex:
                    math, nodes = _rejoined(pieces.pop(), math), nodes + stretch.nodes
                else:
                    nodes = stretch.nodes
                    pieces += [Prose(" ")] * spaced
                goes_on = (
                    stretch.is_left_open
                    and stretch is line.stretches[-1]
                    and line is not lines[-1]
                    and lines[turn + 1].stretches[0].is_math
                )
                pieces.append(
                    math
                    if goes_on or not is_fragment(nodes)
                    else replace(math, confidence=min(math.confidence, GUESSED))
                )
            last = stretch
    return pieces


def _break_is_space(pieces: list[Prose | Math], last: Stretch, first: Stretch) -> bool:
    """Also takes the hyphen out of a word that the line end broke."""
    end = pieces[-1]
    if isinstance(end, Prose) and end.text.endswith(("-", "‐", "\xad", "–", "—")) and not last.spaced:
        if (
            end.text[-1] not in "–—"
            and end.text[-2:-1].isalpha()
            and first.text[:1].islower()
            and not _KEPT_HYPHEN.search(end.text[-_LONGEST_COMPOUND:])
        ):
            end.text = end.text[:-1]
        return False
    return Role.CJK not in (last.nodes[-1].role, first.nodes[0].role)


def _add_prose(pieces: list[Prose | Math], text: str, node: Node, habits: Habits) -> None:
    last = pieces[-1] if pieces else None
    style = node.style
    emphasised = (style.italic or habits.is_bold(node)) and not (style.math and node.role is Role.SIGN)
    text = text.replace(UNKNOWN_GLYPH, "")
    if isinstance(last, Prose) and last.emphasised == emphasised:
        last.text += text
    else:
        pieces.append(Prose(text, emphasised))


def _rejoined(head: Prose | Math, tail: Math) -> Math:
    """A formula that the line end broke after an operator."""
    assert isinstance(head, Math)
    box = (min(head.bbox[0], tail.bbox[0]), head.bbox[1], max(head.bbox[2], tail.bbox[2]), tail.bbox[3])
    return Math(f"{head.tex} {tail.tex}", False, box, min(head.confidence, tail.confidence))


def _rounded(box: Rectangle) -> Rectangle:
    return round(box[0], 2), round(box[1], 2), round(box[2], 2), round(box[3], 2)
