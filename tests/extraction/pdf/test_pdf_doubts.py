"""Typesetting that is unlike TeX's is read rightly, or else is not called sure."""

import pytest

from extraction.pdf import read_pdf
from extraction.pdf.glyphs import join_glyphs
from extraction.pdf.model import MATH_STYLE, Node
from extraction.pdf.symbols import role_of
from extraction.tex.normal import normal_form
from tests.extraction.pdf.painting import put

ARROW = b"122 303 m 130 303 l 127 305 l S"


SENTENCE = put("From this we have", 20)


@pytest.fixture
def read(painted):
    def formulas(*contents):
        return [(normal_form(each.tex), each.is_sure) for each in read_pdf(painted(b"".join(contents))).formulas]

    return formulas


def sure(tex):
    return [(normal_form(tex), True)]


def test_a_script_in_type_as_large_as_its_base_is_read_whole(read):
    script = put("(", 104.8, 303.7, 8) + put("i", 107.6, 304, 8) + put(")", 110.1, 303.7, 8)
    assert read(put("a", 100, size=8), script, put("> 0", 115, size=8)) == sure("a^{(i)} > 0")


def test_a_space_does_not_part_a_power_from_its_factor(read):
    power = put("(", 116, 300) + put("x", 119.5) + put(")", 124) + put("2", 127.5, 304, 7)
    assert read(SENTENCE, put("y", 100), put("=", 107), power, put("z", 138), put("1", 142, 298, 7)) == sure(
        "y = (x)^2 z_1"
    )


def test_a_space_does_not_part_a_function_from_its_bracket(read):
    argument = put("(", 137) + put("x", 140.5) + put(")", 145)
    assert read(SENTENCE, put("y", 100), put("=", 107), put("tanh", 116), argument) == sure(r"y = \tanh(x)")


def test_the_halves_of_a_formula_are_joined_though_other_text_was_painted_between_them(read):
    left, right = put("y", 100) + put("= 2", 107) + put("+", 123), put("x", 136) + put("+ 3", 143)
    assert read(left, put("stray", 300, 100), right) == sure("y = 2 + x + 3")


def test_halves_that_make_no_one_row_are_not_sure(read):
    left, right = put("y", 100) + put("= 2", 107) + put("+", 123), put("x", 136, 297.4) + put("= 3", 143, 297.4)
    halves = read(left, right)
    assert halves and not any(is_sure for _, is_sure in halves)


def test_a_formula_in_a_sentence_that_ends_in_its_relation_is_not_sure(read):
    assert read(SENTENCE, put("y", 100), put("=", 107), put("nothing of note", 116)) == [("y=", False)]


def test_formulas_beside_a_symbol_that_is_drawn_are_not_sure(read):
    line = put("x", 106) + put("= 1", 111, size=9) + put("y", 132) + put("= 2", 139)
    assert {is_sure for _, is_sure in read(line)} == {True}
    assert {is_sure for _, is_sure in read(line, ARROW)} == {False}


def glyph(text, left, right, top=93.0, bottom=100.0):
    return Node(text, role_of(text), MATH_STYLE, left, right, top, bottom, 100, 10, 0)


@pytest.mark.parametrize(("overlap", "symbols"), [(1.0, "|="), (1.67, "⊨")])
def test_a_bar_and_an_equals_sign_are_a_turnstile_only_where_they_overlap_as_in_tex(overlap, symbols):
    assert "".join(node.text for node in join_glyphs([glyph("|", 0, 4), glyph("=", 4 - overlap, 12)])[0]) == symbols


@pytest.mark.parametrize(("letter_left", "tilde"), [(2, "˜"), (8, "~")])
def test_a_tilde_over_a_letter_is_its_accent(letter_left, tilde):
    assert join_glyphs([glyph("~", 0, 8, 90, 92), glyph("y", letter_left, letter_left + 4)])[0][0].text == tilde
