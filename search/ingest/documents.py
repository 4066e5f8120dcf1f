"""Add one document to the library, whoever brought it: a person, a crawl or a search."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from django.utils import timezone

from extraction import ExtractionError
from search.classification.verdicts import record
from search.ingest.files import File, name_at
from search.ingest.originals import Draft, keep, read
from search.ingest.outcomes import Outcome, Status
from search.ingest.pictures import copy_pictures, missing_pictures
from search.library.conversions import stored_reading
from search.library.documents import drop_unused, writing
from search.library.models import Conversion, Document
from search.library.successors import record_edit
from search.ranking.evidence import Query
from search.runtime.tasks import Steps
from search.sources.base import Fetched

WEB, OWN = Document.Origin.WEB, Document.Origin.OWN


@dataclass(frozen=True, slots=True)
class Entry:
    """What is known of a document before it is read. Its own title, if it has one, wins over `title`.

    `publish` is a person's wish that visitors see it. For a new address, `former` is given the content's hash, and
    names the document that has moved there. A local file's images may be read from within `folder`.
    """

    url: str
    origin: Document.Origin
    title: str = ""
    credit: str = ""
    may_show_pages: bool = True
    publish: bool = False
    is_added_by_hand: bool = False
    former: Callable[[str], Document | None] = lambda _: None
    folder: Path | None = None


def add_document(entry: Entry, content: Fetched, query: Query | None = None) -> Steps[Outcome]:
    """Store a document, or replace the one at its address. For a `query`, only what its answer needs is read now.

    Raises ExtractionError, and then changes nothing.
    """
    file = File.at(content.url, content.body, content.content_type)
    while True:  # again only if another writer changed the same original meanwhile
        draft = yield from read(file, entry.url, query)
        with writing():
            if conversion := keep(file, draft, query):
                document, outcome = catalogue(entry, content, conversion, draft)
                break
    if entry.origin == OWN and (draft is None or draft.segment.reading.table.has_images):
        yield from copy_pictures(document, missing_pictures(document), math.inf, entry.folder)
    return outcome


def outcome_of(entry: Entry, content: Fetched) -> Steps[Outcome]:
    """For one document of many, whose failure is only reported."""
    try:
        return (yield from add_document(entry, content))
    except ExtractionError as error:
        return Outcome(entry.url, "failed", error=str(error))


def document_at(url: str) -> Document | None:
    return next(iter(Document.objects.raw("SELECT * FROM library_document WHERE url = %s", [url])), None)


def catalogue(entry: Entry, content: Fetched, conversion: Conversion, draft: Draft | None) -> tuple[Document, Outcome]:
    """Make the entry's address lead to a stored original. The caller holds a transaction."""
    sha256 = conversion.original_id
    document = document_at(entry.url) or entry.former(sha256) or Document(url=entry.url)
    if document.origin == OWN and entry.origin == WEB:  # a person added it during the download
        drop_unused([sha256])
        return document, Outcome(entry.url, "unchanged", document=document.pk, url=entry.url)
    if entry.origin == OWN and conversion.format in ("pdf", "picture") and not conversion.text_length:
        kind = "PDF" if conversion.format == "pdf" else "picture"
        raise ExtractionError(" ".join([f"No text could be read in this {kind}.", *conversion.warnings]))
    status, replaced = _status(document, entry, sha256), document.original_id
    if status != "unchanged" or draft:
        document.title = conversion.title or entry.title or name_at(content.url) or entry.url
        document.credit = entry.credit or content.credit
        document.may_show_pages = entry.may_show_pages and content.may_show_pages
        document.original_id, document.base_url, document.read_at = sha256, content.url, timezone.now()
    if status == "moved" and replaced != sha256:  # likeness is no ground for publishing another file
        document.is_public = document.is_switched = False
    _set_visibility(document, entry.publish, content.is_from_open_web)
    document.url, document.origin, document.is_gone = entry.url, entry.origin, False
    document.is_added_by_hand |= entry.is_added_by_hand
    document.save()
    if draft and draft.segment.classes:
        record(document, conversion, *draft.segment.classes)
    if replaced and replaced != sha256:
        _supersede(document, replaced)
    formulas, warnings = conversion.formula_count, tuple(conversion.warnings)
    return document, Outcome(entry.url, status, formulas, warnings, document=document.pk, url=entry.url)


def _status(document: Document, entry: Entry, sha256: str) -> Status:
    if document.url != entry.url:
        return "moved"
    if document.origin != OWN or document.is_gone:
        return "added"
    return "unchanged" if document.original_id == sha256 else "updated"


def _set_visibility(document: Document, publish: bool, is_from_open_web: bool) -> None:
    has_left_the_open_web = document.is_from_open_web and not is_from_open_web
    if publish:
        document.is_public = document.is_switched = True
    elif has_left_the_open_web and document.is_public:  # whoever published it had another page in mind
        document.is_public = document.is_switched = False
    elif is_from_open_web and not document.is_switched:
        document.is_public = True
    document.is_from_open_web = is_from_open_web


def _supersede(document: Document, replaced: str) -> None:
    if document.origin != WEB and (old := stored_reading(replaced)) and (new := stored_reading(document.original_id)):
        record_edit(document, old, new)
    document.pictures.all().delete()
    drop_unused([replaced])
