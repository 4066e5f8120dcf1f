"""A PNG or JPEG as people save it, and a page of a PDF, as dark ink on white paper."""

import io
import math
from contextlib import closing

import numpy as np
from PIL import Image, ImageFilter, ImageOps

from extraction import limits
from extraction.document import Rectangle
from extraction.errors import ExtractionError, LimitError
from extraction.formats import is_picture
from extraction.pdf.images import as_png, crop_png
from extraction.pdf.source import open_for_viewing

WHITE = 255
_SCAN_DPI, _POINTS_PER_INCH = 300, 72
_MOST_PAGE_PIXELS = 12_000_000  # a larger page is drawn more coarsely
_SCREENSHOT_SIDE = 2000  # pixels
_MARGIN = 4  # pixels around a crop
_PAPER_CELLS = 40  # along the longer side, in each of which the paper has one shade
_LEAST_CONTRAST = 40  # grey levels


def open_picture(data: bytes, limit: limits.Limit = limits.PICTURE_PIXELS) -> Image.Image:
    """In grey, upright, and with no transparency. Raises ExtractionError."""
    try:
        with Image.open(io.BytesIO(data), formats=("PNG", "JPEG")) as opened:
            limit.check(opened.width * opened.height)
            limits.PICTURE_SIDE.check(max(opened.size))
            picture = ImageOps.exif_transpose(opened)
            if picture.mode.startswith("I"):  # sixteen bits
                return picture.point(lambda level: level / (WHITE + 2)).convert("L")
            return _opaque(picture.convert("RGBA")) if picture.has_transparency_data else picture.convert("L")
    except Image.DecompressionBombError:
        raise LimitError(f"{limit.subject} more than {limit}, which is the limit.") from None
    except (OSError, ValueError, SyntaxError) as error:
        raise ExtractionError("The picture is damaged, or is no PNG or JPEG.") from error


def _opaque(picture: Image.Image) -> Image.Image:
    """Light letters on nothing were made for a dark page."""
    grey, alpha = picture.convert("L"), picture.getchannel("A")
    shown = np.asarray(alpha) > WHITE // 2
    is_light = 0 < shown.mean() < 1 / 2 and np.asarray(grey)[shown].mean() > WHITE * 3 / 4
    return Image.composite(grey, Image.new("L", grey.size, 0 if is_light else WHITE), alpha)


def on_white(picture: Image.Image) -> Image.Image:
    """Undoes a dark theme, tinted paper, uneven light and faint ink."""
    levels = np.asarray(picture)
    if levels.mean() > np.median(levels):  # ink is the lesser part
        picture = ImageOps.invert(picture)
    cell = math.ceil(max(picture.size) / _PAPER_CELLS)
    paper = picture.reduce(cell).filter(ImageFilter.MaxFilter(5)).resize(picture.size, Image.Resampling.BILINEAR)
    # Worked out once for each pair of a paper's shade and a pixel's, and then looked up.
    shades = np.arange(WHITE + 1, dtype=np.float32)
    ink = (WHITE - WHITE * shades / np.maximum(shades, 1)[:, None]).ravel()
    pairs = np.asarray(paper).astype(np.uint16) * len(shades) + np.asarray(picture)
    marked = ink[pairs[(ink > _LEAST_CONTRAST)[pairs]]]
    darkest = float(np.quantile(marked, 0.95)) if marked.size else WHITE
    return Image.fromarray((WHITE - np.clip(ink * (WHITE / darkest), 0, WHITE)).astype(np.uint8)[pairs])


def page_picture(pdf: bytes, number: int) -> tuple[Image.Image, float]:
    """With its pixels a point."""
    with closing(open_for_viewing(pdf)) as opened, closing(opened[number - 1]) as page:
        scale = min(_SCAN_DPI / _POINTS_PER_INCH, math.sqrt(_MOST_PAGE_PIXELS / math.prod(page.get_size())))
        return page.render(scale=scale, grayscale=True).to_pil().convert("L"), scale


def crop_of(data: bytes, page: int, bbox: Rectangle) -> Image.Image:
    """A formula's part of a PDF or a picture."""
    if not is_picture(data):
        return open_picture(crop_png(data, page, bbox, dpi=_SCAN_DPI))
    picture = open_picture(data)
    left, top, right, bottom = bbox
    corner = min(right + _MARGIN, picture.width), min(bottom + _MARGIN, picture.height)
    return picture.crop((max(left - _MARGIN, 0), max(top - _MARGIN, 0), *corner))


def screenshot_png(data: bytes) -> bytes:
    """Our own copy of it, no larger than a formula needs."""
    picture = open_picture(data, limits.SCREENSHOT_PIXELS)
    picture.thumbnail((_SCREENSHOT_SIDE, _SCREENSHOT_SIDE), Image.Resampling.LANCZOS)
    return as_png(picture)
