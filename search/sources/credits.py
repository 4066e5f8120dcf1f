"""A credit is one line of text, fit for a citation, in which an author may be followed by <an address>."""

import re

_LINKED = re.compile(r"((?:^|(?<=, ))[^,<>]+) <(https://[^<>\s]+)>")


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
