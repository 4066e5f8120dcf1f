"""The rows of a JSON-lines or CSV file, as people and spreadsheets save them."""

import csv
import gzip
import io
import json
import zlib
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import Any

from w3lib.encoding import read_bom

from search.classification.errors import ClassifierError

_WORKBOOK_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_SEPARATORS = ",;\t|"
_MOST_ROWS_ABOVE_HEADER = 30
_LONGEST_CELL = 2**31 - 1


@dataclass(frozen=True)
class Row:
    """`place` names it for a person. `cells` are by column name, in lower case."""

    place: str
    cells: dict[str, Any] = field(default_factory=dict)
    problem: str = ""


def column_name(name: str) -> str:
    return " ".join(name.casefold().split())


def read_rows(path: Path, key_columns: Collection[str]) -> list[Row]:
    """Empty rows are skipped. A table's header is its first row that names one of the `key_columns`."""
    text = _text(path)
    if not text.strip():
        raise ClassifierError(f"{path} is empty.")
    if {".jsonl", ".json", ".ndjson"} & set(path.suffixes) or text.lstrip().startswith(("{", "[{", "[\n")):
        return list(_json_rows(text))
    return list(_table_rows(path, text, key_columns))


def _text(path: Path) -> str:
    data = path.read_bytes()
    try:
        data = gzip.decompress(data) if path.suffix.lower() == ".gz" else data
    except (EOFError, gzip.BadGzipFile, zlib.error) as error:
        raise ClassifierError(f"{path} cannot be unpacked: {error}") from None
    if data.startswith(_WORKBOOK_STARTS):
        raise ClassifierError(f"{path} is a workbook or an archive. Save it as CSV UTF-8, or unpack it.")
    # No guessing: a detector takes some short UTF-8 files for Shift_JIS, and would garble them without a word.
    encoding, mark = read_bom(data)
    try:
        return io.TextIOWrapper(io.BytesIO(data.removeprefix(mark or b"")), encoding or "utf-8").read()
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise ClassifierError(f'{path}, line {line}: not UTF-8. Save it so; a spreadsheet says "CSV UTF-8".') from None


def _json_rows(text: str) -> Iterator[Row]:
    whole = _parsed(text)
    if isinstance(whole, list | dict):
        items = whole if isinstance(whole, list) else [whole]
        yield from (_json_row(f"item {number}", item) for number, item in enumerate(items, 1))
        return
    for number, line in enumerate(text.split("\n"), 1):
        if line.strip():
            yield _json_row(f"line {number}", _parsed(line))


def _parsed(text: str) -> Any:
    try:
        return json.loads(text.lstrip("\ufeff"), strict=False)  # files joined with cat keep their byte order marks
    except (ValueError, RecursionError) as error:
        return error


def _json_row(place: str, value: Any) -> Row:
    if isinstance(value, dict):
        return Row(place, {column_name(name): cell for name, cell in value.items()})
    if isinstance(value, json.JSONDecodeError):
        return Row(place, problem=f"It is not JSON ({value.msg}: column {value.colno}).")
    return Row(place, problem='It is not a JSON object such as {"text": "...", "label": "..."}.')


def _table_rows(path: Path, text: str, key_columns: Collection[str]) -> Iterator[Row]:
    csv.field_size_limit(_LONGEST_CELL)
    separator, above, header = _header(path, text, key_columns)
    if repeated := sorted({name for name in header if name and header.count(name) > 1}):
        raise ClassifierError(f"{path} has two columns named {repeated[0]!r}. Rename one.")
    lines = io.StringIO(text).readlines()
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    end = 0
    for number, cells in enumerate(reader):
        place, start, end = f"line {end + 1}", end, reader.line_num
        if number <= above or not "".join(cells).strip() or list(map(column_name, cells)) == header:
            continue
        if end > start + 1:
            _check_quotes(f"{path}, {place}", lines[start:end], separator)
        if "".join(cells[len(header) :]).strip():
            yield Row(place, problem=f"It has more cells than the header. Put text with {separator!r} in quotes.")
        else:
            yield Row(place, dict(zip(header, cells, strict=False)))


def _check_quotes(place: str, lines: list[str], separator: str) -> None:
    """A quote that is never closed would swallow the rows below it."""
    try:
        next(csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True))
    except csv.Error:
        raise ClassifierError(f'{place}: a quote is not closed. Within quotes, write " as "".') from None


def _header(path: Path, text: str, key_columns: Collection[str]) -> tuple[str, int, list[str]]:
    """The separator, the number of rows above the header, and its names."""
    found = []
    for separator in _SEPARATORS:
        reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
        for above, cells in enumerate(islice(reader, _MOST_ROWS_ABOVE_HEADER)):
            if set(header := list(map(column_name, cells))) & set(key_columns):
                found.append((separator, above, header))
                break
    if not found:
        raise ClassifierError(f"{path} has no header row with a column named {' or '.join(map(repr, key_columns))}.")
    return min(found, key=lambda each: (each[1], -len(each[2])))
