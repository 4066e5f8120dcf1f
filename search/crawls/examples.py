"""The documents of labelled crawls, as examples for a classifier."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from extraction import Document
from search.crawls.models import Page
from search.library.hits import load_hits

_SPECIAL_TO_TEX = re.compile(r"[$%]")


@dataclass(frozen=True, slots=True)
class Labelled:
    """`disputed` are the addresses of what listings of several classes lead to, such as a site's "About" page."""

    labels: dict[int, str]
    disputed: list[str]


def labelled_documents(only: str | None = None) -> Labelled:
    """One document for each content."""
    pages = Page.objects.exclude(crawl__label="").exclude(document=None).order_by("pk")
    if only:
        pages = pages.filter(document__original__conversion__format=only)
    first: dict[str, tuple[int, str, str]] = {}
    classes = defaultdict[str, set[str]](set)
    for content, document, url, label in pages.values_list("document__original", "document", "url", "crawl__label"):
        first.setdefault(content, (document, url, label))
        classes[content].add(label.casefold())
    return Labelled(
        {document: label for content, (document, _, label) in first.items() if len(classes[content]) == 1},
        [url for content, (_, url, _) in first.items() if len(classes[content]) > 1],
    )


def examples(labels: dict[int, str]) -> Iterator[dict[str, str]]:
    for document, label in labels.items():
        for hit in load_hits([document]):
            yield {"text": _text(hit.reading.document), "label": label, "title": hit.title, "url": hit.url}


def _text(document: Document) -> str:
    parts = document.passage(0, len(document.text))
    return "".join(_SPECIAL_TO_TEX.sub(r"\\\g<0>", part) if isinstance(part, str) else part.delimited for part in parts)
