"""The indexes as GIN indexes over tsvectors.

A tsvector keeps no position past 16,383, which a book passes in its first chapters. So it only says which documents
have a phrase's tokens; the phrase is then counted in their text, and scored with the BM25 that FTS5 uses.
"""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import astuple
from itertools import accumulate
from typing import Any

import numpy as np
from django.core.cache import cache
from django.db import connection

from search.library.databases.queries import COLUMN_WEIGHTS, Ids, Phrase, TextQuery, Within
from search.library.segments import IndexEntry

_LONGEST_LEXEME = 500  # characters; PostgreSQL takes 2 kB
_MOST_LEXEME_BYTES = 1_000_000
_MANY_ROWS, _TOTALS_SECONDS = 5000, 60
_K1, _B, _LEAST_IDF = 1.2, 0.75, 1e-6
_TERMS = "array_to_tsvector(string_to_array(terms, ' '))"

CREATE_TEXT_INDEX: tuple[str, ...] = (
    """CREATE TABLE library_index (
        rowid bigint PRIMARY KEY, title text NOT NULL, headings text NOT NULL, body text NOT NULL,
        compounds text NOT NULL, size integer NOT NULL, words tsvector NOT NULL
    )""",
    "CREATE INDEX library_index_words ON library_index USING gin (words)",
    """CREATE FUNCTION library_unindex() RETURNS trigger LANGUAGE plpgsql
    AS 'BEGIN DELETE FROM library_index WHERE rowid = OLD.id; RETURN NULL; END'""",
    "CREATE TRIGGER library_unindex AFTER DELETE ON library_conversion FOR EACH ROW EXECUTE FUNCTION library_unindex()",
    """CREATE FUNCTION library_empty_index() RETURNS trigger LANGUAGE plpgsql
    AS 'BEGIN DELETE FROM library_index; RETURN NULL; END'""",
    "CREATE TRIGGER library_empty_index AFTER TRUNCATE ON library_conversion EXECUTE FUNCTION library_empty_index()",
)
DROP_TEXT_INDEX: tuple[str, ...] = (
    "DROP FUNCTION library_unindex, library_empty_index CASCADE",
    "DROP TABLE library_index",
)
CREATE_POSTINGS: tuple[str, ...] = (
    f"CREATE INDEX library_postings ON library_distinctformula USING gin (({_TERMS}))",
    """CREATE FUNCTION library_last_statement() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN
        DELETE FROM library_distinctformula formula WHERE key IN (SELECT key FROM removed)
        AND NOT EXISTS (SELECT FROM library_formula WHERE key = formula.key);
        RETURN NULL;
    END'""",
    """CREATE TRIGGER library_last_statement AFTER DELETE ON library_formula REFERENCING OLD TABLE AS removed
    EXECUTE FUNCTION library_last_statement()""",
)
DROP_POSTINGS: tuple[str, ...] = ("DROP FUNCTION library_last_statement CASCADE", "DROP INDEX library_postings")

# OFFSET keeps the planner from counting a phrase again wherever its count is used.
_SEARCH = """
    SELECT id FROM (
        SELECT document.id, document.url, size, {counts} FROM library_index entry
        JOIN library_conversion conversion ON conversion.id = entry.rowid
        JOIN library_document document ON document.original_id = conversion.original_id
        WHERE words @@ %s::tsquery AND document.id IN ({within}) OFFSET 0
    ) counted WHERE {found} ORDER BY {score} DESC, url COLLATE "C" LIMIT %s
"""
# Likewise, or it would walk the table by id to spare the sort.
_IDS = f"""ARRAY(
    SELECT id FROM (SELECT id FROM library_distinctformula WHERE {_TERMS} @@ %s::tsquery OFFSET 0) ids
    ORDER BY id LIMIT %s
)"""


