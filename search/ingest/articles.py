"""The pages of an archive as documents of the library."""

from dataclasses import replace

from django.db.models import Exists, OuterRef

from search.ingest.documents import OWN, WEB, Entry, catalogue
from search.ingest.items import web_item
from search.ingest.originals import Draft, keep
from search.ingest.outcomes import Outcome
from search.ingest.zim import Failure, Page
from search.library.conversions import replace_conversion
from search.library.databases.packing import pack
from search.library.models import Archive, Article, Document, Name
from search.library.names import names_of_documents, with_names
from search.sources.base import Fetched

_KEPT = "The library keeps the document that it has at this address."


def save_batch(archive: Archive, batch: list[Page | Failure]) -> list[Outcome]:
    """The caller holds a transaction."""
    if not batch:
        return []
    archive.refresh_from_db(fields=["is_public"])
    urls = [web_item(page.url).url or (page.url if page.url.startswith("zim:") else "") for page in batch]
    holders = Article.objects.filter(document=OuterRef("pk"))
    known = Document.objects.filter(url__in=urls).annotate(
        is_article=Exists(holders),
        is_ours=Exists(holders.filter(archive=archive)),
        is_published=Exists(holders.filter(archive__is_public=True)),
    )
    stored = {document.url: document for document in known}
    outcomes, held = [], set()
    for url, page in zip(urls, batch, strict=True):
        document = stored.get(url)
        if isinstance(page, Failure) or not url:
            outcome = _failure(archive, page)
            held |= {document.pk} if document and document.is_ours else set()  # it keeps its earlier version
        elif document and document.origin == OWN and (document.is_added_by_hand or not document.is_article):
            outcome = Outcome(page.title, "skipped", error=_KEPT, url=url)
        elif document and document.is_published and not archive.is_public:
            outcome = Outcome(page.title, "repeated", document=document.pk, url=url)  # or private words would show
        else:
            if document and document.origin == WEB and document.is_public and not archive.is_public:
                Document.objects.filter(pk=document.pk).update(is_public=False, is_switched=False)
            # What staff have hidden stays hidden in a new edition.
            publish = archive.is_public and not (document and document.is_switched and not document.is_public)
            outcome = _save(page, Entry(url, OWN, page.title, page.credit, publish=publish))
        held |= {outcome.document} if outcome.document else set()
        outcomes.append(replace(outcome, source=f"{archive.path}, {outcome.source}"))
    articles = [Article(archive=archive, document_id=pk, uuid=archive.uuid) for pk in held]
    unique = ["archive", "document"]
    Article.objects.bulk_create(articles, update_conflicts=True, unique_fields=unique, update_fields=["uuid"])
    return outcomes


def _failure(archive: Archive, page: Page | Failure) -> Outcome:
    if isinstance(page, Page):
        return Outcome(page.title, "failed", error="The address that it gives as its own is not well-formed.")
    if not page.url:
        Archive.objects.filter(pk=archive.pk).update(is_damaged=True)
    return Outcome(page.entry, "failed", error=page.error)


def _save(page: Page, entry: Entry) -> Outcome:
    draft = Draft(with_names(page.segment, page.names), pack(page.file.data))
    conversion = keep(page.file, draft, None)
    assert conversion  # a whole reading always suffices
    document, outcome = catalogue(entry, Fetched(entry.url, page.file.data, page.file.content_type), conversion, draft)
    earlier = [] if outcome.status == "added" else names_of_documents([document.pk]).get(document.pk, [])
    if earlier != page.names:
        if outcome.status == "unchanged":  # the index must learn the new names all the same
            replace_conversion(page.file.sha256, draft.segment)
        if earlier:
            document.names.all().delete()
        Name.objects.bulk_create(Name(document=document, text=name) for name in page.names)
    return replace(outcome, source=page.title)
