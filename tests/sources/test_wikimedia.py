"""Wikipedia and Wikidata."""

import pytest
from selectolax.lexbor import LexborHTMLParser

from search.sources.base import SourceError
from search.sources.models import PaceState
from search.sources.wikidata import Wikidata
from search.sources.wikipedia import Wikipedia, parse_names
from tests.loopback import Response

ENERGY = {
    "title": "Kinetic energy",
    "redirects": [{"title": "Energy of motion"}, {"title": "Turbulent energy", "fragment": "Fluids"}],
    "langlinks": [{"lang": "ja", "*": "運動エネルギー (物理学)"}],
}


def marks(*words, between=" "):
    return between.join(f'<span class="searchmatch">{word}</span>' for word in words)


def wiki(results, page=ENERGY):
    return lambda request: Response.json(
        {"query": {"search": results} if "srsearch" in request.query else {"pages": {"7": page}}}
    )


@pytest.fixture
def wikipedia(server):
    return Wikipedia(address=server.url("/{language}"))


def test_wikipedia_gives_ten_articles_marked_phrases_and_synonyms(ask, server, wikipedia):
    results = [{"title": "Kinetic energy", "snippet": f"The {marks('kinetic', 'energy')} of a body"}]
    results += [{"title": f"Why A/B & C? ({number})"} for number in range(20)]
    results += [{"title": "Last", "snippet": marks("Newton&#039;s")}]
    server.routes["/en/w/api.php"] = wiki(results)
    articles, names = ask(wikipedia, "KINETIC energy")
    assert len(articles.hits) == 10
    assert [hit.url for hit in articles.hits[:2]] == [
        server.url("/en/wiki/Kinetic_energy"),
        server.url("/en/wiki/Why_A/B_%26_C%3F_(0)"),
    ]
    assert articles.marked == ("kinetic energy", "Newton's")
    assert names.synonyms == ("運動エネルギー", "Energy of motion")
    assert server.requests[1].query.items() >= {"titles": "Kinetic energy", "lllang": "ja"}.items()


def test_a_japanese_term_goes_to_the_japanese_wikipedia(ask, server, wikipedia):
    page = {"title": "正定値行列", "langlinks": [{"*": "Definite matrix"}]}
    server.routes["/ja/w/api.php"] = wiki([{"title": "行列", "snippet": marks("正", "定値", "行列", between="")}], page)
    articles, names = ask(wikipedia, "正定値行列")
    assert (articles.marked, names.synonyms) == (("正定値行列",), ("Definite matrix",))
    assert server.requests[1].query["lllang"] == "en"


@pytest.mark.parametrize(
    "query",
    [
        {"pages": {"-1": {"title": "Nothing", "missing": ""}}},
        {"pages": {"7": ENERGY | {"pageprops": {"disambiguation": ""}}}},
        {"pages": {"7": ENERGY}, "redirects": [{"from": "Turbulent energy", "tofragment": "Fluids"}]},
    ],
)
def test_a_page_about_something_else_gives_no_synonyms(query):
    assert parse_names({"query": query}) == ()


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
        ask(Wikidata(address=server.url()))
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


def test_wikidata_gives_the_defining_formulas_as_a_page(ask, server):
    formulas = claim("E=p^2/2m"), claim("E=mv", "deprecated"), {"mainsnak": {}}, claim("E=mv^2/2", "preferred")
    server.routes["/w/api.php"] = Response.json({"entities": {"Q5": item(*formulas)}})
    [answer] = ask(Wikidata(address=server.url()))
    assert answer.defining_formulas == ("E=mv^2/2", "E=p^2/2m")
    assert answer.synonyms == ("運動エネルギー", "vis viva")
    [hit] = answer.hits
    page = LexborHTMLParser(hit.body.decode())
    assert hit.url == server.url("/wiki/Q5")
    assert page.css_first("p").text() == "kinetic energy: energy of a moving body"
    assert tuple(script.text() for script in page.css("p + script")) == answer.defining_formulas


def test_wikidata_text_stays_text(ask, server):
    hostile = item(claim("a<b </script><img src=x> <!--"), label="</title><img src=x>")
    server.routes["*"] = Response.json({"entities": {"Q5": hostile}})
    page = LexborHTMLParser(ask(Wikidata(address=server.url()))[0].hits[0].body.decode())
    assert page.css("img") == []
    assert page.css_first("script").text() == "a<b < /script><img src=x> < !--"


def test_an_item_without_a_formula_still_gives_names_in_japanese(ask, server):
    server.routes["*"] = Response.json({"entities": {"Q5": item()}})
    [answer] = ask(Wikidata(address=server.url()), "運動エネルギー")
    assert (answer.hits, answer.synonyms) == ((), ("kinetic energy", "vis viva"))
    assert server.requests[0].query["sites"] == "jawiki"


@pytest.mark.parametrize(
    "by_title", [{"-1": {"missing": ""}}, {"Q9": {"claims": {"P31": [claim({"id": "Q4167410"})]}}}]
)
def test_a_term_without_an_article_is_found_among_its_namesakes(ask, server, by_title):
    def api(request):
        if request.query["action"] == "wbsearchentities":
            names = {"Q1": "Kinetic Energy", "Q2": "kinetic energy", "Q3": "kinetic energy weapon"}
            return Response.json({"search": [{"id": key, "match": {"text": name}} for key, name in names.items()]})
        by_id = {"Q1": item(label="an album"), "Q2": item(claim("E=mv^2/2"))}
        return Response.json({"entities": by_id if "ids" in request.query else by_title})

    server.routes["*"] = api
    [answer] = ask(Wikidata(address=server.url()))
    assert (answer.hits[0].url, server.requests[-1].query["ids"]) == (server.url("/wiki/Q2"), "Q1|Q2")


def test_an_unknown_term_gives_nothing(ask, server):
    server.routes["*"] = Response.json({"entities": {"-1": {"missing": ""}}, "search": []})
    assert ask(Wikidata(address=server.url())) == []
