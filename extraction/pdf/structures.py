"""Builds a page's two-dimensional structures, narrowest first, which settles how they nest."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import pairwise
from math import inf
from operator import itemgetter
from typing import NamedTuple

from extraction.pdf.bars import build_on_bar
from extraction.pdf.fences import build_grid, pair_delimiters
from extraction.pdf.model import SCRIPT_RATIO, Node, Role, Row, Rule
from extraction.pdf.numbers import find_numbers, put_back
from extraction.pdf.rows import split_rows
from extraction.pdf.sheet import Sheet
from extraction.pdf.stacks import place_accent, place_arrow, place_brace, place_limits, place_word_limit

_MOST_BARS = 3000  # bars; a page with more is a drawing
_SAME_LEVEL = 0.1  # points
_BAR_OVERLAP = 0.2  # points
_WIDE_ACCENT = 0.9  # em; narrower ones are placed before all else
_BRACE_DELAY = 0.2  # em added to a brace's width, so that what it spans is built first
_HIGHEST_LIMIT = 0.45  # em under the baseline of a word
_LOWEST_LIMIT = 1.2  # em
_TIE_BREAK = 1e-5  # points of width for a point of height
_HIGHEST_IN_LINE = 0.2  # em
_NAME_WIDTH = 1.3  # em, as which a word with a limit takes its turn
_FENCE_LEAD = 0.3  # em taken from a fence's width, so that it is built before a bar over it
_PLAIN = frozenset((Role.LETTER, Role.DIGIT, Role.CJK, Role.SIGN))
_Step = tuple[float, Callable[[], object]]


class Layout(NamedTuple):
    rows: list[Row]  # in painting order
    spare_bars: list[Rule]  # no part of any formula
    sheet: Sheet
    untorn: set[Row]  # the rows that are as they were built, and touch no other


def build_rows(glyphs: list[Node], bars: list[Rule]) -> Layout:
    sheet = Sheet(glyphs, bars[:_MOST_BARS])
    numbers = find_numbers(glyphs)
    sheet.remove(node for number in numbers for node in number.nodes)
    symbols = [glyph for glyph in glyphs if glyph.role not in _PLAIN]
    braces = [glyph for glyph in symbols if glyph.role is Role.BRACE]
    radicals = [glyph for glyph in symbols if glyph.role is Role.RADICAL]
    spare_bars: list[Rule] = []

    def on_bar(bar: Rule) -> None:
        if not build_on_bar(sheet, bar, radicals):
            spare_bars.append(bar)

    steps = [*_glyph_steps(sheet, glyphs, symbols), *_fence_steps(sheet, symbols)]
    for bar in _whole_bars(bars[:_MOST_BARS]):
        if not any(b.left <= bar.left and bar.right <= b.right and b.top <= bar.y <= b.bottom for b in braces):
            # Of two bars as wide, the lower goes first, as it may be a line over a denominator.
            steps.append((round(bar.width, 1) - bar.y * _TIE_BREAK, partial(on_bar, bar)))
    for _, step in sorted(steps, key=itemgetter(0)):
        step()
    return Layout(put_back(numbers, split_rows(sheet)), spare_bars, sheet, set())


def _whole_bars(bars: list[Rule]) -> list[Rule]:
    """Join bars that are painted twice, or in lengths."""
    whole: list[Rule] = []
    for bar in sorted(bars, key=lambda bar: (round(bar.y, 1), bar.left)):
        last = whole[-1] if whole else None
        if last and abs(last.y - bar.y) < _SAME_LEVEL and last.left <= bar.left < last.right - _BAR_OVERLAP:
            whole[-1] = Rule(last.left, last.top, max(last.right, bar.right), last.bottom)
        else:
            whole.append(bar)
    return whole


def _glyph_steps(sheet: Sheet, glyphs: list[Node], symbols: list[Node]) -> Iterator[_Step]:
    def if_present(action: Callable[[Sheet, Node], object], node: Node) -> Callable[[], object]:
        return lambda: node in sheet and action(sheet, node)

    for glyph in sorted((glyph for glyph in symbols if glyph.role is Role.ACCENT), key=lambda glyph: -glyph.bottom):
        yield glyph.width * (glyph.width > _WIDE_ACCENT * glyph.size), if_present(place_accent, glyph)
    for glyph in symbols:
        if glyph.role is Role.OPERATOR or (glyph.role is Role.RELATION and not _is_in_line(glyph, glyphs)):
            yield glyph.width, if_present(_stack_on_symbol, glyph)
        elif glyph.role is Role.BRACE:
            yield glyph.width + _BRACE_DELAY * glyph.size, if_present(place_brace, glyph)
    for glyph, following in pairwise(glyphs):
        if glyph.y != following.y:
            letter, other = (glyph, following) if glyph.y < following.y else (following, glyph)
            lower = _HIGHEST_LIMIT * letter.size < other.y - letter.y < _LOWEST_LIMIT * letter.size
            if lower and letter.role is Role.LETTER and other.size < SCRIPT_RATIO * letter.size:
                yield _NAME_WIDTH * letter.size, if_present(place_word_limit, letter)


def _is_in_line(glyph: Node, glyphs: list[Node]) -> bool:
    """What is stacked on a symbol is painted next to it. Most relations have only their own line on either side."""
    return all(
        abs(other.y - glyph.y) < _HIGHEST_IN_LINE * glyph.size
        for other in glyphs[max(glyph.order - 1, 0) : glyph.order + 2]
    )


def _stack_on_symbol(sheet: Sheet, symbol: Node) -> None:
    if not place_arrow(sheet, symbol):
        place_limits(sheet, [symbol])


def _fence_steps(sheet: Sheet, glyphs: list[Node]) -> Iterator[_Step]:
    delimiters = [glyph for glyph in glyphs if glyph.centred and glyph.role in (Role.OPEN, Role.CLOSE, Role.BAR)]
    for opener, closer in reversed(pair_delimiters(delimiters)):
        yield (
            closer.right - opener.left - _FENCE_LEAD * opener.size if opener and closer else inf,
            partial(build_grid, sheet, opener, closer),
        )
