import math
from concurrent.futures import Future
from types import SimpleNamespace

import pytest
from django.core.management import call_command

from search.ingest.documents import Entry
from search.ingest.downloads import download
from search.ingest.imports import add
from search.ingest.items import expand
from search.library.documents import switch
from search.library.models import Document, Original
from search.runtime.tasks import Tasks
from search.sources.base import Fetched, Link
from tests.small_web import KINETIC, html

pytestmark = pytest.mark.django_db
URL = "https://notes.example/energy"


@pytest.fixture
def site(monkeypatch):
    """Stands in for the fetcher, since loopback is never the open web."""
    site = SimpleNamespace(body=KINETIC, is_open=True)

    def submit(hit):
        future = Future()
        future.set_result(Fetched(URL, site.body.encode(), "text/html", is_from_open_web=site.is_open))
        return future

    monkeypatch.setattr("search.ingest.fetcher._fetcher", lambda _: SimpleNamespace(submit=submit))
    return site


def begin_search():
    tasks = Tasks()
    tasks.start(download(Entry(URL, Document.Origin.WEB), Link(URL), math.inf, lambda: None))
    return tasks


def searched():
    begin_search().finish()
    return Document.objects.get().is_public


def added(target=URL, **options):
    list(add(expand([target]), **options))
    return Document.objects.get().is_public


def test_a_file_is_private_until_published_and_then_stays_public(tmp_path):
    (file := tmp_path / "a.html").write_text(KINETIC)
    assert not added(str(file))
    call_command("add", "--public", str(file))
    assert added(str(file))
    file.write_text(html("$$a=b+c$$"))
    assert added(str(file))


@pytest.mark.parametrize("bring", [added, searched])
def test_a_download_is_public_while_it_comes_from_the_open_web_unless_staff_hid_it(site, bring):
    for site.is_open in (False, True, False, True):
        assert bring() == site.is_open
    switch(Document.objects.all(), public=False)
    for site.is_open in (True, False, True):
        assert not bring()


def test_a_published_page_stays_public_unless_it_moves_into_a_private_network(site):
    site.is_open = False
    assert added(public=True) and added()
    site.is_open = True
    assert added()
    site.is_open = False
    assert not added()


def test_what_a_password_opened_is_private(site):
    assert not added("https://ada:secret@notes.example/energy")


@pytest.mark.parametrize("is_added_meanwhile", [False, True])
def test_a_search_never_replaces_what_the_user_added(site, is_added_meanwhile):
    site.body = html("<p>The page has moved.</p>", "Moved")
    search = begin_search() if is_added_meanwhile else None
    site.body = KINETIC
    added()
    before = list(Document.objects.values())
    site.body, site.is_open = html("<p>Please sign in.</p>", "Sign in"), False
    (search or begin_search()).finish()
    assert list(Document.objects.values()) == before
    assert Original.objects.get().pk == before[0]["original_id"]
