"""The full-text index: SQLite FTS5 over tokens of our own making, a row a conversion."""

from django.db import connection
from django.db.models import QuerySet

from search.language.folding import has_cjk
from search.language.indexing import index_tokens, stem
from search.language.terms import Term
from search.library.models import Document
from search.library.preparing import IndexEntry

# The plus sign keeps SQLite from running the match once for each document.
_SEARCH = """
    SELECT document.id FROM library_index
    JOIN library_conversion conversion ON conversion.id = library_index.rowid
    JOIN library_document document ON document.original_id = conversion.original_id
    WHERE library_index MATCH %s AND +document.id IN ({within})
    ORDER BY bm25(library_index, 8, 4, 1, 1), document.url LIMIT %s
"""


def add(conversion_id: int, entry: IndexEntry) -> None:
    """A trigger removes the row along with its conversion."""
    with connection.cursor() as cursor:
        cursor.execute(
            "INSERT INTO library_index (rowid, title, headings, body, compounds) VALUES (%s, %s, %s, %s, %s)",
            (conversion_id, entry.title, entry.headings, entry.body, entry.compounds),
        )


def find_documents(term: Term, within: QuerySet[Document], limit: int) -> list[int]:
    """Documents that hold the term as a phrase, then those that hold all its words."""
    found: dict[int, None] = {}
    subquery, parameters = within.values("pk").query.sql_with_params()
    statement = _SEARCH.format(within=subquery)
    with connection.cursor() as cursor:
        for query in _queries(term):
            if len(found) < limit:
                cursor.execute(statement, (query, *parameters, limit))
                found |= dict.fromkeys(row[0] for row in cursor.fetchall())
    return list(found)[:limit]


def _queries(term: Term) -> list[str]:
    if not term.words:
        return []
    phrase = _phrase(" ".join(term.words))
    if len(term.words) == 1:
        return [phrase]
    solid = "" if term.is_japanese else f' OR "{stem("".join(term.words).replace(chr(39), ""))}"'
    return [phrase + solid, " AND ".join(map(_phrase, term.words))]


def _phrase(text: str) -> str:
    """Tokens hold only letters and digits, so nothing in them is FTS5 syntax."""
    tokens = index_tokens(text)
    # In a document the last Japanese character may begin a pair.
    return f'"{" ".join(tokens)}"' + (" *" if has_cjk(text[-1]) else "")
