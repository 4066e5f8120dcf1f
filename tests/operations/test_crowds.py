"""Lanes, the answer "busy", imports in a rush, and a server of several processes."""

import multiprocessing
import os
import signal
import socket
import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from urllib.parse import urlsplit

import pytest
import requests
from django.core.cache import caches
from django.core.management import call_command
from django.db import connection
from django.test import Client

from search.library.models import Document
from search.runtime import lanes, rush
from search.runtime.faults import BusyError
from search.runtime.lanes import Lane, leave_lane
from search.runtime.memory import BorrowedCache, lend_caches
from search.searches.models import Search
from search.views.guards import LANES
from tests.cluster import until
from tests.loopback import Response
from tests.small_web import KINETIC


@contextmanager
def filled(lane):
    """Other requests are at work in all of its width."""
    with ThreadPoolExecutor() as others:
        done = threading.Event()

        def work():
            lane.enter()
            done.wait(60)
            leave_lane()

        for _ in range(lane._free):
            others.submit(work)
        until(lambda: not lane._free)
        try:
            yield
        finally:
            done.set()


def test_a_lane_lets_its_queue_in_by_order_of_arrival():
    lane, order = Lane(1), []

    def request(number):
        lane.enter()
        order.append(number)
        leave_lane()

    with ThreadPoolExecutor(5) as people, filled(lane):
        for number in range(5):
            people.submit(request, number)
            until(lambda count=number + 1: len(lane._queue) == count)
    assert order == [0, 1, 2, 3, 4]


def test_a_queue_that_does_not_move_is_given_up_and_the_lane_is_none_the_worse():
    lane = Lane(1, patience_seconds=0.05)
    with filled(lane), pytest.raises(BusyError):
        lane.enter()
    lane.enter()
    assert leave_lane() is lane


def test_past_capacity_a_search_is_told_busy_and_other_pages_are_served(db, client, monkeypatch):
    client.raise_request_exception = False
    monkeypatch.setattr(lanes, "LONGEST_QUEUE", 0)
    with filled(LANES["searches"]):
        page, api = client.get("/?q=x"), client.get("/api/search?q=x")
        assert client.get("/").status_code == 200
    assert page.status_code == api.status_code == 503
    assert page["Retry-After"] == api["Retry-After"] == "5"
    assert "busy" in page.text and "busy" in api.json()["error"]
    with filled(LANES["calculations"]), filled(LANES["progress"]):
        assert client.get("/?q=x").status_code == 200


def test_those_who_wait_for_the_web_hold_up_no_search_of_the_library(web, workers, monkeypatch):
    monkeypatch.setattr(lanes, "_aside", threading.BoundedSemaphore(6))
    opened = threading.Event()
    web.publish("/held", lambda _: opened.wait(60) and Response(KINETIC))

    def ask(**query):
        try:
            return Client().get("/api/search", {"q": "kinetic energy", **query}).status_code
        finally:
            connection.close()

    with ThreadPoolExecutor(6) as people:
        waiting = [people.submit(ask) for _ in range(6)]
        try:
            until(lambda: not lanes._aside._value)
            assert (ask(scope="library"), ask()) == (200, 503)
            assert not any(each.done() for each in waiting)
        finally:
            opened.set()
    assert [each.result() for each in waiting] == [200] * 6
    until(lambda: Search.objects.get().state == Search.State.FINISHED)


@pytest.fixture
def calm(monkeypatch):
    """No rush yet. One lasts until the test ends it, and an import may pause after any step."""
    monkeypatch.setattr(rush, "_LASTS_SECONDS", 600)
    monkeypatch.setattr(rush, "_WORK_SECONDS", 0)
    rush._sign().unlink(missing_ok=True)
    yield
    rush._sign().unlink(missing_ok=True)


def test_only_searches_that_queue_make_a_rush(transactional_db, calm):
    def ask():
        try:
            return Client().get("/api/search?q=x").status_code
        finally:
            connection.close()

    assert ask() == 200 and not rush.is_rush()
    with ThreadPoolExecutor(5) as people, filled(LANES["searches"]):
        asking = [people.submit(ask) for _ in range(5)]
        until(lambda: len(LANES["searches"]._queue) == 5)
    assert [each.result() for each in asking] == [200] * 5
    assert rush.is_rush()


def test_an_import_pauses_in_a_rush_and_goes_on_when_it_ends(db, calm, tmp_path, monkeypatch):
    for number in range(20):
        (tmp_path / f"{number}.md").write_text(f"Note {number}: $$x^{{{number}}} = y$$")
    held = []

    def pause(_):
        held.append(Document.objects.count())
        if len(held) == 3:
            rush._sign().unlink()

    monkeypatch.setattr(rush, "sleep", pause)
    rush.note_rush()
    call_command("add", str(tmp_path))
    assert len(held) == 3 and held[0] == held[-1] < Document.objects.count() == 20


def test_a_rush_that_never_ends_does_not_stop_an_import(calm, monkeypatch):
    monkeypatch.setattr(rush, "_LONGEST_PAUSE_SECONDS", 0.01)
    rush.note_rush()
    assert list(rush.giving_way("ab")) == ["a", "b"] and rush.is_rush()


def test_a_borrowed_cache_is_the_lenders():
    pipe, far_end = multiprocessing.Pipe()
    with ThreadPoolExecutor() as lender, far_end:
        lender.submit(lend_caches, pipe)
        borrowed = BorrowedCache((far_end, "transient"), {})
        caches["transient"].set("list", ["a"])
        assert (borrowed.get("list"), borrowed.get("other", 0)) == (["a"], 0)
        with pytest.raises(ValueError, match="not found"):
            borrowed.incr("other")


def web_processes(server):
    """Without workers it has no readers."""
    children = subprocess.run(["pgrep", "-P", str(server.pid), "-f", "spawn_main"], capture_output=True, text=True)
    return [int(pid) for pid in children.stdout.split()]


def is_listening(server):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", urlsplit(server.address).port)) == 0


def test_processes_share_one_allowance_are_replaced_and_stop_on_ctrl_c(cluster):
    server = cluster.server("--no-workers", processes=2, TERMULA_SEARCHES_PER_MINUTE="2")
    both = until(lambda: len(found := web_processes(server)) == 2 and found)

    def asked_without(process):
        os.kill(process, signal.SIGSTOP)
        try:
            return requests.get(f"{server.address}/?q=x").status_code
        finally:
            os.kill(process, signal.SIGCONT)

    assert [asked_without(process) for process in both * 2] == [200, 200, 429, 429]
    os.kill(both[0], signal.SIGKILL)
    until(lambda: len(set(web_processes(server)) - {both[0]}) == 2)
    os.killpg(server.pid, signal.SIGINT)
    assert server.wait(30) == 0 and not is_listening(server)
    assert cluster.log.read_text().splitlines()[-1] == "A web process ended with code -9. Another takes its place."


def test_the_port_comes_free_when_only_the_first_process_is_killed(cluster):
    server = cluster.server("--no-workers")
    assert requests.get(server.address).ok
    server.kill()
    until(lambda: not is_listening(server))
