"""What is wrong with the settings, the database, the disk, the queue, the workers or the sources."""

import shutil
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Literal

from django.conf import settings
from django.db import connection
from django.template.defaultfilters import filesizeformat, pluralize
from huey.contrib.djhuey import HUEY

from search.runtime.config import doubts
from search.runtime.faults import explain_to_operator
from search.runtime.heartbeats import WORKER, living
from search.searches.listings import load_listings
from search.searches.models import Search
from search.sources import cache
from search.sources.base import Findings, Source, SourceError
from search.sources.registry import configured_sources

State = Literal["ok", "warning", "failing"]

_LOW_BYTES, _FULL_BYTES = 1024**3, 20 * 1024**2
_TRIAL_TERM, _TRIAL_SECONDS = "variance", 10


@dataclass(frozen=True, slots=True)
class Check:
    """`failing` keeps the site from its work; with a `warning` it still answers. `detail` is for staff."""

    part: str
    state: State
    detail: str


def site_checks() -> Iterator[Check]:
    """Quick, and asks no outside service: a source is judged by the last search."""
    yield (database := _checked("database", _database))
    yield _checked("disk", _disk)
    yield _checked("queue", _queue)
    if database.state == "ok":
        yield _checked("workers", lambda: _workers("failing"))
        yield _checked("sources", _sources_when_last_asked)


def doctors_checks(set_up: Callable[[], None]) -> Iterator[Check]:
    """Asks each source for a term. Commands need no worker, so the lack of one is only a warning."""

    def prepared_database() -> tuple[State, str]:
        set_up()
        return _database()

    if advice := " ".join(doubts(settings.TERMULA)):
        yield Check("settings", "warning", advice)
    yield (database := _checked("database", prepared_database))
    yield _checked("disk", _disk)
    yield _checked("queue", _queue)
    if database.state == "ok":
        yield _checked("workers", lambda: _workers("warning"))
        yield from map(_source_when_asked, configured_sources(settings.TERMULA))


def _checked(part: str, check: Callable[[], tuple[State, str]]) -> Check:
    try:
        return Check(part, *check())
    except Exception as error:
        return Check(part, "failing", explain_to_operator(error) or f"{type(error).__name__}: {error}")


def _database() -> tuple[State, str]:
    Search.objects.exists()
    version = ".".join(map(str, connection.get_database_version()))
    return "ok", f"{connection.display_name} {version}, {connection.settings_dict['NAME']}"


def _disk() -> tuple[State, str]:
    home = settings.TERMULA.home
    with tempfile.TemporaryFile(dir=home, buffering=0) as trial:
        trial.write(b"x")
    free = shutil.disk_usage(home).free
    # With PostgreSQL the folder holds next to nothing.
    is_low = free < _LOW_BYTES and connection.vendor == "sqlite"
    return "failing" if free < _FULL_BYTES else "warning" if is_low else "ok", f"{filesizeformat(free)} free in {home}"


def _queue() -> tuple[State, str]:
    jobs = HUEY.pending_count()
    return "ok", f"{jobs} job{pluralize(jobs)} waiting"


def _workers(state_without: State) -> tuple[State, str]:
    if places := list(living().filter(work=WORKER).order_by("pk").values_list("place", flat=True)):
        return "ok", "; ".join(places)
    return state_without, "None is running. `termula serve` and `termula worker` each start one."


def _sources_when_last_asked() -> tuple[State, str]:
    names = settings.TERMULA.sources
    last = Search.objects.filter(sources=",".join(names), state=Search.State.FINISHED).order_by("pk").last()
    listings = load_listings(last) if last else []
    if errors := [f"{listing.label} {listing.error.rstrip('.')}." for listing in listings if listing.error]:
        return "warning", f"In the last search: {' '.join(errors)}"
    return "ok", ", ".join(names)


def _source_when_asked(source: Source) -> Check:
    started = time.monotonic()
    try:
        with cache.bypassed():
            findings = next(source.ask(_TRIAL_TERM, started + _TRIAL_SECONDS), Findings())
    except SourceError as error:
        return Check(source.name, "failing", f"{source.label} {error}")
    hits = len(findings.links)
    detail = f"{hits} hit{pluralize(hits)} for “{_TRIAL_TERM}” in {time.monotonic() - started:.1f} s"
    return Check(source.name, "warning" if findings.warnings else "ok", ". ".join((detail, *findings.warnings)))
