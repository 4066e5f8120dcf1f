"""Wikipedia's answer about a term. One call serves both Wikipedia and Wikidata, as a minute may allow only ten."""

from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from search.sources.base import Passing
from search.sources.client import Request
from search.sources.service import list_at, object_at, text_at
from search.sources.terms import Language, language_of, plain_words
from search.sources.wikimedia import ActionApi, api_request, can_be_title, is_same_name

_MOST_QUERY_CHARACTERS = 300


@dataclass(frozen=True, slots=True)
class Article:
    """`page` is empty unless an article is about the term itself. The term may instead name a section of one."""

    page: dict[str, Any] = field(default_factory=dict)
    is_section: bool = False
    is_missing: bool = False


def search_wikipedia(api: ActionApi, site: str, term: str, deadline: float) -> dict[str, Any]:
    """The search results, together with the page that has the term for its title."""
    if not (words := plain_words(term)[:_MOST_QUERY_CHARACTERS]):
        return {}
    return api.call(search_request(site, words, " ".join(term.split())), deadline, "query")


def article_about(api: ActionApi, site: str, term: str, found: dict[str, Any], deadline: float) -> Article:
    """Titles are looked up by exact case and punctuation, so a second call may need the results' spelling."""
    article = parse_article(found)
    titles = (text_at(hit, key) for hit in list_at(found, "query", "search") for key in ("title", "redirecttitle"))
    if article.is_missing and can_be_title(title := next((each for each in titles if is_same_name(each, term)), "")):
        with suppress(Passing):
            request = api_request(site, action="query", **_page_fields(title, language_of(term)))
            return parse_article(api.call(request, deadline, "query", is_extra=True))
    return article


def search_request(site: str, words: str, title: str) -> Request:
    return api_request(
        site,
        action="query",
        list="search",
        srsearch=words,
        srnamespace=0,
        srlimit=100,
        srprop="snippet|redirecttitle",
        **_page_fields(title, language_of(title)) if can_be_title(title) else {},
    )


def parse_article(data: dict[str, Any]) -> Article:
    """A section or a disambiguation page is another subject."""
    if any(text_at(redirect, "tofragment") for redirect in list_at(data, "query", "redirects")):
        return Article(is_section=True)
    for page in map(object_at, object_at(data, "query", "pages").values()):
        if "missing" not in page and "invalid" not in page and page.get("ns", 0) == 0:
            return Article({} if "disambiguation" in object_at(page, "pageprops") else page)
    return Article(is_missing=True)


def _page_fields(title: str, language: Language) -> dict[str, str | int]:
    return {
        "titles": title,
        "redirects": 1,
        "prop": "redirects|langlinks|pageprops",
        "rdnamespace": 0,
        "rdlimit": "max",
        "rdprop": "title|fragment",
        "lllang": "en" if language == "ja" else "ja",
    }
