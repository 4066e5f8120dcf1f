"""A server answers once the promising links are read, and reads the rest afterwards."""

import threading

import pytest

from search.labels.models import Label
from search.language.terms import Term
from search.library.access import Audience
from search.runtime.heartbeats import is_under_way
from search.searches.answers import answer
from search.searches.gathering import is_promising
from search.searches.models import Search
from search.searches.options import Options
from search.searches.reuse import begin_search, wait_for_answer
from search.searches.search import start
from search.sources.base import Link
from tests.cluster import until
from tests.loopback import Response
from tests.small_web import KINETIC, html

TERM, STAFF = Term("kinetic energy"), Options(audience=Audience.STAFF)


@pytest.mark.parametrize(
    ("place", "title", "snippet", "expected"),
    [
        (9, "", "", True),
        (10, "Energy", "the kinetic theory", False),
        (39, "", "its Kinetic Energies are", True),
        (39, "Kinetic energy", "", True),
        (40, "Kinetic energy", "", False),
        (44, "", None, True),
    ],
)
def test_a_link_is_promising_by_its_place_and_by_naming_the_term(place, title, snippet, expected):
    assert is_promising(Link("https://example.org", title, snippet=snippet), place, TERM) == expected


def publish_answer(web):
    """With a label, so that it is no doubtful answer to any ranker."""
    web.publish("/mechanics", KINETIC)
    Label.objects.create(term=TERM.text, tex=r"K = \frac{1}{2} m v^2", grade=2)


def publish_others(web, count):
    for number in range(count):
        web.publish(f"/{number}", html(f"<p>Ring {number} has ideals.</p>"))


def test_a_likely_answer_is_finished_without_the_rest_which_joins_it_later(web, workers):
    opened = threading.Event()
    publish_answer(web)
    publish_others(web, 9)
    web.publish("/held", lambda _: opened.wait(60) and Response(html("<p>At last.</p>")))
    wait_for_answer(search := start(TERM))
    early = answer(search, STAFF)
    opened.set()
    assert (search.state, early.documents, early.warnings) == (Search.State.FINISHED, 10, [])
    assert early.results[0]["title"] == "Mechanics"
    until(lambda: answer(search, STAFF).documents == 11)


@pytest.mark.parametrize("thorough", [False, True])
def test_all_is_read_first_for_a_thorough_search_and_when_the_promising_links_have_no_answer(web, workers, thorough):
    web.publish("/first", KINETIC.replace("Energy", "Work") if thorough else html("<p>Nothing.</p>"))
    publish_others(web, 9)
    web.publish("/mechanics", KINETIC, delay=0.3)
    wait_for_answer(search := start(TERM, thorough=thorough))
    found = answer(search, STAFF)
    assert (found.documents, found.results[0]["title"]) == (11, "Mechanics")


def test_the_rest_gives_way_to_a_search_that_someone_waits_for(web, workers):
    publish_answer(web)
    publish_others(web, 10)
    begin_search(Term("momentum"))
    wait_for_answer(search := start(TERM))
    until(lambda: not is_under_way(search.work))
    assert answer(search, STAFF).documents == 10 and "/9" not in web.site.paths
