"""Our own PNG of a formula as its document shows it. Runs in a worker process, as documents are untrusted."""

import io
import re
from contextlib import closing, suppress
from functools import partial

import resvg_py
from PIL import Image, ImageDraw

from extraction import ExtractionError
from extraction.document import Rectangle
from extraction.formats import is_picture
from extraction.ocr.pictures import crop_of, open_picture
from extraction.pdf.images import as_png, crop_png
from extraction.pdf.source import open_for_viewing
from extraction.rendering import image_features

MOST_PIXELS = 4_000_000
_THUMBNAIL_ZOOM = 0.05  # resvg tells a drawing's size only by drawing it
CROP_DPI = 288
PAGE_PIXELS = 1500  # on the longer side
_HIGHLIGHT, _FRAME, _FRAME_MARGIN = (255, 200, 0, 56), "#c2410c", 6
# resvg would draw a local file that an SVG names, and we would then publish it.
_CAN_EMBED_FILES = re.compile(rb"<(?:[^\s<>:]+:)?(?:image|feImage)\b|<!ENTITY")


def copy_picture(data: bytes) -> tuple[bytes, list[float]]:
    """A PNG on white, and the five features of the image as it came. An SVG is measured as its PNG."""
    if b"<svg" in data[:4096]:
        data = _rasterise(data)
    with Image.open(io.BytesIO(data), formats=("PNG", "GIF", "JPEG", "WEBP")) as image:
        _check_size(image)
        on_white = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
    png = io.BytesIO()
    on_white.convert("RGB").save(png, "PNG")
    return png.getvalue(), list(image_features(data))


def _rasterise(svg: bytes) -> bytes:
    if _CAN_EMBED_FILES.search(svg):
        raise ExtractionError("The drawing embeds other files.")
    draw = partial(resvg_py.svg_to_bytes, svg_string=svg.decode(errors="replace"), dpi=144, font_size=16)
    with suppress(ValueError):  # a small drawing has no thumbnail
        _check_size(Image.open(io.BytesIO(draw(zoom=_THUMBNAIL_ZOOM))), _THUMBNAIL_ZOOM)
    return bytes(draw())


def _check_size(image: Image.Image, zoom: float = 1) -> None:
    if image.width * image.height > MOST_PIXELS * zoom**2:
        raise ExtractionError("The image is too large to be a formula.")


def crop(data: bytes, page: int, bbox: Rectangle) -> bytes:
    return as_png(crop_of(data, page, bbox)) if is_picture(data) else crop_png(data, page, bbox, dpi=CROP_DPI)


def marked_page(data: bytes, page: int, bbox: Rectangle) -> bytes:
    if is_picture(data):
        whole = open_picture(data)
        scale = min(PAGE_PIXELS / max(whole.size), 1)
        whole.thumbnail((PAGE_PIXELS, PAGE_PIXELS))
        picture = whole.convert("RGB")
    else:
        with closing(open_for_viewing(data)) as opened:
            shown = opened[page - 1]
            scale = PAGE_PIXELS / max(shown.get_size())
            picture = shown.render(scale=scale).to_pil().convert("RGB")
    left, top, right, bottom = (side * scale for side in bbox)
    frame = (left - _FRAME_MARGIN, top - _FRAME_MARGIN, right + _FRAME_MARGIN, bottom + _FRAME_MARGIN)
    ImageDraw.Draw(picture, "RGBA").rectangle(frame, fill=_HIGHLIGHT, outline=_FRAME, width=3)
    return as_png(picture)
