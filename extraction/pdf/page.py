"""One page, from its marks to its blocks: the stages in their order."""

from typing import NamedTuple

from extraction.pdf.blocks import Block, column_blocks
from extraction.pdf.columns import split_columns
from extraction.pdf.displays import find_displays
from extraction.pdf.doubts import doubt_drawn_symbols
from extraction.pdf.folios import Folio, folios_in
from extraction.pdf.glyphs import join_glyphs
from extraction.pdf.habits import Habits
from extraction.pdf.lines import read_lines
from extraction.pdf.margins import margin_lines
from extraction.pdf.model import MOST_STRAYS, Marks
from extraction.pdf.pictures import add_pictures
from extraction.pdf.pieces import Setting
from extraction.pdf.structures import build_rows
from extraction.pdf.tears import mend_tears


class Page(NamedTuple):
    blocks: list[Block]
    folios: list[Folio]


def read_page(marks: Marks, number: int) -> Page:
    glyphs, typed_bars = join_glyphs(marks.glyphs)
    layout = build_rows(glyphs, marks.bars + typed_bars)
    habits = Habits.of(layout.rows)
    mend_tears(layout, habits)
    layout.untorn.difference_update(doubt_drawn_symbols(layout.rows, marks.drawings[:MOST_STRAYS]))
    add_pictures(layout.rows, marks, habits)
    lines = read_lines(layout.rows, habits)
    margin = margin_lines(lines, marks, habits)
    strays = layout.spare_bars + (marks.drawings + marks.uprights)[:MOST_STRAYS]
    setting = Setting(habits, layout, sorted(strays, key=lambda stray: stray.y))
    blocks: list[Block] = []
    for column in split_columns([line for line in lines if line not in margin]):
        blocks += column_blocks(column, find_displays(column, marks, layout.spare_bars), number, marks, setting)
    return Page(blocks, folios_in(line.text for line in lines if line in margin))
