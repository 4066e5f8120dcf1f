"""What an export says of each result, whatever its format."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import date
from typing import Any
from urllib.parse import quote

from django.utils.translation import gettext as _

from search.runtime.translation import translated
from search.searches.citations import place_in_source
from search.searches.exports.plain import readable_unit
from search.searches.sentences import Part

DOUBTFUL = "No likely formula was found. These are the nearest, and are probably not what you want."


@dataclass(frozen=True, slots=True)
class Entry:
    """`tex` is None where the reading is a guess. `address` holds nothing that would end a link in either format."""

    title: str
    sentence: list[Part]
    tex: str | None
    notes: list[list[Part]]
    meanings: list[tuple[str, str]]
    address: str
    remarks: str


@dataclass(frozen=True, slots=True)
class Export:
    """`answer` is the JSON object of a search."""

    query: str
    answer: dict[str, Any]
    absolute: Callable[[str], str]
    today: date

    @property
    def byline(self) -> str:
        found = _("Found with Termula on %s.") % self.today.isoformat()
        return found if self.answer["results"] else f"{found} {_('There was no result.')}"

    @property
    def cautions(self) -> list[str]:
        return [translated(DOUBTFUL)] * (self.answer["doubtful"] and bool(self.answer["results"])) + list(
            self.answer["warnings"]
        )

    def entries(self) -> Iterator[Entry]:
        for result in self.answer["results"]:
            yield Entry(
                title=result["title"],
                sentence=result["sentence"],
                tex=result["tex"] if result["sure"] else None,
                notes=list(self._notes(result)),
                meanings=[(each["symbol"], _explanation(each, result)) for each in result["meanings"]],
                address=quote(self.absolute(result["link"]), safe="/:?=&#%+,;@"),
                remarks=", ".join(filter(None, (*map(translated, place_in_source(result)), result["credit"]))),
            )

    def _notes(self, result: dict[str, Any]) -> Iterator[list[Part]]:
        if not result["sure"]:
            yield [{"text": _("This formula could not be read for certain. See it in its source.")}]
            if image := result.get("original_image"):
                yield [{"text": _("As printed: %s") % self.absolute(image)}]
        if not result.get("handbook") and any(each.get("source") == "handbook" for each in result["meanings"]):
            yield [{"text": _("The handbook that comes with Termula was written by a model.")}]
        if entry := result.get("handbook"):
            if entry["when"]:
                yield text_parts(_("Conditions: %s") % entry["when"])
            if entry["note"] != result["credit"]:
                yield [{"text": entry["note"]}]


def _explanation(meaning: dict[str, Any], result: dict[str, Any]) -> str:
    origins = {"handbook": _("from the handbook"), "sources": _("from other sources")}
    origin = None if result.get("handbook") else origins.get(meaning.get("source", ""))
    remarks = ", ".join(filter(None, (readable_unit(meaning.get("unit")), origin)))
    return f"{meaning['meaning']} ({remarks})" if remarks else meaning["meaning"]


def text_parts(text: str) -> list[Part]:
    """The handbook's words, with TeX between dollar signs."""
    return [{"tex" if place % 2 else "text": piece} for place, piece in enumerate(text.split("$")) if piece]
