"""Which distinct formulas are filed under a term. No call gives more than `limit` ids for a term."""

from collections.abc import Mapping, Sequence

from django.db import connection

from search.library.databases import dialect
from search.similarity.terms import Filing

_BATCH = 2000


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
    return dialect().find_formulas([[term] for term in terms], limit) if terms else []


def with_all(terms: Sequence[str], limit: int) -> list[int]:
    return dialect().find_formulas([terms], limit)[0] if terms else []
