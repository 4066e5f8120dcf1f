"""What kind of document some bytes are."""

import re
from codecs import BOM_UTF8
from pathlib import PurePosixPath

from extraction.archive import Archive, is_archive, main_file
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
    **dict.fromkeys((".eml", ".mbox"), "mail"),
    **dict.fromkeys((".docx", ".docm", ".dotx"), "docx"),
    **dict.fromkeys((".pptx", ".pptm", ".ppsx"), "pptx"),
    **dict.fromkeys((".rst", ".rest"), "rst"),
    **dict.fromkeys((".adoc", ".asciidoc"), "asciidoc"),
    **dict.fromkeys((".wiki", ".mediawiki", ".wikitext"), "mediawiki"),
    ".odt": "odt",
    ".odp": "odp",
    ".epub": "epub",
    ".org": "org",
    ".typ": "typst",
    ".ipynb": "notebook",
    ".txt": "text",
    ".pdf": "pdf",
}
# An archive may hold a LaTeX project, or anything else.
ARCHIVE_SUFFIXES = (".zip", ".tar", ".gz", ".tgz")
# Not among the SUFFIXES, since the pictures in a folder are mostly the figures of its documents.
_PICTURE_SUFFIXES = (".png", ".jpg", ".jpeg", ".gif", ".webp", ".heic", ".tif", ".tiff", ".bmp")
_CONTENT_TYPES: dict[str, Format] = {
    "application/vnd.openxmlformats-officedocument.wordprocessingml.document": "docx",
    "application/vnd.openxmlformats-officedocument.presentationml.presentation": "pptx",
    "application/vnd.oasis.opendocument.text": "odt",
    "application/vnd.oasis.opendocument.presentation": "odp",
    "application/epub+zip": "epub",
    "text/x-rst": "rst",
    "text/prs.fallenstein.rst": "rst",
    "text/asciidoc": "asciidoc",
    "text/x-wiki": "mediawiki",
    "text/org": "org",
    "text/vnd.typst": "typst",
    "text/html": "html",
    "application/xhtml+xml": "html",
    "text/markdown": "markdown",
    "text/x-tex": "latex",
    "application/x-tex": "latex",
    "application/pdf": "pdf",
    "message/rfc822": "mail",
    "application/mbox": "mail",
}
_PACKAGES: dict[Format, str] = {
    "docx": "Word",
    "pptx": "PowerPoint",
    "odt": "OpenDocument",
    "odp": "OpenDocument",
    "epub": "EPUB",
}
_COMPOUND_FILE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"  # Office before 2007, and any locked file since
_STARTS_WITH_TAG = re.compile(rb"\A\W*?<(?:[a-z][\w:-]*[\s/>]|!--)", re.I)

# Servers put many kilobytes of their own headers above the sender's.
_MAIL_HEAD_LENGTH = 65_536
_HEADERS = re.compile(rb"(?:[\w-]++:.*+\n(?:[ \t].*+\n)*+)++")
_HEADER_NAME = re.compile(rb"^[\w-]+", re.MULTILINE)
_TRANSPORT_HEADERS = frozenset({b"received", b"return-path", b"delivered-to", b"message-id", b"mime-version"})
_LETTER_HEADERS = frozenset({b"from", b"subject", b"date"})
# The line that opens each message of an mbox. A sentence that starts with "From" has no time and no header under it.
MAILBOX_SEPARATOR = (
    rb"From [^\n]{0,200}(?:\d:\d\d[^\n]{0,40}\n[\w-]+|\n(?:from|subject|date|message-id|received|return-path)):"
)
# A title or a stray line may stand above the first message. With no TeX or markup in it, it costs nothing to drop.
_MAILBOX = re.compile(rb"\s*+(?:[^\n$\\<`]{1,300}+\n\s*+){0,3}?(?=From )(?=(?i:%s))" % MAILBOX_SEPARATOR)
# A stray NUL is padding from an export. Binary files have other control codes too, and UTF-16 has a NUL a letter.
_BINARY = re.compile(rb"[\x01-\x07\x0e-\x1a]|(?:\0[^\0]){4}|\A\0")


