import re
from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from search.searches.exports import FORMATS, Export
from search.searches.exports.harmless import harmless_tex
from tests.small_web import KINETIC, html

HOSTILE_TEX = (
    r"x\input{secret}",
    r"\operatorname{\input secret}",
    r"\smash[\input secret]{x}",
    r"\begin{aligned}a\\[\input secret]c\end{aligned}",
    r"x\text{^^5cinput secret}",
    r"\verb|a|",
    r"x\]\end{document}",
    r"\operatorname{\end{document}}",
    r"\operatorname{\begin{filecontents}}",
    r"\operatorname{\directlua{os.exit()}}",
    "x$$y",
)
PIECES = (*"\\{}$%#^_~&`*[]()<>!|\n\r\0", "\n\n", "\n# ", "<b>", "](x)", r"\input", "^^5c", "    ", "1. ", "a")
hostile_text = st.lists(st.sampled_from(PIECES), max_size=12).map("".join)


def exported(extension, text="Notes", tex="x=1"):
    result = {
        "title": text,
        "sentence": [{"text": text}, {"tex": tex}, {"text": text}],
        "tex": tex,
        "sure": True,
        "meanings": [{"symbol": tex, "meaning": text}],
        "link": f"http://site.test/{text}",
        "number": text,
        "page": 2,
        "credit": text,
    }
    return FORMATS[extension][0](
        Export(text, {"results": [result], "doubtful": False, "warnings": [f"Mind {text}."]}, str, date(2025, 1, 1))
    )


def tags(markdown):
    return re.findall(r"<(\w+)", MarkdownIt().render(markdown))


def commands(latex):
    escapes = {"textbackslash", "textasciicircum", "textasciitilde", "texttt"}
    return [name for name in re.findall(r"\\([A-Za-z]+)", latex) if name not in escapes]


def test_a_search_exports_as_markdown(client, add_page):
    add_page(KINETIC)
    reply = client.get("/export.md", {"q": "kinetic energy", "top": 1})
    assert reply["Content-Disposition"] == 'attachment; filename="kinetic-energy.md"'
    assert "## 1. Mechanics\n\nThe kinetic energy of a body is\n\n$$K = \\frac{1}{2} m v^2$$\n\n- $" in reply.text
    assert "\n- $m$: mass\n" in reply.text
    assert "<http://testserver/documents/" in reply.text and "file:" not in reply.text


def test_a_japanese_search_exports_as_latex(client, add_page):
    add_page(html(r"<p>正解率は \[ a = \frac{\text{正解}}{n} \]</p>", "評価 100%"))
    latex = client.get("/export.tex", {"q": "正解率"}).text
    assert all(line in latex for line in (r"\usepackage{luatexja}", r"\subsection*{1. 評価 100\%}", r"\[ a = \frac"))


@pytest.mark.django_db
def test_an_export_that_cannot_be_made_says_why(client):
    assert "TeX error" in client.get("/export.md", {"q": "$x^$"}).text
    assert client.get("/export.doc", {"q": "energy"}).status_code == 404


@given(hostile_text)
def test_text_adds_no_markup_to_markdown(text):
    assert tags(exported("md", text)) == tags(exported("md"))


@given(hostile_text)
def test_text_adds_no_command_to_latex(text):
    latex = exported("tex", text)
    assert commands(latex) == commands(exported("tex")) and "^^" not in latex
    unescaped = re.sub(r"\\url\{[^{}\\]*\}|\\.", "", latex.partition("\n")[2])
    assert unescaped.count("{") == unescaped.count("}") and not set(unescaped) & set("$%#&_")


@pytest.mark.parametrize("tex", HOSTILE_TEX)
def test_tex_that_could_act_is_printed_rather_than_run(tex):
    assert harmless_tex(tex) is None
    assert commands(exported("tex", tex=tex)) == commands(exported("tex"))


@pytest.mark.parametrize("tex", [r"a<img src=x onerror=f()>b", r"![a](b)", r"\text{<b>}", *HOSTILE_TEX])
def test_tex_adds_no_markup_to_markdown(tex):
    assert tags(exported("md", tex=tex)) == tags(exported("md"))


@pytest.mark.parametrize(
    "tex",
    [
        r"\begin{aligned}a&=\left(\frac{b}{c}\right)\\&\leq\sqrt[3]{d}\end{aligned}",
        r"\begin{array}{c|c}a&b\\\hline c&d\end{array}",
        r"\sum\limits_{i}\bigl(\hat{x}_i\bigr)\,\{50\%\}",
    ],
)
def test_ordinary_tex_passes(tex):
    assert harmless_tex(tex) == tex
