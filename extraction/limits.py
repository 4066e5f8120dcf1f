"""The most that is read of a document. docs/formats.md lists these, and what happens past each."""

from dataclasses import dataclass

from extraction.errors import LimitError

_MEGABYTE = 1024**2


@dataclass(frozen=True, slots=True)
class Limit:
    """`subject` has more than `most` of `unit`, in the message."""

    most: int
    subject: str
    unit: str

    def check(self, amount: int) -> None:
        if amount > self.most:
            raise LimitError(f"{self.subject} more than {self}, which is the limit.")

    def __str__(self) -> str:
        return f"{self.most // _MEGABYTE} MB" if self.unit == "bytes" else f"{self.most:,} {self.unit}"


FILE_BYTES = Limit(200 * _MEGABYTE, "The file has", "bytes")
TEXT_BYTES = Limit(20 * _MEGABYTE, "The text has", "bytes")
ARCHIVE_BYTES = Limit(500 * _MEGABYTE, "The archive unpacks to", "bytes")
ARCHIVE_FILES = Limit(50_000, "The archive has", "files")
MEMBER_BYTES = Limit(200 * _MEGABYTE, "A file in the archive unpacks to", "bytes")
XML_DEPTH = Limit(200, "The file's XML is nested", "deep")
XML_TAGS = Limit(10_000_000, "A part of the file has", "XML tags")
INPUT_DEPTH = Limit(20, "Files take in one another", "deep")
INPUT_FILES = Limit(5_000, "The document takes in", "files")
PANDOC_SECONDS = Limit(60, "Pandoc took", "seconds")
PICTURE_PIXELS = Limit(64_000_000, "The picture has", "pixels")
SCREENSHOT_PIXELS = Limit(25_000_000, "The picture has", "pixels")
PICTURE_SIDE = Limit(20_000, "A side of the picture has", "pixels")
OCR_SECONDS = Limit(180, "OCR of the document took", "seconds")
OCR_PAGE_SECONDS = Limit(50, "OCR of a page took", "seconds")
HTML_DEPTH = Limit(10_000, "The page's blocks are nested", "deep")
PDF_PAGES = Limit(5_000, "The PDF has", "pages")
PDF_CONTENT_BYTES = Limit(64 * _MEGABYTE, "The content unpacks to", "bytes")
PAGE_GLYPHS = Limit(50_000, "A page has", "characters")
PAGE_RUNS = Limit(5_000, "A page has", "separate pieces of text")
PAGE_INSTRUCTIONS = Limit(2_000_000, "A page has", "drawing instructions")
PAGE_FORMS = Limit(100_000, "A page places", "figures")
