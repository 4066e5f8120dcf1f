"""The words that classifiers count: the full-text index's tokens, less numbers and stop words."""

import re
import threading
from functools import lru_cache

import Stemmer

from search.language.folding import fold, has_cjk
from search.language.indexing import index_tokens
from search.language.terms import WORD

_ENGLISH = """
    a about above after again all also am an and any are as at be because been before being below between both but by
    can could did do does during each few for from further had has have having he her here him his how however i if in
    into is it its itself just may me might more most much must my no nor not now of off on once only or other our out
    over own same shall she should since so some such than that the their them then there these they this those though
    through thus to too under until up upon us very was we were what when where whether which while who whom whose why
    will with would yet you your
"""
_PORTUGUESE = """
    ao aos aquela aquele assim ate cada com como da das de dela dele dos ela elas ele eles em entao entre essa esse esta
    estao este eu foi foram isso isto ja mais mas mesmo muito na nao nas nem nos nossa nosso num numa onde os ou para
    pela pelas pelo pelos pode por porque quais qual quando que quem sao se seja sem ser sera seu seus sobre sua suas
    tambem tem temos um uma voce
"""
_STOP_WORDS = frozenset((_ENGLISH + _PORTUGUESE).split())
_STOP_TOKENS = frozenset(index_tokens(_ENGLISH + _PORTUGUESE))
_ENGLISH_STOP_WORDS, _PORTUGUESE_STOP_WORDS = frozenset(_ENGLISH.split()), frozenset(_PORTUGUESE.split())
_HIRAGANA = re.compile("[\u3041-\u3096]+")  # on its own it is grammar, which is what stop words are
_portuguese_stemmer = Stemmer.Stemmer("portuguese")
_stemmer_lock = threading.Lock()


def index_words(text: str) -> list[str]:
    """Every one is a token of the full-text index, so that a database can count it."""
    return list(filter(_is_telling, index_tokens(text)))


def plain_words(text: str) -> list[str]:
    """Not stemmed, and with the stop words. Japanese and Chinese still come as pairs of characters."""
    words: list[str] = []
    for word in WORD.findall(fold(text)):
        if has_cjk(word):
            words += index_tokens(word)
        elif word.isalpha():
            words.append(word)
    return words


def stems(text: str) -> list[str]:
    """The index's words, but for Portuguese, which the index does not stem as such."""
    opening = WORD.findall(fold(text[:2000]))
    portuguese = len(_PORTUGUESE_STOP_WORDS.intersection(opening))
    if portuguese < 2 or portuguese <= len(_ENGLISH_STOP_WORDS.intersection(opening)):
        return index_words(text)
    with _stemmer_lock:
        # The stemmer's endings have accents, so they are folded away after it.
        words = [word for word in WORD.findall(text.lower()) if len(word) > 1 and fold(word) not in _STOP_WORDS]
        return [fold(word) for word in _portuguese_stemmer.stemWords(words) if word.isalpha()]


@lru_cache(maxsize=100_000)
def _is_telling(token: str) -> bool:
    if token in _STOP_TOKENS or not token.isalpha() or _HIRAGANA.fullmatch(token):
        return False
    return len(token) > 1 or has_cjk(token)
