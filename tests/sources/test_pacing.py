import time
from concurrent.futures import ThreadPoolExecutor
from email.utils import formatdate

import pytest
from django.db import connections

from search.sources import cache
from search.sources.base import SourceError, Unreachable
from search.sources.client import Reply
from search.sources.models import CachedReply
from search.sources.pace import Pace

pytestmark = pytest.mark.django_db


def take_turn(pace, seconds=5):
    with pace.turn(time.monotonic() + seconds):
        return True


def test_a_window_allows_only_so_many_calls():
    pace = Pace("service", most_calls=3, window=60, advice="Try later.")
    assert [take_turn(pace) for _ in range(3)] == [True] * 3
    with pytest.raises(SourceError, match=r"no further request for \d+ seconds\. Try later\."):
        take_turn(pace)


def test_a_call_that_found_no_network_costs_no_turn():
    pace = Pace("service", gap=60, most_calls=1, window=60, one_at_a_time=True)
    with pytest.raises(Unreachable), pace.turn(time.monotonic() + 5):
        raise Unreachable
    assert take_turn(pace)


def test_a_short_rest_is_sat_out_and_never_shortens_a_long_one():
    pace = Pace("service")
    pace.rest(0.1, "paused")
    assert take_turn(pace)
    pace.rest(7200, "is down")
    pace.rest(0.1, "paused")
    with pytest.raises(SourceError, match="is down, so it will not be asked for 2 hours"):
        take_turn(pace)


def test_a_caller_that_died_in_its_turn_holds_it_only_until_its_deadline():
    pace = Pace("service", one_at_a_time=True)
    abandoned = pace.turn(time.monotonic() + 0.3)
    abandoned.__enter__()
    assert take_turn(pace)


@pytest.mark.django_db(transaction=True)
def test_callers_on_separate_connections_never_overlap():
    inside, crowds = [], []

    def call(number):
        with Pace("service", one_at_a_time=True).turn(time.monotonic() + 20):
            inside.append(number)
            time.sleep(0.02)
            crowds.append(len(inside))
            inside.remove(number)
        connections.close_all()

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(call, range(8)))
    assert crowds == [1] * 8


def test_retry_after_is_read_as_seconds_or_a_date():
    values = ("120", formatdate(time.time() + 300, usegmt=True), "soon", "-4", "9" * 400)
    waits = [Reply(429, {"Retry-After": value}, b"").retry_after(5) for value in values]
    assert waits == [120, pytest.approx(300, abs=30), 5, 5, 5]


def test_cached_replies_expire_and_are_dropped():
    cache.remember("old", b"stale", -1, is_from_open_web=True)
    assert cache.recall("old") is None
    cache.remember("new", b"fresh", 60, is_from_open_web=True)
    assert (bytes(cache.recall("new").body), CachedReply.objects.count()) == (b"fresh", 1)
