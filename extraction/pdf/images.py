"""Pictures of pages: the crop of one formula, and an overlay of all that was found."""

import io
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing

import pypdfium2 as pdfium
from PIL import Image, ImageDraw

from extraction.document import Document, Formula, Rectangle
from extraction.errors import ExtractionError
from extraction.pdf.source import open_for_viewing

LONGEST_SIDE = 2400  # pixels
_POINTS_PER_INCH = 72
_MARGIN = 2  # points around a crop
_OVERLAY_DPI = 120  # pixels an inch
_CROP_DPI = 200  # pixels an inch
_FRAME_GAP = 2  # pixels
_LONGEST_CAPTION = 160  # characters
_DISPLAY, _INLINE, _UNSURE = "#0b61d8", "#13934b", "#d81e1e"


def crop_png(data: bytes, page: int, bbox: Rectangle, *, dpi: float = _CROP_DPI) -> bytes:
    """The part of a page, counted from 1, that a formula's `bbox` covers."""
    with closing(open_for_viewing(data)) as pdf:
        shown = _page(pdf, page)
        width, height = shown.get_size()
        left, top = max(bbox[0] - _MARGIN, 0), max(bbox[1] - _MARGIN, 0)
        right, bottom = min(bbox[2] + _MARGIN, width), min(bbox[3] + _MARGIN, height)
        if not (right - left >= _MARGIN and bottom - top >= _MARGIN):
            raise ExtractionError(f"The area lies outside page {page}.")
        scale = _scale(dpi, right - left, bottom - top)
        return as_png(shown.render(scale=scale, crop=(left, height - bottom, width - right, top)).to_pil())


def overlay_pngs(data: bytes, document: Document) -> Iterator[tuple[int, bytes]]:
    """Each page's number and picture, with displays framed in blue, inline formulas in green and guesses in red."""
    by_page: defaultdict[int | None, list[Formula]] = defaultdict(list)
    for formula in document.formulas:
        by_page[formula.page].append(formula)
    with closing(open_for_viewing(data)) as pdf:
        for number in range(1, len(pdf) + 1):
            with closing(_page(pdf, number)) as page:
                scale = _scale(_OVERLAY_DPI, *page.get_size())
                picture = page.render(scale=scale).to_pil().convert("RGB")
            pen = ImageDraw.Draw(picture)
            for formula in by_page[number]:
                if formula.bbox:
                    left, top, right, bottom = (side * scale for side in formula.bbox)
                    colour = _UNSURE if not formula.is_sure else _DISPLAY if formula.display else _INLINE
                    pen.rectangle(
                        (left - _FRAME_GAP, top - _FRAME_GAP, right + _FRAME_GAP, bottom + _FRAME_GAP),
                        outline=colour,
                        width=1 + formula.display,
                    )
                    if formula.display:
                        pen.text((left, bottom + _FRAME_GAP), (formula.tex or "")[:_LONGEST_CAPTION], fill=colour)
            yield number, as_png(picture)


def _page(pdf: pdfium.PdfDocument, number: int) -> pdfium.PdfPage:
    if not 1 <= number <= len(pdf):
        raise ExtractionError(f"The PDF has no page {number}.")
    try:
        return pdf[number - 1]
    except pdfium.PdfiumError as error:
        raise ExtractionError(f"Page {number} is damaged.") from error


def _scale(dpi: float, width: float, height: float) -> float:
    return min(dpi / _POINTS_PER_INCH, (LONGEST_SIDE - 1) / max(width, height))


def as_png(picture: Image.Image) -> bytes:
    file = io.BytesIO()
    picture.save(file, "PNG")
    return file.getvalue()
