"""Where a formula stands, as a line for a list of references."""

from collections.abc import Callable
from datetime import date
from typing import Any


def citation(source: dict[str, Any], absolute: Callable[[str], str], today: date) -> str:
    """A local document is cited by our page for it, as its path is of no use to a reader."""
    equation = f"equation ({source['number'].strip('()')})" if source.get("number") else ""
    place = (f"“{source['title']}”", equation, f"p. {source['page']}" if source["page"] else "")
    parts = (", ".join(filter(None, place)), source["credit"].rstrip("."), absolute(source["link"]))
    return f"{'. '.join(filter(None, parts))} (accessed {today.isoformat()})."
