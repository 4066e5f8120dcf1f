"""What word processors, slide programs, publishers and other typesetters do differently from TeX."""

import pytest

from extraction.builder import clean_text
from extraction.pdf import read_pdf
from extraction.tex.normal import normal_form
from tests.extraction.pdf.painting import between_lines, put, symbol

SUM, EQUALS, PLUS = 0xE5, 0x3D, 0x2B  # codes in the Symbol font


def sure_formulas(data):
    return [(normal_form(each.tex), each.display) for each in read_pdf(data).formulas if each.is_sure]


def display(tex):
    return [(normal_form(tex), True)]


@pytest.mark.parametrize(
    ("name", "tex", "displayed"),
    [
        ("crowded", r"W = \vec{F} \cdot \overrightarrow{AB}", True),
        ("crowded", r"c(d) = \begin{cases} 2 & d < 1 \\ 2d & d \geq 1 \end{cases}", True),
        ("crowded", r"T = \begin{cases} \sum_{k \leq m} w_k & m < 9 \\ \int_0^m w(t) dt & m \geq 9 \end{cases}", True),
        ("crowded", r"A^{\mu}{}_{\nu} = \frac{1}{\overline{n}}", True),
        ("crowded", r"P(\text{rain}) = q", False),
        ("crowded", r"a \equiv b (\operatorname{mod} m)", False),
        ("crowded", r"H|u\rangle = E|u\rangle", False),
        ("typst", r"X = \frac{\iint_D x \mathrm{d}A}{\iint_D \mathrm{d}A}", True),
        ("typst", r"j = \arg\min_{k \in K} d(k)", True),
        ("typst", r"\pi r^2", False),
        ("typst", "4s", False),
        ("typst", "(p - q)^3 = p^3 - 3p^2 q + 3pq^2 - q^3", True),
    ],
)
def test_typeset_formulas(sample, name, tex, displayed):
    assert (normal_form(tex), displayed) in sure_formulas(sample(name))


def test_numbers_are_taken_out_of_cases_and_from_beside_a_wide_formula(sample):
    numbers = [
        [each.number for each in read_pdf(sample(name)).formulas if each.number] for name in ("crowded", "typst")
    ]
    assert numbers == [["1", "3"], ["7"]]


def test_the_line_under_a_heading_is_not_its_limit(sample):
    assert read_pdf(sample("typst")).text.startswith("Centroids\nThe mean place in a plate is")


def test_the_line_under_an_underlined_heading_is_not_its_denominator(painted):
    heading = put("Open questions", 40, 500, 12) + b"40 496 74 0.6 re f "
    document = read_pdf(painted(heading + put("Nobody has counted the ways in which this can go.", 40, 486)))
    assert not document.formulas


@pytest.mark.parametrize("claimed", ["Z", "¼", "5"])
def test_an_operator_that_its_font_calls_a_letter_is_read_by_its_shape(painted, claimed):
    content = between_lines(put("a", 170), symbol(EQUALS, 178), put("b", 187), symbol(PLUS, 195), put("c", 203))
    data = painted(content, symbol_map=b"<%02x> <%04x>" % (EQUALS, ord(claimed)))
    assert sure_formulas(data) == display("a = b + c")


def test_a_sum_that_its_font_calls_a_sigma_is_a_sum(painted):
    content = between_lines(put("t", 170), put("=", 176), symbol(SUM, 185), put("u", 194))
    (formula,) = read_pdf(painted(content, symbol_map=b"<%02x> <03c3>" % SUM)).formulas
    assert formula.tex == r"t = \sum u"


def test_limits_that_are_painted_after_the_operand(painted):
    line = put("t", 168), put("=", 174), symbol(SUM, 184, 297.6, 15), put("u", 198), put("j", 203, 298, 7)
    limits = put("m", 186.8, 311, 7), put("j", 184.5, 289, 7), put("=0", 186.8, 289, 7)
    assert sure_formulas(painted(between_lines(*line, *limits))) == display(r"t = \sum_{j=0}^m u_j")


def test_a_bar_of_overlapping_hyphens(painted):
    parts = put("k", 170), put("=", 177), put("a", 194, 306), put("b", 187, 292), put("+", 194, 292), put("c", 202, 292)
    hyphens = (put("-", 186 + 2.25 * step, 300.3) for step in range(9))
    assert sure_formulas(painted(between_lines(*parts, *hyphens))) == display(r"k = \frac{a}{b + c}")


def test_brackets_that_are_stretched_from_narrow_type_are_not_scripts(painted):
    def stretched(bracket, x):
        return b"BT /R 10 Tf 0.55 0 0 1.3 %g 299.3 Tm (\\%s) Tj ET " % (x, bracket)

    inside = put("a", 195), put("+", 202), put("b", 210)
    content = put("y", 170), put("=", 177), put("3", 186), stretched(b"(", 192), *inside, stretched(b")", 216)
    assert sure_formulas(painted(between_lines(*content))) == display("y = 3(a + b)")


@pytest.mark.parametrize("shift", [0, 0.3, -0.3])
def test_lines_that_are_painted_twice_are_read_once(painted, shift):
    lines = ["The rate at which the water leaves the tank", "Then falls as the level in the tank goes down."]
    once, again = ([put(text, x, 300 - 12 * at) for at, text in enumerate(lines)] for x in (40, 40 + shift))
    assert read_pdf(painted(b"".join(once + again))).text == " ".join(lines)


def test_kanji_that_are_mapped_to_simplified_radicals_are_kanji():
    assert clean_text("⻘い⻲の⻭と⻑さ") == "青い亀の歯と長さ"


def test_japanese_with_no_character_map_is_named_in_a_warning_and_makes_no_formulas(sample):
    document = read_pdf(sample("unmapped").replace(b"/ToUnicode", b"/NoUnicode"))
    assert [formula.tex for formula in document.formulas] == ["L = 4a"]
    assert document.warnings == ("A font on page 1 does not say which characters it shows: that text is lost.",)


def test_a_formula_with_a_blank_for_a_glyph_that_its_font_lacked_is_not_sure(sample):
    formulas = read_pdf(sample("lacking")).formulas
    assert [(formula.tex, formula.is_sure) for formula in formulas] == [("u = v?w", False), ("u = vw", True)]
