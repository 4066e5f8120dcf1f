"""Lines to the prose and the formulas that a document is made of."""

import re
from dataclasses import dataclass

from extraction.document import Rectangle
from extraction.pdf.doubts import has_lost_bracket
from extraction.pdf.habits import Habits
from extraction.pdf.lines import Line, Stretch
from extraction.pdf.model import GUESSED, Kind, Node, Role, Rule, bounds
from extraction.pdf.writing import Writer

_KEPT_HYPHEN = re.compile(r"(?:\b(?:non|self|well|semi|quasi|half|two|one|first|second|cross)|-\w+|[A-Z]{2})-$")
_STRAY_REACH = 0.12  # em
_STRAY_RISE = 0.24  # em, as of an accent
_CJK_SPACE = 0.9  # em; a narrower gap only justifies the line
_LONGEST_COMPOUND = 30  # characters


@dataclass(frozen=True, slots=True)
class Prose:
    text: str
    emphasised: bool = False


@dataclass(frozen=True, slots=True)
class Math:
    tex: str
    display: bool
    bbox: Rectangle
    confidence: float
    number: str | None = None


def formula(
    rows: list[list[Node]], habits: Habits, strays: list[Rule], *, display: bool, number: str | None = None
) -> Math:
    """`strays` are the page's rules and drawings that were not read. A formula that has one is incomplete."""
    writer = Writer(habits)
    tex = writer.rows(rows)
    nodes = [node for row in rows for node in row]
    left, top, right, bottom = box = bounds(nodes)
    reach, rise = _STRAY_REACH * nodes[0].size, _STRAY_RISE * nodes[0].size
    grids = [node for node in nodes if node.kind is Kind.GRID]  # a matrix may be ruled, and is whole without its rules
    incomplete = (display and has_lost_bracket(nodes)) or any(
        top - rise < stray.y < bottom + reach
        and left - reach < stray.left
        and stray.right < right + reach
        and not any(grid.left < stray.left < grid.right for grid in grids)
        for stray in strays
    )
    return Math(tex, display, _rounded(box), min(writer.confidence, GUESSED if incomplete else 1), number)


def paragraph_pieces(lines: list[Line], habits: Habits, strays: list[Rule]) -> list[Prose | Math]:
    pieces: list[Prose | Math] = []
    last: Stretch | None = None
    for line in lines:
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
                _add_prose(pieces, " " * spaced + stretch.text, stretch.nodes[0], habits)
            elif index == 0 and last and last.is_math and last.nodes[-1].role in (Role.RELATION, Role.BINARY):
                pieces.append(_rejoined(pieces.pop(), formula([stretch.nodes], habits, strays, display=False)))
            else:
                pieces += [Prose(" ")] * spaced + [formula([stretch.nodes], habits, strays, display=False)]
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
            pieces[-1] = Prose(end.text[:-1], end.emphasised)
        return False
    return Role.CJK not in (last.nodes[-1].role, first.nodes[0].role)


def _add_prose(pieces: list[Prose | Math], text: str, node: Node, habits: Habits) -> None:
    last = pieces[-1] if pieces else None
    emphasised = (habits.is_bold(node) or node.style.italic) and not (node.style.math and node.role is Role.SIGN)
    text = text.replace("\ufffd", "")
    if isinstance(last, Prose) and last.emphasised == emphasised:
        pieces[-1] = Prose(last.text + text, emphasised)
    else:
        pieces.append(Prose(text, emphasised))


def _rejoined(head: Prose | Math, tail: Math) -> Math:
    """A formula that the line end broke after an operator."""
    assert isinstance(head, Math)
    box = (min(head.bbox[0], tail.bbox[0]), head.bbox[1], max(head.bbox[2], tail.bbox[2]), tail.bbox[3])
    return Math(f"{head.tex} {tail.tex}", False, box, min(head.confidence, tail.confidence))


def _rounded(box: Rectangle) -> Rectangle:
    return round(box[0], 2), round(box[1], 2), round(box[2], 2), round(box[3], 2)
