"""Tables as people and spreadsheets save them: CSV and JSON lines in, CSV out."""

import csv
import io
import json
import re
import unicodedata
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice, pairwise
from typing import Any

from w3lib.encoding import html_to_unicode

_WORKBOOK_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_SEPARATORS = ",;\t|"
_MOST_ROWS_ABOVE_HEADER = 30
_LONGEST_COLUMN_NAME = 60
_LONGEST_CELL = 2**31 - 1
# What a spreadsheet would run, or turn into a number or a date. Apostrophes in front are passed over, so that
# text which really begins with one gets another and comes back the same.
_NOT_LEFT_AS_TEXT = re.compile(r"'*(?:\s*[=+\-@＝＋－＠]|[\t\r]|[\d\s.,:/%()eE+-]*\d[\s%)]*\Z)")
_COMMENT = r"(?://|#).*"
_CODE_FENCE = re.compile(r"\A(\s*)```\w*[ \t]*(\n.*\n)```\s*\Z", re.DOTALL)

Naming = Callable[[str], str]


class TableError(Exception):
    """A file cannot be read as a table at all. The message says why."""


@dataclass(frozen=True)
class Row:
    """`place` names it for a person. A row that cannot be read has a `problem` and no cells.

    The rest shows where a CSV cell may have been cut: `unquoted_after` has the next column and its text for each
    cell that no quote parts from it, and a row `is_overlong` with more cells than the header, if only empty ones.
    """

    place: str
    cells: dict[str, Any] = field(default_factory=dict)
    problem: str = ""
    unquoted_after: dict[str, tuple[str, str]] = field(default_factory=dict)
    is_overlong: bool = False


@dataclass(frozen=True)
class Table:
    rows: list[Row]
    notes: list[str]
    is_json: bool = False


