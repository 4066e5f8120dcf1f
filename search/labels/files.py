"""Files of labels: what one says of each formula, or why it cannot be trusted; and our own."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any, Literal, get_args

from search.labels.cells import READS_AS_A_COMMAND, check_escapes, column_name, label_fields
from search.labels.history import FIELDS, LabelError, fields_of
from search.labels.models import Grade, Label
from search.runtime import tables
from search.runtime.tables import write_csv

LARGEST_FILE = 20_000_000
_NEEDED_COLUMNS = (("term",), ("tex", "image_url"), ("grade",))
# The rest of a formula that was cut at a comma would be refused in these columns, and taken in any other.
_STRICT_COLUMNS = ("grade", "made_by", "labelled_at", "page", "box")
Keys = tuple[str, str]
Format = Literal["jsonl", "csv"]
FORMATS: tuple[Format, ...] = get_args(Format)


@dataclass(frozen=True, slots=True)
class Row:
    where: str
    fields: dict[str, Any]

    @property
    def date(self) -> datetime | None:
        return self.fields.get("labelled_at")


@dataclass(frozen=True, slots=True)
class Entry:
    """The row that grades a formula and the row that corrects it. They are often one."""

    grading: Row
    correcting: Row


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
            if table.is_json:
                check_escapes(record.cells)
            else:
                _check_uncut(record)
            rows.append(Row(record.place, label_fields(record.cells)))
        except ValueError as error:
            complaints.append(f"{record.place.capitalize()}: {error}.")
    if complaints:
        raise LabelError("\n".join(complaints))
    if not rows:
        raise LabelError("The file holds no label.")
    return rows


def entries(rows: list[Row], notes: list[str]) -> dict[Keys, Entry]:
    """By term key and formula key. Of rows that disagree the newer holds, or else the higher grade or the first."""
    found: dict[Keys, Entry] = {}
    for row in rows:
        label = Label(**row.fields)
        label.derive_keys()
        keys = label.term_key, label.formula_key
        if other := found.get(keys):
            found[keys] = Entry(_grading(other.grading, row, notes), _correcting(other.correcting, row, notes))
        else:
            found[keys] = Entry(row, row)
    return found


def same_tex(one: str, other: str) -> bool:
    return one.split() == other.split()


def _grading(first: Row, second: Row, notes: list[str]) -> Row:
    grades = [row.fields.get("grade") for row in (first, second)]
    if None in grades:
        return first if grades[1] is None else second
    best = _newer(first, second) or max(first, second, key=lambda row: row.fields["grade"])
    if grades[0] != grades[1]:
        verdict = Grade(best.fields["grade"]).name.lower()
        notes.append(f"{first.where.capitalize()} and {second.where} disagree on one formula; it is {verdict}.")
    return best


def _correcting(first: Row, second: Row, notes: list[str]) -> Row:
    texs = [row.fields.get("corrected_tex", "") for row in (first, second)]
    if not all(texs):
        return second if texs[1] else first
    best = _newer(first, second) or first
    if not same_tex(*texs):
        notes.append(f"{first.where.capitalize()} and {second.where} correct one formula; {best.where} holds.")
    return best


def _newer(one: Row, other: Row) -> Row | None:
    if one.date and other.date and one.date != other.date:
        return one if one.date > other.date else other
    return None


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


def _check_uncut(row: tables.Row) -> None:
    """A comma outside quotes ends the cell, and the rest of the formula lands in the next column."""
    for name in ("tex", "corrected_tex"):
        tex, (column, following) = row.cells.get(name, ""), row.unquoted_after.get(name, ("", ""))
        is_left_open = _open_brackets(tex) > 0 and any(_open_brackets(cell) < 0 for cell in row.cells.values())
        is_shifted = row.is_overlong and column not in _STRICT_COLUMNS
        if tex and following and (is_left_open or is_shifted or re.search(r"(?<!\\)\\$", tex)):
            raise ValueError(f"its TeX seems cut at a separator, after “{tex[-40:]}”; put the formula in quotes")


def _open_brackets(tex: str) -> int:
    return sum(map(tex.count, ("(", "[", "{", r"\langle"))) - sum(map(tex.count, (")", "]", "}", r"\rangle")))


def export_labels(file_format: Format) -> bytes:
    records = [fields_of(label) for label in Label.objects.filter(is_sample=False).order_by("term_key", "-grade", "pk")]
    if file_format == "csv":
        rows = ((record | {"box": record["box"] and json.dumps(record["box"])}).values() for record in records)
        return write_csv([FIELDS, *map(list, rows)])
    given = ({name: value for name, value in record.items() if value not in ("", None)} for record in records)
    return "".join(json.dumps(_unmistakable(record)) + "\n" for record in given).encode()


def _unmistakable(record: dict[str, Any]) -> dict[str, Any]:
    """A space keeps a line break before u from being taken for a mistyped \\nu."""
    texs = record.keys() & {"tex", "corrected_tex"}
    return record | {name: READS_AS_A_COMMAND.sub(r"\g<0> ", record[name]) for name in texs}
