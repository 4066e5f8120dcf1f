"""Equation numbers. Those at the right margin are set aside first, so that no brace or script can take them in."""

import re

from extraction.pdf.model import Node, Row
from extraction.pdf.rows import is_level

NUMBER = re.compile(
    r"[(（]((?:[A-Z]{1,3}[.-]?)?\d+(?:[.\-–]\d+)*\.?[a-z]?['′’*]?|[*∗⋆†‡]{1,3}|[ivx]{1,4}|[IVX]{2,4})[)）]"
)
LONGEST_NUMBER = 14  # glyphs, with the brackets
_LETTER_TAG = re.compile(r"\(([A-Z])\)")
_APART = 1.5  # em from the formula
_OVERLAP = 0.05  # em; a number that starts further back than this is under or over the formula's end
_NEW_LINE = 2  # em back to the left
_AT_MARGIN = 0.6  # points


def number_in(text: str, *, is_apart: bool) -> str | None:
    """A single capital is a number only where it stands well apart."""
    match = NUMBER.fullmatch(text) or (_LETTER_TAG.fullmatch(text) if is_apart else None)
    return match[1] if match else None


def is_number(row: Row) -> bool:
    return (
        row.nodes[0].text == "("
        and len(row.nodes) <= LONGEST_NUMBER
        and bool(NUMBER.fullmatch("".join(node.text for node in row.nodes)))
    )


def find_numbers(glyphs: list[Node]) -> list[Row]:
    """The numbers that end a line and do not run on from what was painted before them."""
    found: list[Row] = []
    margins: list[float] | None = None
    for end in [glyph.order + 1 for glyph in glyphs if glyph.text == ")"]:
        last = glyphs[end - 1]
        if end < len(glyphs) and glyphs[end].left > last.left - _NEW_LINE * last.size:
            continue
        start = next((at for at in range(end - 1, max(end - LONGEST_NUMBER, 0), -1) if glyphs[at].text == "("), 0)
        run = glyphs[start:end]
        if not start or any(g.y != last.y for g in run) or not NUMBER.fullmatch("".join(g.text for g in run)):
            continue
        gap = (run[0].left - glyphs[start - 1].right) / last.size
        if gap < -_OVERLAP or (gap < _APART and abs(glyphs[start - 1].y - last.y) > last.size / 2):
            margins = margins or _line_ends(glyphs)
            if sum(abs(margin - last.right) < _AT_MARGIN for margin in margins) <= 2:  # itself and a chance one
                continue
        elif gap < _APART:
            continue
        found.append(row := Row.of(run[0]))
        for glyph in run[1:]:
            row.add(glyph)
    return found


def put_back(numbers: list[Row], rows: list[Row]) -> list[Row]:
    """Each number ends the row that was painted before it, if it is level with that, or else is a row of its own."""
    turns = [row.nodes[0].order for row in rows]
    own_rows: dict[int, list[Row]] = {}
    for number in numbers:
        turn = max(sum(order < number.nodes[0].order for order in turns) - 1, 0)
        host = rows[turn]
        if is_level(host, number) and host.right < number.left:
            for node in number.nodes:
                node.y = node.y if host.centred else host.y
                host.add(node)
        else:
            own_rows.setdefault(turn, []).append(number)
    return [each for turn, row in enumerate(rows) for each in (row, *own_rows.get(turn, ()))]


def _line_ends(glyphs: list[Node]) -> list[float]:
    pairs = zip(glyphs, glyphs[1:], strict=False)  # noqa: RUF007
    return [last.right for last, first in pairs if first.left < last.left - _NEW_LINE * last.size] + [glyphs[-1].right]
