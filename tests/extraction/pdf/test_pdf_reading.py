import random

import pytest

from extraction.document import FORMULA_MARK
from extraction.errors import ExtractionError
from extraction.pdf import read_pdf


@pytest.fixture(scope="module")
def notes(sample):
    return read_pdf(sample("notes"))


def displays(document):
    return [formula for formula in document.formulas if formula.display]


def covered(document, spans):
    return [document.source(span.start, span.end) for span in spans]


def test_a_display_has_its_tex_number_page_and_place(notes):
    variance = displays(notes)[0]
    assert variance.tex == r"\sigma^2 = \frac{1}{n} \sum_{i=1}^n (x_i - \mu)^2."
    assert (variance.number, variance.page, variance.is_sure) == ("1", 1, True)
    left, top, right, bottom = variance.bbox
    assert (left + right) / 2 == pytest.approx(notes.page_size[0] / 2, abs=10)
    assert 20 < bottom - top < 40


def test_inline_formulas_stand_in_their_sentence(notes):
    assert "The variance of a random variable $X$ with mean $\\mu$ is" in notes.before(displays(notes)[0])


def test_aligned_rows_are_one_formula_with_one_number(notes):
    square = displays(notes)[1]
    assert square.tex == r"\begin{aligned} (a + b)^2 &= (a + b)(a + b) \\ &= a^2 + 2ab + b^2 \end{aligned}"
    assert square.number == "2"


def test_alphabets_names_and_words_are_kept_and_a_table_is_no_display(notes):
    (letters,) = [formula.tex for formula in displays(notes) if formula.page == 2]
    assert letters == (
        r"\mathbf{A}\boldsymbol{\theta} \in \mathbb{R}^n, \quad "
        r"\mathcal{F} = \operatorname{tr} \boldsymbol{M} \text{ for all } t"
    )


def test_prose_is_clean(notes):
    assert "ends in distribution theory" in notes.text
    assert "Gödel and Poincaré knew. It costs $5 and needs no formula." in notes.text
    assert "Running head" not in notes.text
    assert not any(line.isdigit() for line in notes.text.split("\n"))


def test_title_headings_boxes_and_emphasis(notes):
    assert notes.title == "Notes on Spread"
    assert covered(notes, notes.headings) == ["Notes on Spread", "1 Variance", "1.1 A longer sum"]
    assert [heading.level for heading in notes.headings] == [1, 2, 3]
    assert [box.kind for box in notes.boxes] == ["definition", "proof"]
    definition, proof = covered(notes, notes.boxes)
    assert definition.endswith(".$$")
    assert proof.endswith("that are alike.")
    assert "no" in covered(notes, notes.emphases)


def test_a_page_with_no_text_is_named(notes):
    assert notes.warnings == ("No text layer on page 3: scans and pictures are not read.",)


def test_chosen_pages_read_as_they_do_in_the_whole(sample, notes):
    part = read_pdf(sample("notes"), pages=[2, 99])
    assert [(f.tex, f.bbox) for f in part.formulas] == [(f.tex, f.bbox) for f in notes.formulas if f.page == 2]
    assert (part.title, part.page_count) == (notes.title, 3)


def test_columns_are_read_one_after_the_other(sample):
    document = read_pdf(sample("columns"))
    area, volume = displays(document)
    assert document.before(area).endswith("a circle of radius $r$, which is")
    assert document.before(volume).endswith("a cube of side $s$, which is")


def test_a_slide_that_is_uncovered_in_steps_is_read_once(sample):
    document = read_pdf(sample("slides"))
    assert [formula.tex for formula in document.formulas] == ["m", r"E = \frac{1}{2}mv^2", "p = mv"]
    assert covered(document, document.headings) == ["Kinetic energy"]
    assert "Footer" not in document.text


def test_japanese_lines_join_without_spaces(sample):
    document = read_pdf(sample("japanese"))
    assert "平均速度" in document.text
    assert [formula.tex for formula in document.formulas] == [r"v = \frac{\text{距離}}{t}"]
    assert covered(document, document.headings) == ["1 速さ"]


@pytest.mark.parametrize("fonts", ["opentype", "misnamed", "bitmap"])
def test_formulas_read_alike_whatever_the_fonts_declare(sample, fonts):
    assert [formula.tex.replace(" ", "") for formula in read_pdf(sample(fonts)).formulas] == [
        r"\int_0^{\infty}e^{-x^2}\,dx=\frac{\sqrt{\pi}}{2}",
        r"M=\begin{pmatrix}a&0\\b&1\\c&2\\d&3\end{pmatrix}",
        r"f(x)=\begin{cases}\hat{y}&\text{if}x\leq0\\\lim_{n\to\infty}y_n&\text{otherwise}\end{cases}",
    ]


def test_drawn_brackets_are_read_and_unread_ink_lowers_confidence(sample):
    bracketed, blotted = read_pdf(sample("drawn")).formulas
    assert (bracketed.tex, bracketed.is_sure) == ("y = 2(x + 1)", True)
    assert not blotted.is_sure


def test_a_pdf_that_is_encrypted_but_opens_without_a_password_is_read(sample):
    assert read_pdf(sample("restricted")).text.count(FORMULA_MARK) == 2


def test_files_that_cannot_be_opened_say_why(sample):
    for data, reason in [
        (b"", "empty"),
        (b"<html>Not found</html>", "not a PDF"),
        (sample("notes")[:3000], "cut off"),
        (b"%PDF-1.5\nnothing\n%%EOF", "damaged"),
        (sample("locked"), "password"),
    ]:
        with pytest.raises(ExtractionError, match=reason):
            read_pdf(data)


def test_a_fault_on_one_page_costs_only_that_page(sample, monkeypatch):
    from extraction.pdf.page import read_page

    monkeypatch.setattr("extraction.pdf.read_page", lambda marks, page: read_page(marks, page) if page > 1 else 1 / 0)
    document = read_pdf(sample("notes"))
    assert "Could not read page 1." in document.warnings
    assert {formula.page for formula in document.formulas} == {2}


def test_a_damaged_file_gives_a_document_or_a_plain_error(sample):
    chance, outcomes = random.Random(1), set()
    for _ in range(40):
        data = bytearray(sample("columns"))
        start = chance.randrange(len(data))
        del data[start : start + chance.choice([1, 30, 900])]
        try:
            outcomes.add(read_pdf(bytes(data)).format)
        except ExtractionError:
            outcomes.add("error")
    assert outcomes == {"pdf", "error"}
