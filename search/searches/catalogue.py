"""The library's documents as plain data, for pages and the API: their list, and what one holds."""

import re
from collections.abc import Iterable, Iterator
from typing import Any
from urllib.parse import quote

from django.core.paginator import Page
from django.db.models import Q, QuerySet
from django.urls import reverse

import extraction
from extraction.builder import clean_text
from search.classification.models import KIND, SUBJECT
from search.classification.verdicts import classify_missing
from search.formulas.readings import Hit
from search.library.access import Audience, listed_documents
from search.library.hits import load_hits
from search.library.models import Conversion, Document
from search.sources.addresses import host_of

_MOST_WORDS = 10
_PATH = re.compile(r"/|\w:\\|\\\\")
_CLASSIFYING_SECONDS = 2


def find_documents(words: str, origin: str, audience: Audience) -> QuerySet[Document]:
    """The latest first. Addresses hold the paths of local files, so only staff may search them."""
    documents = listed_documents(audience).order_by("-read_at", "-pk")
    for word in clean_text(words).split()[:_MOST_WORDS]:
        in_address = Q(url__icontains=quote(word, safe="/:#?&=%")) if audience == Audience.STAFF else Q()
        documents = documents.filter(Q(title__icontains=word) | in_address)
    return documents.filter(origin=origin) if origin else documents


def described(documents: Iterable[Document], *, with_paths: bool) -> list[dict[str, Any]]:
    """Without `with_paths`, a local file's address is that of our page for it, and no warning names a path."""
    documents = list(documents)
    originals = [document.original_id for document in documents]
    conversions = Conversion.objects.filter(original__in=originals)
    columns = ("original", "format", "page_count", "formula_count", "warnings")
    facts = {row["original"]: row for row in conversions.values(*columns)}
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
                    "formula_count": conversion["formula_count"],
                    "warnings": [each for each in conversion["warnings"] if with_paths or not _PATH.search(each)],
                    "public": document.is_public,
                    "gone": document.is_gone,
                    "credit": document.credit,
                    "read_at": document.read_at.isoformat(),
                }
            )
    return descriptions


def formulas_in(document_id: int, page: int, size: int) -> tuple[list[dict[str, Any]], bool]:
    """A page of them, and whether more follow."""
    for hit in load_hits([document_id]):
        document, table = hit.reading.document, hit.reading.table
        formulas = [
            {"index": index, "key": table.key(index), **document.formula_as_json(table[index])}
            for index in range(len(table))[(page - 1) * size : page * size]
        ]
        for formula in formulas:
            del formula["image_url"]  # in a local document it may be a path
        return formulas, page * size < len(table)
    return [], False


def paragraphs(hit: Hit, page: "Page[int]") -> Iterator[dict[str, Any]]:
    """From the paragraph of the page's first formula, to that of its last or up to the next page's."""
    document = hit.reading.document
    text, formulas = document.text, document.formulas
    start = text.rfind("\n", 0, formulas[page[0]].offset) + 1 if page.has_previous() else 0
    end = len(text)
    if page.has_next():
        end = max(text.rfind("\n", 0, formulas[page[-1] + 1].offset), f"{text}\n".find("\n", formulas[page[-1]].offset))
    headings = {heading.start: heading for heading in document.headings}
    indices = {formula.offset: index for index, formula in enumerate(formulas)}
    for line in text[start:end].split("\n"):
        parts = [
            _formula_part(hit, indices[part.offset]) if isinstance(part, extraction.Formula) else {"text": part}
            for part in document.passage(start, start + len(line))
        ]
        if parts and not (start == 0 and line == document.title):
            yield {"tag": f"h{min(max(headings[start].level, 2), 4)}" if start in headings else "p", "parts": parts}
        start += len(line) + 1


def _formula_part(hit: Hit, index: int) -> dict[str, Any]:
    formula, key = hit.reading.document.formulas[index], hit.reading.table.key(index)
    return {"formula": formula, "index": index, "key": key, "has_picture": formula.is_crop or key in hit.pictures}
