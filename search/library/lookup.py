"""Stored documents, in the shape that ranking takes."""

from collections.abc import Sequence

from django.conf import settings
from django.db.models import Count, Max, QuerySet

from search.language.terms import Term
from search.library import index
from search.library.conversions import load_reading
from search.library.models import Conversion, Document, Picture
from search.ranking.evidence import Hit

MOST_DOCUMENTS = 100


def searchable_documents() -> QuerySet[Document]:
    return (
        Document.objects.all() if settings.TERMULA.samples else Document.objects.exclude(origin=Document.Origin.SAMPLE)
    )


def search_library(term: Term, within: QuerySet[Document] | None = None) -> list[int]:
    return index.find_documents(term, searchable_documents() if within is None else within, MOST_DOCUMENTS)


def load_hits(documents: Sequence[int]) -> list[Hit]:
    """In the order given, leaving out documents that are gone and second copies of the same content."""
    fields = ("pk", "original", "original__conversion__reader_version", "url", "title", "origin", "credit")
    rows = {row[0]: row for row in Document.objects.filter(pk__in=documents).values_list(*fields)}
    pictures: dict[int, dict[str, list[float]]] = {}
    for pk, key, features in Picture.objects.filter(document__in=documents).values_list("document", "key", "features"):
        pictures.setdefault(pk, {})[key] = features
    hits: dict[str, Hit] = {}
    for pk, sha256, version, url, title, origin, credit in (rows[pk] for pk in documents if pk in rows):
        if sha256 not in hits:
            try:
                reading = load_reading(sha256, version)
            except Conversion.DoesNotExist:
                continue  # removed this very moment
            hits[sha256] = Hit(len(hits), reading, url, title, pk, origin, credit, pictures.get(pk, {}))
    return list(hits.values())


def library_stamp() -> str:
    """Changes whenever a document, a conversion or a picture does."""
    stamps = (
        Document.objects.aggregate(Count("pk"), Max("read_at")),
        Conversion.objects.aggregate(Max("pk")),
        Picture.objects.aggregate(Max("pk")),
    )
    return " ".join(str(value) for stamp in stamps for value in stamp.values())
