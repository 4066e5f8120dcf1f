"""CSV as spreadsheets open and save it."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Iterator, Sequence

from search.evaluation.history import LabelError

_SEPARATORS = ",;\t|"
# What a spreadsheet would run, or turn into a number or a date. Apostrophes in front are passed over, so that
# text which really begins with one gets another and comes back the same.
_NOT_LEFT_AS_TEXT = re.compile(r"'*(?:\s*[=+\-@＝＋－＠]|[\t\r]|[\d\s.,:/%()eE+-]*\d[\s%)]*\Z)")


def write_csv(rows: Iterable[Sequence[object]]) -> bytes:
    """With the byte-order mark by which Excel knows UTF-8."""
    out = io.StringIO()
    writer = csv.writer(out, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerows([_guarded(cell) if isinstance(cell, str) else cell for cell in row] for row in rows)
    return out.getvalue().encode("utf-8-sig")


def read_csv(text: str, columns_of: Callable[[list[str]], list[str] | None]) -> Iterator[tuple[int, dict[str, str]]]:
    """The rows below the header, with their numbers. `columns_of` names a row's cells if it is the header."""
    for separator in _SEPARATORS:
        rows = _rows(text, separator)
        try:
            columns = next(filter(None, (columns_of(cells) for _, cells in rows)), None)
        except LabelError:
            continue  # quotes make no sense under the wrong separator
        if columns:
            for number, cells in rows:
                if any(cells[len(columns) :]):
                    raise LabelError(f"Row {number} has more cells than the header. Put quotes around its TeX.")
                if any(cells) and not columns_of(cells):
                    yield number, dict(zip(columns, cells + [""] * len(columns), strict=False))
            return
    raise LabelError("No header row names the columns “term”, “tex” and “grade”.")


def _rows(text: str, separator: str) -> Iterator[tuple[int, list[str]]]:
    number = 0
    try:
        reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True, strict=True)
        for number, cells in enumerate(reader, 1):
            yield number, [_unguarded(cell.strip()) for cell in cells]
    except csv.Error as error:
        raise LabelError(f"Row {number + 1} is not valid CSV ({error}). Check its quotes.") from None


def _guarded(cell: str) -> str:
    return f"'{cell}" if _NOT_LEFT_AS_TEXT.match(cell) else cell


def _unguarded(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _NOT_LEFT_AS_TEXT.match(cell) else cell
