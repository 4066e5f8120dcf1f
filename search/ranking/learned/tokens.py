"""The wording around a formula and its runs of symbols, hashed to numbers for two linear models.

The term itself is masked, so that what the models learn holds for any term.
"""

import re
import zlib
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import pairwise, repeat

import numpy as np

from extraction import FORMULA_MARK
from search.language.folding import CJK
from search.language.terms import Place
from search.ranking.learned.bags import Bags, Numbers, Runs
from search.ranking.learned.mentions import Mentions
from search.ranking.learned.shortlist import Listed

DIMENSIONS = 2**16

_TERM = "T"
_TOKEN = re.compile(f"[a-z]+|[{CJK}{_TERM}{FORMULA_MARK}.,:;()?\n。、]")
_DIGITS = re.compile(r"[3-9]\d*|\d\d+")


def wording_tokens(shortlist: Sequence[Listed]) -> Bags:
    by_mention, of_heading = cache(_by_mention), cache(_of_heading)  # several formulas share each
    wordings = []
    for listed in shortlist:
        mentions, offset = listed.mentions, listed.offset
        mention, following = mentions.around(offset)
        wording = _by_formula(mentions, offset, following)
        wording += by_mention(mentions, mention) if mention and offset - mention[1] < 400 else ()
        wording += of_heading(mentions, listed.heading) if listed.heading else ()
        wordings.append(wording)
    codes = Bags.of(wordings)
    return Bags.of_pairs(codes.owners, codes.tokens % DIMENSIONS, len(shortlist))


def symbol_tokens(shortlist: Sequence[Listed]) -> Bags:
    """Crossed with the kind of term, since an inequality does not look like a distribution."""
    shapes, kinds = [each.outline for each in shortlist], [_encoded(each.mentions.name.kind) for each in shortlist]
    runs = Runs.of([f"<{_DIGITS.sub('9', shape.skeleton[:80])}>" for shape in shapes])
    symbols = Runs.of([shape.symbols for shape in shapes], longest=1)
    heads = [_encoded(f"head {shape.skeleton[: min(shape.head_length, 10)]}") for shape in shapes]
    crossed_heads = map(b" ".join, zip(kinds, heads, strict=True))
    parts = [(np.arange(len(shapes)), np.array(_hashed(b"", each))) for each in (heads, crossed_heads)]
    parts += (*_run_tokens(runs, b"", kinds), *_run_tokens(symbols, b"s ", kinds))
    owners, codes = map(np.concatenate, zip(*parts, strict=True))
    return Bags.of_pairs(owners, codes % DIMENSIONS, len(shapes))


def _run_tokens(runs: Runs, prefix: bytes, kinds: Sequence[bytes]) -> Iterator[tuple[Numbers, Numbers]]:
    """Formulas and their tokens: each run, and each short one with the formula's kind. A run is hashed only once."""
    encoded, is_short = runs.spelled(), runs.are_short[runs.numbers]
    yield runs.owners, np.array(_hashed(prefix, encoded), np.int64)[runs.numbers]
    for kind in set(kinds):
        kept = is_short & np.array([each == kind for each in kinds])[runs.owners]
        yield runs.owners[kept], np.array(_hashed(kind + b" ", encoded), np.int64)[runs.numbers[kept]]


def _by_formula(mentions: Mentions, offset: int, following: Place | None) -> list[int]:
    join = b" ".join
    before, after = _words(mentions, offset - 160, offset)[-24:], _words(mentions, offset + 1, offset + 90)[:12]
    codes = _hashed(b"b ", [*before, *map(join, pairwise(before[-14:]))])
    codes += _hashed(b"a ", [*after, *map(join, pairwise(after[:8]))])
    codes += _last_words(b"last ", before, 3) + _first_words(b"next ", after, 2)
    if following and following[0] - offset < 200:
        codes += _last_words(b"then ", _words(mentions, max(following[0] - 40, offset), following[0]), 4)
    return codes


def _by_mention(mentions: Mentions, mention: Place) -> list[int]:
    start, end = mention
    left, right = _words(mentions, start - 30, start), _words(mentions, end, end + 30)
    return _last_words(b"left ", left, 3) + _first_words(b"right ", right, 3)


def _of_heading(mentions: Mentions, heading: Place) -> list[int]:
    return _hashed(b"h ", _words(mentions, heading[0], min(heading[1], heading[0] + 60)))


def _first_words(prefix: bytes, words: list[bytes], most: int) -> list[int]:
    return _hashed(prefix, [b" ".join(words[:count]) for count in range(1, most + 1)])


def _last_words(prefix: bytes, words: list[bytes], most: int) -> list[int]:
    return _hashed(prefix, [b" ".join(words[-count:]) for count in range(1, most + 1)])


def _words(mentions: Mentions, start: int, end: int) -> list[bytes]:
    start = max(start, 0)
    text = mentions.folded[start:end]
    for first, last in reversed(mentions.within(start, end)):
        text = f"{text[: first - start]} {_TERM} {text[last - start :]}"
    return " ".join(words).encode().split(b" ") if (words := _TOKEN.findall(text)) else []


def _hashed(prefix: bytes, features: Iterable[bytes]) -> list[int]:
    """The checksum of each feature with the prefix before it."""
    return list(map(zlib.crc32, features, repeat(zlib.crc32(prefix))))


def _encoded(text: str) -> bytes:
    return text.encode(errors="replace")
