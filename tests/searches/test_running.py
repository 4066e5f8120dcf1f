import io
import json
import threading
from datetime import timedelta

import pytest
from django.conf import settings
from django.core.management import call_command
from django.utils import timezone
from PIL import Image

from search.ingest.samples import FOLDER
from search.language.terms import Term
from search.library.access import Audience
from search.searches.answers import answer
from search.searches.jobs import run_search
from search.searches.models import Search, StoredListing
from search.searches.options import Options
from search.searches.reuse import begin_search, wait_for_answer
from search.searches.search import start
from search.sources.brave import Brave
from tests.loopback import Response, closed_port_url
from tests.small_web import KINETIC, html

FORMULA = r"K = \frac{1}{2} m v^2"


def search(*arguments):
    output = io.StringIO()
    call_command("search", "kinetic energy", "--json", "--ranker", "paper", *arguments, stdout=output)
    return json.loads(output.getvalue())


def test_a_term_finds_its_formula_with_its_evidence(web):
    url = web.publish("/mechanics", KINETIC)
    best = search()["results"][0]
    assert (best["tex"], best["url"], best["title"], best["page"], best["display"]) == (
        FORMULA,
        url,
        "Mechanics",
        None,
        True,
    )
    assert best["sentence"][1] == {"text": "kinetic energy", "marked": True}
    assert best["score"] == sum(best["parts"].values())


def test_a_second_search_costs_no_network_until_it_expires_or_is_refreshed(web):
    web.publish("/mechanics", KINETIC)
    first, asked = search(), len(web.engine.requests)
    assert search() == first
    assert len(web.engine.requests) == asked

    Search.objects.update(expires_at=timezone.now() - timedelta(seconds=1))
    search()
    assert (len(web.engine.requests), web.site.paths.count("/mechanics")) == (2 * asked, 1)
    search("--refresh")
    assert (len(web.engine.requests), web.site.paths.count("/mechanics")) == (3 * asked, 2)


def test_one_formula_in_two_spellings_is_one_result_with_two_sources(web):
    urls = [web.publish("/a", KINETIC), web.publish("/b", html(r"<p>Kinetic energy: $$K=\dfrac12 m{v}^{2}.$$</p>"))]
    results = search()["results"]
    assert [source["url"] for source in results[0]["sources"]] == urls
    assert len(results) == 2


def test_the_type_comes_from_the_content_and_a_pdf_opens_at_its_page(web):
    pdf = next(path for path in sorted((FOLDER / "notes").glob("*.pdf")))
    url = web.publish("/paper.html", pdf.read_bytes(), content_type="text/html")
    web.publish("/page.pdf", KINETIC, content_type="application/pdf")
    from_pdf = search("--only", "pdf")["results"][0]
    assert from_pdf["link"] == f"{url}#page={from_pdf['page']}"
    assert search("--only", "html")["results"][0]["tex"] == FORMULA


def test_a_document_that_fails_or_is_slow_costs_only_itself(web, configure):
    configure(deadline_seconds=2)
    web.publish("/broken.pdf", b"%PDF-1.4\n%cut off", content_type="application/pdf")
    web.publish("/gone", "", status=404)
    web.publish("/slow", KINETIC, delay=60)
    web.publish("/good", KINETIC)
    found = search()
    assert found["results"][0]["tex"] == FORMULA
    assert found["warnings"] == ["3 of 4 documents could not be read."]
    assert {"url": web.site.url("/slow"), "error": "It did not arrive in time."} in found["unread"]


@pytest.mark.parametrize(("reply", "warning"), [(Response("", 500), "SearXNG"), (Response("", delay=60), "in time")])
def test_a_source_that_fails_or_is_slow_is_named_and_the_library_answers(web, configure, add_page, reply, warning):
    configure(sources=("library", "searxng"), deadline_seconds=1)
    add_page(KINETIC)
    web.engine.routes["/search"] = reply
    found = search()
    assert found["results"][0]["tex"] == FORMULA
    assert warning in found["warnings"][0]


def test_with_no_network_the_library_answers_and_says_so(web, configure, add_page):
    configure(sources=("library", "searxng"), searxng_url=closed_port_url())
    add_page(KINETIC)
    found = search()
    assert found["results"][0]["tex"] == FORMULA
    assert "from the library alone" in found["warnings"][0]


def test_what_the_web_gave_can_be_searched_offline(web, configure):
    url = web.publish("/mechanics", KINETIC)
    search()
    configure(sources=("library",))
    assert search()["results"][0]["url"] == url


def test_a_late_document_is_read_after_the_answer_and_joins_it(web, workers, configure):
    configure(deadline_seconds=1)
    release = threading.Event()
    web.publish("/late", lambda _: release.wait(30) and Response(KINETIC))
    started = start(Term("kinetic energy"))
    wait_for_answer(started)
    assert "still being read" in answer(started, Options(audience=Audience.STAFF)).warnings[0]

    release.set()
    while started.state != Search.State.FINISHED:
        threading.Event().wait(0.05)
        started.refresh_from_db()
    assert answer(started, Options(audience=Audience.STAFF)).results[0]["tex"] == FORMULA


def test_a_formula_image_is_a_candidate_shown_from_our_own_copy(web, client):
    image = io.BytesIO()
    Image.new("L", (200, 48), 255).save(image, "GIF")
    web.publish("/images/eq1.gif", image.getvalue(), content_type="image/gif")
    web.publish("/a", html('<p>The kinetic energy is</p><div class="equation"><img src="images/eq1.gif"></div>'))
    [result] = search()["results"]
    assert result["tex"] is None
    web.site.stop()
    assert Image.open(io.BytesIO(client.get(result["original_image"]).content)).size == (200, 48)


def test_a_list_from_brave_is_shown_but_never_stored(web, configure):
    url = web.publish("/mechanics", KINETIC)
    web.engine.routes["*"] = Response.json({"web": {"results": [{"url": url, "title": "t", "description": "d"}]}})
    configure(sources=("brave",), brave_key="key")
    started, _ = begin_search(Term("kinetic energy"))
    run_search(started, [Brave("key", settings.TERMULA.contact, web.engine.url("/brave"))])
    assert answer(started, Options(audience=Audience.STAFF)).results[0]["tex"] == FORMULA
    assert not StoredListing.objects.exists()
