"""A formula with no glyphs is kept as its place on the page."""

from extraction.pdf import read_pdf
from tests.extraction.pdf.painting import between_lines, put


def picture(x, y, width, height):
    return b"q %g 0 0 %g %g %g cm BI /W 1 /H 1 /BPC 8 /CS /G ID x EI Q " % (width, height, x, y)


def blob(x, y, width, height):
    return b"%g %g m %g %g %g %g %g %g c f " % (
        x,
        y,
        x + width / 3,
        y,
        x + width,
        y + height / 2,
        x + width,
        y + height,
    )


OUTLINES = blob(170, 298, 5, 5) + blob(178, 298, 7, 6) + blob(188, 298, 6, 9)


def found(data):
    return [(each.tex, each.display, each.is_sure) for each in read_pdf(data).formulas]


def test_a_picture_between_lines_is_a_display_with_its_words_and_number(painted):
    document = read_pdf(painted(between_lines(picture(150, 290, 80, 25), put("(4)", 320))))
    (formula,) = document.formulas
    assert (formula.tex, formula.display, formula.is_sure) == (None, True, False)
    assert (formula.page, formula.bbox, formula.number) == (1, (150, 285, 230, 310), "4")
    assert document.before(formula).endswith("following formula")
    assert document.after(formula).startswith("where each")


def test_a_picture_in_a_sentence_is_inline(painted):
    document = read_pdf(painted(put("The energy", 40) + picture(88, 297, 30, 12) + put("is kept.", 121)))
    assert document.text == "The energy \ufffc is kept."
    assert not document.formulas[0].display


def test_outlines_between_lines_are_a_display(painted):
    assert found(painted(between_lines(OUTLINES))) == [(None, True, False)]


def test_the_outlined_labels_of_a_figure_are_not(painted):
    assert found(painted(between_lines(OUTLINES, b"150 290 m 220 320 l S "))) == []


def test_photographs_logos_and_captioned_pictures_are_not(painted):
    text = put("The bridge was opened in the spring of that year.", 40, 400)
    assert found(painted(text + picture(100, 240, 200, 150))) == []
    assert found(painted(text + picture(300, 560, 80, 25))) == []
    assert found(painted(text + picture(100, 360, 80, 25) + put("Figure 2: The bridge", 100, 345))) == []


def test_the_title_of_a_plot_that_was_placed_whole_is_no_display(painted):
    title = put("y", 180, 380) + put("= 2", 187, 380) + put("x", 201, 380)
    plot = title + b"100 200 m 300 340 l S"
    prose = put("The line that we have found is drawn in the following plot.", 40, 410)
    assert [display for _, display, _ in found(painted(prose + title))] == [True]
    assert [display for _, display, _ in found(painted(prose + b"/X0 Do", forms=[plot]))] == [False]
