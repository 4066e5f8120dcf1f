"""The full-text index, over tokens of our own making, a row a conversion."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from django.db.models import QuerySet

from search.language.folding import has_cjk
from search.language.framing import without_closing
from search.language.indexing import index_tokens, stem
from search.language.terms import Term
from search.library.databases import dialect
from search.library.databases.queries import Phrase, TextQuery, as_sql
from search.library.models import Document

_MOST_COMPARED = 200


def find_documents(names: Sequence[Term], within: QuerySet[Document], limit: int) -> list[int]:
    """Documents that hold a term's first name as a phrase, then its other names, then all the words of the first.

    If none holds a phrase, a closing "formula" may be no part of the name.
    """
    return with_loose_matches(list(islice(documents_naming(names, within, limit), limit)), names, within, limit)


def documents_naming(names: Sequence[Term], within: QuerySet[Document], limit: int) -> Iterator[int]:
    """Those with the first name, then with others in its language, then the rest. Each is asked for when reached."""
    if names := [name for name in names if name.words]:
        own_language = [name for name in names[1:] if name.is_japanese == names[0].is_japanese]
        groups = (names[:1], own_language, [name for name in names[1:] if name not in own_language])
        yield from _in_turn((_any_of(group) for group in groups if group), within, limit, [])


def with_loose_matches(found: list[int], names: Sequence[Term], within: QuerySet[Document], limit: int) -> list[int]:
    """Fills up the documents that name a term with those that merely have its words."""
    if not (term := next((name for name in names if name.words), None)):
        return found
    bare = None if found else without_closing(term)
    queries = (_all_words(term), *((_any_of([bare]), _all_words(bare)) if bare else ()))
    wanted = (query for query in queries if query.phrases[query.needs_all :])
    return [*found, *islice(_in_turn(wanted, within, limit, found), limit - len(found))]


def _in_turn(queries: Iterable[TextQuery], within: QuerySet[Document], limit: int, known: list[int]) -> Iterator[int]:
    seen = set(known)
    for query in queries:
        documents = _found(query, within, limit)
        yield from (document for document in documents if document not in seen)
        seen.update(documents)


def find_together(names: Sequence[Term], others: Sequence[Term], within: QuerySet[Document], limit: int) -> list[int]:
    """Documents that hold both one of the `names` and one of the `others`, by how much they say of the first."""
    naming = _found(_any_of(names), within, _MOST_COMPARED)
    both = set(_found(_any_of(others), within.filter(pk__in=naming), _MOST_COMPARED)) if naming else set()
    return sorted(naming, key=lambda document: document not in both)[:limit]


def count_documents(term: Term, within: QuerySet[Document], limit: int) -> int:
    """How many hold the term as a phrase, up to a limit."""
    return len(_found(TextQuery((_phrase(" ".join(term.words)),)), within, limit)) if term.words else 0


def _found(query: TextQuery, within: QuerySet[Document], limit: int) -> list[int]:
    return dialect().find_documents(query, as_sql(within), limit)


def _any_of(names: Sequence[Term]) -> TextQuery:
    phrases = [_phrase(" ".join(name.words)) for name in names if name.words]
    solid = ("".join(name.words).replace("'", "") for name in names[:1] if name.words[1:] and not name.is_japanese)
    return TextQuery(tuple(dict.fromkeys((*phrases, *(Phrase((stem(each),)) for each in solid)))))


def _all_words(term: Term) -> TextQuery:
    return TextQuery(tuple(map(_phrase, term.words)), needs_all=True)


def _phrase(text: str) -> Phrase:
    # In a document the last Japanese character may begin a pair.
    return Phrase(tuple(index_tokens(text)), is_open=has_cjk(text[-1]))
