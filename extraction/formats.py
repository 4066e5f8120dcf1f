"""What kind of document some bytes are."""

import re
from pathlib import PurePosixPath

from extraction.document import Format
from extraction.errors import ExtractionError

_HEAD_LENGTH = 4096
_UTF16_MARKS = (b"\xff\xfe", b"\xfe\xff")
_SIGNATURES: dict[Format, re.Pattern[bytes]] = {
    "html": re.compile(
        rb"\A\W*?(?:<\?xml[^>]*>\s*|<!--.*?-->\s*){0,8}<(?:!doctype\s+html|html|head|body)\b", re.I | re.S
    ),
    "pdf": re.compile(rb"\A.{0,1024}?%PDF-\d\.\d\s*(?:%|\d+\s+\d+\s+obj)|\A\s*%PDF-", re.S),
    "notebook": re.compile(rb'\A[^\w{]*\{\s*"(?:cells|nbformat|metadata)"'),
    "latex": re.compile(rb"\A[^\w%\\]*(?:%[^\n]*\n\s*)*\\(?:documentclass|documentstyle)\b"),
}
# Markdown, a LaTeX chapter and an HTML fragment have no signature; only their name or declared type tells them apart.
SUFFIXES: dict[str, Format] = {
    **dict.fromkeys((".html", ".htm", ".xhtml", ".shtml"), "html"),
    **dict.fromkeys((".md", ".markdown", ".mdx", ".rmd", ".qmd"), "markdown"),
    **dict.fromkeys((".tex", ".latex", ".ltx"), "latex"),
    ".ipynb": "notebook",
    ".txt": "text",
    ".pdf": "pdf",
}
_CONTENT_TYPES: dict[str, Format] = {
    "text/html": "html",
    "application/xhtml+xml": "html",
    "text/markdown": "markdown",
    "text/x-tex": "latex",
    "application/x-tex": "latex",
    "application/pdf": "pdf",
}
_STARTS_WITH_TAG = re.compile(rb"\A\W*?<(?:[a-z][\w:-]*[\s/>]|!--)", re.I)


def detect_format(data: bytes, name: str = "", content_type: str = "") -> Format:
    """The content decides; the declared type and the name only settle what it leaves open."""
    if not data.strip():
        raise ExtractionError("The file is empty.")
    head = data[:_HEAD_LENGTH]
    if head.startswith(_UTF16_MARKS):
        head = head.replace(b"\0", b"")
    for format, signature in _SIGNATURES.items():
        if signature.match(head):
            return format
    declared = _CONTENT_TYPES.get(content_type.partition(";")[0].strip().lower())
    hint = declared or SUFFIXES.get(PurePosixPath(name).suffix.lower())
    if hint in (None, "pdf") and _STARTS_WITH_TAG.match(head):
        return "html"
    if hint == "pdf":
        raise ExtractionError("The file is not a PDF: it lacks the PDF header.")
    if b"\0" in head:
        raise ExtractionError("The file is not PDF, HTML, Markdown, LaTeX, a notebook or plain text.")
    return hint or "text"
