"""The full-text index, over tokens of our own making, a row a conversion."""

from django.db.models import QuerySet

from search.language.folding import has_cjk
from search.language.framing import without_closing
from search.language.indexing import index_tokens, stem
from search.language.terms import Term
from search.library.databases import dialect
from search.library.databases.queries import Phrase, TextQuery
from search.library.models import Document


def find_documents(term: Term, within: QuerySet[Document], limit: int) -> list[int]:
    """Documents that hold the term as a phrase, then those that hold all its words.

    If none holds the phrase, a closing "formula" may be no part of the name.
    """
    if not (queries := _queries(term)):
        return []
    subquery = within.order_by().values("pk").query.sql_with_params()
    found = dict.fromkeys(dialect().find_documents(queries.pop(0), subquery, limit))
    if not found and (bare := without_closing(term)):
        queries += _queries(bare)
    for query in queries:
        if len(found) < limit:
            found |= dict.fromkeys(dialect().find_documents(query, subquery, limit))
    return list(found)[:limit]


def _queries(term: Term) -> list[TextQuery]:
    if not term.words:
        return []
    phrase = _phrase(" ".join(term.words))
    if len(term.words) == 1:
        return [TextQuery((phrase,))]
    solid = () if term.is_japanese else (Phrase((stem("".join(term.words).replace("'", "")),)),)
    return [TextQuery((phrase, *solid)), TextQuery(tuple(map(_phrase, term.words)), needs_all=True)]


def _phrase(text: str) -> Phrase:
    # In a document the last Japanese character may begin a pair.
    return Phrase(tuple(index_tokens(text)), is_open=has_cjk(text[-1]))
