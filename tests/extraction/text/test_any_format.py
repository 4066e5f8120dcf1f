import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from extraction.document import FORMULA_MARK
from extraction.text import read_latex, read_markdown, read_notebook, read_plain

FRENCH = "L’énergie cinétique d’un corps\n\nElle est donnée par % l’équation\n$$\nE = mv^2/2\n$$\n"
JAPANESE = "運動エネルギー\n\n物体の運動エネルギーは次の式で表される。\n$$\nE = \\text{質量} v^2/2\n$$\n"


def as_notebook(text):
    cell = {"cell_type": "markdown", "source": text.splitlines(keepends=True)}
    return json.dumps({"cells": [cell]}, ensure_ascii=False, indent=1)


@pytest.mark.parametrize(
    ("read", "saved"), [(read_markdown, str), (read_latex, str), (read_plain, str), (read_notebook, as_notebook)]
)
@pytest.mark.parametrize(
    ("text", "encoding"), [(FRENCH, "cp1252"), (FRENCH, "utf-8-sig"), (JAPANESE, "utf-16"), (JAPANESE, "cp932")]
)
def test_a_file_saved_on_windows_reads_the_same(read, saved, text, encoding):
    document = read(saved(text).encode())
    assert len(document.formulas) == 1
    assert read(saved(text).replace("\n", "\r\n").encode(encoding)) == document


PIECES = r"""
x Definition. $ $$ $x$ \( \) \[ \] { } [ ] ` ``` ```math ```{note} # > - * ** | ::: :::proof !!! --- === % %%
<div> </div> <h1>
<!-- \ \\ \section \item \emph \title \def\a \a \begin \end \begin{proof} \end{proof} \begin{frame} \begin{equation} \"
\end{equation} \ensuremath \newtheorem \cite \input (1) [!note]
""".split()  # noqa: SIM905
soup = st.lists(st.sampled_from([*PIECES, " ", "    ", "\n", "\n\n", "\ufdd0", "\ufffc"]), max_size=40).map("".join)


@pytest.mark.parametrize("read", [read_markdown, read_latex, read_plain])
@settings(derandomize=True, deadline=None, database=None, max_examples=200)
@given(text=soup)
def test_any_text_gives_a_sound_document(read, text):
    document = read(text.encode())
    marks = [offset for offset, character in enumerate(document.text) if character == FORMULA_MARK]
    assert marks == [formula.offset for formula in document.formulas]
    assert "\ufdd0" not in document.text + document.title + "".join(formula.tex for formula in document.formulas)


@pytest.mark.parametrize(
    ("read", "saved"), [(read_markdown, str), (read_latex, str), (read_plain, str), (read_notebook, as_notebook)]
)
def test_terminal_codes_leave_nothing(read, saved):
    coloured = "So \x1b[1;32mgreen\x1b(B\x1b[m \x1b]8;;file:a\x1b\\and\x1b]8;;\x07 $x\x1b[0m$."
    assert read(saved(coloured).encode()) == read(saved("So green and $x$.").encode())


def test_stray_brackets_stay_text_and_links_stay_links():
    document = read_markdown(b"[[[[ ![ a [b [1] `]`](u) [![c](v)](w) d")
    assert document.text == "[[[[ ![ a b [1] ] d"
