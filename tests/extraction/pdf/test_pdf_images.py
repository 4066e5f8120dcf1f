import io

import pytest
from PIL import Image, ImageOps

from extraction.errors import ExtractionError
from extraction.pdf import read_pdf
from extraction.pdf.images import LONGEST_SIDE, crop_png, overlay_pngs


def test_a_crop_holds_the_formula_and_little_else(sample):
    formula = next(formula for formula in read_pdf(sample("notes")).formulas if formula.display)
    picture = Image.open(io.BytesIO(crop_png(sample("notes"), formula.page, formula.bbox, dpi=144)))
    left, top, right, bottom = ImageOps.invert(picture.convert("L")).getbbox()
    assert all(0 < margin < 10 for margin in (left, top, picture.width - right, picture.height - bottom))


def test_a_crop_is_capped_in_size(sample):
    picture = Image.open(io.BytesIO(crop_png(sample("notes"), 1, (0, 0, 9999, 9999), dpi=100_000)))
    assert max(picture.size) <= LONGEST_SIDE


@pytest.mark.parametrize(("page", "bbox"), [(9, (0, 0, 50, 50)), (1, (5000, 0, 6000, 50))])
def test_a_crop_of_nothing_is_an_error(sample, page, bbox):
    with pytest.raises(ExtractionError, match="page"):
        crop_png(sample("notes"), page, bbox)


def test_overlays_add_colour_to_the_pages_that_have_formulas(sample):
    def is_coloured(png):
        return Image.open(io.BytesIO(png)).convert("HSV").getchannel("S").getextrema()[1] > 200

    overlays = overlay_pngs(sample("notes"), read_pdf(sample("notes")))
    assert [(page, is_coloured(png)) for page, png in overlays] == [(1, True), (2, True), (3, False)]
