import threading
from collections import Counter
from ipaddress import ip_network

import pytest
from playwright.sync_api import expect

from search.crawls.frontier import Frontier, Plan
from search.crawls.models import Crawl, Page
from search.crawls.queue import hand_over
from search.library.models import Document
from search.runtime.heartbeats import beating
from tests.cluster import until
from tests.loopback import LoopbackServer, Response
from tests.small_web import html

PATHS = [f"/{number}" for number in range(24)]


def note(path):
    links = "".join(f'<p><a href="{other}">An entry</a></p>' for other in PATHS)
    return Response(html(f"<p>On {path}: \\[ y = a x + b \\]</p>{links}", title=path))


@pytest.fixture
def site():
    with LoopbackServer() as server:
        server.routes |= {path: note(path) for path in ["/", *PATHS]}
        yield server


def ending():
    return Crawl.objects.get().ending


def test_two_workers_share_a_crawl_and_fetch_each_page_once(cluster, site):
    # Each worker fetches one page at a time, so these two are served only if both workers are at it.
    meeting = threading.Barrier(2, timeout=60)

    def with_the_other(request):
        meeting.wait()
        return note(request.path)

    site.routes |= dict.fromkeys(PATHS[:2], with_the_other)
    handed = cluster.run("crawl", site.url("/"), "--background")
    assert "No worker is running" in handed.stderr and site.paths == []
    cluster.worker(), cluster.worker()
    assert until(ending) == "Finished."
    assert not meeting.broken
    assert Counter(path for path in site.paths if path in PATHS) == dict.fromkeys(PATHS, 1)
    assert Document.objects.count() == Page.objects.filter(state="stored").count() == len(PATHS) + 1


def test_the_pages_of_a_killed_worker_are_taken_by_another(cluster, site):
    site.routes["/9"] = Response("", delay=600)
    frontier = Frontier(Plan(site.url("/")))
    frontier.open(restart=False)
    hand_over(frontier)
    first = cluster.worker()
    until(lambda: "/9" in site.paths)
    site.routes["/9"] = note("/9")
    cluster.kill(first)
    cluster.worker()
    assert until(ending) == "Finished."
    assert sorted(Document.objects.values_list("title", flat=True)) == sorted(["/", *PATHS])


def test_claims_count_towards_the_limit_and_end_with_their_claimant(db):
    frontier = Frontier(Plan("http://site.test/", limit=2))
    frontier.open(restart=False)
    frontier.enqueue(["http://site.test/a", "http://site.test/b"], 1)
    with beating(frontier.name) as staying:
        with beating(frontier.name) as leaving:
            first, second = frontier.claim_next(leaving), frontier.claim_next(staying)
            assert first != second and frontier.claim_next(staying) is None
        assert frontier.claim_next(staying) == first


def test_staff_start_watch_and_remove_a_crawl_in_the_browser(site, configure, workers, live_server, page, staff_client):
    configure(allowed_networks=(ip_network("127.0.0.0/8"),))
    del site.routes["/1"]
    page.context.add_cookies([{"name": "sessionid", "value": staff_client.session.session_key, "url": live_server.url}])
    page.goto(f"{live_server.url}/collections/")
    page.get_by_role("link", name="Crawls").click()
    page.get_by_label("Stay under this folder").check()
    page.get_by_label("Address").fill(site.url("/"))
    page.get_by_label("Most documents").fill("4")
    page.get_by_role("button", name="Start").click()
    expect(page.get_by_text("4 stored, 0 waiting, 1 failed. Reached the limit of 4.")).to_be_visible()
    page.get_by_text("What failed").click()
    expect(page.get_by_text("HTTP status 404")).to_be_visible()
    assert Crawl.objects.get().stays_in_folder

    page.get_by_label("Address").fill("https://half.typ")
    Crawl.objects.create(start="http://begun-elsewhere.test/")
    expect(page.get_by_role("heading", name="begun-elsewhere")).to_be_visible()
    expect(page.get_by_text("HTTP status 404")).to_be_visible()
    expect(page.get_by_label("Address")).to_have_value("https://half.typ")

    page.get_by_text(f"Remove {site.url('/')}").click()
    page.get_by_role("button", name="Remove the crawl").click()
    expect(page.get_by_text("with 4 documents")).to_be_visible()
    assert not Document.objects.exists()


def test_a_crawl_can_be_stopped_and_resumed_and_a_bad_address_is_refused(staff_client):
    refused = staff_client.post("/crawls/", {"start": "notes.pdf", "depth": 1, "limit": 5})
    assert refused.status_code == 400 and "Give an address such as" in refused.text
    begun = staff_client.post("/crawls/", {"start": "http://site.test/", "depth": 1, "limit": 5}, follow=True)
    assert "Waiting for a worker" in begun.text
    crawl = Crawl.objects.get().pk
    assert "Stopped by ada." in staff_client.post(f"/crawls/{crawl}/stop", follow=True).text
    assert "Waiting for a worker" in staff_client.post(f"/crawls/{crawl}/again", follow=True).text
