"""A search's results, or a formula sheet, as a document to keep."""

from collections.abc import Callable

from search.searches.exports.entries import Export
from search.searches.exports.latex import as_latex
from search.searches.exports.markdown import as_markdown
from search.searches.exports.word import as_word

__all__ = ["FORMATS", "Export"]

FORMATS: dict[str, tuple[Callable[[Export], str | bytes], str]] = {
    "md": (as_markdown, "text/markdown"),
    "tex": (as_latex, "application/x-tex"),
    "docx": (as_word, "application/vnd.openxmlformats-officedocument.wordprocessingml.document"),
}
