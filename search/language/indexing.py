"""The tokens under which a full-text index files a text."""

import re
import threading
from functools import lru_cache
from itertools import chain, filterfalse
from string import punctuation

import Stemmer

from extraction import FORMULA_MARK
from search.language.folding import CJK, fold, has_cjk
from search.language.inflection import plain_spelling, singular
from search.language.terms import OPTIONAL_KANA

# Letters part from digits, since L2 is also written L-2, and R² is typed R^2.
_TOKEN = re.compile(f"[^\\W\\d_{CJK}]+(?:'s(?![a-z]))?|\\d+|[{CJK}]+")
_GAP_IN_JAPANESE = re.compile(f"(?<=[{CJK}])[ \\-=]+(?=[{CJK}])")
_COMPOUND = re.compile(r"\b([a-z]++)(?:-|'(?=[a-z]{2}))([a-z]+)")
_PARTS_WORDS = bytes.maketrans(_MARKS := punctuation.replace("'", "").encode(), b" " * len(_MARKS))
_stemmer = Stemmer.Stemmer("english", 0)  # without a cache of its own
_stemmer_lock = threading.Lock()


def index_tokens(text: str) -> list[str]:
    """Stems, and Japanese as overlapping pairs of characters, since it has no spaces to split on.

    The last character of a Japanese run also stands alone, so that every character begins some token.
    """
    folded = fold(text)
    if not has_cjk(folded):
        return list(chain.from_iterable(map(_stems, _words(folded))))
    tokens: list[str] = []
    for word in _TOKEN.findall(_GAP_IN_JAPANESE.sub("", folded)):
        if word.isascii() or not has_cjk(word):
            tokens.append(stem(word))
        else:
            run = OPTIONAL_KANA.sub("", word)
            tokens += (run[start : start + 2] for start in range(len(run)))
    return tokens


def _words(folded: str) -> list[bytes]:
    """Cut at the commonest marks, so that the slower expression for tokens need see each word only once."""
    return folded.replace(FORMULA_MARK, " ").encode(errors="replace").translate(_PARTS_WORDS).split()


@lru_cache(maxsize=50_000)
def _stems(word: bytes) -> tuple[str, ...]:
    return tuple(map(stem, _TOKEN.findall(word.decode())))


def compound_tokens(text: str) -> list[str]:
    """Hyphenated words as they are written solid, so that backpropagation finds back-propagation."""
    unplain = " ".join(filterfalse(str.isalpha, fold(text).split()))
    return [stem(first + second) for first, second in _COMPOUND.findall(unplain)]


@lru_cache(maxsize=100_000)
def stem(word: str) -> str:
    with _stemmer_lock:
        return str(_stemmer.stemWord(plain_spelling(singular(word))))
