"""The way in: any document to a Document."""

from os import PathLike
from pathlib import Path

from extraction import limits
from extraction.document import Document
from extraction.formats import detect_format

# Raise this when a reader's output changes: stored documents are then read again.
READER_VERSION = 1


def extract(source: bytes | str | PathLike[str], *, name: str = "", content_type: str = "") -> Document:
    """Read the formulas and prose of a PDF, HTML, Markdown, LaTeX, notebook, mail or plain text document.

    `source` is a path or the document's bytes. With bytes, a file `name` or an HTTP `content_type` tells
    the text formats apart. Raises ExtractionError for a document that cannot be read, and OSError for a bad path.
    """
    if not isinstance(source, bytes):
        return extract(read_file(Path(source)), name=name or Path(source).name, content_type=content_type)
    limits.FILE_BYTES.check(len(source))
    # Each reader is imported on first use, as together they would slow the start of every command.
    match detect_format(source, name, content_type):
        case "pdf":
            from extraction.pdf import read_pdf

            return read_pdf(source)
        case "html":
            from extraction.html import read_html

            return read_html(source, content_type=content_type)
        case "mail":
            from extraction.text.mail import read_mail

            return read_mail(source)
        case text_format:
            from extraction.text import read_latex, read_markdown, read_notebook, read_plain

            if text_format != "notebook":  # which is mostly pictures
                limits.TEXT_BYTES.check(len(source))
            readers = {"markdown": read_markdown, "latex": read_latex, "notebook": read_notebook, "text": read_plain}
            return readers[text_format](source)


def read_file(path: Path) -> bytes:
    """Stops just past the limit, since a pipe does not tell its size."""
    limits.FILE_BYTES.check(path.stat().st_size)
    with path.open("rb") as file:
        return file.read(limits.FILE_BYTES.most + 1)
