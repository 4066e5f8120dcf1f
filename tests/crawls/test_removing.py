import pytest
from django.core.management import CommandError

from search.collections.models import Collection, Profile
from search.crawls.models import Crawl
from search.ingest.imports import add
from search.ingest.items import expand
from search.library.models import Document
from search.runtime.heartbeats import beating
from tests.crawls.sites import publish, run, stored


@pytest.fixture
def notes(transactional_db, site):
    publish(site, "/", "/a", "/shared")
    publish(site, "/other", "/shared")
    for path in ("/a", "/shared"):
        publish(site, path)
    return site


def add_by_hand(site, path):
    [outcome] = add(expand([site.url(path)]))
    assert outcome.document


def test_a_document_goes_with_the_last_crawl_that_brought_it(notes):
    run(notes, "/"), run(notes, "/other")
    run(notes, "/", "--remove")
    assert stored(notes) == ["/other", "/shared"]
    run(notes, "/other", "--remove")
    assert stored(notes) == [] and not Crawl.objects.exists()


def test_what_was_added_before_the_crawl_stays(notes):
    add_by_hand(notes, "/a")
    run(notes, "/"), run(notes, "/")
    run(notes, "/", "--remove")
    assert stored(notes) == ["/a"]


def test_what_was_added_after_the_crawl_stays(notes):
    run(notes, "/")
    add_by_hand(notes, "/a")
    run(notes, "/")
    run(notes, "/", "--remove")
    assert stored(notes) == ["/a"]


def test_an_example_stays_and_a_page_that_has_since_been_withdrawn_goes(notes):
    run(notes, "/")
    collection = Collection.objects.create(name="A", key="a", profile=Profile.objects.create(bias=0))
    collection.examples.add(Document.objects.get(url=notes.url("/a")))
    notes.routes["/shared"].headers["X-Robots-Tag"] = "noindex"
    run(notes, "/")
    run(notes, "/", "--remove")
    assert stored(notes) == ["/a"]


def test_an_unknown_or_running_crawl_is_not_removed(notes, client):
    run(notes, "/")
    with pytest.raises(CommandError, match=f"There are: {notes.url('/')}"):
        run(notes, "/a", "--remove")
    crawl = Crawl.objects.get()
    with beating(f"crawl {crawl.pk}"), pytest.raises(CommandError, match="Stop it first"):
        run(notes, "/", "--remove")
    assert client.post(f"/crawls/{crawl.pk}/remove").url.startswith("/sign-in")
    assert stored(notes) == ["/", "/a", "/shared"]
