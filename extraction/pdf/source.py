"""Opens a PDF, or says in plain words why it cannot be opened."""

import io
import logging

import playa
import pypdfium2 as pdfium
import pypdfium2.raw as raw

from extraction.errors import ExtractionError

# The parser logs each oddity that it works around, which is nothing that a reader of ours can act on.
logging.getLogger("playa").setLevel(logging.CRITICAL)


def open_for_viewing(data: bytes) -> pdfium.PdfDocument:
    if not data.strip():
        raise ExtractionError("The file is empty.")
    try:
        return pdfium.PdfDocument(data)
    except pdfium.PdfiumError as error:
        if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            raise ExtractionError("The PDF is protected by a password.") from error
        if b"%PDF" not in data[:1024]:
            raise ExtractionError("The file is not a PDF.") from error
        if b"%%EOF" not in data[-1024:]:
            raise ExtractionError("The PDF is cut off: its end is missing.") from error
        raise ExtractionError("The PDF is damaged and cannot be opened.") from error


def open_for_parsing(data: bytes, viewed: pdfium.PdfDocument) -> playa.Document:
    """A file that is encrypted or was mended on opening is parsed as PDFium saves it."""
    if raw.FPDF_GetSecurityHandlerRevision(viewed) >= 0 or not raw.FPDF_DocumentHasValidCrossReferenceTable(viewed):
        saved = io.BytesIO()
        viewed.save(saved, flags=raw.FPDF_REMOVE_SECURITY)
        data = saved.getvalue()
    try:
        document = playa.parse(data)
        document.pages[0]
    except Exception as error:  # the parser lets through whatever a damaged file causes
        raise ExtractionError("The PDF is damaged and cannot be opened.") from error
    return document
