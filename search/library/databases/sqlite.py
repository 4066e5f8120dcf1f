"""The indexes as FTS5 tables. FTS5 removes a row by its tokens: a text's are kept packed, a formula's made anew."""

from collections.abc import Sequence
from itertools import takewhile
from typing import Any

import numpy as np
from django.db import connection
from django.db.backends.signals import connection_created
from django.dispatch import receiver

from search.formulas.terms import posting
from search.library.databases.packing import pack, unpack
from search.library.databases.queries import COLUMN_WEIGHTS, Ids, TextQuery, Within
from search.library.segments import IndexEntry

CREATE_TEXT_INDEX: tuple[str, ...] = (
    "CREATE TABLE library_tokens (id integer PRIMARY KEY, title blob, headings blob, body blob, compounds blob)",
    """CREATE VIEW library_unpacked_tokens (id, title, headings, body, compounds)
    AS SELECT id, unpacked(title), unpacked(headings), unpacked(body), unpacked(compounds) FROM library_tokens""",
    # The tokens are ours and already folded, so the tokenizer need only split at spaces.
    """CREATE VIRTUAL TABLE library_index USING fts5(
        title, headings, body, compounds, content='library_unpacked_tokens', content_rowid='id', tokenize='ascii'
    )""",
    """CREATE TRIGGER library_unindex AFTER DELETE ON library_conversion
    BEGIN DELETE FROM library_index WHERE rowid = old.id; DELETE FROM library_tokens WHERE id = old.id; END""",
)
DROP_TEXT_INDEX: tuple[str, ...] = (
    "DROP TRIGGER library_unindex",
    "DROP TABLE library_index",
    "DROP VIEW library_unpacked_tokens",
    "DROP TABLE library_tokens",
)
CREATE_POSTINGS: tuple[str, ...] = (
    """CREATE VIRTUAL TABLE library_postings USING fts5(
        terms, content='library_distinctformula', content_rowid='id', tokenize='ascii', detail=none, columnsize=0
    )""",
    # Kept, the terms would be an eighth of the store.
    """CREATE TRIGGER library_post AFTER INSERT ON library_distinctformula BEGIN
        INSERT INTO library_postings (rowid, terms) VALUES (new.id, new.terms);
        UPDATE library_distinctformula SET terms = '' WHERE id = new.id;
    END""",
    """CREATE TRIGGER library_unpost AFTER DELETE ON library_distinctformula BEGIN
        INSERT INTO library_postings (library_postings, rowid, terms)
        VALUES ('delete', old.id, CASE old.terms WHEN '' THEN terms_of(old.normal) ELSE old.terms END);
    END""",
    """CREATE TRIGGER library_last_statement AFTER DELETE ON library_formula
    WHEN NOT EXISTS (SELECT 1 FROM library_formula WHERE key = old.key)
    BEGIN DELETE FROM library_distinctformula WHERE key = old.key; END""",
)
DROP_POSTINGS: tuple[str, ...] = (
    "DROP TRIGGER library_last_statement",
    "DROP TRIGGER library_unpost",
    "DROP TRIGGER library_post",
    "DROP TABLE library_postings",
)

# The matches are sorted first, so that only the best are looked up. LIMIT and CROSS JOIN hold SQLite to that order.
_SEARCH = """
    SELECT score, document.url, document.id FROM (
        SELECT rowid, bm25(library_index, {weights}) score FROM library_index WHERE library_index MATCH %s
        ORDER BY score LIMIT -1
    ) entry
    CROSS JOIN library_conversion conversion ON conversion.id = entry.rowid
    CROSS JOIN library_document document ON document.original_id = conversion.original_id
    WHERE EXISTS (SELECT 1 FROM ({within}) admitted WHERE admitted.pk = document.id)
"""
# One string, since a row for each id would cost ten times as much in Python.
_IDS = "(SELECT group_concat(rowid) FROM (SELECT rowid FROM library_postings WHERE library_postings MATCH %s LIMIT %s))"


@receiver(connection_created)
def _define_functions(connection: Any, **_: Any) -> None:
    if connection.vendor == "sqlite":
        define = connection.connection.create_function
        define("packed", 1, lambda value: pack(value.encode() if isinstance(value, str) else value))
        define("unpacked", 1, lambda packed: unpack(packed).decode())
        define("terms_of", 1, lambda normal: posting(normal).terms)


def index_text(conversion_id: int, entry: IndexEntry) -> None:
    columns = (entry.title, entry.headings, entry.body, entry.compounds)
    with connection.cursor() as cursor:
        packed = [pack(column.encode()) for column in columns]
        cursor.execute("INSERT INTO library_tokens VALUES (%s, %s, %s, %s, %s)", (conversion_id, *packed))
        cursor.execute(
            "INSERT INTO library_index (rowid, title, headings, body, compounds) VALUES (%s, %s, %s, %s, %s)",
            (conversion_id, *columns),
        )


def find_documents(query: TextQuery, within: Within, limit: int) -> list[int]:
    phrases = (f'"{" ".join(phrase.tokens)}"{" *" * phrase.is_open}' for phrase in query.phrases)
    match = (" AND " if query.needs_all else " OR ").join(phrases)
    statement = _SEARCH.format(within=within[0], weights=", ".join(map(str, COLUMN_WEIGHTS.values())))
    with connection.cursor() as cursor:
        cursor.execute(statement, (match, *within[1]))
        best = cursor.fetchmany(limit)
        # The address decides among those that tie with the last.
        best += takewhile(lambda row: row[0] == best[-1][0], iter(cursor.fetchone, None))
    return [document for *_, document in sorted(best)[:limit]]


def find_formulas(term_sets: Sequence[Sequence[str]], limit: int) -> list[Ids]:
    parameters = [part for terms in term_sets for part in (" AND ".join(terms), limit)]
    with connection.cursor() as cursor:
        cursor.execute(f"SELECT {', '.join([_IDS] * len(term_sets))}", parameters)
        return [np.fromstring(ids or "", np.int64, sep=",") for ids in cursor.fetchone()]
