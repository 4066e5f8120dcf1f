import threading

import pytest
from django.core.management import CommandError

from search.crawls.frontier import Frontier, Plan
from search.crawls.models import Crawl, Page
from search.crawls.queue import hand_over, join_oldest
from tests.crawls.sites import publish, run, stored
from tests.loopback import Response

PATHS = [f"/{letter}" for letter in "abcdefghijkl"]


@pytest.fixture
def begun(site):
    publish(site, "/", *PATHS)
    for path in PATHS:
        publish(site, path)
    run(site, "/", "--limit", "3")
    return site


def resume_with_workers(site):
    frontier = Frontier(Plan(site.url("/")))
    assert frontier.open(restart=False)
    hand_over(frontier)
    join_oldest(threading.Event())
    return Crawl.objects.get().ending


def test_with_no_connection_every_page_keeps_waiting(begun):
    begun.stop()
    assert resume_with_workers(begun).startswith("Stopped, as the site cannot be read")
    assert not Page.objects.filter(state="failed").exists()


@pytest.mark.parametrize(
    ("down", "spared", "failed"),
    [
        (Response(status=503), [], 0),
        (Response(status=502), ["/", "/robots.txt"], 0),
        (Response(b"", raw=True), ["/robots.txt"], 0),
        (Response(status=403), [], 4),
    ],
    ids=["all", "behind a cache", "hanging up", "banned"],
)
def test_a_crawl_goes_on_where_an_outage_stopped_it(begun, down, spared, failed):
    up = begun.routes
    begun.routes = {path: up.get(path, Response("")) for path in spared} | {"*": down}
    with pytest.raises(CommandError, match="resume"):
        run(begun, "/")
    assert Page.objects.filter(state="failed").count() == failed
    begun.routes = up
    assert resume_with_workers(begun) == "Finished."
    assert stored(begun) == ["/", *PATHS]


def test_broken_pages_do_not_hold_up_the_rest_and_the_ending_owns_to_them(begun):
    begun.routes |= dict.fromkeys(PATHS[3:9], Response(status=500))
    assert "could not serve for now: 6" in resume_with_workers(begun)
    assert stored(begun) == ["/", *PATHS[:3], *PATHS[9:]]


def test_a_page_that_fails_once_is_asked_again(begun):
    replies = iter([Response(status=502), begun.routes["/e"]])
    begun.routes["/e"] = lambda request: next(replies)
    assert resume_with_workers(begun) == "Finished."
    assert "/e" in stored(begun)
