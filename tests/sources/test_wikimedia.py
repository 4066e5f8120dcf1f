"""Wikipedia and Wikidata."""

import time

import pytest
from selectolax.lexbor import LexborHTMLParser

from extraction import extract
from search.runtime.tasks import in_thread
from search.site.health import doctors_checks
from search.sources.base import FetchError, SourceError
from search.sources.models import CachedReply, PaceState
from search.sources.wikidata import Wikidata
from search.sources.wikipedia import Wikipedia, parse_article, parse_names
from tests.loopback import Response

ENERGY = {
    "title": "Kinetic energy",
    "redirects": [{"title": "Energy of motion"}, {"title": "Turbulent energy", "fragment": "Fluids"}],
    "pageprops": {"wikibase_item": "Q5"},
    "langlinks": [{"lang": "ja", "*": "運動エネルギー (物理学)"}],
}


def marks(*words, between=" "):
    return between.join(f'<span class="searchmatch">{word}</span>' for word in words)


def wiki(results, page=ENERGY):
    def api(request):
        found = {"search": results} if "srsearch" in request.query else {}
        return Response.json({"query": found | {"pages": {"7": page}}})

    return api


@pytest.fixture
def address(server):
    return server.url("/{site}")


@pytest.fixture
def wikipedia(address):
    return Wikipedia(address=address)


@pytest.fixture
def wikidata(server, address):
    for language in ("en", "ja"):
        server.routes[f"/{language}.wikipedia/w/api.php"] = wiki([{"title": "Kinetic energy"}])
    return Wikidata(address=address)


def test_wikipedia_gives_ten_articles_marked_phrases_and_synonyms(ask, server, wikipedia):
    results = [{"title": "Kinetic energy", "snippet": f"The {marks('kinetic', 'energy')} of a body"}]
    results += [{"title": f"Why A/B & C? ({number})"} for number in range(20)]
    results += [{"title": "Last", "snippet": marks("Newton&#039;s")}]
    server.routes["/en.wikipedia/w/api.php"] = wiki(results)
    articles, names = ask(wikipedia, "KINETIC energy")
    assert len(articles.links) == 10
    assert [hit.url for hit in articles.links[:2]] == [
        server.url("/en.wikipedia/wiki/Kinetic_energy"),
        server.url("/en.wikipedia/wiki/Why_A/B_%26_C%3F_(0)"),
    ]
    assert articles.marked == ("kinetic energy", "Newton's")
    assert names.synonyms == ("運動エネルギー", "Energy of motion")
    [request] = server.requests
    assert request.query.items() >= {"titles": "KINETIC energy", "lllang": "ja"}.items()


def test_a_title_that_wikipedia_spells_otherwise_is_asked_for_again(ask, server, wikipedia):
    pages = {"Kinetic energy": ENERGY, "Kinetic Energy": {"missing": ""}}
    server.routes["*"] = lambda request: wiki([{"title": "Kinetic energy"}], pages[request.query["titles"]])(request)
    assert "Energy of motion" in ask(wikipedia, "Kinetic Energy")[1].synonyms


@pytest.mark.parametrize(
    ("term", "words"),
    [("NOT gate", "not gate"), ("exclusive OR (AND -x)", "exclusive or (and x)"), ("a && b || +c", "a b c")],
)
def test_operators_reach_wikipedia_as_words(ask, server, wikipedia, term, words):
    server.routes["*"] = wiki([])
    ask(wikipedia, term)
    assert server.requests[0].query["srsearch"] == words


@pytest.mark.parametrize("status", [403, 429])
def test_a_refusal_names_the_contact(ask, server, wikipedia, fetcher, names, status):
    server.routes["/robots.txt"], server.routes["*"] = Response(""), Response(status=status)
    names["en.wikipedia.org"] = ["127.0.0.1"]
    with pytest.raises(SourceError, match="TERMULA_CONTACT"):
        ask(wikipedia)
    with pytest.raises(FetchError, match="TERMULA_CONTACT"):
        fetcher.fetch(server.url("/wiki/Energy").replace("127.0.0.1", "en.wikipedia.org"))


