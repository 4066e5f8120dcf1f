"""The wording around a formula and its runs of symbols, hashed to numbers for two linear models.

The term itself is masked, so that what the models learn holds for any term.
"""

import re
import zlib
from collections.abc import Iterable
from itertools import pairwise

from extraction import FORMULA_MARK
from search.language.folding import CJK
from search.ranking.learned.mentions import Mentions
from search.ranking.learned.shortlist import Listed

DIMENSIONS = 2**16

_TERM = "T"
_TOKEN = re.compile(f"[a-z]+|[{CJK}{_TERM}{FORMULA_MARK}.,:;()?\n。、]")
_DIGITS = re.compile(r"[3-9]\d*|\d\d+")


def wording_tokens(listed: Listed) -> list[int]:
    mentions, formula = listed.mentions, listed.candidate.formula
    offset = formula.offset
    before, after = _words(mentions, offset - 160, offset)[-24:], _words(mentions, offset + 1, offset + 90)[:12]
    features = [
        *(f"b {word}" for word in before),
        *(f"b {one} {two}" for one, two in pairwise(before[-14:])),
        *(f"last {' '.join(before[-count:])}" for count in (1, 2, 3)),
        *(f"a {word}" for word in after),
        *(f"a {one} {two}" for one, two in pairwise(after[:8])),
        *(f"next {' '.join(after[:count])}" for count in (1, 2)),
    ]
    mention, following = mentions.around(offset)
    if mention and offset - mention.end < 400:
        left = _words(mentions, mention.start - 30, mention.start)[-3:]
        right = _words(mentions, mention.end, mention.end + 30)[:3]
        features += (f"left {' '.join(left[-count:])}" for count in (1, 2, 3))
        features += (f"right {' '.join(right[:count])}" for count in (1, 2, 3))
    if following and following.start - offset < 200:
        left = _words(mentions, max(following.start - 40, offset), following.start)[-4:]
        features += (f"then {' '.join(left[-count:])}" for count in (1, 2, 3, 4))
    if heading := mentions.document.heading_over(formula):
        features += (f"h {word}" for word in _words(mentions, heading.start, min(heading.end, heading.start + 60)))
    return _hashed(features)


def symbol_tokens(listed: Listed) -> list[int]:
    """Crossed with the kind of term, since an inequality does not look like a distribution."""
    shape, kind = listed.outline, listed.mentions.name.kind
    skeleton = f"<{_DIGITS.sub('9', shape.skeleton[:80])}>"
    runs = {skeleton[start : start + length] for length in (1, 2, 3) for start in range(len(skeleton) - length + 1)}
    head = f"head {shape.skeleton[: min(len(shape.head), 10)]}"
    crossed = (f"{kind} {run}" for run in (head, *runs, *shape.symbols) if len(run) != 3)
    return _hashed([head, *runs, *(f"s {symbol}" for symbol in shape.symbols), *crossed])


def _words(mentions: Mentions, start: int, end: int) -> list[str]:
    start = max(start, 0)
    text = mentions.folded[start:end]
    for mention in reversed(mentions.within(start, end)):
        text = f"{text[: mention.start - start]} {_TERM} {text[mention.end - start :]}"
    return _TOKEN.findall(text)


def _hashed(features: Iterable[str]) -> list[int]:
    encoded = "\0".join(features).encode(errors="replace").split(b"\0")
    return sorted({code % DIMENSIONS for code in map(zlib.crc32, encoded)})
