"""ProofWiki: a page for each theorem and definition."""

from collections.abc import Iterator

from search.sources.base import Findings, Source
from search.sources.mediawiki import ActionApi, parse_results
from search.sources.pace import Pace
from search.sources.proofwiki_pages import CREDIT, DOMAIN
from search.sources.wording import language_of

MOST_PAGES = 5

# It states no limit, and is one small server.
_PACE = Pace("proofwiki", gap=1, one_at_a_time=True, patience=5)
_NAMESPACES = "0|100|102"  # theorems, axioms and definitions


class ProofWiki(Source):
    name = "proofwiki"
    label = "ProofWiki"

    def __init__(self, contact: str = "", address: str = f"https://{DOMAIN}") -> None:
        self._address = address
        self._api = ActionApi(contact, _PACE)

    def ask(self, term: str, deadline: float) -> Iterator[Findings]:
        if language_of(term) == "en":
            found = self._api.search(self._address, term, deadline, srnamespace=_NAMESPACES, srlimit=MOST_PAGES)
            if (findings := parse_results(found, self._address, MOST_PAGES, CREDIT)).links:
                yield findings
