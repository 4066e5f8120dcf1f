"""Which documents state a formula, among those that a search may see. Documents of one content count once."""

from collections.abc import Sequence

from django.db import connection
from django.db.models import QuerySet

from search.library.databases.queries import as_sql
from search.library.models import Document

MOST_COUNTED = 8
# Nested, so that the database starts from the keys: from the documents, it would read every formula.
_OF_THE_FORMULA = """
    FROM library_conversion conversion CROSS JOIN library_document document
    WHERE conversion.id = formula.conversion_id AND document.original_id = conversion.original_id
    AND EXISTS (SELECT 1 FROM ({within}) admitted WHERE admitted.pk = document.id)
"""
_COUNTS = f"""
    SELECT key, (SELECT count(*) FROM (
        SELECT 1 FROM library_formula formula WHERE formula.key = sought.key AND EXISTS (SELECT 1 {_OF_THE_FORMULA})
        LIMIT {MOST_COUNTED}
    ) counted) FROM library_distinctformula sought WHERE key IN ({{keys}})
"""
_DOCUMENTS = f"""
    SELECT key, (SELECT min(document.id) {_OF_THE_FORMULA}) FROM library_formula formula WHERE key IN ({{keys}})
    ORDER BY NOT display, number = '', confidence DESC, conversion_id
"""


def count_stating(keys: Sequence[str], within: QuerySet[Document]) -> dict[str, int]:
    """For each key that is stated, by how many documents, up to MOST_COUNTED."""
    return dict(_rows(_COUNTS, keys, within))


def stating_documents(keys: Sequence[str], within: QuerySet[Document]) -> dict[str, list[int]]:
    """For each key its documents: those that number or display the formula first."""
    documents: dict[str, list[int]] = {}
    for key, document in dict.fromkeys(_rows(_DOCUMENTS, keys, within)):
        documents.setdefault(key, []).append(document)
    return documents


def _rows(statement: str, keys: Sequence[str], within: QuerySet[Document]) -> list[tuple[str, int]]:
    if not keys:
        return []
    admitted, parameters = as_sql(within)
    with connection.cursor() as cursor:
        cursor.execute(statement.format(within=admitted, keys=", ".join(["%s"] * len(keys))), (*parameters, *keys))
        return [row for row in cursor.fetchall() if row[1]]
