"""Where a formula stands, as a line for a list of references."""

from collections.abc import Callable
from datetime import date
from typing import Any


def with_citations(formula: dict[str, Any], absolute: Callable[[str], str], today: date) -> dict[str, Any]:
    """For each source of a formula's details, and for the formula: its first source, or else the handbook."""
    sources = [{**source, "citation": citation(source, absolute, today)} for source in formula["sources"]]
    if sources:
        return formula | {"sources": sources, "citation": sources[0]["citation"]}
    entry = formula["handbook"]
    cited = {
        "title": entry["name"],
        "credit": entry["note"],
        "link": formula["formula_page"],
        "number": None,
        "page": None,
    }
    return formula | {"citation": citation(cited, absolute, today)}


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