def column_name(heading: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", heading).casefold().split())


def read_table(data: bytes, needed: Sequence[Collection[str]], name_of: Naming = column_name) -> Table:
    """The content tells JSON from CSV. A header is the first row with a column of each `needed` group."""
    text, notes = _decoded(data)
    text = _CODE_FENCE.sub(r"\1\2", text)  # copied from a README; the lines keep their numbers
    csv.field_size_limit(_LONGEST_CELL)
    if not re.match(r"\s*(?:\[\s*)?\{", text) and (header := _header(text, needed, name_of)):
        return Table(list(_csv_rows(text, *header, name_of)), notes)
    if re.search(r'\A\s*(?:\[\s*)?\{|^[ \t\[]*\{\s*"', text, re.MULTILINE):
        return Table(list(_json_rows(text, name_of)), notes, is_json=True)
    columns = ", ".join(" or ".join(f"“{name}”" for name in group) for group in needed)
    raise TableError(f"No header row names the columns: {columns}.")


def json_row(place: str, value: object, name_of: Naming) -> Row:
    if isinstance(value, dict):
        return Row(place, {name_of(name): cell for name, cell in value.items()})
    return Row(place, problem="It is not a JSON object.")


def write_csv(rows: Iterable[Sequence[object]]) -> bytes:
    """With the byte-order mark by which Excel knows UTF-8."""
    out = io.StringIO()
    writer = csv.writer(out, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerows([_guarded(cell) if isinstance(cell, str) else cell for cell in row] for row in rows)
    return out.getvalue().encode("utf-8-sig")


def _decoded(data: bytes) -> tuple[str, list[str]]:
    if data.startswith(_WORKBOOK_STARTS):
        raise TableError("This is a workbook or an archive. Save its sheet as CSV UTF-8, or unpack it.")
    try:
        # UTF-8 first, since the library, which the readers use too, would obey a <meta charset> in a cell.
        encoding, text = "utf-8", data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        encoding, text = html_to_unicode(None, data)
        # Read in another encoding for the sake of a stray byte, all of a UTF-8 file's accents would be garbled.
        as_utf8 = data.decode(errors="replace")
        if not encoding.startswith("utf-16") and len(re.findall("[^\x00-\x7f]", as_utf8)) >= 2 * as_utf8.count(
            "\ufffd"
        ):
            line = len(data[: error.start + 1].splitlines())
            raise TableError(f"Line {line} has a character that is not UTF-8, as the rest is. Type it again.") from None
    if not text.strip():
        raise TableError("The file is empty.")
    guessed = f"The file is not UTF-8, and was read as {encoding}. Check that it looks right."
    return re.sub("\r\n?", "\n", text), [] if encoding.startswith("utf") else [guessed]


def _json_rows(text: str, name_of: Naming) -> Iterator[Row]:
    """Objects may span lines, stand in a list or have comments between them. Joined files keep byte-order marks."""
    brackets = r"\[\]" if re.match(rf"(?:\s|{_COMMENT})*+\[", text) else ""
    between = re.compile(rf"(?:[\s,\ufeff{brackets}]|{_COMMENT})*+")
    decoder, position, line = json.JSONDecoder(strict=False), 0, 1
    while (gap := between.match(text, position)) and (start := gap.end()) < len(text):
        line += text.count("\n", position, start)
        try:
            value, position = decoder.raw_decode(text, start)
            yield json_row(f"line {line}", value, name_of)
        except (ValueError, RecursionError) as error:
            position = text.find("\n", start) + 1 or len(text)
            yield Row(f"line {line}", problem=f"It is not JSON ({getattr(error, 'msg', 'it is too large')}).")
        line += text.count("\n", start, position)


def _header(text: str, needed: Sequence[Collection[str]], name_of: Naming) -> tuple[int, str, list[str]] | None:
    """The header's row number, the separator, and the names of the columns."""
    # csv.Sniffer took the wrong separator, or none, for 14 of 40 small tables of TeX.
    found = []
    for separator in _SEPARATORS:
        reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
        for number, cells in enumerate(islice(reader, _MOST_ROWS_ABOVE_HEADER), 1):
            names = _names(cells, name_of)
            if all(set(names) & set(group) for group in needed):
                found.append((number, separator, names))
                break
    return min(found, key=lambda each: (each[0], -len(each[2])), default=None)


def _csv_rows(text: str, header_number: int, separator: str, header: list[str], name_of: Naming) -> Iterator[Row]:
    if repeated := sorted({name for name in header if name and header.count(name) > 1}):
        raise TableError(f"Two columns are named “{repeated[0]}”. Rename one.")
    lines = io.StringIO(text).readlines()
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    end = 0
    for number, cells in enumerate(reader, 1):
        start, end = end, reader.line_num
        if number <= header_number or not "".join(cells).strip() or _names(cells, name_of) == header:
            continue
        if any("\n" in cell for cell in cells):
            _check_quotes(number, lines[start:end], separator)
        if "".join(cells[len(header) :]).strip():
            advice = f"Put text that holds {separator!r} in quotes."
            yield Row(f"row {number}", problem=f"It has more cells than the header. {advice}")
        else:
            texts = [_unguarded(cell.strip()) for cell in cells] + [""] * len(header)
            written = "".join(lines[start:end]).replace(" ", "")
            unquoted = {
                name: (next_name, following)
                for (name, cell), (next_name, following) in pairwise(zip(header, cells, strict=False))
                if cell and following and f"{cell}{separator}{following}".replace(" ", "") in written
            }
            by_name = dict(zip(header, texts, strict=False))
            yield Row(f"row {number}", by_name, unquoted_after=unquoted, is_overlong=len(cells) > len(header))


def _names(cells: list[str], name_of: Naming) -> list[str]:
    """LibreOffice may take a byte-order mark, and so the quotes after it, for part of the first heading."""
    return [name_of(cell.strip('\ufeff"')) if len(cell) < _LONGEST_COLUMN_NAME else "" for cell in cells]


def _check_quotes(number: int, lines: list[str], separator: str) -> None:
    """A quote that is never closed would swallow the rows below it."""
    try:
        next(csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True))
    except csv.Error:
        raise TableError(f'Row {number}: a quote is not closed. Within quotes, write " as "".') from None


def _guarded(cell: str) -> str:
    return f"'{cell}" if _NOT_LEFT_AS_TEXT.match(cell) else cell


def _unguarded(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _NOT_LEFT_AS_TEXT.match(cell) else cell
