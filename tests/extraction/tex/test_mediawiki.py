import json
from html import escape

import pytest

from extraction.html import read_html
from extraction.rendering import can_render
from extraction.tex.standalone import standalone

NAMES = (
    "C H Q and or part Darr dArr Uarr uArr sen clubs diamonds hearts spades vline Coppa coppa varcoppa Koppa koppa "
    "Sampi sampi Stigma stigma varstigma Digamma euro geneuro geneuronarrow geneurowide officialeuro "
    "textvisiblespace intbar intBar vbox{a} pagecolor{red}"
)


def on_wikipedia(tex):
    data = escape(json.dumps({"name": "math", "body": {"extsrc": tex}}))
    [formula] = read_html(f'<p><math class="mwe-math-element" data-mw="{data}"><mi>?</mi></math>'.encode()).formulas
    return formula.tex


@pytest.mark.parametrize("name", NAMES.split())
def test_mediawikis_own_commands_are_drawn(name):
    tex = on_wikipedia(rf"x = \{name} y")
    assert tex.startswith("x =")
    assert can_render(tex)


@pytest.mark.parametrize(
    ("source", "tex"),
    [
        (r"\part f \in \C \and \partial g", r"\partial f \in {\mathbb{C}} \land \partial g"),
        (r"\ang ABC = \O", r"\angle ABC = \emptyset"),
        (r"p = 5% + 2\%", r"p = 5\% + 2\%"),
    ],
)
def test_they_mean_what_they_do_there(source, tex):
    assert on_wikipedia(source).replace(" ", "") == tex.replace(" ", "")


def test_elsewhere_the_names_keep_their_meaning():
    assert standalone(r"\ang{30}").tex == r"30^\circ"
    [formula] = read_html(rb"<p>\(\H \psi = E \psi\)</p>").formulas
    assert "mathbb" not in formula.tex
