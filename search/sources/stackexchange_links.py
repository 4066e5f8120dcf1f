"""Stack Exchange addresses that other services found, read through the API."""

import json
import re
import threading
from urllib.parse import urlsplit

from search.sources import cache
from search.sources.addresses import host_of, is_within
from search.sources.base import Link, SourceError
from search.sources.pace import holding
from search.sources.stackexchange_api import StackExchangeApi, parse_threads

_DOMAINS = (
    "stackexchange.com",
    "mathoverflow.net",
    "stackoverflow.com",
    "superuser.com",
    "serverfault.com",
    "askubuntu.com",
    "stackapps.com",
)
_QUESTION = re.compile(r"/(?:questions|q)/([0-9]{1,10})(?:/|$)")
_ANSWER = re.compile(r"/(?:answers|a)/([0-9]{1,10})(?:/|$)")
_MOST_IN_A_CALL = 30
_MOST_EXPECTED = 300


def is_stackexchange(url: str) -> bool:
    return is_within(host_of(url), *_DOMAINS)


class ThreadReader:
    """Reads all the questions expected from a site in one go, as a day allows as few as 300 calls."""

    def __init__(self, api: StackExchangeApi) -> None:
        self._api = api
        self._reading = threading.Lock()
        self._expecting = threading.Lock()
        self._expected: list[tuple[str, int]] = []

    def expect(self, url: str) -> None:
        if is_stackexchange(url) and (question_id := _id_in(url, _QUESTION)):
            with self._expecting:
                self._expected = [*self._expected, (_site_of(url), question_id)][-_MOST_EXPECTED:]

    def read(self, url: str, deadline: float) -> Link:
        site, question_id = _site_of(url), _id_in(url, _QUESTION)
        if answer_id := _id_in(url, _ANSWER):
            question_id = self._api.question_of_answer(site, answer_id, deadline)
        elif not question_id:
            raise SourceError("does not let robots read its pages, and its API gives only questions and answers.")
        if not (thread := question_id and self._thread(site, question_id, deadline)):
            raise SourceError("no longer has this post.")
        return thread

    def _thread(self, site: str, question_id: int, deadline: float) -> Link | None:
        with holding(self._reading, deadline):
            if stored := cache.recall(_subject(site, question_id)):
                url, title, page, credit = json.loads(bytes(stored.body))
                return Link(url, title, page.encode(), credit=credit, is_from_open_web=stored.is_from_open_web)
            return self._read_with_expected(site, question_id, deadline).get(question_id)

    def _read_with_expected(self, site: str, question_id: int, deadline: float) -> dict[int, Link]:
        with self._expecting:
            batch = [entry for entry in self._expected if entry[0] == site][: _MOST_IN_A_CALL - 1]
            self._expected = [entry for entry in self._expected if entry not in batch]
        others = [other for _, other in batch if cache.recall(_subject(site, other)) is None]
        questions = self._api.questions(site, [question_id, *others], deadline)
        threads = parse_threads(site, questions, self._api.answers_to(site, questions, deadline))
        for thread_id, thread in threads.items():
            stored = json.dumps([thread.url, thread.title, (thread.body or b"").decode(), thread.credit])
            cache.remember(_subject(site, thread_id), stored.encode(), cache.DAY, thread.is_from_open_web)
        return threads


def _site_of(url: str) -> str:
    return host_of(url).removeprefix("www.")


def _id_in(url: str, pattern: re.Pattern[str]) -> int | None:
    found = pattern.match(urlsplit(url).path)
    return int(found[1]) if found else None


def _subject(site: str, question_id: int) -> str:
    return f"thread {site} {question_id}"
