"""Where a formula stands, as a line for a list of references."""

from collections.abc import Callable
from datetime import date
from typing import Any


def citation(source: dict[str, Any], absolute: Callable[[str], str], today: date) -> str:
    """A local document is cited by our page for it, as its path is of no use to a reader."""
    place = ", ".join((f"“{source['title']}”", *place_in_source(source)))
    parts = (place, source["credit"].rstrip("."), absolute(source["link"]))
    return f"{'. '.join(filter(None, parts))} (accessed {today.isoformat()})."


def place_in_source(source: dict[str, Any]) -> list[str]:
    equation = [f"equation ({source['number'].strip('()')})"] if source["number"] else []
    # A sheet of the file is not the page that a reader of the book would turn to.
    if printed := source.get("printed_page"):
        return [*equation, f"p. {printed}"]
    return equation + ([f"PDF page {source['page']}"] if source["page"] else [])
