"""Jobs for the worker processes, which alone load the PDF reader. Others name them to the pool."""

import re
from collections.abc import Collection
from contextlib import closing
from dataclasses import replace
from itertools import accumulate
from pathlib import Path
from typing import Any

from pypdfium2 import PdfDocument, PdfiumError

from extraction import Document, ExtractionError, extract
from extraction.builder import clean_text
from extraction.formats import detect_format
from extraction.pdf import read_pdf
from extraction.pdf.images import overlay_pngs
from extraction.pdf.source import open_for_viewing
from search.language.folding import fold, has_cjk
from search.library.segments import Segment, unfiled
from search.ranking.evidence import Query
from search.ranking.learned.excerpts import MOST_CORE_PAGES, OPENING_PAGES, pages_about
from search.ranking.learned.names import Names

# PDFium's mark for a hyphen at the end of a line, and accents that TeX sets as glyphs of their own.
_NOT_SPELLING = re.compile("[\ufffe\x02¨´`ˆ˜ˇ¸]")
# With more of the pages wanted, converting them twice would cost more than the rest does now.
_WORTH_WHOLE = 0.8


def skim(data: bytes, name: str, content_type: str, query: Query, earlier_pages: Collection[int]) -> Segment:
    """Of a PDF, the pages about the term, and the `earlier_pages` that other searches wanted."""
    if (format := detect_format(data, name, content_type)) == "picture":
        raise ExtractionError("It is a picture, which a search does not wait to have read.")
    if format != "pdf":
        return unfiled(extract(data, name=name, content_type=content_type), name)
    with closing(open_for_viewing(data)) as pdf:
        count = len(pdf)
        wanted = sorted({1, *earlier_pages, *_pages_wanted(pdf, Names.of(query))} & set(range(1, count + 1)))
    pages = None if len(wanted) > _WORTH_WHOLE * count else wanted
    return replace(unfiled(read_pdf(data, pages=pages), name), pages=pages)


def import_readers() -> None:
    """Loading this module has brought the PDF reader."""
    extract(rb"<!doctype html><p>\(x\)")


def _pages_wanted(pdf: PdfDocument, names: Names) -> Collection[int]:
    """By PDFium's plain text, which costs a twentieth of a conversion."""
    every_page = range(1, len(pdf) + 1)
    if len(pdf) <= OPENING_PAGES:
        return every_page
    try:
        texts = [_plain_text(pdf, index) for index in range(len(pdf))]
        width, height = pdf.get_page_size(0)
    except PdfiumError:
        return every_page
    folded = fold("".join(texts))
    # A source found the term here, so if none of its words shows, PDFium cannot read these fonts.
    if not any(name.share_of_words_in(folded) for name in (names.owner or names).every):
        return every_page
    starts = list(zip(accumulate(map(len, texts), initial=0), every_page, strict=False))
    # Running heads, which the converter drops, make a word look more common here.
    return pages_about(
        names,
        folded,
        starts,
        are_slides=width > height,
        is_japanese=has_cjk(folded),
        most_core_pages=2 * MOST_CORE_PAGES,
    )


def _plain_text(pdf: PdfDocument, index: int) -> str:
    with closing(pdf[index]) as page, closing(page.get_textpage()) as text:
        return clean_text(_NOT_SPELLING.sub("", text.get_text_range())) + " "


def extract_file(path: str, overlay_folder: Path | None) -> dict[str, Any]:
    try:
        document = extract(path)
        report = document.as_json()
        if overlay_folder and document.format == "pdf":
            report["overlays"] = _write_overlays(Path(path).read_bytes(), document, overlay_folder)
        elif overlay_folder:
            report["warnings"].append("Only a PDF has pages to draw an overlay on.")
    except OSError as error:
        raise ExtractionError(f"{error.strerror}: {error.filename}") from None
    return report


def _write_overlays(data: bytes, document: Document, folder: Path) -> str:
    folder.mkdir(parents=True, exist_ok=True)
    for page, png in overlay_pngs(data, document):
        (folder / f"page-{page:04}.png").write_bytes(png)
    return str(folder)
