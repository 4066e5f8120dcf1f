"""Signals from the formula itself: a definition is general, has one relation, and begins with what it defines."""

import math
import re
from bisect import bisect_left

from search.ranking.learned.context import Signals
from search.ranking.learned.mentions import Mentions
from search.ranking.learned.outline import RELATION, ROW
from search.ranking.learned.shortlist import Listed

_NUMBER = re.compile(r"\d+(?:\.\d+)?")
_SPELLED_OUT = re.compile(r"\\(?:text\w*|mathrm|operatorname|mathit|mbox|rm)\*?\s*\{?([^{}]+)")


def form_signals(listed: Listed) -> Signals:
    formula, mentions = listed.whole.formula, listed.mentions
    shape = listed.outline
    symbols, size = shape.symbols, len(shape.symbols) or 1
    numbers, distinct, lower = _NUMBER.findall(symbols), set(symbols), symbols.lower()
    spelled = " ".join(_SPELLED_OUT.findall(formula.tex or "")).lower()
    words = [word.text for word in mentions.name.words]
    initials, head = "".join(word[0] for word in words), shape.head.lower()
    return {
        "form.numbered": formula.number is not None,
        "form.confidence": formula.confidence if formula.tex else 0,
        "form.length": math.log(size),
        "form.opening_length": math.log1p(len(shape.opening)),
        "form.head_length": len(shape.head) if shape.head != symbols else -1,
        "form.head_share": len(shape.head) / size,
        "form.rows": symbols.count(ROW),
        "form.relations": len(RELATION.findall(symbols)),
        "form.defines": "≜" in symbols or "≡" in symbols,
        "form.digits": sum(map(len, numbers)) / size,
        "form.particular_numbers": sum(number not in ("0", "1", "2") for number in numbers),
        "form.letters": sum(map(str.isalpha, distinct)),
        "form.variety": len(distinct) / size,
        "form.operators": sum(map(symbols.count, "∑∫∏∂∇⁄")),
        "form.dots": symbols.count("…"),
        "form.matrices": symbols.count("⊞"),
        "form.scripts": (symbols.count("_") + symbols.count("^")) / size,
        "form.ends_open": bool(RELATION.match(symbols[-1:]) or RELATION.match(symbols[:1])),
        "form.opening_share": len(shape.opening) / size,
        "form.words": len(spelled) / size,
        "name.spelled_out": sum(word[:4] in lower for word in words if len(word) > 2) / len(words),
        "name.in_head": any(word[:3] in head for word in words if len(word) > 2)
        or (len(initials) > 1 and initials in head),
        "name.initial": bool(head) and head[0] in initials,
        **_named_symbol(mentions, listed.offset, shape.head, symbols),
    }


def _named_symbol(mentions: Mentions, offset: int, head: str, symbols: str) -> Signals:
    """Whether the formula defines the symbol that the text gives the term, as E in "the energy E"."""
    place = bisect_left(mentions.starts, offset)
    near = range(max(place - 4, 0), min(place + 2, len(mentions.places)))
    named = [symbol for order in near for at, symbol in mentions.symbols_beside(order) if at != offset]
    return {
        "name.symbol_is_head": max((head == symbol) + (head[:1] == symbol[0]) for symbol in named) if named else -1,
        "name.symbol_inside": any(symbol in symbols for symbol in named) if named else -1,
    }
