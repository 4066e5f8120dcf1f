"""Put a file's labels beside those of the site, without undoing anyone's newer work."""

import time
from collections import defaultdict
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from django.db import transaction
from django.template.defaultfilters import pluralize
from django.utils import timezone

from search.labels.files import Entry, Keys, Row, entries, read_rows, same_tex
from search.labels.history import FIELDS, lock_labels, store_imported
from search.labels.models import Change, Grade, Label

_BATCH = 500
_PAUSE_SECONDS = 0.11  # a writer that waits for SQLite looks again every 0.1 s
_SIGNATURE = ("made_by", "author", "labelled_at")
_BLANK: dict[str, Any] = {"grade": None, "corrected_tex": ""}


@dataclass
class Imported:
    """`kept` counts the labels of which the site's grade or correction stayed, against the file's."""

    added: int = 0
    changed: int = 0
    unchanged: int = 0
    kept: int = 0
    notes: list[str] = field(default_factory=list)

    def __str__(self) -> str:
        counts = f"{self.added} label{pluralize(self.added)} added, {self.changed} changed, {self.unchanged} unchanged."
        return counts + f" In {self.kept} conflict{pluralize(self.kept)} this site’s work was kept." * bool(self.kept)


def import_labels(data: bytes, *, author: str, made_by: str, overwrite: bool = False) -> Imported:
    """`author` and `made_by` are for rows that do not say. With `overwrite`, the file wins every conflict.

    The whole file is checked first. It is then stored in batches, between which searches can write.
    """
    outcome = Imported()
    waiting = list(entries(read_rows(data, outcome.notes), outcome.notes).items())
    for start in range(0, len(waiting), _BATCH):
        time.sleep(_PAUSE_SECONDS if start else 0)
        batch = dict(waiting[start : start + _BATCH])
        with transaction.atomic():
            lock_labels()
            signature = {"author": author, "made_by": made_by, "labelled_at": timezone.now()}
            merges = (_Merge(keys, batch[keys], *past, signature, overwrite) for keys, past in _stored(batch).items())
            store_imported([(each.old, new) for each in merges if (new := each.carry_out(outcome))], author)
    return outcome


def _stored(batch: dict[Keys, Entry]) -> dict[Keys, tuple[Label | None, list[Change]]]:
    near = {"term_key__in": {term for term, _ in batch}, "formula_key__in": {formula for _, formula in batch}}
    labels = {(each.term_key, each.formula_key): each for each in Label.objects.filter(**near, is_sample=False)}
    changes = defaultdict(list)
    for change in Change.objects.filter(**near).order_by("pk"):
        changes[change.term_key, change.formula_key].append(change)
    return {keys: (labels.get(keys), changes[keys]) for keys in batch}


