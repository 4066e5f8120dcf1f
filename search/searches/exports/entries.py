"""What an export says of each result, whatever its format."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import date
from typing import Any
from urllib.parse import quote

from search.searches.citations import place_in_source
from search.searches.sentences import Part

DOUBTFUL = "No likely formula was found. These are the nearest, and are probably not what you want."
UNSURE = "This formula could not be read for certain. See it in its source."


@dataclass(frozen=True, slots=True)
class Entry:
    """`tex` is None where the reading is a guess. `address` holds nothing that would end a link in either format."""

    title: str
    sentence: list[Part]
    tex: str | None
    meanings: list[dict[str, str]]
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
        nothing = "" if self.answer["results"] else " There was no result."
        return f"Found with Termula on {self.today.isoformat()}.{nothing}"

    @property
    def cautions(self) -> list[str]:
        return [DOUBTFUL] * (self.answer["doubtful"] and bool(self.answer["results"])) + list(self.answer["warnings"])

    def entries(self) -> Iterator[Entry]:
        for result in self.answer["results"]:
            yield Entry(
                title=result["title"],
                sentence=result["sentence"],
                tex=result["tex"] if result["sure"] else None,
                meanings=result["meanings"],
                address=quote(self.absolute(result["link"]), safe="/:?=&#%+,;@"),
                remarks=", ".join(filter(None, (*place_in_source(result), result["credit"]))),
            )


def on_one_line(text: str) -> str:
    return "".join(character if character.isprintable() else " " for character in text)
