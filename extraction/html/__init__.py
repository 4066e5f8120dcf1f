"""Reads the prose and the formulas of a web page."""

from extraction.builder import DocumentBuilder
from extraction.document import Document
from extraction.html.source import parse_page
from extraction.html.walk import Walk

__all__ = ["read_html"]


def read_html(data: bytes, *, content_type: str = "") -> Document:
    """`content_type` is the HTTP header, whose charset counts if it names one."""
    tree = parse_page(data, content_type)
    builder = DocumentBuilder()
    if tree.root:
        Walk(tree, builder).run(tree.root)
    title = tree.css_first("title:not(svg title)")
    return builder.build("html", title.text() if title else "")
