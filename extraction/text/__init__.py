"""Readers of the formats in which people keep their own notes."""

from extraction.text.latex import read_latex
from extraction.text.markdown import read_markdown
from extraction.text.notebook import read_notebook
from extraction.text.plain import read_plain

__all__ = ["read_latex", "read_markdown", "read_notebook", "read_plain"]