def test_doctor_asks_the_service_and_not_the_cache(ask, server, wikipedia, monkeypatch):
    server.routes["*"] = wiki([{"title": "Variance"}])
    monkeypatch.setattr("search.site.health.configured_sources", lambda _: [wikipedia])
    assert list(doctors_checks(lambda: None))[-1].state == "ok"
    server.stop()
    assert list(doctors_checks(lambda: None))[-1].state == "failing"


def test_a_japanese_term_goes_to_the_japanese_wikipedia(ask, server, wikipedia):
    page = {"title": "正定値行列", "langlinks": [{"*": "Definite matrix"}]}
    server.routes["/ja.wikipedia/w/api.php"] = wiki(
        [{"title": "行列", "snippet": marks("正", "定値", "行列", between="")}], page
    )
    articles, names = ask(wikipedia, "正定値行列")
    assert (articles.marked, names.synonyms) == (("正定値行列",), ("Definite matrix",))
    assert server.requests[0].query["lllang"] == "en"


@pytest.mark.parametrize(
    "query",
    [
        {"pages": {"-1": {"title": "Nothing", "missing": ""}}},
        {"pages": {"7": ENERGY | {"pageprops": {"disambiguation": ""}}}},
        {"pages": {"7": ENERGY}, "redirects": [{"from": "Turbulent energy", "tofragment": "Fluids"}]},
    ],
)
def test_a_page_about_something_else_gives_no_synonyms(query):
    assert parse_names(parse_article({"query": query}).page) == ()


def test_an_empty_search_costs_one_call_and_none_when_repeated(ask, server, wikipedia):
    server.routes["*"] = wiki([])
    assert ask(wikipedia, 'intitle:"A*" -star') == ask(wikipedia, 'intitle:"A*" -star') == []
    assert [request.query["srsearch"] for request in server.requests] == ["intitle A star"]


def test_a_busy_search_is_tried_once_more(ask, server, wikipedia):
    server.routes["*"] = Response.json({"error": {"code": "cirrussearch-too-busy-error"}})
    with pytest.raises(SourceError, match="too busy"):
        ask(wikipedia)
    assert len(server.requests) == 2


def test_an_error_under_status_200_is_an_error(ask, server, wikipedia):
    server.routes["*"] = Response.json({"error": {"code": "badvalue", "info": "No."}})
    with pytest.raises(SourceError, match=r"refused the request \(badvalue\)"):
        ask(wikipedia)


def test_without_a_contact_both_sites_share_ten_calls_a_minute(ask, server, wikipedia):
    server.routes["*"] = wiki([])
    for number in range(10):
        PaceState.objects.update(next_call_at=0)  # skip the gap between calls
        ask(wikipedia, f"term {number}")
    with pytest.raises(SourceError, match="TERMULA_CONTACT"):
        ask(Wikidata(address=server.url("/{site}")))
    assert len(server.requests) == 10


def claim(value, rank="normal"):
    return {"rank": rank, "mainsnak": {"datavalue": {"value": value}}}


def item(*formulas, label="kinetic energy"):
    return {
        "labels": {"en": {"value": label}, "ja": {"value": "運動エネルギー"}},
        "descriptions": {"en": {"value": "energy of a moving body"}},
        "aliases": {"en": [{"value": "vis viva"}]},
        "claims": {"P2534": list(formulas)},
    }


def test_wikidata_gives_the_defining_formulas_as_a_page(ask, server, wikidata):
    formulas = claim("E=p^2/2m"), claim("E=mv", "deprecated"), {"mainsnak": {}}, claim("E=mv^2/2", "preferred")
    server.routes["/www.wikidata/w/api.php"] = Response.json({"entities": {"Q5": item(*formulas)}})
    [answer] = ask(wikidata)
    assert answer.defining_formulas == ("E=mv^2/2", "E=p^2/2m")
    assert answer.synonyms == ("運動エネルギー", "vis viva")
    [hit] = answer.links
    page = LexborHTMLParser(hit.body.decode())
    assert hit.url == server.url("/www.wikidata/wiki/Q5")
    assert page.css_first("p").text() == "kinetic energy: energy of a moving body"
    assert tuple(script.text() for script in page.css("p + script")) == answer.defining_formulas


