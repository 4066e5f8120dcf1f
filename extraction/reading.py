"""The way in: any document to a Document."""

from importlib import import_module
from os import PathLike
from pathlib import Path

from extraction import limits
from extraction.archive import Archive, is_archive, main_file
from extraction.document import Document, Format
from extraction.errors import ExtractionError
from extraction.formats import archive_format, detect_format
from extraction.project import bundle, folder_opener, read_project

# Raise this when a reader's output changes: stored documents are then read again.
READER_VERSION = 2

# Each reader is imported on first use, as together they would slow the start of every command.
_TEXT_READERS: dict[Format, tuple[str, str]] = {
    "markdown": ("text.markdown", "read_markdown"),
    "latex": ("text.latex", "read_latex"),
    "notebook": ("text.notebook", "read_notebook"),
    "text": ("text.plain", "read_plain"),
    "rst": ("markup.rst", "read_rst"),
    "asciidoc": ("markup.asciidoc", "read_asciidoc"),
    "mediawiki": ("markup.mediawiki", "read_mediawiki"),
    "org": ("markup.org", "read_org"),
    "typst": ("markup.typst", "read_typst"),
}
_PACKAGE_READERS: dict[Format, tuple[str, str]] = {
    "docx": ("office.word", "read_docx"),
    "pptx": ("office.powerpoint", "read_pptx"),
    "odt": ("office.opendocument", "read_odt"),
    "odp": ("office.opendocument", "read_odp"),
    "epub": ("office.epub", "read_epub"),
}


def extract(source: bytes | str | PathLike[str], *, name: str = "", content_type: str = "") -> Document:
    """Read the formulas and prose of a PDF, a web page, an office file, a book, mail, a notebook or marked-up text.

    `source` is a path or the document's bytes. With bytes, a file `name` or an HTTP `content_type` tells
    the text formats apart. With a path, LaTeX and Markdown are read with the files that they need from their folder.
    Raises ExtractionError for a document that cannot be read, and OSError for a bad path.
    """
    if not isinstance(source, bytes):
        path = Path(source)
        whole = bundle(name or path.name, read_file(path), folder_opener(path.parent))
        return extract(whole.data, name=name or path.name, content_type=content_type)
    limits.FILE_BYTES.check(len(source))
    if is_archive(source):
        archive = Archive(source)
        reader = None if main_file(archive) else _PACKAGE_READERS.get(archive_format(archive))
        return _read(reader, archive) if reader else read_project(archive)
    match detect_format(source, name, content_type):
        case "pdf":
            from extraction.ocr.scans import scan_reader
            from extraction.pdf import read_pdf

            return read_pdf(source, scans=scan_reader(source))
        case "picture":
            from extraction.ocr.scans import read_picture

            return read_picture(source)
        case "html":
            from extraction.html import read_html

            return read_html(source, content_type=content_type)
        case "mail":
            from extraction.text.mail import read_mail

            return read_mail(source)
        case text_format:
            if text_format != "notebook":  # which is mostly pictures
                limits.TEXT_BYTES.check(len(source))
            return _read(_TEXT_READERS[text_format], source)


def _read(reader: tuple[str, str], source: bytes | Archive) -> Document:
    module, function = reader
    try:
        document: Document = getattr(import_module(f"extraction.{module}"), function)(source)
    except RecursionError as error:  # in a parser that is not ours
        raise ExtractionError("The document is nested too deeply to be read.") from error
    return document


def read_file(path: Path) -> bytes:
    """Stops just past the limit, since a pipe does not tell its size."""
    limits.FILE_BYTES.check(path.stat().st_size)
    with path.open("rb") as file:
        return file.read(limits.FILE_BYTES.most + 1)
