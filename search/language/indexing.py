"""The tokens under which a full-text index files a text."""

import re
import threading
from functools import lru_cache

import Stemmer

from search.language.folding import CJK, fold, has_cjk
from search.language.inflection import plain_spelling, singular
from search.language.terms import OPTIONAL_KANA

# Letters part from digits, since L2 is also written L-2, and R² is typed R^2.
_TOKEN = re.compile(f"[^\\W\\d_{CJK}]+(?:'s(?![a-z]))?|\\d+|[{CJK}]+")
_GAP_IN_JAPANESE = re.compile(f"(?<=[{CJK}])[ \\-=]+(?=[{CJK}])")
_COMPOUND = re.compile(r"\b([a-z]++)(?:-|'(?=[a-z]{2}))([a-z]+)")
_stemmer = Stemmer.Stemmer("english")
_stemmer_lock = threading.Lock()


def index_tokens(text: str) -> list[str]:
    """Stems, and Japanese as overlapping pairs of characters, since it has no spaces to split on.

    The last character of a Japanese run also stands alone, so that every character begins some token.
    """
    folded = fold(text)
    if not has_cjk(folded):
        return list(map(stem, _TOKEN.findall(folded)))
    tokens: list[str] = []
    for word in _TOKEN.findall(_GAP_IN_JAPANESE.sub("", folded)):
        if word.isascii() or not has_cjk(word):
            tokens.append(stem(word))
        else:
            run = OPTIONAL_KANA.sub("", word)
            tokens += (run[start : start + 2] for start in range(len(run)))
    return tokens


def compound_tokens(text: str) -> list[str]:
    """Hyphenated words as they are written solid, so that backpropagation finds back-propagation."""
    return [stem(first + second) for first, second in _COMPOUND.findall(fold(text))]


@lru_cache(maxsize=100_000)
def stem(word: str) -> str:
    with _stemmer_lock:
        return str(_stemmer.stemWord(plain_spelling(singular(word))))
