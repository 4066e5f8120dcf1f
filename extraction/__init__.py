"""Read mathematics out of documents, as TeX. What this module exports is Termula's Python API."""

from extraction.document import FORMULA_MARK, Box, Document, Formula, Heading, Span
from extraction.errors import ExtractionError
from extraction.project import Bundle, bundle
from extraction.reading import READER_VERSION, extract

__all__ = [
    "FORMULA_MARK",
    "READER_VERSION",
    "Box",
    "Bundle",
    "Document",
    "ExtractionError",
    "Formula",
    "Heading",
    "Span",
    "bundle",
    "extract",
]
