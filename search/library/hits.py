"""Stored documents, in the shape that ranking takes."""

import hashlib
from collections.abc import Sequence
from typing import NamedTuple

from django.db import connection
from django.db.models import QuerySet

from search.formulas.readings import Hit
from search.language.terms import Term
from search.library import text_index
from search.library.conversions import ReadingName, load_readings
from search.library.models import Document, Picture

# More than these, in the order of BM25, do not improve the results.
MOST_DOCUMENTS = 24
# In SQL, as a search asks it several times.
_STORED = """
    SELECT document.id, document.original_id, conversion.id, conversion.pages IS NULL, url, document.title, origin,
        credit, EXISTS (SELECT 1 FROM library_picture WHERE document_id = document.id)
    FROM library_document document
    LEFT JOIN library_conversion conversion ON conversion.original_id = document.original_id
    WHERE document.id IN ({})
"""
# Each part is answered from an index alone. The ids are listed, since two sets of them may have the same sums.
_STAMP = """
    SELECT is_public, is_gone, {joined}(CAST(id AS text), ' '),
        (SELECT max(read_at) FROM library_document), (SELECT max(id) FROM library_picture),
        (SELECT max(id) FROM library_conversion), (SELECT count(*) FROM library_conversion WHERE NOT is_filed)
    FROM library_document GROUP BY is_public, is_gone ORDER BY is_public, is_gone
"""


class Stored(NamedTuple):
    """All of a hit but its reading, which costs far more to load."""

    document: int
    sha256: str
    conversion: int
    is_whole: bool
    url: str
    title: str
    origin: str
    credit: str
    pictures: dict[str, list[float]]

    @property
    def reading_name(self) -> ReadingName:
        return self.sha256, self.conversion


def search_library(term: Term, within: QuerySet[Document]) -> list[int]:
    return text_index.find_documents([term], within, MOST_DOCUMENTS)


def stored(documents: Sequence[int]) -> list[Stored]:
    """In the order given, leaving out documents that are gone and second copies of the same content."""
    if not documents:
        return []
    with connection.cursor() as cursor:
        cursor.execute(_STORED.format(", ".join(["%s"] * len(documents))), list(documents))
        rows = {row[0]: row for row in cursor.fetchall()}
    pictures = _pictures([pk for pk, *_, has_pictures in rows.values() if has_pictures])
    first: dict[str, Stored] = {}
    for pk, sha256, conversion, is_whole, url, title, origin, credit, _ in (rows[pk] for pk in documents if pk in rows):
        if sha256 not in first:
            first[sha256] = Stored(
                pk, sha256, conversion, bool(is_whole), url, title, origin, credit, pictures.get(pk, {})
            )
    return list(first.values())


def _pictures(documents: list[int]) -> dict[int, dict[str, list[float]]]:
    pictures: dict[int, dict[str, list[float]]] = {}
    if documents:
        copies = Picture.objects.filter(document__in=documents).order_by("pk")
        for pk, key, features in copies.values_list("document", "key", "features"):
            pictures.setdefault(pk, {})[key] = features
    return pictures


def hits_of(documents: Sequence[Stored]) -> list[Hit]:
    readings = load_readings([each.reading_name for each in documents])
    if not all(each.reading_name in readings for each in documents):  # converted again or removed this very moment
        documents = stored([each.document for each in documents])
        readings = load_readings([each.reading_name for each in documents])
    return [
        Hit(
            rank,
            readings[each.reading_name],
            each.url,
            each.title,
            each.document,
            each.origin,
            each.credit,
            each.pictures,
        )
        for rank, each in enumerate(each for each in documents if each.reading_name in readings)
    ]


def load_hits(documents: Sequence[int]) -> list[Hit]:
    return hits_of(stored(documents))


def library_stamp() -> str:
    """Changes whenever a document, a conversion or a picture does, or who may see it."""
    with connection.cursor() as cursor:
        cursor.execute(_STAMP.format(joined="group_concat" if connection.vendor == "sqlite" else "string_agg"))
        return hashlib.sha256(repr(cursor.fetchall()).encode()).hexdigest()
