"""Questions and answers from the Stack Exchange sites for mathematics, statistics and physics."""

from collections.abc import Iterator

from search.sources.base import Findings, Source, SourceError, Unreachable
from search.sources.stackexchange_api import API_ADDRESS, StackExchangeApi, parse_threads
from search.sources.wording import language_of, plain_words

SITES = ("math.stackexchange.com", "stats.stackexchange.com", "physics.stackexchange.com")
# Few enough that their answers usually fit into one call.
_QUESTIONS_A_SITE = 15


class StackExchange(Source):
    name = "stackexchange"
    label = "Stack Exchange"

    def __init__(self, key: str = "", contact: str = "", address: str = API_ADDRESS) -> None:
        self._api = StackExchangeApi(key, contact, address)

    def ask(self, term: str, deadline: float) -> Iterator[Findings]:
        if language_of(term) != "en" or not (words := plain_words(term).lower()):
            return
        failures = []
        for site in SITES:
            try:
                yield from self._ask_site(site, words, deadline)
            except Unreachable:
                raise
            except SourceError as error:
                failures.append(error)
        if failures:
            raise failures[0]

    def _ask_site(self, site: str, term: str, deadline: float) -> Iterator[Findings]:
        questions = self._api.search(site, term, _QUESTIONS_A_SITE, deadline)
        answers, failure = [], None
        try:
            answers = self._api.answers_to(site, questions, deadline)
        except SourceError as error:
            failure = error
        if threads := parse_threads(site, questions, answers):
            yield Findings(links=tuple(threads.values()))
        if failure:
            raise failure
