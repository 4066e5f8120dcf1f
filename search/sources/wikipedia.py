"""Wikipedia in the term's language: articles, marked phrases, and the term's other names."""

import re
from collections.abc import Iterator
from typing import Any
from urllib.parse import quote

from search.sources.articles import article_about, search_wikipedia
from search.sources.base import Findings, Link, Source
from search.sources.service import list_at, marked_phrases, text_at
from search.sources.terms import language_of
from search.sources.wikimedia import ADDRESS, ActionApi

# Articles are large and come three at a time; further down the list they only mention the term.
MOST_ARTICLES = 10
_QUALIFIER = re.compile(r" \([^()]*\)$")


class Wikipedia(Source):
    name = "wikipedia"
    label = "Wikipedia"

    def __init__(self, contact: str = "", address: str = ADDRESS) -> None:
        self._address = address
        self._api = ActionApi(contact)

    def ask(self, term: str, deadline: float) -> Iterator[Findings]:
        site = self._address.format(site=f"{language_of(term)}.wikipedia")
        found = search_wikipedia(self._api, site, term, deadline)
        if results := list_at(found, "query", "search"):
            yield parse_results(results, site)
            names = parse_names(article_about(self._api, site, term, found, deadline).page)
            if synonyms := tuple(name for name in names if name.casefold() != term.casefold()):
                yield Findings(synonyms=synonyms)


def parse_results(results: list[object], site: str) -> Findings:
    titles = [title for result in results if (title := text_at(result, "title"))][:MOST_ARTICLES]
    return Findings(
        hits=tuple(Link(_article_url(site, title), title, credit="Wikipedia, CC BY-SA") for title in titles),
        marked=tuple(
            phrase
            for result in results
            for phrase in marked_phrases(text_at(result, "snippet"), '<span class="searchmatch">', "</span>")
        ),
    )


def parse_names(page: dict[str, Any]) -> tuple[str, ...]:
    """An article's title, translation and redirects, but for those to its sections."""
    names = [text_at(page, "title"), *(text_at(link, "*") for link in list_at(page, "langlinks"))]
    names += [text_at(link, "title") for link in list_at(page, "redirects") if not text_at(link, "fragment")]
    return tuple(dict.fromkeys(_QUALIFIER.sub("", name) for name in names if name and "#" not in name))


def _article_url(site: str, title: str) -> str:
    return f"{site}/wiki/{quote(title.replace(' ', '_'), safe=';@$!*(),/~:')}"
