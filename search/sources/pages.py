"""HTML documents made from what an API hands over."""

from html import escape


def html_page(title: str, body: str, head: str = "") -> bytes:
    """`title` is text; `body` and `head` are HTML."""
    return (
        f'<!doctype html><html><head><meta charset="utf-8"><title>{escape(title)}</title>{head}</head>'
        f"<body><h1>{escape(title)}</h1>{body}</body></html>"
    ).encode(errors="replace")
