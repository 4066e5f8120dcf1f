"""A search that lacks something says so, and is not kept as if it were whole."""

from datetime import timedelta

import pytest
from django.conf import settings
from django.db import DatabaseError, connection
from django.utils import timezone

from search.language.terms import Term
from search.searches import gathering, jobs
from search.searches.models import Search
from search.searches.reuse import begin_search
from search.sources.registry import configured_sources
from search.sources.searxng import Searxng
from tests.loopback import Response
from tests.small_web import KINETIC

TERM = Term("kinetic energy")


def lifetime(**options):
    search, _ = begin_search(TERM)
    jobs.run_search(search, configured_sources(settings.TERMULA), **options)
    return search.expires_at - timezone.now()


def close_to(expected):
    return pytest.approx(expected, abs=timedelta(seconds=20))


@pytest.mark.parametrize(
    ("statuses", "expected"),
    [
        ((200, 200, 404), timedelta(days=7)),
        ((200, 200, 500), timedelta(hours=1)),
        ((200, 403, 404), timedelta(seconds=30)),
    ],
)
def test_a_search_is_kept_by_how_many_downloads_failed_and_why(web, statuses, expected):
    for number, status in enumerate(statuses):
        web.publish(f"/{number}", KINETIC, status=status)
    assert lifetime() == close_to(expected)


def test_a_search_that_lacks_an_engine_is_soon_asked_again(web):
    results = [{"url": web.publish("/mechanics", KINETIC)}]
    web.engine.routes["/search"] = Response.json({"results": results, "unresponsive_engines": [["bing", "timeout"]]})
    assert lifetime() == close_to(timedelta(seconds=30))


def test_the_answer_does_not_wait_for_a_slow_source(web, monkeypatch):
    monkeypatch.setattr(Searxng, "is_slow", True)
    monkeypatch.setattr(gathering, "SLOW_SOURCE_SECONDS", 0)
    web.publish("/late", KINETIC, delay=60)
    states = set()
    lifetime(late_seconds=1.5, on_progress=lambda _: states.add(Search.objects.get().state))
    assert Search.State.ANSWERED in states


@pytest.mark.skipif(connection.vendor != "sqlite", reason="fills an SQLite file")
def test_a_full_disk_is_not_reported_as_nothing_found(web, staff_client, monkeypatch):
    web.publish("/mechanics", KINETIC + "".join(f"<p>{hash((number, 1))}</p>" for number in range(50_000)))

    def job_on_a_full_disk(pk):
        with connection.cursor() as cursor:
            cursor.execute("VACUUM")
            cursor.execute("PRAGMA max_page_count = 1")
        with pytest.raises(DatabaseError, match="full"):
            jobs.run_search(Search.objects.get(pk=pk), configured_sources(settings.TERMULA))
        connection.close()

    monkeypatch.setattr("search.searches.search.search_job", job_on_a_full_disk)
    found = staff_client.get("/api/search", {"q": TERM.text}).json()
    assert found["results"] == []
    assert "The disk is full" in found["warnings"][0]
    assert "interrupted" in found["warnings"][1]
    assert begin_search(TERM)[1]
