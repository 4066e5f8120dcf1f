"""Reads a picture, or the pages of a PDF that have no text. Their displays are crops, with no TeX."""

import math
import time

from PIL import Image

from extraction import limits
from extraction.builder import DocumentBuilder
from extraction.document import Document, with_crop_addresses
from extraction.errors import ExtractionError
from extraction.ocr import tesseract
from extraction.ocr.layout import page_blocks
from extraction.ocr.pictures import on_white, open_picture, page_picture
from extraction.pdf.blocks import Block
from extraction.pdf.flow import write_blocks
from extraction.pdf.pieces import Math, Prose

_LEGIBLE_WIDTH = 1600  # pixels; Tesseract misreads the small letters of a screen
_TALLEST_DISPLAY = 170  # points
_MOST_ZOOM = 3
_MOST_PIXELS = 12_000_000


class ScanReader:
    """Of one document. Its time is limited, so that the pages read so far are kept."""

    def __init__(self, data: bytes) -> None:
        self._data, self._start = data, time.monotonic()
        self.warnings: list[str] = []

    def pdf_page(self, number: int) -> list[Block]:
        """Raises LimitError."""
        limits.OCR_SECONDS.check(round(time.monotonic() - self._start))
        blocks = self.blocks(*page_picture(self._data, number), number)
        return [block for block in blocks if not any(map(_is_figure, block.pieces))]

    def blocks(self, picture: Image.Image, scale: float, page: int) -> list[Block]:
        lines = tesseract.read_lines(picture := on_white(picture))
        blocks = page_blocks(picture, lines, page, scale)
        if tesseract.is_illegible(lines):
            advice = (
                "" if tesseract.reads_japanese() else " For Japanese, install Tesseract's data (tesseract-ocr-jpn)."
            )
            self.warnings.append(f"OCR could hardly read some text: it may be turned, blurred or handwritten.{advice}")
        return blocks


def _is_figure(piece: Prose | Math) -> bool:
    return isinstance(piece, Math) and piece.bbox[3] - piece.bbox[1] > _TALLEST_DISPLAY


def scan_reader(pdf: bytes) -> ScanReader | None:
    return ScanReader(pdf) if tesseract.is_installed() else None


def read_picture(data: bytes) -> Document:
    """It is one page, whose boxes are in pixels."""
    picture = open_picture(data)
    if not tesseract.is_installed():
        raise ExtractionError(f"A picture is read by OCR, which is not installed. {tesseract.INSTALL}")
    width, height = picture.size
    zoom = min(max(_LEGIBLE_WIDTH / max(width, height), 1), _MOST_ZOOM, math.sqrt(_MOST_PIXELS / (width * height)))
    size = max(round(width * zoom), 1), max(round(height * zoom), 1)
    reader, builder = ScanReader(data), DocumentBuilder()
    blocks = reader.blocks(picture.resize(size, Image.Resampling.LANCZOS), zoom, 1)
    write_blocks(blocks, builder)
    for warning in reader.warnings if blocks else ["Neither text nor a formula was found in the picture."]:
        builder.warn(warning)
    return with_crop_addresses(builder.build("picture", page_count=1, page_size=(width, height)), data)
