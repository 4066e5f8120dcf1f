"""A search's results as a document to keep."""

from search.searches.exports.entries import Export
from search.searches.exports.latex import as_latex
from search.searches.exports.markdown import as_markdown

__all__ = ["FORMATS", "Export"]

FORMATS = {"md": (as_markdown, "text/markdown"), "tex": (as_latex, "application/x-tex")}
