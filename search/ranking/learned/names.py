"""The names under which a document may speak of the term, and their distinctive parts."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

from search.language.inflection import singular
from search.language.terms import Term, shared_term
from search.language.words import keys_in_prose
from search.ranking.evidence import Query

MOST_SYNONYMS = 8
# Authors swap these: Stirling's formula is Stirling's approximation, and オイラー法 is オイラーの方法.
_KIND_WORDS = frozenset(
    "algorithm approximation condition criterion decomposition density distribution equation estimate estimation "  # noqa: SIM905
    "estimator expansion factorization formula function identity inequality law lemma matrix method model number "
    "operator principle process relation rule sequence sery theorem transform transformation".split()
)
_JAPANESE_KIND = re.compile(
    "(?<=..)(方程式|不等式|アルゴリズム|定理|公式|法則|原理|関数|分布|展開|変換|行列|方法|法|則)$"
)
_SMALL_WORDS = frozenset(("a", "an", "the", "of", "by", "for", "in", "on", "to", "and"))


@dataclass(frozen=True, eq=False)
class Name:
    """`kind` is the word that says what sort of thing the term is, and `core` the term without it."""

    term: Term
    kind: str
    core: Term | None
    words: tuple[Term, ...]

    def share_of_words_in(self, folded: str) -> float:
        return sum([word.is_in_folded(folded) for word in self.words]) / len(self.words)


@lru_cache(maxsize=1000)
def _name(text: str) -> Name:
    term = shared_term(text)
    words = [word for word in term.words if word not in _SMALL_WORDS] or list(term.words)
    kinds = [word for word in words if singular(word) in _KIND_WORDS]
    kind, core = singular(kinds[-1]) if kinds else "", [word for word in words if word not in kinds[-1:]]
    if japanese := _JAPANESE_KIND.search(words[-1]):
        kind, core = japanese[0], [*words[:-1], words[-1][: japanese.start()]]
        words = [*core, kind]
    return Name(
        term,
        kind or singular(words[-1]),
        Term(" ".join(core)) if kind and core else None,
        tuple(map(shared_term, words)),
    )


@dataclass(frozen=True)
class Names:
    """All the names of what is asked for, the query's own first. For a property, `owner` has those of what has it."""

    every: tuple[Name, ...]
    query: Query
    owner: "Names | None" = None

    @classmethod
    def of(cls, query: Query) -> "Names":
        synonyms = [each for each in query.synonyms if _is_other_name(Term(each), query.term)][:MOST_SYNONYMS]
        names = cls(_distinct((query.term.text, *query.names, *synonyms)), query)
        return cls(_distinct((*query.role.en, *query.role.ja)), query, names) if query.role else names

    def for_text(self, *, is_japanese: bool) -> list[Name]:
        return [name for name in self.every if is_japanese or not name.term.is_japanese]

    def is_another_concept(self, text: str) -> bool:
        vocabulary = self.query.vocabulary
        concept = vocabulary and vocabulary.concept_named("".join(keys_in_prose(text)))
        return bool(concept) and concept != self.query.concept


def _distinct(texts: Iterable[str]) -> tuple[Name, ...]:
    names: dict[str, Name] = {}
    for name in (_name(text) for text in texts if shared_term(text).words):
        names.setdefault(name.term.key, name)
    return tuple(names.values())


def _is_other_name(name: Term, term: Term) -> bool:
    """A longer name is found with the term anyway, and a part of the term names something wider."""
    other, own = (each.key.replace(" ", "") for each in (name, term))
    return len(other) > 2 and own not in other and other not in own