@dataclass
class _Merge:
    """What the file says of one formula, against its label and history. Grade and correction are weighed apart."""

    keys: Keys
    entry: Entry
    old: Label | None
    changes: list[Change]
    signature: dict[str, Any]
    overwrite: bool

    def carry_out(self, outcome: Imported) -> Label | None:
        """The label to store, if there is a change."""
        rows = {"grade": self.entry.grading, "corrected_tex": self.entry.correcting}
        differing = {name: row for name, row in rows.items() if self._differs(name, row)}
        taken, is_kept = {}, False
        for name, row in differing.items():
            subject = f"{row.where.capitalize()}: “{row.fields['term']}”, {_short(row.fields.get('tex', 'an image'))}"
            here, there = _described(name, self._value(name)), _described(name, row.fields[name])
            if reason := not self.overwrite and self._objection(name, row):
                outcome.notes.append(f"{subject} keeps {here}, not {there}: {reason}.")
                is_kept = True
            else:
                taken[name] = row.fields[name]
                if self._value(name) != _BLANK[name] and here != there:
                    outcome.notes.append(f"{subject} now has {there}, in place of {here}.")
        outcome.kept += is_kept
        outcome.unchanged += not differing
        outcome.changed += bool(taken and self.old)
        outcome.added += bool(taken and not self.old)
        return self._label(taken) if taken else None

    def _value(self, name: str) -> Any:
        return getattr(self.old, name) if self.old else _BLANK[name]

    def _differs(self, name: str, row: Row) -> bool:
        """An empty cell says something only in a row that was exported, and so has a date."""
        value = row.fields.get(name, _BLANK[name])
        if value == _BLANK[name] and not (name in row.fields and (row.date or self.overwrite)):
            return False
        if name == "corrected_tex":
            return not same_tex(value, self._value(name))
        is_confirmed = self.old and (self.old.made_by, row.fields.get("made_by")) == ("model", "person")
        return bool(value != self._value(name) or is_confirmed)

    def _objection(self, name: str, row: Row) -> str:
        is_set = self._value(name) != _BLANK[name]
        steps = [each for each in self.changes if _state(each.before, name) != _state(each.after, name)]
        if not (is_set or (steps and (steps[-1].undone_at or _state(steps[-1].after, name) == _BLANK[name]))):
            return ""  # nothing is there, and nobody took it away
        if row.date:
            times = [_time_of(step) for step in steps]
            if self.old and is_set and (name == "grade" or not steps):
                times.append(self.old.labelled_at)
            if row.date < max(times):
                return f"it was changed here later, on {max(times):%Y-%m-%d at %H:%M} UTC"
        if row.fields[name] == _BLANK[name]:
            return "an empty cell erases nothing"
        makers = (self.old.made_by if self.old and is_set else Label.Maker.PERSON, self._signed(row)["made_by"])
        if makers == (Label.Maker.PERSON, Label.Maker.MODEL):
            return "a model does not overrule a person"
        if row.date or makers == (Label.Maker.MODEL, Label.Maker.PERSON):
            return ""
        # A file that is edited and imported again may change what it brought, but an earlier copy of it may not.
        is_a_step_back = any(_state(step.before, name) == row.fields[name] for step in steps)
        is_from_a_file = steps and steps[-1].is_import and not steps[-1].undone_at
        return "" if is_from_a_file and not is_a_step_back else "the row has no date to show that it is newer"

    def _signed(self, row: Row) -> dict[str, Any]:
        """An exported row that was edited still bears the name and time of the label that it replaces."""
        if self.old and row.date == self.old.labelled_at:
            return self.signature
        return self.signature | {name: row.fields[name] for name in _SIGNATURE if name in row.fields}

    def _label(self, taken: dict[str, Any]) -> Label:
        given = self.entry.correcting.fields | self.entry.grading.fields
        stored = {name: getattr(self.old, name) for name in FIELDS} if self.old else _BLANK
        fields = given | {name: value for name, value in stored.items() if value or name in _BLANK} | taken
        if "grade" in taken or fields["grade"] is None:  # a grade stays with whoever gave it
            fields |= self._signed(self.entry.grading if "grade" in taken else self.entry.correcting)
        label = Label(**fields)
        label.derive_keys(self.keys)
        return label


def _state(fields: dict[str, Any] | None, name: str) -> Any:
    return (fields or _BLANK)[name]


def _time_of(step: Change) -> datetime:
    """As an export made just afterwards would date it, if the step gave the label a new date."""
    if step.undone_at or not step.after or (step.before and step.before["labelled_at"] == step.after["labelled_at"]):
        return step.undone_at or step.made_at
    return datetime.fromisoformat(step.after["labelled_at"])


def _described(name: str, value: Any) -> str:
    if name == "grade":
        return "no grade" if value is None else f"the grade “{Grade(value).name.lower()}”"
    return f"the correction {_short(value)}" if value else "no correction"


def _short(tex: str) -> str:
    return f"“{' '.join(tex.split())[:60]}{'…' * (len(tex) > 60)}”"
