"""How much of a document is the stock vocabulary of each subject.

The lists in data/topics.txt are in four languages, so what a model learns from English pages holds for the others.
"""

from collections import defaultdict
from collections.abc import Mapping
from functools import cache
from itertools import pairwise
from math import log1p, sqrt
from pathlib import Path

from search.classification.words import stems
from search.language.folding import has_cjk

_TITLE_WEIGHT = 2


def shares(words: Mapping[str, float], pairs: Mapping[str, float], title: Mapping[str, float]) -> dict[str, float]:
    met = {*words, *pairs, *title}
    amounts = {
        subject: sum(
            log1p(words.get(term) or pairs.get(term, 0)) + _TITLE_WEIGHT * (term in title)
            for term in filter(met.__contains__, terms)
        )
        for subject, terms in _terms().items()
    }
    total = sum(amounts.values()) + 3  # a word or two prove little
    density = {"all": log1p(100 * total / (sum(map(log1p, words.values())) + 20))}
    return density | {subject: sqrt(amount / total) for subject, amount in amounts.items()}


@cache
def _terms() -> dict[str, list[str]]:
    """Each entry as one feature: a word, or the first two tokens of a phrase."""
    terms: dict[str, set[str]] = defaultdict(set)
    for line in (Path(__file__).parent / "data/topics.txt").read_text("utf-8").splitlines():
        subject, _, entries = line.partition(": ")
        for entry in entries.split(", ") if entries else ():
            # Stop words in front tell `stems` that an entry is Portuguese.
            tokens = stems(f"uma que {entry}" if subject.endswith(" pt") else entry)
            if has_cjk(entry) and len(tokens) > 1:
                tokens = [token for token in tokens if len(token) > 1]
            terms[subject.removesuffix(" pt")].update([*map(" ".join, pairwise(tokens))][:1] or tokens)
    return {subject: sorted(each) for subject, each in terms.items()}
