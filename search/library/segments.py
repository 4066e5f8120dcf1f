"""The part of storing a document that runs in a worker process."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import lru_cache

from extraction import Document, extract
from search.formulas.readings import Reading
from search.formulas.table import FormulaTable
from search.formulas.terms import Posting, posting
from search.language.indexing import compound_tokens, index_tokens
from search.library.suggestions.phrases import phrases_of

_posting = lru_cache(maxsize=10_000)(posting)  # the documents of a work repeat each other's formulas
# Whoever may read a document sees its warnings, but not the folders of its author's machine.
_FOLDERS = re.compile(r"(?<=another file, ).*[/\\]")


@dataclass(frozen=True, slots=True)
class IndexEntry:
    title: str
    headings: str
    body: str
    compounds: str


@dataclass(frozen=True, slots=True)
class Segment:
    """What a hasty reading leaves for later: the `postings` are then None, and `pages` may be some of a PDF's.

    `statements` are the rows of the model Formula, `phrases` are for suggestions, and `classes` are subject and kind.
    """

    reading: Reading
    index_entry: IndexEntry
    statements: list[tuple[str, bool, str, float, str]]
    phrases: list[str]
    postings: dict[str, Posting] | None = None
    pages: list[int] | None = None
    classes: tuple[str, str] | None = None


def prepare(data: bytes, name: str, content_type: str) -> Segment:
    return prepared(extract(data, name=name, content_type=content_type), name)


def prepared(document: Document, name: str) -> Segment:
    hasty = unfiled(document, name)
    return replace(hasty, postings=postings_of(hasty.reading.table.normals()))


def unfiled(document: Document, name: str) -> Segment:
    headings = "\n".join(document.text[heading.start : heading.end] for heading in document.headings)
    entry = IndexEntry(
        title=" ".join(index_tokens(document.title or name)),
        headings=" ".join(index_tokens(headings)),
        body=" ".join(index_tokens(document.text)),
        compounds=" ".join(compound_tokens(f"{document.title}\n{document.text}")),
    )
    warnings = tuple(_FOLDERS.sub("", warning) for warning in document.warnings)
    reading = Reading.of(replace(document, warnings=warnings))
    return Segment(reading, entry, _statements(document, reading.table), phrases_of(document))


def _statements(document: Document, table: FormulaTable) -> list[tuple[str, bool, str, float, str]]:
    rows: dict[bytes, tuple[str, bool, str, float, str]] = {}
    for key, each in zip(table.rows["key"].tolist(), document.formulas, strict=True):
        _, display, number, confidence, _ = rows.get(key, ("", False, "", 1.0, ""))
        facts = display or each.display, number or each.number or "", min(confidence, each.confidence)
        rows[key] = key.decode(), *facts, "" if each.tex else each.image_url or ""
    return list(rows.values())


def postings_of(normals: Mapping[str, str]) -> dict[str, Posting]:
    return {key: _posting(normals[key]) for key in sorted(normals)}
