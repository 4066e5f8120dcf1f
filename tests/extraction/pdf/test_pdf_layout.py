"""Glyphs and rules that are thrown on a page at random must never break the layout stages."""

import random
import re

import pytest

from extraction.pdf.model import Marks, Node, Role, Rule, Style
from extraction.pdf.page import read_page
from extraction.pdf.pieces import Math
from extraction.pdf.symbols import character_named, plain_form, role_of

CHARACTERS = "xyf12limax=+−→.,()[]{}|∑∫√ˆ¯⏟⎛⎜⎝╰╮╭╯\u0338′%#_&^~\\あ\ufffd"


def scattered(seed):
    chance = random.Random(seed)
    marks = Marks(200, 300)
    x, y = 50.0, 100.0
    for order in range(chance.randint(1, 70)):
        text, size = chance.choice(CHARACTERS), chance.choice([10, 10, 7, 5])
        x, y = x + chance.choice([5, 5, 5, 0, -5, -14, 12]), y + chance.choice([0, 0, 0, 0, -4, 3, 8, -8])
        role = role_of(text)
        centred = role in (Role.OPERATOR, Role.PIECE, Role.RADICAL) or (text in "()[]{}|" and chance.random() < 0.5)
        top, bottom = (y - 12, y + 12) if centred else (y - 0.7 * size, y)
        style = Style(chance.random() < 0.2, chance.random() < 0.5, math=chance.random() < 0.7)
        marks.glyphs.append(Node(text, role, style, x, x + size / 2, top, bottom, y, size, order, centred))
        if chance.random() < 0.15:
            level = chance.choice([top - 1, bottom + 2])
            marks.bars.append(Rule(x, level, x + chance.choice([5, 10, 20]), level + 0.4))
    return marks


def test_any_page_gives_balanced_tex():
    formulas = [
        piece
        for seed in range(400)
        for block in read_page(scattered(seed), 1).blocks
        for piece in block.pieces
        if isinstance(piece, Math)
    ]
    assert len(formulas) > 400
    for formula in formulas:
        bare = re.sub(r"\\[\\{}]", " ", formula.tex)
        assert bare.count("{") == bare.count("}"), formula.tex
        assert len(re.findall(r"\\left\b", bare)) == len(re.findall(r"\\right\b", bare)), formula.tex


def test_an_unknown_glyph_is_never_sure():
    glyphs = [
        Node(text, role_of(text), Style(italic=True, math=True), 6 * at, 6 * at + 6, 93, 100, 100, 10, at)
        for at, text in enumerate("x\ufffdy")
    ]
    (block,) = read_page(Marks(200, 300, glyphs), 1).blocks
    assert [(piece.tex, piece.confidence < 0.5) for piece in block.pieces] == [("x?y", True)]


@pytest.mark.parametrize(
    ("name", "text"),
    [("parenleftBigg", "("), ("uniondisplay", "⋃"), ("uni2211.v1", "∑"), ("f_f_i", "ffi"), ("bar", "|"), ("g42", "")],
)
def test_glyph_names(name, text):
    assert character_named(name) == text


def test_a_styled_letter_is_a_plain_one_with_a_style():
    assert plain_form("𝒙", Style()) == ("x", Style(bold=True, italic=True, math=True))
