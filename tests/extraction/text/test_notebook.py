import json

import pytest

from extraction.errors import ExtractionError
from extraction.text import read_notebook


def test_markdown_cells_and_latex_outputs_are_read_and_code_is_not():
    outputs = [
        {"data": {"text/latex": ["$\\displaystyle ", "x^{2}$"], "text/plain": "x**2"}},
        {"data": {"text/latex": r"\frac{1}{2}"}},
        {"data": {"text/markdown": "Found $z$."}},
        {"output_type": "stream", "text": "$printed$"},
    ]
    cells = [
        {"cell_type": "markdown", "source": ["# Powers\n", r"$\def\a{\alpha}$"]},
        {"cell_type": "code", "source": "label = '$code$'", "outputs": outputs},
        {"cell_type": "markdown", "source": r"So $\a$."},
    ]
    document = read_notebook(json.dumps({"cells": cells}).encode())
    assert (document.format, document.title) == ("notebook", "Powers")
    assert [formula.delimited for formula in document.formulas] == ["$$x^{2}$$", r"$$\frac{1}{2}$$", "$z$", r"$\alpha$"]


def test_the_third_format_is_read():
    cells = [{"cell_type": "heading", "level": 1, "source": ["Old"]}, {"outputs": [{"latex": ["$$x$$"]}]}]
    document = read_notebook(json.dumps({"worksheets": [{"cells": cells}]}).encode())
    assert (document.title, document.formulas[0].tex) == ("Old", "x")


def test_a_damaged_cell_costs_only_itself():
    document = read_notebook(b'{"cells": [7, {"cell_type": "markdown", "source": "$x$", "outputs": 3}]}')
    assert document.formulas[0].tex == "x"
    assert document.warnings == ("Cell 1 of the notebook is damaged and was left out.",)


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b" ", "is empty"),
        (b'{"cells":\n [{', "cut off: its JSON breaks at line 2"),
        (b"[1]", "no list of cells"),
        pytest.param(b"[" * 100_000, "damaged", id="deep"),
    ],
)
def test_a_broken_notebook_is_said_plainly(data, message):
    with pytest.raises(ExtractionError, match=message):
        read_notebook(data)
