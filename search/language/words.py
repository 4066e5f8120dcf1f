"""A query's words, sorted into those that say what is wanted and those that only ask for it."""

import re
from collections.abc import Iterator, Sequence
from enum import Enum
from functools import lru_cache
from itertools import groupby, islice, pairwise
from operator import attrgetter
from typing import NamedTuple

from search.language.folding import CJK, fold, has_cjk
from search.language.indexing import stem
from search.language.inflection import plain_spelling, singular
from search.language.signs import signs_by_offset


class Sort(Enum):
    FUNCTION = "function"
    ASKING = "asking"
    CONTENT = "content"


class Word(NamedTuple):
    """An English word, a sign, a run of katakana, or one other Japanese character. `key` is its one spelling."""

    start: int
    end: int
    key: str
    sort: Sort


def _keys(words: str) -> frozenset[str]:
    return frozenset(plain_spelling(singular(word)) for word in words.split())


_FUNCTION_WORDS = _keys(
    """a an the of for to in on at by with from as into about between and or if is are was were be been being am do does
    did can could should would will shall may might must have has had i me my we us our you your it its this that these
    those there here what whats which who why when where how s t d ll ve re so then than some any someone anyone one's
    just again also exactly actually really up out down like their his her them they im go goes"""
)
_ASKING_WORDS = _keys(
    """formula formulae equation expression definition define defined statement state stated say said tell give given
    show explain describe write written express expressed find found calculate calculated calculation calculating
    compute computed computing computation determine determined get getting obtain derive derived derivation need want
    looking look know remember remind recall forgot forget please pls help thanks meaning meant use used using called
    mathematical mathematically math maths latex tex symbol notation form general basic standard full exact usual
    typical common correct right actual simple main quick hi hey hello exam homework class physics chemistry statistics
    stats make makes mind way figure work works behind supposed"""
)
# These may as well be a part of a name, or of a description, and count there.
_ALSO_CONTENT = _keys("state standard work right simple common general form class exact way mean equation statistics")
_ASKING_IN_JAPANESE = re.compile(
    r"(?:定義|計算|関係|数|公)式|(?<![㐀-鿿])式|定義|計算(?:方法)?|算出(?:方法)?|導出|意味|内容|説明|主張|仕方|やり方"
    r"|(?:求め|出し|表し|書き|解き)方|[何教知求表書出使示言見忘下](?![㐀-鿿])|一般形|お願い|(?<![㐀-鿿])形(?![㐀-鿿])"
)
_SHORTHAND = {
    **dict.fromkeys(("eq", "eqn", "eqs", "eqns"), "equation"),
    **dict.fromkeys(("func", "fn", "fxn"), "function"),
    **dict.fromkeys(("dist", "distr", "distrib"), "distribution"),
    "thm": "theorem",
    "def": "definition",
    "defn": "definition",
    "ineq": "inequality",
    "coeff": "coefficient",
    "1st": "first",
    "2nd": "second",
    "3rd": "third",
    "0th": "zeroth",
    "4th": "fourth",
    "vs": "versus",
    **dict(zip("一二三四", "1234", strict=True)),
    "grad": "gradient",
    "deriv": "derivative",
    "prob": "probability",
    "avg": "average",
    "approx": "approximation",
    "rv": "variable",
    "vol": "volume",
}
# Words that authors swap in a name: Stirling's formula is Stirling's approximation.
KINDS = tuple(
    map(
        _keys,
        (
            "law rule theorem principle formula equation relation relationship identity approximation effect system",
            "method algorithm process procedure scheme technique optimizer update rule iteration step model equation",
            "decomposition factorization",
            "transform transformation",
            "series expansion",
            "function activation loss",
            "estimate estimator estimation",
            "inequality bound",
            "number sequence constant coefficient factor",
            "distribution density variable",
        ),
    )
)
KIND_WORDS = frozenset().union(*KINDS)
# Whatever has a property, in general: the inverse of a matrix is the inverse.
GENERIC_NOUNS = _keys(
    """function matrix vector random variable body object particle system signal distribution data dataset sample set
    number value point curve thing something two probability real complex square field sequence event mass moving"""
)
_UNSPOKEN = frozenset(("the", "a", "an", "of", "の"))
_KATAKANA, _HIRAGANA = "ァ-ヺー", "ぁ-ゖ"
_WORD = re.compile(f"[{_KATAKANA}]+|[{CJK}]|[^\\W_{CJK}]+(?:'s(?![a-z]))?")
_IS_HIRAGANA, _IS_KANJI = re.compile(f"[{_HIRAGANA}]"), re.compile("[々㐀-鿿]")
_FOREIGN_SOUNDS = {
    "ジェ": "ジュ",
    "ヴァ": "バ",
    "ヴィ": "ビ",
    "ヴェ": "ベ",
    "ヴォ": "ボ",
    "ヴ": "ブ",
    "ー": "",
    "ェ": "エ",
    "ィ": "イ",
}
_FOREIGN_SOUND = re.compile("|".join(_FOREIGN_SOUNDS))


