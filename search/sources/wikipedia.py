"""Wikipedia in the term's language: articles, marked phrases, and the term's other names."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from search.language.terms import Term
from search.sources.base import Findings, Passing, Source
from search.sources.mediawiki import ADDRESS, ActionApi, api_request, parse_results
from search.sources.service import list_at, object_at, text_at
from search.sources.wording import language_of

# Articles are large and come three at a time; further down the list they only mention the term.
MOST_ARTICLES = 10
_QUALIFIER = re.compile(r" \([^()]*\)$")


@dataclass(frozen=True, slots=True)
class Article:
    """`page` is empty unless an article is about the term itself. The term may instead name a section of one."""

    page: dict[str, Any] = field(default_factory=dict)
    is_section: bool = False
    is_missing: bool = False


class Wikipedia(Source):
    name = "wikipedia"
    label = "Wikipedia"

    def __init__(self, contact: str = "", address: str = ADDRESS) -> None:
        self._address = address
        self._api = ActionApi(contact)

    def ask(self, term: str, deadline: float) -> Iterator[Findings]:
        found = self.search(term, deadline)
        if (findings := parse_results(found, self._site(term), MOST_ARTICLES, "Wikipedia, CC BY-SA")).links:
            yield findings
            names = parse_names(self.article_about(term, found, deadline).page)
            if synonyms := tuple(name for name in names if name.casefold() != term.casefold()):
                yield Findings(synonyms=synonyms)

    def search(self, term: str, deadline: float) -> dict[str, Any]:
        """With the page that has the term for its title: one call serves Wikidata too, as a minute may allow ten."""
        title = " ".join(term.split())
        page = _page_fields(title, term) if can_be_title(title) else {}
        fields: dict[str, str | int] = {"srnamespace": 0, "srlimit": 100, "srprop": "snippet|redirecttitle"}
        return self._api.search(self._site(term), term, deadline, **fields, **page)

    def article_about(self, term: str, found: dict[str, Any], deadline: float) -> Article:
        """Titles are looked up by exact case and punctuation, so a second call may need the results' spelling."""
        article, results = parse_article(found), list_at(found, "query", "search")
        titles = (text_at(result, key) for result in results for key in ("title", "redirecttitle"))
        title = next((each for each in titles if is_same_name(each, term)), "")
        if article.is_missing and can_be_title(title):
            with suppress(Passing):
                request = api_request(self._site(term), action="query", **_page_fields(title, term))
                return parse_article(self._api.call(request, deadline, "query", is_extra=True))
        return article

    def _site(self, term: str) -> str:
        return self._address.format(site=f"{language_of(term)}.wikipedia")


def parse_article(data: dict[str, Any]) -> Article:
    """A section or a disambiguation page is another subject."""
    if any(text_at(redirect, "tofragment") for redirect in list_at(data, "query", "redirects")):
        return Article(is_section=True)
    for page in map(object_at, object_at(data, "query", "pages").values()):
        if "missing" not in page and "invalid" not in page and page.get("ns", 0) == 0:
            return Article({} if "disambiguation" in object_at(page, "pageprops") else page)
    return Article(is_missing=True)


def parse_names(page: dict[str, Any]) -> tuple[str, ...]:
    """An article's title, translation and redirects, but for those to its sections."""
    names = [text_at(page, "title"), *(text_at(link, "*") for link in list_at(page, "langlinks"))]
    names += [text_at(link, "title") for link in list_at(page, "redirects") if not text_at(link, "fragment")]
    return tuple(dict.fromkeys(_QUALIFIER.sub("", name) for name in names if name and "#" not in name))


def can_be_title(term: str) -> bool:
    """MediaWiki would read these characters as a list of titles or a section, or refuse them."""
    return 0 < len(term.encode(errors="replace")) <= 255 and not set(term) & set("|#<>[]{}\x1f")


def is_same_name(one: str, other: str) -> bool:
    return bool(one) and Term(one).key == Term(other).key


def _page_fields(title: str, term: str) -> dict[str, str | int]:
    return {
        "titles": title,
        "redirects": 1,
        "prop": "redirects|langlinks|pageprops",
        "rdnamespace": 0,
        "rdlimit": "max",
        "rdprop": "title|fragment",
        "lllang": "en" if language_of(term) == "ja" else "ja",
    }