def is_picture(data: bytes) -> bool:
    """Whether the bytes are a PNG or a JPEG."""
    return data.startswith((b"\x89PNG\r\n\x1a\n", b"\xff\xd8\xff"))


def is_mailbox(data: bytes) -> bool:
    """Whether the bytes are an mbox archive."""
    return _MAILBOX.match(_mail_head(data)) is not None and not is_message(data)


def from_first_message(archive: bytes) -> bytes:
    """Without what stands above that. The archive has plain line ends and no byte order mark."""
    above = _MAILBOX.match(archive)
    return archive[above.end() :] if above else archive


def is_message(data: bytes) -> bool:
    """Whether the bytes open with the headers of a mail message."""
    headers = _HEADERS.match(_mail_head(data) + b"\n")
    names = set(_HEADER_NAME.findall(headers[0].lower())) if headers else set()
    is_sent = b"from" in names or not names.isdisjoint(_TRANSPORT_HEADERS)
    return is_sent and len(names & (_TRANSPORT_HEADERS | _LETTER_HEADERS)) > 1


def _mail_head(data: bytes) -> bytes:
    head = data[:_MAIL_HEAD_LENGTH]
    if head.startswith(_UTF16_MARKS):
        head = head[2:].replace(b"\0", b"")
    head = head.removeprefix(BOM_UTF8).lstrip()
    return re.sub(rb"\r\r*\n?", b"\n", head) if b"\r" in head else head


def detect_format(data: bytes, name: str = "", content_type: str = "") -> Format:
    """The content decides; the declared type and the name only settle what it leaves open."""
    if not data.strip():
        raise ExtractionError("The file is empty.")
    if is_picture(data):
        return "picture"
    if is_archive(data):  # only a zip has a directory, which can be read without unpacking it all
        return archive_format(Archive(data)) if data.startswith(b"PK") else "latex"
    if data.startswith(_COMPOUND_FILE):
        if "EncryptedPackage".encode("utf-16-le") in data:
            raise ExtractionError("The file is locked with a password. Save a copy without one.")
        raise ExtractionError("The file is in an old format of Office. Save it as .docx or .pptx.")
    if is_mailbox(data) or is_message(data):
        return "mail"
    head = data[:_HEAD_LENGTH]
    if head.startswith(_UTF16_MARKS):
        head = head.replace(b"\0", b"")
    for format, signature in _SIGNATURES.items():
        if signature.match(head):
            return format
    declared = _CONTENT_TYPES.get(content_type.partition(";")[0].strip().lower())
    hint = declared or SUFFIXES.get(PurePosixPath(name).suffix.lower())
    if hint in (None, "pdf", *_PACKAGES) and _STARTS_WITH_TAG.match(head):
        return "html"
    if hint == "pdf":
        raise ExtractionError("The file is not a PDF: it lacks the PDF header.")
    if hint in _PACKAGES:
        raise ExtractionError(f"The file is not a whole {_PACKAGES[hint]} file: it is no zip archive.")
    if hint is None and PurePosixPath(name).suffix.lower() in _PICTURE_SUFFIXES:
        raise ExtractionError("Of pictures, only PNG and JPEG are read, and the file is neither.")
    if b"\0" in head and (hint is None or _BINARY.search(head)):
        raise ExtractionError("The file is not PDF, HTML, an office document, a book, an archive or text.")
    return hint or "text"


def archive_format(archive: Archive) -> Format:
    """Any archive that is no known package is taken for a project."""
    if main := main_file(archive):
        return SUFFIXES.get(PurePosixPath(main).suffix.lower(), "latex")
    if archive.find("[Content_Types].xml"):
        folders = {name.partition("/")[0].lower() for name in archive.names}
        if folders.isdisjoint(("word", "ppt")):
            raise ExtractionError("Of Office's files, only those of Word and PowerPoint are read.")
        return "docx" if "word" in folders else "pptx"
    if archive.find("META-INF/container.xml"):
        return "epub"
    kind = (archive.read("mimetype") or b"")[:99].decode(errors="replace").strip()
    if kind.startswith("application/vnd.oasis"):
        if (format := _CONTENT_TYPES.get(kind.removesuffix("-template"))) is None:
            raise ExtractionError("Of OpenDocument's files, only texts and presentations are read.")
        return format
    return "latex"
