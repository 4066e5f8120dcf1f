"""Terms to offer while someone types."""

from collections import Counter

from search.language.folding import has_cjk
from search.language.terms import Term
from search.library.access import Audience
from search.suggestions.entries import starting_with
from search.suggestions.phrases import plain

MOST_SUGGESTIONS = 8
_FEWEST_LETTERS = 2


def completions(typed: str, audience: Audience) -> list[str]:
    """Terms that start as typed, then those with a later word that does; in each, the most used first."""
    folded = plain(typed)
    if len(folded) < _FEWEST_LETTERS and not has_cjk(folded):
        return []
    spellings: dict[str, Counter[str]] = {}
    for phrase, documents in Counter(starting_with(folded, audience)).items():
        spellings.setdefault(Term(phrase).key, Counter())[phrase] += documents
    terms = {counts.most_common(1)[0][0]: counts.total() for counts in spellings.values()}
    ranked = sorted(terms, key=lambda term: (not plain(term).startswith(folded), -terms[term], len(term), term))
    return ranked[:MOST_SUGGESTIONS]
