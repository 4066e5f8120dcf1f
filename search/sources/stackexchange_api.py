"""Stack Exchange's API, the only way in that its robots.txt leaves: questions with their answers, as documents."""

import logging
import math
import re
import time
import zlib
from collections.abc import Iterable, Sequence
from html import unescape
from typing import Any

from search.sources.addresses import host_of
from search.sources.base import Link, SourceError
from search.sources.cache import DAY
from search.sources.client import Client, Reply, Request
from search.sources.pace import Pace
from search.sources.pages import author, html_page
from search.sources.service import (
    FROM_OPEN_WEB,
    MOST_REPLY_BYTES,
    UNREADABLE,
    Service,
    integer_at,
    json_object,
    object_at,
    require_success,
    text_at,
    value_at,
)

API_ADDRESS = "https://api.stackexchange.com/2.3"
_MOST_ANSWER_PAGES = 3
_GZIP_START = b"\x1f\x8b"
_KEY_FIELD = re.compile(r"(?<=[?&]key=)[^&\s]+")
# Posts are written for these delimiters, and older ones carry no other sign of mathematics.
_MATHJAX = (
    '<script type="text/x-mathjax-config">MathJax.Hub.Config({tex2jax: '
    '{inlineMath: [["$", "$"]], displayMath: [["$$", "$$"]], processEscapes: true}});</script>'
)


class StackExchangeApi:
    def __init__(self, key: str = "", contact: str = "", address: str = API_ADDRESS) -> None:
        self._key = key
        self._address = address
        self._service = Service(Client(contact), Pace("stackexchange", gap=0.05), cache_seconds=7 * DAY)
        if key:
            for logger in ("urllib3.connection", "urllib3.connectionpool"):
                logging.getLogger(logger).addFilter(_hide_key)

    def search(self, site: str, term: str, most: int, deadline: float) -> list[object]:
        request = self._request("search/advanced", site, q=term, sort="relevance", order="desc", pagesize=most)
        return list(self._call(request, deadline)["items"])

    def questions(self, site: str, ids: Iterable[int], deadline: float) -> list[object]:
        return list(self._call(self._request(f"questions/{_joined(ids)}", site, pagesize=100), deadline)["items"])

    def question_of_answer(self, site: str, answer_id: int, deadline: float) -> int | None:
        answers = self._call(self._request(f"answers/{answer_id}", site), deadline)["items"]
        return integer_at(answers[0], "question_id") if answers else None

    def answers_to(self, site: str, questions: Sequence[object], deadline: float) -> list[object]:
        answered = (question for question in questions if integer_at(question, "answer_count") != 0)
        ids = _joined(filter(None, (integer_at(question, "question_id") for question in answered)))
        answers: list[object] = []
        for page in range(1, _MOST_ANSWER_PAGES + 1) if ids else ():
            request = self._request(
                f"questions/{ids}/answers", site, sort="votes", order="desc", pagesize=100, page=page
            )
            data = self._call(request, deadline)
            answers += data["items"]
            if data.get("has_more") is not True:
                break
        return answers

    def _request(self, path: str, site: str, **fields: str | int) -> Request:
        fields |= {"site": site.removesuffix(".stackexchange.com"), "filter": "withbody"}
        return Request(f"{self._address}/{path}", fields, secrets={"key": self._key} if self._key else {})

    def _call(self, request: Request, deadline: float) -> dict[str, Any]:
        path = re.sub("/[0-9;]+", "/ids", request.url.removeprefix(self._address))
        # A backoff is usually ten seconds, and is sat out if the deadline allows.
        method = Pace(f"stackexchange {path}", longest_rest=math.inf)
        return self._service.call(request, deadline, lambda reply: self._read(reply, method), method)

    def _read(self, reply: Reply, method: Pace) -> dict[str, Any]:
        pace = self._service.pace
        data = json_object(_unzipped(reply.body))
        error, explanation = text_at(data, "error_name"), text_at(data, "error_message")
        advice = "" if self._key else " (TERMULA_STACKEXCHANGE_KEY raises the limit)"
        if error == "throttle_violation":
            seconds = re.search(r"in ([0-9]{1,9}) seconds", explanation)
            raise pace.rest(int(seconds[1]) if seconds else 60, f"has had too many requests{advice}")
        if error and self._key and re.search(r"\bkey\b", explanation):
            raise SourceError("does not accept the key in TERMULA_STACKEXCHANGE_KEY.")
        if re.fullmatch("[a-z_]{1,40}", error):
            raise SourceError(f"refused the request ({error}).")
        require_success(reply, pace)
        if not isinstance(data.get("items"), list):
            raise SourceError(UNREADABLE)
        if not reply.is_cached:
            if backoff := integer_at(data, "backoff"):
                method.rest(backoff, "asked for a pause")
            if integer_at(data, "quota_remaining") == 0:
                pace.rest(DAY - time.time() % DAY, f"has had all the requests it allows in a day{advice}")
        return data | {"items": [object_at(item) | {FROM_OPEN_WEB: reply.is_from_open_web} for item in data["items"]]}


def parse_threads(site: str, questions: Sequence[object], answers: Sequence[object]) -> dict[int, Link]:
    """A document for each question, by its id: the question, then its answers with the accepted one first."""
    threads = {}
    ranked = sorted(answers, key=lambda answer: value_at(answer, "is_accepted") is not True)
    for question in questions:
        if question_id := integer_at(question, "question_id"):
            posts = [question, *(answer for answer in ranked if integer_at(answer, "question_id") == question_id)]
            title, link = unescape(text_at(question, "title")), text_at(question, "link")
            threads[question_id] = Link(
                url=link if host_of(link) else f"https://{site}/questions/{question_id}",
                title=title,
                body=html_page(
                    title, "".join(f"<section>{text_at(post, 'body')}</section>" for post in posts), _MATHJAX
                ),
                credit=_credit(site, posts),
                is_from_open_web=all(value_at(post, FROM_OPEN_WEB) for post in posts),
            )
    return threads


def _author(post: object) -> str:
    return author(unescape(text_at(post, "owner", "display_name")), text_at(post, "owner", "link"))


def _credit(site: str, posts: Sequence[object]) -> str:
    authors = ", ".join(dict.fromkeys(filter(None, map(_author, posts))))
    licences = ", ".join(sorted({text_at(post, "content_license") for post in posts} - {""})) or "CC BY-SA"
    return f"{authors} on {site}, {licences}" if authors else f"{site}, {licences}"


def _joined(ids: Iterable[int]) -> str:
    return ";".join(map(str, sorted(set(ids))))


def _unzipped(body: bytes) -> bytes:
    """Replies are always gzipped, and a proxy may drop the header that says so."""
    if not body.startswith(_GZIP_START):
        return body
    try:
        return zlib.decompressobj(wbits=31).decompress(body, MOST_REPLY_BYTES)
    except zlib.error:
        return b""


def _hide_key(record: logging.LogRecord) -> bool:
    """The key travels in the address, which urllib3 logs."""
    record.msg, record.args = _KEY_FIELD.sub("...", record.getMessage()), ()
    return True
