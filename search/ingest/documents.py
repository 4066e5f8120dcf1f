"""Add one document to the library, whoever brought it: a person, a crawl or a search."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from django.utils import timezone

from extraction import ExtractionError
from search.ingest.originals import File, keep, read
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
    file = File.of(content)
    while True:  # again only if another writer changed the same original meanwhile
        segment = yield from read(file, query)
        with writing():
            if keep(file, segment, query):
                document, outcome = catalogue(entry, content, file, is_read_anew=segment is not None)
                break
    if entry.origin == OWN:
        yield from copy_pictures(document, missing_pictures(document), math.inf, entry.folder)
    return outcome


def outcome_of(entry: Entry, content: Fetched) -> Steps[Outcome]:
    """For one document of many, whose failure is only reported."""
    try:
        return (yield from add_document(entry, content))
    except ExtractionError as error:
        return Outcome(entry.url, "failed", error=str(error))


def catalogue(entry: Entry, content: Fetched, file: File, *, is_read_anew: bool) -> tuple[Document, Outcome]:
    """Make the entry's address lead to a stored original. The caller holds a transaction."""
    document = Document.objects.filter(url=entry.url).first() or entry.former(file.sha256) or Document(url=entry.url)
    if document.origin == OWN and entry.origin == WEB:  # a person added it during the download
        drop_unused([file.sha256])
        return document, Outcome(entry.url, "unchanged", document=document.pk, url=entry.url)
    conversion = Conversion.objects.only("title", "format", "text_length", "warnings").get(original=file.sha256)
    if entry.origin == OWN and conversion.format == "pdf" and not conversion.text_length:
        raise ExtractionError(" ".join(["No text could be read in this PDF.", *conversion.warnings]))
    status, replaced = _status(document, entry, file), document.original_id
    if status != "unchanged" or is_read_anew:
        document.title = conversion.title or entry.title or file.name or entry.url
        document.credit = entry.credit or content.credit
        document.may_show_pages = entry.may_show_pages and content.may_show_pages
        document.original_id, document.base_url, document.read_at = file.sha256, content.url, timezone.now()
    if status == "moved" and replaced != file.sha256:  # likeness is no ground for publishing another file
        document.is_public = document.is_switched = False
    _set_visibility(document, entry.publish, content.is_from_open_web)
    document.url, document.origin, document.is_gone = entry.url, entry.origin, False
    document.is_added_by_hand |= entry.is_added_by_hand
    document.save()
    if replaced and replaced != file.sha256:
        _supersede(document, replaced)
    formulas, warnings = conversion.formulas.count(), tuple(conversion.warnings)
    return document, Outcome(entry.url, status, formulas, warnings, document=document.pk, url=entry.url)


def _status(document: Document, entry: Entry, file: File) -> Status:
    if document.url != entry.url:
        return "moved"
    if document.origin != OWN or document.is_gone:
        return "added"
    return "unchanged" if document.original_id == file.sha256 else "updated"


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
