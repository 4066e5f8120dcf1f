"""The starter library, through the real readers and the real renderer."""

import json
from collections import defaultdict
from functools import cache
from pathlib import Path

import pytest

from extraction.html import read_html
from extraction.pdf import read_pdf
from extraction.rendering import can_render
from extraction.tex.normal import normal_form

SAMPLES = Path(__file__).parent.parent / "search" / "samples"
READERS = {".html": read_html, ".pdf": read_pdf}
NOTES = sorted(path.name for path in (SAMPLES / "notes").iterdir() if path.suffix in READERS)
LABELS = [json.loads(line) for line in (SAMPLES / "labels.jsonl").read_text(encoding="utf-8").splitlines()]


@cache
def read(name):
    path = SAMPLES / "notes" / name
    return READERS[path.suffix](path.read_bytes())


def displays(name):
    return [formula for formula in read(name).formulas if formula.display]


def displays_written(name):
    path = SAMPLES / "notes" / name
    if path.suffix == ".html":
        return path.read_text(encoding="utf-8").count('<div class="equation">')
    source = (SAMPLES / "sources" / f"{path.stem}.tex").read_text(encoding="utf-8")
    return source.count(r"\[ ") + source.count(r"\begin{equation}")


def forms_in(suffixes):
    documents = (read(name) for name in NOTES if name.endswith(suffixes))
    return {normal_form(formula.tex) for document in documents for formula in document.formulas if formula.tex}


@pytest.mark.parametrize("name", NOTES)
def test_a_note_is_read_whole_and_without_warnings(name):
    assert read(name).title
    assert read(name).warnings == ()
    assert len(displays(name)) == displays_written(name) > 0


@pytest.mark.parametrize("name", NOTES)
def test_every_display_renders(name):
    assert [formula.tex for formula in displays(name) if not (formula.tex and can_render(formula.tex))] == []


def test_every_labelled_formula_is_in_some_note():
    found = forms_in((".html", ".pdf"))
    assert [label for label in LABELS if normal_form(label["tex"]) not in found] == []


def test_a_labelled_term_has_a_right_answer_and_one_grade_a_formula():
    grades = defaultdict(dict)
    for label in LABELS:
        form = normal_form(label["tex"])
        assert form not in grades[label["term"]], label
        grades[label["term"]][form] = label["grade"]
    assert grades
    for term, graded in grades.items():
        assert {2} <= set(graded.values()) <= {0, 1, 2}, term


@pytest.mark.parametrize(
    "tex",
    [
        r"x = \frac{-b \pm \sqrt{b^2 - 4ac}}{2a}",
        r"K = \frac{1}{2} m v^2",
        r"P(A \cup B) = P(A) + P(B) - P(A \cap B)",
        r"x_{n+1} = x_n - \frac{f(x_n)}{f'(x_n)}",
        r"k(x, y) = \langle \phi(x), \phi(y) \rangle",
    ],
)
def test_a_formula_stated_in_both_formats_is_read_alike(tex):
    assert normal_form(tex) in forms_in(".html")
    assert normal_form(tex) in forms_in(".pdf")
