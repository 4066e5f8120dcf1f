"""Wikibooks in the term's language: chapters of open textbooks."""

from collections.abc import Iterator

from search.sources.base import Findings, Source
from search.sources.mediawiki import ADDRESS, ActionApi, parse_results
from search.sources.wording import language_of

MOST_CHAPTERS = 10


class Wikibooks(Source):
    name = "wikibooks"
    label = "Wikibooks"

    def __init__(self, contact: str = "", address: str = ADDRESS) -> None:
        self._address = address
        self._api = ActionApi(contact)

    def ask(self, term: str, deadline: float) -> Iterator[Findings]:
        site = self._address.format(site=f"{language_of(term)}.wikibooks")
        found = self._api.search(site, term, deadline, srnamespace=0, srlimit=MOST_CHAPTERS, srprop="snippet")
        if (findings := parse_results(found, site, MOST_CHAPTERS, "Wikibooks, CC BY-SA")).links:
            yield findings
