"""EPUB books: the web pages of the spine, in its order."""

import base64
import mimetypes
from dataclasses import replace

from extraction.archive import Archive
from extraction.document import Document, Formula
from extraction.errors import ExtractionError
from extraction.html import read_html
from extraction.office import parts
from extraction.text.joining import joined

_LARGEST_PICTURE = 200_000  # bytes; a larger one is no formula


def read_epub(archive: Archive) -> Document:
    root = parts.part(archive, "META-INF/container.xml").find("rootfiles/rootfile")
    name = parts.linked("", "" if root is None else root.get("full-path", ""))
    package = parts.part(archive, name)
    items = {item.get("id"): item for item in package.iterfind("manifest/item")}
    spine = dict.fromkeys(
        parts.linked(name, item.get("href", ""))
        for reference in package.iterfind("spine/itemref")
        if (item := items.get(reference.get("idref"))) is not None
        and "html" in item.get("media-type", "html")
        and "nav" not in item.get("properties", "").split()
    )
    locked = parts.optional_part(archive, "META-INF/encryption.xml").iter("cipherreference")
    if any(parts.linked("", each.get("uri", "")) in spine for each in locked):
        raise ExtractionError("The book is locked by its seller (DRM), so it cannot be read.")
    chapters = [_chapter(archive, chapter) for chapter in spine]
    title = " ".join((package.findtext("metadata//title") or "").split())
    return joined("epub", title or next((each.title for each in chapters if each.title), ""), chapters)


def _chapter(archive: Archive, name: str) -> Document:
    if (data := archive.read(name)) is None:
        return Document("epub", "", "", (), warnings=(f"The chapter {name} is missing from the book.",))
    page = read_html(data, content_type="application/xhtml+xml")
    return replace(page, formulas=[_with_picture(each, archive, name) for each in page.formulas])


def _with_picture(formula: Formula, archive: Archive, chapter: str) -> Formula:
    """A picture's address means nothing outside the book, so the formula carries the picture itself."""
    if not formula.image_url or formula.image_url.startswith("data:"):
        return formula
    name = parts.linked(chapter, formula.image_url)
    data = archive.read(name) or b""
    encoded = base64.b64encode(data if len(data) <= _LARGEST_PICTURE else b"").decode()
    return replace(formula, image_url=f"data:{mimetypes.guess_type(name)[0] or ''};base64,{encoded}")
