"""The full-text index, over tokens of our own making, a row a conversion."""

from collections.abc import Sequence

from django.db.models import QuerySet

from search.language.folding import has_cjk
from search.language.framing import without_closing
from search.language.indexing import index_tokens, stem
from search.language.terms import Term
from search.library.databases import dialect
from search.library.databases.queries import Phrase, TextQuery
from search.library.models import Document

_MOST_COMPARED = 200


def find_documents(names: Sequence[Term], within: QuerySet[Document], limit: int) -> list[int]:
    """Documents that hold a term's first name as a phrase, then its other names, then all the words of the first.

    If none holds a phrase, a closing "formula" may be no part of the name.
    """
    if not (names := [name for name in names if name.words]):
        return []
    found: dict[int, None] = {}

    def add(query: TextQuery) -> None:
        if len(found) < limit and query.phrases[query.needs_all :]:
            found.update(dict.fromkeys(_found(query, within, limit)))

    add(_any_of(names[:1]))
    add(_any_of([name for name in names[1:] if name.is_japanese == names[0].is_japanese]))
    add(_any_of([name for name in names[1:] if name.is_japanese != names[0].is_japanese]))
    bare = None if found else without_closing(names[0])
    for query in (_all_words(names[0]), *((_any_of([bare]), _all_words(bare)) if bare else ())):
        add(query)
    return list(found)[:limit]


def find_together(names: Sequence[Term], others: Sequence[Term], within: QuerySet[Document], limit: int) -> list[int]:
    """Documents that hold both one of the `names` and one of the `others`, by how much they say of the first."""
    naming = _found(_any_of(names), within, _MOST_COMPARED)
    both = set(_found(_any_of(others), within.filter(pk__in=naming), _MOST_COMPARED)) if naming else set()
    return sorted(naming, key=lambda document: document not in both)[:limit]


def count_documents(term: Term, within: QuerySet[Document], limit: int) -> int:
    """How many hold the term as a phrase, up to a limit."""
    return len(_found(TextQuery((_phrase(" ".join(term.words)),)), within, limit)) if term.words else 0


def _found(query: TextQuery, within: QuerySet[Document], limit: int) -> list[int]:
    return dialect().find_documents(query, within.order_by().values("pk").query.sql_with_params(), limit)


def _any_of(names: Sequence[Term]) -> TextQuery:
    phrases = [_phrase(" ".join(name.words)) for name in names if name.words]
    solid = ("".join(name.words).replace("'", "") for name in names[:1] if name.words[1:] and not name.is_japanese)
    return TextQuery(tuple(dict.fromkeys((*phrases, *(Phrase((stem(each),)) for each in solid)))))


def _all_words(term: Term) -> TextQuery:
    return TextQuery(tuple(map(_phrase, term.words)), needs_all=True)


def _phrase(text: str) -> Phrase:
    # In a document the last Japanese character may begin a pair.
    return Phrase(tuple(index_tokens(text)), is_open=has_cjk(text[-1]))