def index_text(conversion_id: int, entry: IndexEntry) -> None:
    columns = [column.split() for column in astuple(entry)]
    uses = Counter(token for tokens in columns for token in tokens)
    words = [word for word, _ in uses.most_common() if len(word) <= _LONGEST_LEXEME]
    fitting = sum(total < _MOST_LEXEME_BYTES for total in accumulate(len(word.encode()) for word in words))
    with connection.cursor() as cursor:
        cursor.execute(
            "INSERT INTO library_index VALUES (%s, %s, %s, %s, %s, %s, array_to_tsvector(%s::text[]))",
            (conversion_id, *map(_spaced, columns), uses.total(), words[:fitting]),
        )


def find_documents(query: TextQuery, within: Within, limit: int) -> list[int]:
    with connection.cursor() as cursor:
        rows, usual_size = _totals(cursor)
        if not usual_size:
            return []
        names = [f"count{number}" for number in range(len(query.phrases))]
        weights = [_idf(cursor, phrase, rows) if names[1:] else 1 for phrase in query.phrases]
        saturation = f"{_K1} * (1 - {_B} + {_B} * size / {usual_size}::float)"
        scores = (f"{weight} * {name} / ({name} + {saturation})" for name, weight in zip(names, weights, strict=True))
        counts = [_count(phrase) for phrase in query.phrases]
        statement = _SEARCH.format(
            counts=", ".join(f"{count} AS {name}" for (count, _), name in zip(counts, names, strict=True)),
            within=within[0],
            found=(" AND " if query.needs_all else " OR ").join(f"{name} > 0" for name in names),
            score=" + ".join(scores),
        )
        match = (" & " if query.needs_all else " | ").join(map(_tsquery, query.phrases))
        cursor.execute(statement, (*(value for _, values in counts for value in values), match, *within[1], limit))
        return [row[0] for row in cursor.fetchall()]


def find_formulas(term_sets: Sequence[Sequence[str]], limit: int) -> list[Ids]:
    parameters = [part for terms in term_sets for part in (" & ".join(terms), limit)]
    with connection.cursor() as cursor:
        cursor.execute(f"SELECT {', '.join([_IDS] * len(term_sets))}", parameters)
        return [np.array(ids, np.int64) for ids in cursor.fetchone()]


def _totals(cursor: Any) -> tuple[int, float | None]:
    """The number of rows and their mean size. Those of a large index hardly change, and take long to count."""
    if (totals := cache.get("index-totals")) is None:
        cursor.execute("SELECT count(*), avg(size)::float FROM library_index")
        if (totals := cursor.fetchone())[0] > _MANY_ROWS:
            cache.set("index-totals", totals, _TOTALS_SECONDS)
    return totals[0], totals[1]


def _spaced(tokens: Sequence[str]) -> str:
    """Each token has spaces of its own, so that a repeated one is counted each time."""
    return f" {'  '.join(tokens)} "


def _tsquery(phrase: Phrase) -> str:
    return "(" + " & ".join(f"'{token}'" for token in phrase.tokens) + ":*" * phrase.is_open + ")"


def _count(phrase: Phrase) -> tuple[str, list[str]]:
    """SQL for the weighted number of times that a row has the phrase, and its parameters."""
    sought = _spaced(phrase.tokens)[: -1 if phrase.is_open else None]
    lost = (
        f"{weight} * (octet_length(entry.{column}) - octet_length(replace(entry.{column}, %s, '')))"
        for column, weight in COLUMN_WEIGHTS.items()
    )
    return f"({' + '.join(lost)}) / {len(sought.encode())}", [sought] * len(COLUMN_WEIGHTS)


def _idf(cursor: Any, phrase: Phrase, rows: int) -> float:
    count, values = _count(phrase) if phrase.tokens[1:] else ("1", [])
    statement = f"SELECT count(*) FROM library_index entry WHERE words @@ %s::tsquery AND {count} > 0"
    cursor.execute(statement, (_tsquery(phrase), *values))
    [holders] = cursor.fetchone()
    return max(math.log((max(rows - holders, 0) + 0.5) / (holders + 0.5)), _LEAST_IDF)
