"""Terms to offer while someone types, and “did you mean”."""

import re
from collections import Counter
from collections.abc import Iterator

from rapidfuzz.distance import OSA

from search.language.folding import has_cjk
from search.language.terms import Term
from search.library.access import Audience, visible_documents
from search.library.hits import search_library
from search.library.suggestions.entries import ending_with, starting_with
from search.library.suggestions.phrases import plain
from search.sources.handbook import handbook

MOST_SUGGESTIONS = 8
_FEWEST_LETTERS = 2
_MOST_WORDS = 6
_FIRST_LETTERS = 4
# The lengths from which one, two and three slips are forgiven.
_FORGIVEN, _FORGIVEN_IN_JAPANESE = (5, 8, 16), (3, 8, 16)
_JAPANESE_PIECE = re.compile("[ぁ-ん]+|[ァ-ヺー]+|[^ぁ-んァ-ヺー]+")


def completions(typed: str, audience: Audience) -> list[str]:
    """Terms that start as typed, then those with a later word that does; in each, the most used first.

    The handbook's names follow the library's.
    """
    folded = plain(typed)
    if len(folded) < _FEWEST_LETTERS and not has_cjk(folded):
        return []
    spellings: dict[str, Counter[str]] = {}
    for phrase, documents in Counter(starting_with(folded, audience)).items():
        spellings.setdefault(Term(phrase).key, Counter())[phrase] += documents
    terms = {counts.most_common(1)[0][0]: counts.total() for counts in spellings.values()}
    ranked = sorted(terms, key=lambda term: (not plain(term).startswith(folded), -terms[term], len(term), term))
    if len(ranked) < MOST_SUGGESTIONS and (book := handbook()):
        ranked += (name for name in book.vocabulary.starting_with(typed) if Term(name).key not in spellings)
    return ranked[:MOST_SUGGESTIONS]


def correction(term: Term, audience: Audience) -> str | None:
    """Failing a whole phrase, each word that no document has is mended alone."""
    words = term.text.split()
    if not 0 < len(words) <= _MOST_WORDS:
        return None
    mended = _nearest(term.text, audience)
    if mended is None and len(words) > 1:
        within = visible_documents(audience)
        mended = " ".join(
            word if search_library(Term(word), within) else _nearest(word, audience) or word for word in words
        )
    return mended if mended and Term(mended).key != term.key else None


def _nearest(typed: str, audience: Audience) -> str | None:
    folded = plain(typed)
    solid = folded.replace(" ", "")
    slips = sum(len(solid) >= length for length in (_FORGIVEN_IN_JAPANESE if has_cjk(solid) else _FORGIVEN))
    if not slips:
        return None
    uses: Counter[str] = Counter()
    for phrase, documents in _candidates(folded, audience).items():
        uses.update(dict.fromkeys(_stretches(phrase), documents))
    distances = {each: OSA.distance(solid, plain(each).replace(" ", ""), score_cutoff=slips) for each in uses}
    near = [each for each in uses if distances[each] <= slips]
    return min(near, key=lambda each: (distances[each], -uses[each], each), default=None)


def _candidates(folded: str, audience: Audience) -> Counter[str]:
    """One slip leaves either the start or the end of a word as it should be."""
    found: Counter[str] = Counter()
    for word in sorted(set(folded.split()), key=lambda word: (-len(word), word))[:2]:
        half = max((len(word) - 1) // 2, 1 if has_cjk(word) else 2)
        found |= Counter(starting_with(word[: min(half, _FIRST_LETTERS)], audience))
        found |= Counter(ending_with(word[-half:], audience))
    return found


def _stretches(phrase: str) -> Iterator[str]:
    """Every run of the phrase's words: "Rotational kinetic energy" also spells "kinetic energy"."""
    gap, words = ("", _JAPANESE_PIECE.findall(phrase)) if has_cjk(phrase) else (" ", phrase.split())
    return (gap.join(words[start:end]) for start in range(len(words)) for end in range(start + 1, len(words) + 1))
