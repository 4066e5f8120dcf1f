"""Wikipedia in the term's language: articles, marked phrases, and the term's other names."""

import re
from collections.abc import Iterator
from typing import Any
from urllib.parse import quote

from search.sources.base import Answer, Hit, Source
from search.sources.client import Request
from search.sources.language import Language, language_of
from search.sources.replies import list_at, marked_phrases, object_at, text_at
from search.sources.wikimedia import ActionApi, api_request, can_be_title, is_same_name

# Articles are large and come three at a time; further down the list they only mention the term.
MOST_ARTICLES = 10
_MOST_QUERY_CHARACTERS = 300
# Search syntax: exclusion, wildcards, fuzziness, phrases and keywords such as intitle:.
_OPERATORS = re.compile(r'(?<!\S)[-!]+|[*?~":\\]')
_QUALIFIER = re.compile(r" \([^()]*\)$")


class Wikipedia(Source):
    name = "wikipedia"
    label = "Wikipedia"

    def __init__(self, contact: str = "", address: str = "https://{language}.wikipedia.org") -> None:
        self._address = address
        self._api = ActionApi(contact)

    def ask(self, term: str, deadline: float) -> Iterator[Answer]:
        words = " ".join(_OPERATORS.sub(" ", term).split())[:_MOST_QUERY_CHARACTERS]
        if not words:
            return
        language = language_of(term)
        site = self._address.format(language=language)
        results = list_at(self._api.call(search_request(site, words), deadline, "query"), "query", "search")
        if not results:
            return
        yield parse_results(results, site)
        title = title_for(words, results)
        if can_be_title(title):
            names = parse_names(self._api.call(names_request(site, title, language), deadline, "query"))
            if synonyms := tuple(name for name in names if name.casefold() != words.casefold()):
                yield Answer(synonyms=synonyms)


def search_request(site: str, words: str) -> Request:
    return api_request(
        site, action="query", list="search", srsearch=words, srnamespace=0, srlimit=100, srprop="snippet|redirecttitle"
    )


def names_request(site: str, title: str, language: Language) -> Request:
    return api_request(
        site,
        action="query",
        titles=title,
        redirects=1,
        prop="redirects|langlinks|pageprops",
        rdnamespace=0,
        rdlimit="max",
        rdprop="title|fragment",
        lllang="en" if language == "ja" else "ja",
    )


def parse_results(results: list[object], site: str) -> Answer:
    titles = [title for result in results if (title := text_at(result, "title"))][:MOST_ARTICLES]
    return Answer(
        hits=tuple(Hit(_article_url(site, title), title, credit="Wikipedia, CC BY-SA") for title in titles),
        marked=tuple(
            phrase
            for result in results
            for phrase in marked_phrases(text_at(result, "snippet"), '<span class="searchmatch">', "</span>")
        ),
    )


def title_for(words: str, results: list[object]) -> str:
    """The term as Wikipedia spells it, since titles are looked up by exact case and punctuation."""
    titles = (text_at(result, key) for result in results for key in ("title", "redirecttitle"))
    return next((title for title in titles if is_same_name(title, words)), words)


def parse_names(data: dict[str, Any]) -> tuple[str, ...]:
    """An article's title, redirects and translation. A section or a disambiguation page is another subject."""
    if any(text_at(redirect, "tofragment") for redirect in list_at(data, "query", "redirects")):
        return ()
    names = []
    for page in map(object_at, object_at(data, "query", "pages").values()):
        if "missing" in page or "invalid" in page or "disambiguation" in object_at(page, "pageprops"):
            continue
        names.append(text_at(page, "title"))
        names += [text_at(link, "*") for link in list_at(page, "langlinks")]
        names += [text_at(link, "title") for link in list_at(page, "redirects") if not text_at(link, "fragment")]
    return tuple(dict.fromkeys(_QUALIFIER.sub("", name) for name in names if name and "#" not in name))


def _article_url(site: str, title: str) -> str:
    return f"{site}/wiki/{quote(title.replace(' ', '_'), safe=';@$!*(),/~:')}"
