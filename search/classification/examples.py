"""Anyone's documents, labelled or not: JSON lines, CSV, or a folder a class."""

import gzip
import json
import logging
import re
import zlib
from collections import Counter, deque
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Future
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from extraction import ExtractionError, extract
from extraction.reading import read_file
from search.classification.errors import ClassifierError
from search.classification.features import Features
from search.classification.shape import MOST_MARKUP
from search.runtime.processes import worker_pool
from search.runtime.tables import Row, TableError, column_name, read_table

_READ_AHEAD = 32  # for each worker
_HTML = re.compile(r"</(?:html|body|p|div|span|a|b|i|em|strong|h[1-6]|li|td|math)>|<(?:br ?/?|p)>", re.IGNORECASE)
_LATEX = re.compile(
    r"\\(?:begin|end|(?:re)?newcommand|providecommand|newtheorem|def|documentclass|usepackage|(?:sub)*section|emph|em"
    r"|text(?:bf|it|sl)|bf|it|item|cite|label|ref)\b"
)


@dataclass(frozen=True)
class Example:
    place: str
    features: Features
    label: str = ""
    site: str = ""
    numbered: bool = False


@dataclass(frozen=True)
class BadRow:
    place: str
    problem: str


def list_rows(source: Path, *, label: str | None, root: Path | None = None) -> list[Row]:
    """Rows with their class under "label", unless `label` is None. Paths are from `root`, or from beside the file."""
    if source.is_dir():
        rows = list(_folder_rows(source, labelled=label is not None))
    else:
        rows = [_with_full_path(row, root or source.parent) for row in _table_rows(source)]
        if label is not None:
            rows = _labelled(source, rows, column_name(label))
    if not rows:
        raise ClassifierError(f"{source} holds no documents.")
    return rows


def read_examples(rows: Iterable[Row]) -> Iterator[Example | BadRow]:
    """One for each row, in order. Documents are read in the worker processes."""
    pool, pending = worker_pool(), deque[tuple[Row, Future[Features] | None]]()
    for row in rows:
        pending.append((row, None if row.problem else pool.submit(_read, row.cells)))
        if len(pending) > _READ_AHEAD * pool.size:
            yield _example(*pending.popleft())
    while pending:
        yield _example(*pending.popleft())


def with_one_spelling(examples: Sequence[Example]) -> list[Example]:
    """Labels that differ only in case, width, spacing or a full stop are one class, under its commonest spelling."""
    commonest = Counter(example.label for example in examples).most_common()
    spellings = {_class_key(label): label for label, _ in reversed(commonest)}
    return [replace(example, label=spellings[_class_key(example.label)]) for example in examples]


def text_features(text: str, title: str = "", url: str = "") -> Features:
    """`text` is HTML, LaTeX or plain text, with formulas between TeX's delimiters."""
    from extraction.html import read_html
    from extraction.text import read_latex, read_plain

    data = text.encode(errors="replace")
    if _HTML.search(text):
        document = read_html(data, content_type="text/html; charset=utf-8")
    else:
        document = read_latex(data) if _LATEX.search(text) else read_plain(data)
    return Features(replace(document, title=title or document.title), url, data[:MOST_MARKUP])


def _class_key(label: str) -> str:
    return column_name(label).rstrip(".。")


def _folder_rows(folder: Path, *, labelled: bool) -> Iterator[Row]:
    for path in sorted(folder.rglob("*")):
        parts = path.relative_to(folder).parts
        if path.is_dir() or any(part.startswith(".") or part == "__MACOSX" for part in parts):
            continue
        # No address is made of the path: it holds the class's name.
        if labelled and len(parts) == 1:
            yield Row(str(path), problem="It is not in a class's folder.")
        else:
            yield Row(str(path), {"path": path, "label": parts[0]})


def _with_full_path(row: Row, root: Path) -> Row:
    if row.problem or _cell(row.cells, "text"):
        return replace(row, cells=row.cells | {"path": None})
    if path := _cell(row.cells, "path"):
        return replace(row, cells=row.cells | {"path": root / path})
    if "text" in row.cells or _cell(row.cells, "title"):
        return replace(row, cells=row.cells | {"path": None})
    return replace(row, problem='It has neither "text" nor "path".')


def _table_rows(source: Path) -> list[Row]:
    data = source.read_bytes()
    try:
        table = read_table(gzip.decompress(data) if source.suffix.lower() == ".gz" else data, [("text", "path")])
    except (TableError, EOFError, gzip.BadGzipFile, zlib.error) as error:
        raise ClassifierError(f"{source}: {error}") from None
    for note in table.notes:
        logging.getLogger(__name__).warning("%s: %s", source, note)
    return table.rows


def _labelled(source: Path, rows: Sequence[Row], column: str) -> list[Row]:
    names = {name for row in rows for name in row.cells if name and name != "path"}
    if names and column not in names:
        raise ClassifierError(f"{source} has no {column!r}, only {', '.join(sorted(names))}. Name one with --label.")
    return [row if row.problem else _with_label(row, column) for row in rows]


def _with_label(row: Row, column: str) -> Row:
    if isinstance(row.cells.get(column), list | dict):
        return replace(row, problem=f"Its {column} is not a single value.")
    if not _cell(row.cells, column):
        return replace(row, problem=f"It has no {column}.")
    if not (row.cells["path"] or _cell(row.cells, "text") or _cell(row.cells, "title")):
        return replace(row, problem="Its text is empty.")
    return replace(row, cells=row.cells | {"label": row.cells[column]})


def _cell(cells: dict[str, Any], name: str) -> str:
    value = cells.get(name)
    if value is None or isinstance(value, str):
        return (value or "").strip()
    return json.dumps(value, ensure_ascii=False)


def _read(cells: dict[str, Any]) -> Features:
    title, url = _cell(cells, "title"), _cell(cells, "url")
    if not cells["path"]:
        return text_features(_cell(cells, "text"), title, url)
    try:
        data = read_file(cells["path"])
    except OSError as error:
        raise ExtractionError(f"{error.strerror}: {error.filename}") from None
    document = extract(data, name=cells["path"].name)
    markup = b"" if document.format == "pdf" else data[:MOST_MARKUP]
    return Features(replace(document, title=title or document.title), url, markup)


def _example(row: Row, reading: Future[Features] | None) -> Example | BadRow:
    if reading is None:
        return BadRow(row.place, row.problem)
    try:
        features = reading.result()
    except ExtractionError as error:
        return BadRow(row.place, str(error))
    site = _cell(row.cells, "site") or _host(features.url)
    return Example(row.place, features, _cell(row.cells, "label"), site, type(row.cells.get("label")) is int)


def _host(url: str) -> str:
    try:
        return (urlsplit(url if "//" in url else f"//{url}").hostname or "").removeprefix("www.")
    except ValueError:
        return ""
