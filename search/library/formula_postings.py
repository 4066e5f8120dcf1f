"""Which formulas are filed under a term: SQLite FTS5 over the `terms` of each distinct formula.

All of the formula index that depends on the database is here. No call reads more than `limit` ids for a term.
"""

from collections.abc import Mapping, Sequence

from django.db import connection

from search.similarity.terms import Filing

_BATCH = 2000

CREATE = (
    """CREATE VIRTUAL TABLE library_postings USING fts5(
        terms, content='library_distinctformula', content_rowid='id', tokenize='ascii', detail=none, columnsize=0
    )""",
    """CREATE TRIGGER library_post AFTER INSERT ON library_distinctformula
    BEGIN INSERT INTO library_postings (rowid, terms) VALUES (new.id, new.terms); END""",
    """CREATE TRIGGER library_unpost AFTER DELETE ON library_distinctformula
    BEGIN INSERT INTO library_postings (library_postings, rowid, terms) VALUES ('delete', old.id, old.terms); END""",
    """CREATE TRIGGER library_last_statement AFTER DELETE ON library_formula
    WHEN NOT EXISTS (SELECT 1 FROM library_formula WHERE key = old.key)
    BEGIN DELETE FROM library_distinctformula WHERE key = old.key; END""",
)
DROP = (
    "DROP TRIGGER library_last_statement",
    "DROP TRIGGER library_unpost",
    "DROP TRIGGER library_post",
    "DROP TABLE library_postings",
)

# One string, since a row for each id would cost ten times as much in Python.
_IDS = "(SELECT group_concat(rowid) FROM (SELECT rowid FROM library_postings WHERE library_postings MATCH %s LIMIT %s))"


def insert(filings: Mapping[str, Filing]) -> None:
    """By key. One that is stored already is passed over."""
    rows = [(key, filing.normal, filing.size, filing.terms) for key, filing in filings.items()]
    # FTS5 writes a segment for each statement that fires its trigger, so one statement takes many rows.
    with connection.cursor() as cursor:
        for start in range(0, len(rows), _BATCH):
            batch = rows[start : start + _BATCH]
            cursor.execute(
                "INSERT INTO library_distinctformula (key, normal, size, terms) "
                f"VALUES {', '.join(['(%s, %s, %s, %s)'] * len(batch))} ON CONFLICT (key) DO NOTHING",
                [value for row in batch for value in row],
            )


def with_each(terms: Sequence[str], limit: int) -> list[list[int]]:
    """For each term, the ids of formulas that have it. Terms hold only letters and digits, so none is FTS5 syntax."""
    if not terms:
        return []
    with connection.cursor() as cursor:
        cursor.execute(f"SELECT {', '.join([_IDS] * len(terms))}", [part for term in terms for part in (term, limit)])
        return [list(map(int, ids.split(","))) if ids else [] for ids in cursor.fetchone()]


def with_all(terms: Sequence[str], limit: int) -> list[int]:
    return with_each([" AND ".join(terms)], limit)[0] if terms else []
