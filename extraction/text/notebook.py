"""Jupyter notebooks: their Markdown cells, and the LaTeX and Markdown that their code put out."""

import json
from typing import Any

from extraction.archive import Opener, no_files
from extraction.document import Document
from extraction.errors import ExtractionError
from extraction.tex.delimiters import MathSpan, split_math
from extraction.text.markdown import learn_settings, write_markdown
from extraction.text.plain import write_plain
from extraction.text.site_macros import site_macros
from extraction.text.source import Math, decoded, tidied
from extraction.text.transcript import Transcript

_Object = dict[str, Any]


def read_notebook(data: bytes, path: str = "", opener: Opener = no_files) -> Document:
    notebook = _parsed(data)
    transcript = Transcript()
    learn_settings(site_macros(path, opener), transcript)
    title = _text(_object(notebook.get("metadata")).get("title"))
    for number, cell in enumerate(_cells(notebook), 1):
        if isinstance(cell, dict):
            cell_title = _write_cell(cell, transcript)
            title = title or cell_title
        else:
            transcript.warn(f"Cell {number} of the notebook is damaged and was left out.")
    return transcript.document("notebook", title)


def _parsed(data: bytes) -> _Object:
    text = decoded(data)
    if not text.strip():
        raise ExtractionError("The notebook is empty.")
    try:
        return _object(json.loads(text, strict=False))
    except json.JSONDecodeError as error:
        raise ExtractionError(
            f"The notebook is damaged or cut off: its JSON breaks at line {error.lineno}, column {error.colno}."
        ) from error
    except (RecursionError, ValueError) as error:
        raise ExtractionError(
            "The notebook is damaged: its JSON is nested too deeply or holds a huge number."
        ) from error


def _cells(notebook: _Object) -> list[Any]:
    if isinstance(cells := notebook.get("cells"), list):
        return cells
    if isinstance(sheets := notebook.get("worksheets"), list):  # format 3
        return [cell for sheet in sheets for cell in _list(_object(sheet).get("cells"))]
    raise ExtractionError("This is JSON but not a Jupyter notebook: it has no list of cells.")


def _write_cell(cell: _Object, transcript: Transcript) -> str:
    """Write the cell, and return the title in its front matter, if any."""
    kind, source = cell.get("cell_type"), _text(cell.get("source"))
    if kind == "markdown" or (kind == "raw" and source.startswith("---")):
        return write_markdown(source, transcript)
    if kind == "heading":
        level = cell.get("level")
        write_markdown(f"{'#' * (int(level) if level in (2, 3, 4, 5, 6) else 1)} {source}", transcript)
    for output in map(_object, _list(cell.get("outputs"))):
        forms = _object(output.get("data"))
        if latex := _text(forms.get("text/latex") or output.get("latex")):
            _write_latex(latex, transcript)
        elif markdown := _text(forms.get("text/markdown")):
            write_markdown(markdown, transcript)
    return ""


def _write_latex(latex: str, transcript: Transcript) -> None:
    if any(isinstance(part, MathSpan) for part in split_math(latex)):
        write_plain(latex, transcript)
    elif r"\begin{tabular}" not in latex:  # a data frame
        transcript.formula(Math(latex, True))
        transcript.end_paragraph()


def _text(value: object) -> str:
    """A notebook holds text as a string or as a list of lines."""
    lines = [value] if isinstance(value, str) else _list(value)
    return tidied("".join(line for line in lines if isinstance(line, str)))


def _object(value: object) -> _Object:
    return value if isinstance(value, dict) else {}


def _list(value: object) -> list[Any]:
    return value if isinstance(value, list) else []
