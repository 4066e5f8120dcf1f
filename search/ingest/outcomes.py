"""What became of a document that was to be added, for people and for programs."""

from collections import Counter
from dataclasses import dataclass
from typing import Any, Literal

from django.template.defaultfilters import pluralize

Status = Literal["added", "updated", "moved", "partial", "unchanged", "repeated", "gone", "skipped", "failed"]


@dataclass(frozen=True, slots=True)
class Outcome:
    """`message` counts from 1 within a mail archive. The `document` of a repeat is the one that it repeats."""

    source: str
    status: Status
    formulas: int = 0
    warnings: tuple[str, ...] = ()
    error: str = ""
    document: int | None = None
    url: str = ""
    message: int | None = None

    @property
    def reported(self) -> Status:
        """What was stored, though some of it could not be read, is no plain success."""
        return "partial" if self.warnings and self.status in ("added", "updated", "moved") else self.status

    @property
    def place(self) -> str:
        return f"{self.source}, message {self.message}" if self.message else self.source


def as_json(outcome: Outcome) -> dict[str, Any]:
    line: dict[str, Any] = {"source": outcome.source, "status": outcome.reported}
    if outcome.message:
        line["message"] = outcome.message
    if outcome.error:
        return line | {"error": outcome.error}
    stored = {"document": outcome.document, "url": outcome.url or None}
    return line | stored | {"formulas": outcome.formulas, "warnings": list(outcome.warnings)}


def in_words(outcome: Outcome) -> str:
    if outcome.status == "gone":
        return f"{outcome.status:8}{outcome.place}"
    return f"{outcome.reported:8}{outcome.place} ({outcome.formulas} formula{pluralize(outcome.formulas)})"


def summary(counts: Counter[str]) -> str:
    return ", ".join(f"{count} {status}" for status, count in sorted(counts.items())) + "."
