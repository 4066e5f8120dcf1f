"""Labels from a file: all of them, or none and the reasons."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from charset_normalizer import from_bytes
from django.db import transaction
from django.template.defaultfilters import pluralize
from django.utils import timezone

from search.evaluation import history
from search.evaluation.cells import column_name, label_fields
from search.evaluation.history import LabelError
from search.evaluation.models import Grade, Label
from search.evaluation.sheets import read_csv

LARGEST_FILE = 20_000_000
_MOST_COMPLAINTS = 10
_ENCODINGS = ["utf_8", "utf_16", "cp1252", "cp932"]
_WORKBOOK_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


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
    rows = _one_a_formula(read_rows(_decoded(data, outcome.notes)), outcome.notes)
    with transaction.atomic():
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


def read_rows(text: str) -> list[Row]:
    """The content tells JSON lines from CSV; the file's name does not."""
    rows, complaints = [], []
    records = _json_records(text) if re.search(r'\A\s*(?:\[\s*)?\{|^\s*\{\s*"', text, re.M) else _csv_records(text)
    try:
        for where, record in records:
            try:
                rows.append(Row(where, label_fields(record)))
            except ValueError as error:
                complaints.append(f"{where.capitalize()}: {error}.")
    except LabelError as error:
        complaints.append(str(error))
    if complaints:
        raise LabelError("\n".join(_first_few(complaints)))
    if not rows:
        raise LabelError("The file holds no label.")
    return rows


def _decoded(data: bytes, notes: list[str]) -> str:
    if len(data) > LARGEST_FILE:
        raise LabelError(f"The file is larger than {LARGEST_FILE // 1_000_000} MB. Import it in parts.")
    if data.startswith(_WORKBOOK_STARTS):
        raise LabelError("This is a workbook. Save its sheet as CSV UTF-8, and import that.")
    # TeX looks like noise to the library, so it is told to accept any. Text that is valid UTF-8 is never so by chance.
    readings = from_bytes(data, cp_isolation=_ENCODINGS, threshold=10, preemptive_behaviour=False)
    if (text := min(readings, key=lambda reading: not reading.encoding.startswith("utf"), default=None)) is None:
        raise LabelError("This is not a text file. Save it as CSV UTF-8 or as JSON lines.")
    if not str(text).strip():
        raise LabelError("The file is empty.")
    if not (text.encoding.startswith("utf") or data.isascii()):
        notes.append(f"The file is not UTF-8, and was read as {text.encoding}. Check that its terms look right.")
    return str(text)


def _csv_records(text: str) -> Iterator[tuple[str, dict[str, Any]]]:
    for number, record in read_csv(text, _header):
        yield f"row {number}", record


def _header(cells: list[str]) -> list[str] | None:
    names = [column_name(cell) if len(cell) < 40 else "" for cell in cells]
    return names if {"term", "grade"} <= set(names) and {"tex", "image_url"} & set(names) else None


def _json_records(text: str) -> Iterator[tuple[str, dict[str, Any]]]:
    """An object is a label, or a term with its labels under "judged". Objects may span lines or stand in a list."""
    text = re.sub("\r\n?", "\n", text)
    decoder, between, position, line = json.JSONDecoder(), re.compile(r"[\s,\[\]\ufeff]*"), 0, 1
    while (start := between.match(text, position).end()) < len(text):  # type: ignore[union-attr]
        line += text.count("\n", position, start)
        try:
            value, position = decoder.raw_decode(text, start)
        except (ValueError, RecursionError) as error:
            raise LabelError(f"Line {line} is not valid JSON ({getattr(error, 'msg', 'it is too large')}).") from None
        record = _named(value, f"Line {line}")
        if "judged" not in record:
            yield f"line {line}", record
        elif not isinstance(record["judged"], list):
            raise LabelError(f"Line {line}: “judged” must be a list.")
        else:
            for number, entry in enumerate(record["judged"], 1):
                yield f"line {line}, entry {number}", record | _named(entry, f"Line {line}, entry {number}")
        line += text.count("\n", start, position)


def _named(value: object, where: str) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise LabelError(f"{where} is not a JSON object.")
    return {column_name(name): each for name, each in value.items()}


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
