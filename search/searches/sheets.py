"""The formula sheet. It keeps references alone, so each showing holds only what its reader may see then."""

from collections.abc import Callable
from dataclasses import astuple
from typing import Any

from django.contrib.sessions.backends.base import SessionBase
from django.utils import timezone
from django.utils.translation import gettext as _

from search.library.access import Audience
from search.searches.exports import Export
from search.searches.formula_details import Reference, formula_details
from search.searches.results import for_visitors

MOST_FORMULAS = 200


class SheetError(Exception):
    """The message says, for the user, why the sheet stays as it was."""


class Sheet:
    def __init__(self, session: SessionBase, audience: Audience) -> None:
        self._session, self._audience = session, audience
        self._references = [Reference(*each) for each in session.get("sheet", ())]

    def formulas(self) -> list[dict[str, Any]]:
        """One that is gone, or is no longer the reader's to see, has its key alone."""
        return [sheet_entry(each, self._audience) or {"key": each.key, "is_gone": True} for each in self._references]

    def __len__(self) -> int:
        return len(self._references)

    def add(self, reference: Reference) -> None:
        if not sheet_entry(reference, self._audience):
            raise SheetError(_("That formula is no longer here."))
        if any(each.key == reference.key for each in self._references):
            return
        if len(self) >= MOST_FORMULAS:
            raise SheetError(_("A sheet holds at most %d formulas. Export it, and start another.") % MOST_FORMULAS)
        self._keep([*self._references, reference])

    def remove(self, key: str) -> None:
        self._keep([each for each in self._references if each.key != key])

    def move(self, key: str, step: int) -> None:
        references = list(self._references)
        for place, each in enumerate(self._references):
            if each.key == key:
                references.insert(max(place + step, 0), references.pop(place))
        self._keep(references)

    def clear(self) -> None:
        self._keep([])

    def _keep(self, references: list[Reference]) -> None:
        self._references = references
        self._session["sheet"] = [astuple(each) for each in references]


def sheet_entry(reference: Reference, audience: Audience) -> dict[str, Any] | None:
    """A formula with its name and one source, in the shape of a result. Paths are left out: a sheet is handed on."""
    if (details := formula_details(reference, audience, most_sources=1, with_relatives=False)) is None:
        return None
    formula = for_visitors(details)
    entry, names = formula["handbook"], formula["names"]
    source = formula["sources"][0] if formula["sources"] and (reference.document or not entry) else None
    name = entry["name"] if entry else names[0]["name"] if names else formula["sources"][0]["title"]
    cited = source or {"title": "", "link": formula["formula_page"], "credit": "", "number": None, "page": None}
    credit = ", ".join(filter(None, (cited["title"] and f"“{cited['title']}”", cited["credit"])))
    return cited | formula | {"title": name[:1].upper() + name[1:], "credit": credit, "sentence": [], "source": source}


def sheet_export(title: str, formulas: list[dict[str, Any]], absolute: Callable[[str], str]) -> Export:
    results = [each for each in formulas if not each.get("is_gone")]
    warnings = [_("A formula that is no longer here was left out.")] * (len(results) < len(formulas))
    return Export(title, {"results": results, "doubtful": False, "warnings": warnings}, absolute, timezone.localdate())
