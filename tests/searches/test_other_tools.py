"""Each export is given to the real tool."""

import json
import re
import subprocess
from datetime import date
from xml.etree import ElementTree
from zipfile import ZipFile

import pytest
import typst

from search.searches.exports import Export
from search.searches.exports.plain import readable
from search.searches.exports.typst import as_typst
from search.searches.exports.word import as_word
from search.templatetags.tools import tex_to_copy

QUADRATIC = r"x = \frac{-b \pm \sqrt{b^2 - 4ac}}{2a}"


def shape(content):
    """What Typst parsed, in brief."""
    if isinstance(content, list):
        return "".join(map(shape, content))
    if not isinstance(content, dict):
        return ""
    if content["func"] in ("text", "symbol"):
        return content["text"]
    parts = {name: shape(part) for name, part in content.items() if shape(part)}
    if content["func"] in ("sequence", "lr", "op", "styled"):
        return "".join(parts.values())
    return f"{content['func']}<{' '.join(f'{name}:{part}' for name, part in sorted(parts.items()))}>" if parts else ""


@pytest.mark.parametrize(
    ("tex", "parsed"),
    [
        (QUADRATIC, "x=frac<denom:2a num:−b±root<radicand:attach<base:b t:2>−4ac>>"),
        (r"\sum_{i=1}^n x_i^2", "attach<b:i=1 base:∑ t:n>attach<b:i base:x t:2>"),
        (r"(a + b)^2 / c", "attach<base:(a+b) t:2>/c"),
        (r"\frac{f(x, y), z}{[0, 1)}", "frac<denom:[0,1) num:f(x,y),z>"),
        (r"f^{(n)} \sqrt[3]{x}", "attach<base:f t:(n)>root<index:3 radicand:x>"),
        (r"\binom{n}{k} \overline{AB}", "binom<lower:k upper:n>overline<body:AB>"),
        (r"\text{\#panic(\$1) \textbackslash} \# x", "#panic($1) \\#x"),
    ],
)
def test_typst_reads_the_same_formula(tex, parsed):
    [equation] = json.loads(typst.query(as_typst(tex).encode(), "math.equation", ignore_system_fonts=True))
    assert shape(equation["body"]) == parsed


def test_libreoffice_opens_the_word_file_with_native_equations(tmp_path):
    texs = (
        QUADRATIC,
        r"\sum_{i=1}^n \hat x_i = \begin{pmatrix} a & b \\ c & d \end{pmatrix}",
        r"P(A|B) = (a+b)^2",
        "y = guess",
    )
    source = {"title": "<w:p>\x00", "link": "/a", "number": None, "page": None, "credit": "", "sentence": []}
    results = [source | {"tex": tex, "sure": "guess" not in tex, "meanings": []} for tex in texs]
    results[0]["handbook"] = {"when": "", "note": "model-written"}
    export = Export("roots", {"results": results, "doubtful": False, "warnings": []}, str, date(2025, 1, 2))
    (tmp_path / "a.docx").write_bytes(as_word(export))
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    command = ["soffice", profile, "--headless", "--convert-to", "odt", "a.docx"]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True, timeout=120)
    with ZipFile(tmp_path / "a.odt") as opened:
        text = "".join(ElementTree.fromstring(opened.read("content.xml")).itertext())
        objects = sorted(name for name in opened.namelist() if name.endswith("/content.xml"))
        formulas = [ElementTree.fromstring(opened.read(name)).find(".//{*}annotation").text for name in objects]
    assert [re.sub(r"[\s{}]", "", formula) for formula in formulas] == [
        "x=−b±sqrtb^2−4acover2a",
        "sumfromi=1tonwidehatxrsubi=left(matrixa#b##c#dright)",
        'Pleft(A"|"Bright)=left(a+bright)^2',
    ]
    assert "model-written" in text and "<w:p>" in text and "could not be read for certain" in text


@pytest.mark.parametrize(
    ("tex", "text"),
    [
        (r"K = \frac12 m v^2", "K = (1/2)mv²"),
        (QUADRATIC, "x = (−b ± √(b² − 4ac))/(2a)"),
        (r"\frac{\frac{a}{b}}{c} + \frac{a}{b}^2", "(a/b)/c + (a/b)²"),
        (r"e^{-x^2} y_{\max} \sin\theta", "e^(−x²) yₘₐₓ sin θ"),
        (r"\overline{A \cup B}", r"\overline{A \cup B}"),
        (r"\frac{", r"\frac{"),
    ],
)
def test_a_terminal_gets_one_readable_line_or_the_tex(tex, text):
    assert readable(tex) == text


def test_a_guess_says_so_in_its_tex():
    assert tex_to_copy({"tex": "x = 1.", "sure": True}) == "x = 1"
    assert re.fullmatch(r"% .*uncertain.*\nx = 1", tex_to_copy({"tex": "x = 1", "sure": False}))