def words_of(text: str) -> list[Word]:
    folded = fold(text)
    asking = {place for match in _ASKING_IN_JAPANESE.finditer(folded) for place in range(*match.span())}
    words = [Word(at, at + 1, sign, Sort.CONTENT) for at, sign in signs_by_offset(text, folded).items() if sign]
    for match in _WORD.finditer(folded):
        key, sort = _sorted(match[0])
        words.append(
            Word(*match.span(), key, Sort.ASKING if sort is Sort.CONTENT and match.start() in asking else sort)
        )
    return sorted(words, key=attrgetter("start"))


def keys_in_prose(folded: str) -> list[str]:
    """Of each word, and empty for an unspoken one. Quick, as prose has no signs or questions to tell apart."""
    return list(map(_spoken_key, _WORD.findall(folded)))


def word_in_prose(folded: str, number: int) -> Word:
    match = next(islice(_WORD.finditer(folded), number, None))
    return Word(*match.span(), *_sorted(match[0]))


@lru_cache(maxsize=50_000)
def _spoken_key(written: str) -> str:
    return "" if (key := _sorted(written)[0]) in _UNSPOKEN else key


@lru_cache(maxsize=50_000)
def _sorted(written: str) -> tuple[str, Sort]:
    word = _SHORTHAND.get(written, written)
    if has_cjk(word):
        key = _FOREIGN_SOUND.sub(lambda sound: _FOREIGN_SOUNDS[sound[0]], word)
        return key, Sort.FUNCTION if _IS_HIRAGANA.match(word) else Sort.CONTENT
    key = plain_spelling(singular(word))
    return key, Sort.FUNCTION if key in _FUNCTION_WORDS else Sort.ASKING if key in _ASKING_WORDS else Sort.CONTENT


def name_key(words: Sequence[Word]) -> str:
    """Equal however a name is spaced or hyphenated, with or without its articles."""
    return "".join(word.key for word in spoken(words))


def spoken(words: Sequence[Word]) -> list[Word]:
    return [word for word in words if word.key not in _UNSPOKEN]


def stems(words: Sequence[Word]) -> list[str]:
    """What a description is matched by. Kanji go in pairs, since Japanese has no spaces to split on."""
    return list(dict.fromkeys(_stems(words)))


def _stems(words: Sequence[Word]) -> Iterator[str]:
    for is_kanji, run in groupby(words, lambda word: word.sort is Sort.CONTENT and bool(_IS_KANJI.match(word.key))):
        if is_kanji:
            keys = [word.key for word in run]
            yield from keys if len(keys) == 1 else map("".join, pairwise(keys))
        else:
            kept = (word.key for word in run if word.sort is Sort.CONTENT or word.key in _ALSO_CONTENT)
            yield from (stem(key) if key.isascii() else key for key in kept)
