"""The work that follows the answers, done by whoever serves: it gives way to searches that someone waits for."""

import time
from collections.abc import Iterable, Iterator

from search.classification.verdicts import classify_missing
from search.ingest import backlog, transcriptions
from search.runtime.heartbeats import forget_the_dead
from search.runtime.locks import exclusively
from search.runtime.processes import background_pool
from search.runtime.rush import giving_way
from search.searches.expiry import drop_expired
from search.searches.reuse import unanswered

_MOST_POLITE_SECONDS = 20  # on a site that is never idle, the work must still get done
_POLL_SECONDS = 0.5


def finish_reading() -> None:
    if backlog.unfinished():
        with exclusively("finishing"):
            _finish(backlog.unfinished())


def transcribe_crops() -> bool:
    """A few. False if there were none."""
    if not transcriptions.has_work():
        return False
    with exclusively("transcribing"):
        transcriptions.transcribe_some()
    classify_missing()
    return True


def tidy() -> None:
    with exclusively("tidying"):
        forget_the_dead()
        drop_expired()
        _finish(backlog.outdated())


def _finish(originals: list[str]) -> None:
    for _ in giving_way(backlog.finish(_between_searches(originals), background_pool())):
        pass
    classify_missing()


def _between_searches(originals: Iterable[str]) -> Iterator[str]:
    for sha256 in originals:
        end = time.monotonic() + _MOST_POLITE_SECONDS
        while unanswered() and time.monotonic() < end:
            time.sleep(_POLL_SECONDS)
        yield sha256