def test_wikidata_text_stays_text(ask, server, wikidata):
    hostile = item(claim("a<b </script><img src=x> <!--"), label="</title><img src=x>")
    server.routes["*"] = Response.json({"entities": {"Q5": hostile}})
    page = LexborHTMLParser(ask(wikidata)[0].links[0].body.decode())
    assert page.css("img") == []
    assert page.css_first("script").text() == "a<b < /script><img src=x> < !--"


def test_an_item_without_a_formula_still_gives_names_in_japanese(ask, server, wikidata):
    server.routes["*"] = Response.json({"entities": {"Q5": item()}})
    [answer] = ask(wikidata, "運動エネルギー")
    assert (answer.links, answer.synonyms) == ((), ("kinetic energy", "vis viva"))
    assert server.paths[0] == "/ja.wikipedia/w/api.php"


def namesakes(request):
    if request.query["action"] == "wbsearchentities":
        names = {"Q1": "Kinetic Energy", "Q2": "kinetic energy", "Q3": "kinetic energy weapon"}
        matches = [{"id": key, "match": {"type": "alias", "text": name}} for key, name in names.items()]
        return Response.json({"search": matches})
    return Response.json({"entities": {"Q1": item(label="an album"), "Q2": item(claim("E=mv^2/2"))}})


@pytest.mark.parametrize("page", [{"missing": ""}, {"pageprops": {"disambiguation": "", "wikibase_item": "Q9"}}])
def test_a_term_without_an_article_is_found_among_its_namesakes(ask, server, wikidata, page):
    server.routes["/en.wikipedia/w/api.php"], server.routes["*"] = wiki([], page), namesakes
    [answer] = ask(wikidata)
    assert (answer.links[0].url, server.requests[-1].query["ids"]) == (server.url("/www.wikidata/wiki/Q2"), "Q1|Q2")


def test_a_section_does_not_take_the_formula_of_its_article(ask, server, wikidata):
    query = {"search": [], "pages": {"7": ENERGY}, "redirects": [{"tofragment": "Fluids"}]}
    server.routes["/en.wikipedia/w/api.php"], server.routes["*"] = Response.json({"query": query}), namesakes
    assert ask(wikidata) == []


def with_symbols(request):
    if request.query["props"] == "labels":
        labels = {"Q11": {"en": {"value": "mass"}}, "Q12": {"mul": {"value": "speed"}}}
        return Response.json({"entities": {key: {"labels": each} for key, each in labels.items()}})
    symbols = [
        claim(symbol) | {"qualifiers": {"P9758": [{"datavalue": {"value": {"id": key}}}]}}
        for symbol, key in (("m", "Q11"), ("v", "Q12"), ("E", "Q11"), ("E", "Q12"))
    ]
    claims = {"P2534": [claim(r"\part E = m v \part v")], "P7235": symbols}
    return Response.json({"entities": {request.query["ids"]: {"labels": {"mul": {"value": "KE"}}, "claims": claims}}})


def test_the_page_says_what_the_symbols_represent(ask, server, wikidata):
    server.routes["*"] = with_symbols
    [answer] = ask(wikidata)
    document = extract(answer.links[0].body)
    parts = document.passage(0, len(document.text))
    text = "".join(part if isinstance(part, str) else part.tex for part in parts)
    assert " ".join(text.split()).endswith(r"KE \partial E = m v \partial v where m is mass, v is speed.")
    assert (answer.synonyms, server.requests[1].query["languages"]) == (("KE",), "mul|en|ja")
    assert not answer.links[0].is_from_open_web


def test_four_searches_fit_into_a_minute_without_a_contact(transactional_db, server, wikipedia, wikidata):
    server.routes["*"] = with_symbols
    for number in range(4):
        server.routes["/en.wikipedia/w/api.php"] = wiki(
            [{"title": "A"}], {"pageprops": {"wikibase_item": f"Q{number}"}}
        )
        CachedReply.objects.all().delete()
        asked = [source.ask(f"term {number}", time.monotonic() + 20) for source in (wikipedia, wikidata)]
        assert all(future.result().links for future in [in_thread(answers.__next__) for answers in asked])
    assert server.paths.count("/en.wikipedia/w/api.php") == 4


def test_an_unknown_term_gives_nothing(ask, server, wikidata):
    server.routes["/en.wikipedia/w/api.php"] = wiki([], {"missing": ""})
    server.routes["*"] = Response.json({"search": []})
    assert ask(wikidata) == []
