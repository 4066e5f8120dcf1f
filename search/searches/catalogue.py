"""The library's documents as a list, for the staff's page and the API."""

import re
from collections.abc import Iterable
from typing import Any
from urllib.parse import quote

from django.db.models import Count, Q, QuerySet
from django.urls import reverse

from extraction.builder import clean_text
from search.classification.models import KIND, SUBJECT
from search.classification.verdicts import classify_missing
from search.library.access import Audience, listed_documents
from search.library.models import Conversion, Document, Formula
from search.sources.addresses import host_of

_MOST_WORDS = 10
_PATH = re.compile(r"/|\w:\\|\\\\")
_CLASSIFYING_SECONDS = 2


def find_documents(
    words: str = "", origin: str = "", *, in_addresses: bool, audience: Audience = Audience.STAFF
) -> QuerySet[Document]:
    """The latest first. Addresses hold the paths of local files, so only staff may search them."""
    documents = listed_documents(audience).order_by("-read_at", "-pk")
    for word in clean_text(words).split()[:_MOST_WORDS]:
        in_address = Q(url__icontains=quote(word, safe="/:#?&=%")) if in_addresses else Q()
        documents = documents.filter(Q(title__icontains=word) | in_address)
    return documents.filter(origin=origin) if origin else documents


def described(documents: Iterable[Document], *, with_paths: bool) -> list[dict[str, Any]]:
    """Without `with_paths`, a local file's address is that of our page for it, and no warning names a path."""
    documents = list(documents)
    originals = [document.original_id for document in documents]
    conversions = Conversion.objects.filter(original__in=originals)
    facts = {row["original"]: row for row in conversions.values("pk", "original", "format", "page_count", "warnings")}
    formulas = Formula.objects.filter(conversion__in=[row["pk"] for row in facts.values()])
    counts = dict(formulas.values_list("conversion").annotate(Count("pk")))
    ids = [document.pk for document in documents]
    classify_missing(ids, _CLASSIFYING_SECONDS)
    classes = {pk: rest for pk, *rest in Document.objects.filter(pk__in=ids).values_list("pk", SUBJECT, KIND)}
    descriptions = []
    for document in documents:
        if conversion := facts.get(document.original_id):  # or it was removed this very moment
            subject, kind = classes.get(document.pk, (None, None))
            link = document.url if host_of(document.url) else reverse("document", args=[document.pk])
            descriptions.append(
                {
                    "id": document.pk,
                    "title": document.title,
                    "url": link if document.url.startswith("file:") and not with_paths else document.url,
                    "link": link,
                    "origin": document.origin,
                    "format": conversion["format"],
                    "subject": subject or None,
                    "kind": kind or None,
                    "pages": conversion["page_count"],
                    "formula_count": counts.get(conversion["pk"], 0),
                    "warnings": [each for each in conversion["warnings"] if with_paths or not _PATH.search(each)],
                    "public": document.is_public,
                    "gone": document.is_gone,
                    "credit": document.credit,
                    "read_at": document.read_at.isoformat(),
                }
            )
    return descriptions
