import gzip
import json
import logging
import threading
import time

import pytest

from search.sources.base import FetchError, Link, SourceError
from search.sources.pages import author
from search.sources.stackexchange import StackExchange
from search.templatetags.formulas import with_author_links
from tests.loopback import Response

DELETED = 404


def question(number, site="math"):
    return {
        "question_id": number,
        "title": "Is &lt;v&gt; Newton&#39;s?",
        "link": f"https://{site}.stackexchange.com/questions/{number}/slug",
        "body": f"<p>Question {number}: $v &lt; c$</p>",
        "owner": {"display_name": "asker&#39;s name", "link": "https://math.stackexchange.com/users/3/a"},
        "content_license": "CC BY-SA 4.0",
    }


def api(request, **wrapper):
    """Each question has two answers, a page apart, of which the second is accepted."""
    site, (_, kind, ids, *rest) = request.query["site"], request.path.split("/")
    if kind == "search":
        items = [question(1, site), question(2, site)] if site != "stats" else []
    elif kind == "answers":
        items = [{"answer_id": int(ids), "question_id": 7}]
    elif not rest:
        items = [question(int(number), site) for number in ids.split(";") if int(number) != DELETED]
    else:
        page = request.query["page"]
        answer = {"is_accepted": page == "2", "body": f"<p>Answer {page}</p>", "owner": {"display_name": "helper"}}
        items = [answer | {"question_id": int(number)} for number in ids.split(";")]
        wrapper["has_more"] = page == "1"
    return Response.json({"items": items, "quota_remaining": 200} | wrapper)


@pytest.fixture
def source(server):
    server.routes["*"] = api
    return StackExchange(address=server.url())


def test_a_hit_is_a_question_with_its_answers_and_their_credit(ask, source):
    math, physics = ask(source)
    hit = math.links[1]
    assert (hit.url, hit.title) == ("https://math.stackexchange.com/questions/2/slug", "Is <v> Newton's?")
    assert with_author_links(hit.credit) == (
        '<a href="https://math.stackexchange.com/users/3/a" rel="noreferrer">asker&#x27;s name</a>, '
        "helper on math.stackexchange.com, CC BY-SA 4.0"
    )
    parts = [b"<h1>Is &lt;v&gt;", b"Question 2: $v &lt; c$", b"Answer 2", b"Answer 1"]
    assert sorted(parts, key=hit.body.index) == parts
    assert physics.links[0].url.startswith("https://physics.")


def test_a_repeated_search_and_a_japanese_one_cost_no_call(ask, source, server):
    first, calls = ask(source), len(server.requests)
    assert (ask(source, "Kinetic  Energy"), ask(source, "運動エネルギー")) == (first, [])
    assert len(server.requests) == calls


@pytest.mark.parametrize("headers", [{"Content-Encoding": "gzip"}, {}])
def test_gzip_is_read_with_or_without_its_header(ask, source, server, headers):
    body = gzip.compress(json.dumps({"items": [question(1) | {"answer_count": 0}]}).encode())
    server.routes["*"] = Response(body, headers=headers)
    assert [len(answer.links) for answer in ask(source)] == [1, 1, 1]
    assert server.paths == ["/search/advanced"] * 3


def test_an_authors_name_and_link_stay_text():
    credit = ", ".join((author("<b>Ada</b> <https://a.test>", "javascript:x"), author("Bo", 'https://b.test/"x')))
    linked = '<a href="https://b.test/&quot;x" rel="noreferrer">Bo</a>'
    assert with_author_links(credit) == f"b Ada /b https://a.test, {linked}"


def test_a_backoff_that_ends_in_time_is_sat_out(ask, source, server):
    backoffs = iter([{"backoff": 2}, {}, {}])
    server.routes["/search/advanced"] = lambda request: api(request, **next(backoffs))
    assert len(ask(source)) == 2
    first, second, _ = (request.received_at for request in server.requests if request.path == "/search/advanced")
    assert second - first >= 2


def test_backoff_stops_that_method_alone(db, source, server):
    server.routes["/search/advanced"] = lambda request: api(request, backoff=30)
    answers = source.ask("energy", time.monotonic() + 10)
    assert b"Answer 1" in next(answers).links[0].body
    with pytest.raises(SourceError, match="asked for a pause"):
        next(answers)
    assert server.paths.count("/search/advanced") == 1


def test_questions_are_kept_when_the_quota_ends_before_their_answers(db, source, server):
    server.routes["/search/advanced"] = lambda request: api(request, quota_remaining=0)
    answers = source.ask("energy", time.monotonic() + 10)
    assert len(next(answers).links) == 2
    with pytest.raises(SourceError, match="TERMULA_STACKEXCHANGE_KEY"):
        next(answers)
    assert len(server.requests) == 1


def test_a_throttle_violation_rests_it_for_the_time_named(ask, source, server):
    error = {"error_name": "throttle_violation", "error_message": "more requests available in 14400 seconds"}
    server.routes["*"] = Response.json(error, 400)
    with pytest.raises(SourceError, match="4 hours"):
        ask(source)
    assert len(server.requests) == 1


def test_the_key_is_sent_but_never_shown(ask, server, caplog):
    caplog.set_level(logging.DEBUG)
    server.routes["*"] = Response.json({"error_name": "bad_parameter", "error_message": "`key` s3cret is unknown"}, 400)
    with pytest.raises(SourceError, match=r"^does not accept the key in TERMULA_STACKEXCHANGE_KEY\.$"):
        ask(StackExchange("s3cret", address=server.url()))
    assert server.requests[0].query["key"] == "s3cret"
    assert "/search/advanced" in caplog.text
    assert "s3cret" not in caplog.text


@pytest.fixture
def fetcher(make_fetcher, server):
    server.routes["*"] = api
    return make_fetcher(addresses={"stackexchange": server.url()})


@pytest.mark.parametrize(
    ("url", "site"),
    [
        ("https://math.stackexchange.com/questions/7/slug/99#99", "math"),
        ("http://Stats.StackExchange.com/q/7?lq=1", "stats"),
        ("https://www.mathoverflow.net/a/99/5", "mathoverflow.net"),
    ],
)
def test_addresses_found_elsewhere_are_read_through_the_api(fetcher, server, url, site):
    fetched = fetcher.fetch(url)
    assert b"Question 7" in fetched.body
    assert b"Answer 1" in fetched.body
    assert "CC BY-SA" in fetched.credit
    assert {request.query["site"] for request in server.requests} == {site}


def test_so_is_one_that_a_redirect_leads_to(fetcher, serve):
    shortener = serve("127.0.0.2")
    shortener.routes["/go"] = Response.redirect("https://math.stackexchange.com/q/7")
    assert b"Question 7" in fetcher.fetch(shortener.url("/go")).body


@pytest.mark.parametrize(
    ("path", "words"), [("questions/tagged/energy", "only questions"), (f"q/{DELETED}", "no longer")]
)
def test_what_the_api_does_not_have_is_explained(fetcher, path, words):
    with pytest.raises(FetchError, match=words):
        fetcher.fetch(f"https://math.stackexchange.com/{path}")


def test_queued_questions_are_read_together(fetcher, server):
    all_queued = threading.Event()
    server.routes["*"] = lambda request: all_queued.wait(5) and api(request)
    futures = {number: fetcher.submit(Link(f"https://math.stackexchange.com/q/{number}")) for number in range(1, 13)}
    all_queued.set()
    assert all(f"Question {number}:".encode() in future.result(10).body for number, future in futures.items())
    assert len([path for path in server.paths if not path.endswith("/answers")]) <= 2
