"""HTML documents made from what an API hands over, and their credit."""

import re
from html import escape

_LINKED = re.compile(r"((?:^|(?<=, ))[^,<>]+) <(https://[^<>\s]+)>")


def html_page(title: str, body: str, head: str = "") -> bytes:
    """`title` is text; `body` and `head` are HTML."""
    return (
        f'<!doctype html><html><head><meta charset="utf-8"><title>{escape(title)}</title>{head}</head>'
        f"<body><h1>{escape(title)}</h1>{body}</body></html>"
    ).encode(errors="replace")


def author(name: str, link: str) -> str:
    name = " ".join(re.sub("[,<>]", " ", name).split())
    return linked if _LINKED.fullmatch(linked := f"{name} <{link}>") else name


def credit_parts(credit: str) -> list[tuple[str, str]]:
    """Pieces of text, each with the address that it links to, or with ""."""
    first, *rest = _LINKED.split(credit)
    parts = [(first, "")]
    for name, link, after in zip(rest[::3], rest[1::3], rest[2::3], strict=True):
        parts += (name, link), (after, "")
    return parts
