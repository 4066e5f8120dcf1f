"""Labels from a file: all of them, or none and the reasons."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any

from django.db import transaction
from django.template.defaultfilters import pluralize
from django.utils import timezone

from search import tables
from search.evaluation import history
from search.evaluation.cells import column_name, label_fields
from search.evaluation.history import LabelError
from search.evaluation.models import Grade, Label

LARGEST_FILE = 20_000_000
_MOST_COMPLAINTS = 10
_NEEDED_COLUMNS = (("term",), ("tex", "image_url"), ("grade",))


@dataclass(frozen=True, slots=True)
class Row:
    where: str
    fields: dict[str, Any]


@dataclass
class Imported:
    added: int = 0
    changed: int = 0
    unchanged: int = 0
    notes: list[str] = field(default_factory=list)

    def __str__(self) -> str:
        return f"{self.added} label{pluralize(self.added)} added, {self.changed} changed, {self.unchanged} unchanged."


def import_labels(data: bytes, *, author: str, made_by: str) -> Imported:
    """`author` and `made_by` are for rows that do not say. What a row leaves out of a stored label is kept."""
    outcome = Imported()
    rows = _one_a_formula(read_rows(data, outcome.notes), outcome.notes)
    with transaction.atomic():
        history.lock_labels()
        stored = {(label.term_key, label.formula_key): label for label in Label.objects.filter(is_sample=False)}
        replacements = []
        for keys, row in rows.items():
            old = stored.get(keys)
            fields = (history.fields_of(old) if old else {}) | row.fields
            if old and all(fields[name] == getattr(old, name) for name in ("grade", "corrected_tex", "made_by")):
                outcome.unchanged += 1
                continue
            signature = {"author": author, "made_by": made_by, "labelled_at": timezone.now()}
            # An exported row that was regraded still bears the name and time of the label that it replaces.
            is_regraded = old and fields["grade"] != old.grade and row.fields.get("labelled_at") == old.labelled_at
            new = Label(**fields | signature | ({} if is_regraded else row.fields))
            new.derive_keys(keys)
            replacements.append((old, new))
            outcome.changed += bool(old)
            outcome.added += not old
        history.store_many(replacements, author)
    return outcome


def read_rows(data: bytes, notes: list[str]) -> list[Row]:
    if len(data) > LARGEST_FILE:
        raise LabelError(f"The file is larger than {LARGEST_FILE // 1_000_000} MB. Import it in parts.")
    try:
        table = tables.read_table(data, _NEEDED_COLUMNS, column_name)
    except tables.TableError as error:
        raise LabelError(str(error)) from None
    notes += table.notes
    rows, complaints = [], []
    for record in (record for row in table.rows for record in _one_a_label(row)):
        if record.problem:
            complaints.append(f"{record.place.capitalize()}: {record.problem}")
            continue
        try:
            rows.append(Row(record.place, label_fields(record.cells)))
        except ValueError as error:
            complaints.append(f"{record.place.capitalize()}: {error}.")
    if complaints:
        raise LabelError("\n".join(_first_few(complaints)))
    if not rows:
        raise LabelError("The file holds no label.")
    return rows


def _one_a_label(row: tables.Row) -> Iterator[tables.Row]:
    """A JSON object may be a term with its labels under "judged"."""
    if "judged" not in row.cells:
        yield row
    elif not isinstance(row.cells["judged"], list):
        yield tables.Row(row.place, problem="“judged” must be a list.")
    else:
        for number, entry in enumerate(row.cells["judged"], 1):
            inner = tables.json_row(f"{row.place}, entry {number}", entry, column_name)
            yield replace(inner, cells=row.cells | inner.cells)


def _one_a_formula(rows: list[Row], notes: list[str]) -> dict[tuple[str, str], Row]:
    """Two spellings of a formula share a label. If their grades differ the higher holds, and a note says so."""
    chosen: dict[tuple[str, str], Row] = {}
    disputes = []
    for row in rows:
        label = Label(**row.fields)
        label.derive_keys()
        other = chosen.setdefault((label.term_key, label.formula_key), row)
        best, worst = sorted((other, row), key=lambda each: -_height(each))
        chosen[label.term_key, label.formula_key] = best
        if _height(best) > _height(worst) >= 0:
            verdict = Grade(_height(best)).name.lower()
            disputes.append(f"{other.where.capitalize()} and {row.where} disagree on one formula; it is {verdict}.")
    notes += _first_few(disputes)
    return chosen


def _height(row: Row) -> int:
    grade: int | None = row.fields.get("grade")
    return -1 if grade is None else grade


def _first_few(lines: list[str]) -> list[str]:
    more = len(lines) - _MOST_COMPLAINTS
    return lines[:_MOST_COMPLAINTS] + [f"And {more} more."] * (more > 0)
