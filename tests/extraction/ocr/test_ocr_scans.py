import pytest
from PIL import Image, ImageOps

from extraction import ExtractionError, extract, limits
from extraction.ocr import tesseract
from extraction.ocr.pictures import page_picture
from extraction.pdf import read_pdf
from tests.scans import NOTES, displays, saved, scanned_page, screenshot

needs_tesseract = pytest.mark.needs("tesseract")
NO_TEXT = ("No text layer on page 1: scans and pictures are not read.",)


@pytest.fixture(scope="module")
def scan():
    return saved(scanned_page(), "PDF", resolution=300)


@needs_tesseract
def test_a_scanned_page_has_its_words_and_its_displays_as_crops(scan):
    document = extract(scan)
    first, second = document.formulas
    assert (first.tex, first.display, first.number, first.is_sure) == (None, True, "1", False)
    assert first.bbox == pytest.approx(displays()[0].bbox, abs=3)
    assert second.bbox == pytest.approx(displays()[1].bbox, abs=3)
    assert document.before(first).endswith("up to speed is its kinetic energy,")
    assert "the mass" in document.after(first)
    assert first.image_url != second.image_url
    assert document.warnings == ()


@needs_tesseract
def test_a_page_on_a_dark_screen_has_its_boxes_in_pixels():
    document = extract(saved(ImageOps.invert(scanned_page().reduce(2)), "JPEG", quality=85))
    assert document.format == "picture"
    assert "kinetic energy" in document.text
    assert document.formulas[0].bbox == pytest.approx([side * 150 / 72 for side in displays()[0].bbox], abs=6)


@needs_tesseract
def test_a_picture_of_one_formula_is_one_display():
    picture = screenshot()
    [formula] = extract(saved(picture), name="x.png").as_json()["formulas"]
    assert (formula["tex"], formula["display"], formula["image_url"]) == (None, True, None)
    assert formula["bbox"] == pytest.approx(ImageOps.invert(picture).getbbox(), abs=3)


@needs_tesseract
def test_japanese_is_read_without_spaces_between_its_words():
    if not tesseract.reads_japanese():
        pytest.skip("this machine lacks Tesseract's Japanese data")
    pdf = (NOTES / "ja-lecture-notes.pdf").read_bytes()
    truth, (picture, scale) = read_pdf(pdf, pages=[1]), page_picture(pdf, 1)
    display = next(each for each in truth.formulas if each.display)
    document = extract(saved(picture.crop((0, 0, picture.width, round((display.bbox[3] + 5) * scale)))))
    assert truth.title in document.text
    assert len(document.formulas) == 1


@needs_tesseract
def test_a_blank_picture_says_that_it_has_nothing():
    document = extract(saved(Image.new("RGB", (300, 200), "white")))
    assert (document.formulas, document.warnings) == ((), ("Neither text nor a formula was found in the picture.",))


@needs_tesseract
def test_pages_past_the_time_for_ocr_are_named(scan, monkeypatch):
    monkeypatch.setattr(limits, "OCR_SECONDS", limits.Limit(-1, "OCR of the document took", "seconds"))
    assert extract(scan).warnings[0].startswith("Left out page 1. OCR of the document took more than")


def test_reading_for_a_search_runs_no_ocr(scan):
    assert read_pdf(scan, pages=[1]).warnings == read_pdf(scan).warnings == NO_TEXT


def test_without_tesseract_a_scan_is_reported_and_a_picture_says_how_to_get_it(scan, monkeypatch):
    monkeypatch.setenv("PATH", "")
    assert extract(scan).warnings == NO_TEXT
    with pytest.raises(ExtractionError, match="apt install tesseract-ocr"):
        extract(saved(screenshot()))


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (lambda: saved(Image.new("1", (8001, 8000))), "more than 64,000,000 pixels"),
        (lambda: saved(Image.new("1", (20_001, 1))), "A side of the picture has more than 20,000"),
        (lambda: saved(screenshot())[:400], "damaged"),
        (lambda: saved(screenshot(), "GIF"), "only PNG and JPEG"),
    ],
)
def test_a_bad_picture_is_refused_with_its_cause(data, message):
    with pytest.raises(ExtractionError, match=message):
        extract(data(), name="picture.png")
