from extraction.pdf import read_pdf
from tests.extraction.pdf.painting import put

BODY = put("This page has a line of ordinary text on it.", 40, 400)
ROMAN_THEN_ARABIC = b"/PageLabels<</Nums[0<</S/r>>1<</S/D/St 7>>]>>"


def footed(*folios):
    return [BODY + put(folio, 190, 30) for folio in folios]


def test_folios_at_the_foot(painted):
    document = read_pdf(painted(*footed("iii", "iv", "- 217 -", "- 218 -"), BODY))
    assert [document.printed_page(page) for page in range(1, 6)] == ["iii", "iv", "217", "218", None]
    assert "217" not in document.text


def test_folios_at_either_end_of_a_running_head(painted):
    left, right = put("40", 40, 570) + put("Chapter 3", 280, 570), put("Section 9", 40, 570) + put("41", 330, 570)
    assert read_pdf(painted(left + BODY, right + BODY)).page_labels == {1: "40", 2: "41"}


def test_a_number_that_is_out_of_step_is_no_folio(painted):
    assert read_pdf(painted(*footed("1999", "12", "13"))).page_labels == {2: "12", 3: "13"}


def test_the_steps_of_a_slide_share_its_number(painted):
    assert read_pdf(painted(*footed("4 / 9", "4 / 9"))).page_labels == {1: "4", 2: "4"}


def test_the_files_own_labels_serve_where_nothing_is_printed(painted):
    data = painted(BODY, BODY, *footed("31", "32"), catalog=ROMAN_THEN_ARABIC)
    assert read_pdf(data).page_labels == {1: "i", 2: "7", 3: "31", 4: "32"}


def test_a_page_that_is_read_alone_has_its_folio(painted):
    assert read_pdf(painted(*footed("51", "52")), pages=[2]).page_labels == {2: "52"}
