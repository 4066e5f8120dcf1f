"""Wikibooks and ProofWiki."""

import pytest

from extraction import extract
from search.runtime.config import Config
from search.sources.base import SourceError
from search.sources.models import PaceState
from search.sources.proofwiki import ProofWiki
from search.sources.wikibooks import Wikibooks
from tests.loopback import Response
from tests.small_web import html


def listing(*titles, snippet=""):
    return Response.json({"query": {"search": [{"title": title, "snippet": snippet} for title in titles]}})


def test_they_are_asked_only_when_named():
    assert not {"wikibooks", "proofwiki"} & set(Config.from_environment({}).sources)
    assert Config.from_environment({"TERMULA_SOURCES": "Wikibooks, ProofWiki"}).sources == ("wikibooks", "proofwiki")


@pytest.mark.parametrize(("term", "site"), [("kinetic energy", "en.wikibooks"), ("運動エネルギー", "ja.wikibooks")])
def test_wikibooks_lists_chapters_with_their_credit_at_wikimedias_pace(ask, server, term, site):
    server.routes[f"/{site}/w/api.php"] = listing(
        "Physics/Work & Energy", snippet='<span class="searchmatch">KE</span>'
    )
    [findings] = ask(Wikibooks(address=server.url("/{site}")), term)
    [link] = findings.links
    assert (link.url, link.credit) == (server.url(f"/{site}/wiki/Physics/Work_%26_Energy"), "Wikibooks, CC BY-SA")
    assert findings.marked == ("KE",)
    assert PaceState.objects.get().name == "wikimedia"


def test_proofwiki_lists_theorems_and_definitions_of_english_terms_at_its_own_pace(ask, server):
    server.routes["/w/api.php"] = listing("Definition:Variance", "Variance of Poisson Distribution")
    source = ProofWiki(address=server.url(""))
    assert ask(source, "分散") == []
    [findings] = ask(source, "variance")
    assert findings.links[0].url == server.url("/wiki/Definition:Variance")
    assert [request.query["srnamespace"] for request in server.requests] == ["0|100|102"]
    assert PaceState.objects.get().name == "proofwiki"


def test_proofwiki_is_left_alone_once_it_turns_us_away(ask, server):
    server.routes["*"] = Response(status=403)
    for _ in range(2):
        with pytest.raises(SourceError, match="turns programs away"):
            ask(ProofWiki(address=server.url("")))
    assert len(server.requests) == 1


@pytest.fixture
def formulas_of(server, fetcher, names):
    def read(body):
        names["proofwiki.org"] = ["127.0.0.1"]
        server.routes["/wiki/Page"] = Response(html(body))
        fetched = fetcher.fetch(server.url("/wiki/Page").replace("127.0.0.1", "proofwiki.org"))
        assert fetched.credit == "ProofWiki, CC BY-SA 3.0"
        return ["".join(formula.tex.split()) for formula in extract(fetched.body, name="page.html").formulas]

    return read


def test_proofwikis_macros_are_expanded_unless_the_page_defines_them(formulas_of):
    own = r'<script>MathJax = {tex: {macros: {size: ["\\#(#1)", 1]}}}</script>'
    assert formulas_of(own + r"<p>Then $\ds \map f x = \int_\R \paren {x + 1} \rd x$ and $\size S = n$.</p>") == [
        r"f\left(x\right)=\int_\mathbb{R}\left(x+1\right)\,\mathrm{d}x",
        r"\#(S)=n",
    ]


def test_an_equation_in_the_cells_of_a_table_is_whole_and_other_tables_stay(formulas_of):
    rows = [
        (r"\(\ds \paren {a + b}^2\)", r"\(<\)", r"\(\ds a^2 + b^2\)", "for $a > 0$"),
        (r"\(\ds \)", r"\(\)", r"\(\, \ds + \, \)", r"\(\ds 3 a b\)"),
    ]
    cells = "".join("<tr>" + "".join(f"<td>{cell}</td>" for cell in row) + "</tr>" for row in rows)
    equation, *others = formulas_of(rf"<table>{cells}</table><table><tr><td>\(x^2\)</td><td>\(y^2\)</td></tr></table>")
    plain = equation.replace(r"\displaystyle", "").replace(r"\,", "")
    assert plain == r"\begin{aligned}\left(a+b\right)^2&<a^2+b^2\\&+3ab\end{aligned}"
    assert others == ["a>0", "x^2", "y^2"]
