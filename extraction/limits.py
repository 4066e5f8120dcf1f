"""The most that is read of a document. docs/limits.md lists these, and what happens past each."""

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
HTML_DEPTH = Limit(10_000, "The page's blocks are nested", "deep")
PDF_PAGES = Limit(5_000, "The PDF has", "pages")
PDF_CONTENT_BYTES = Limit(64 * _MEGABYTE, "The content unpacks to", "bytes")
PAGE_GLYPHS = Limit(50_000, "A page has", "characters")
PAGE_RUNS = Limit(5_000, "A page has", "separate pieces of text")
PAGE_INSTRUCTIONS = Limit(2_000_000, "A page has", "drawing instructions")
PAGE_FORMS = Limit(100_000, "A page places", "figures")
