"""Opens a PDF, or says in plain words why it cannot be opened."""

import io
import logging
from contextlib import closing, suppress
from typing import NamedTuple

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from extraction import limits
from extraction.builder import clean_text
from extraction.errors import ExtractionError, LimitError
from extraction.pdf.objects import ParsedPdf

_LONGEST_LABEL = 20  # characters
_END_BYTES = 1024  # bytes in which a file's first and last marks are looked for

# The parser logs each oddity that it works around, which is nothing that a reader of ours can act on.
logging.getLogger("playa").setLevel(logging.CRITICAL)


_DAMAGED = "The PDF is damaged and cannot be opened."


class Source(NamedTuple):
    document: ParsedPdf
    page_count: int
    page_size: tuple[float, float]
    title: str
    labels: dict[int, str]  # the page labels that the file declares


def open_for_viewing(data: bytes) -> pdfium.PdfDocument:
    if not data.strip():
        raise ExtractionError("The file is empty.")
    try:
        pdf = pdfium.PdfDocument(data)
    except pdfium.PdfiumError as error:
        if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            raise ExtractionError("The PDF is protected by a password.") from error
        if b"%PDF" not in data[:_END_BYTES]:
            raise ExtractionError("The file is not a PDF.") from error
        if b"%%EOF" not in data[-_END_BYTES:]:
            raise ExtractionError("The PDF is cut off: its end is missing.") from error
        raise ExtractionError(_DAMAGED) from error
    try:
        limits.PDF_PAGES.check(len(pdf))
    except LimitError:
        pdf.close()
        raise
    return pdf


def open_for_parsing(data: bytes) -> Source:
    """A file that is encrypted, or that had to be mended on opening, is parsed as PDFium saves it."""
    with closing(open_for_viewing(data)) as viewed:
        try:
            encrypted = raw.FPDF_GetSecurityHandlerRevision(viewed) >= 0
            if encrypted or not raw.FPDF_DocumentHasValidCrossReferenceTable(viewed):
                saved = io.BytesIO()
                viewed.save(saved, flags=raw.FPDF_REMOVE_SECURITY)
                data = saved.getvalue()
            document = ParsedPdf(data)
            document.page(1)
            size = viewed.get_page_size(0)
        except LimitError:
            raise
        except Exception as error:  # the parser lets through whatever a damaged file causes
            raise ExtractionError(_DAMAGED) from error
        title = ""
        with suppress(UnicodeError):
            title = viewed.get_metadata_value("Title").strip()
        return Source(document, len(viewed), size, title, _page_labels(viewed))


def _page_labels(pdf: pdfium.PdfDocument) -> dict[int, str]:
    labels = {}
    with suppress(UnicodeError):
        for index in range(len(pdf)):
            if not raw.FPDF_GetPageLabel(pdf, index, None, 0):  # the file declares none
                break
            labels[index + 1] = clean_text(pdf.get_page_label(index))[:_LONGEST_LABEL]
    return labels
