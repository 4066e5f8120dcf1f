import io
import json
from datetime import timedelta

import pytest
from django.conf import settings
from django.core.cache import caches
from django.core.management import call_command
from django.utils import timezone

from search.classification.models import Verdict
from search.collections import store
from search.labels.models import Label
from search.language.terms import Term
from search.library.models import Document, Original
from search.searches.answers import answer
from search.searches.expiry import WEB_DOCUMENT_KEPT, drop_expired
from search.searches.jobs import run_search
from search.searches.models import Search
from search.searches.options import Options
from search.searches.reuse import begin_search, wait_for_answer
from search.sources.registry import configured_sources
from tests.small_web import KINETIC

TERM = Term("kinetic energy")


@pytest.fixture
def pages(web):
    """The addresses of three stored pages, the oldest first."""
    urls = [web.publish(f"/{number}", KINETIC.replace("Energy", f"Part {number}")) for number in range(3)]
    run_search(begin_search(TERM)[0], configured_sources(settings.TERMULA))
    for days, url in zip((3, 2, 1), urls, strict=True):
        Document.objects.filter(url=url).update(read_at=timezone.now() - timedelta(days=days))
    return urls


def kept():
    return set(Document.objects.values_list("url", flat=True))


def test_an_old_web_document_goes_and_its_search_is_run_again(pages):
    drop_expired()
    assert (kept(), begin_search(TERM)[1]) == (set(pages), False)
    Document.objects.filter(url=pages[1]).update(read_at=timezone.now() - WEB_DOCUMENT_KEPT)
    drop_expired()
    assert (kept(), Original.objects.count(), begin_search(TERM)[1]) == ({pages[0], pages[2]}, 2, True)


def test_the_oldest_go_first_until_the_rest_fit(pages, configure):
    sizes = []
    for limit in range(20_000, -1, -500):
        configure(web_store_bytes=limit)
        drop_expired()
        assert kept() == set(pages[3 - len(kept()) :])
        sizes.append(len(kept()))
    assert set(sizes) == {3, 2, 1, 0}


def test_what_a_person_added_labelled_or_corrected_stays(pages, configure, add_page):
    own = add_page(KINETIC)
    Label.objects.create(term="spring", tex="F = -k x_0", grade=2, url=pages[0])
    Verdict.objects.update_or_create(document=Document.objects.get(url=pages[1]), defaults={"corrected_kind": "blog"})
    Document.objects.update(read_at=timezone.now() - 2 * WEB_DOCUMENT_KEPT)
    configure(web_store_bytes=0)
    drop_expired()
    assert kept() == {own.url, pages[0], pages[1]}


@pytest.mark.parametrize("labelled", [True, False])
def test_a_labelled_term_keeps_its_search_and_all_that_it_listed(pages, configure, labelled):
    if labelled:
        Label.objects.create(term=TERM.text, tex="K", grade=0)
    Search.objects.update(expires_at=timezone.now() - timedelta(days=400))
    configure(web_store_bytes=0)
    drop_expired()
    assert (Search.objects.count(), len(kept())) == ((1, 3) if labelled else (0, 0))


def test_a_search_whose_worker_died_says_so_and_is_begun_anew(web):
    search, _ = begin_search(TERM)
    Search.objects.update(state=Search.State.RUNNING)
    wait_for_answer(search)
    assert "interrupted" in answer(search, Options()).warnings[0]
    assert begin_search(TERM)[1]


def test_an_example_of_a_collection_stays(pages, configure, add_page):
    others = {add_page(f"<p>Ring {number} has ideals.</p>", f"{number}.html").url for number in range(5)}
    store.collect("Energy", Document.objects.filter(url__in=pages[:2]).values_list("pk", flat=True))
    configure(web_store_bytes=0)
    drop_expired()
    assert kept() == others | set(pages[:2])


def test_a_command_keeps_the_store_small_with_no_server_and_shows_its_own_documents(pages, web, configure):
    configure(web_store_bytes=1)
    caches["transient"].clear()  # as in a new process
    web.site.routes.clear()
    new = web.publish("/new", KINETIC)
    call_command("search", "kinetic energy", "--refresh", "--json", stdout=(output := io.StringIO()))
    assert kept() == {new}
    assert json.loads(output.getvalue())["results"][0]["url"] == new
