"""One spelling for all the ways to write a formula."""

import re
from functools import lru_cache
from string import ascii_letters, digits

from extraction.tex import vocabulary as words
from extraction.tex.atoms import Table, environment, statements, unpunctuated, written
from extraction.tex.parser import Parser, TooDeepError
from extraction.tex.tokens import join, tokenize

_MAX_PASSES = 6
_LONGEST_SHORT, _LONGEST_CACHED = 200, 5000
# What is written with only these tokens, and holds none of those runs, comes out of another pass as it went in.
_INERT = (
    words.GREEK
    | words.FUNCTIONS
    | words.RELATIONS
    | words.SYMBOLS
    | words.commands("frac sqrt binom hat bar tilde vec dot ddot mathbf mathbb mathcal boldsymbol prime { }")
    | {*ascii_letters, *digits, *"+-*/()[]|!:;,.^_{}"}
) - {r"\top"}
_RESTLESS = re.compile(r"\{\}|\.\.|\\cdot\\cdot|\\sqrt\[")


def normal_form(tex: str) -> str:
    """TeX that is equal for spellings that show the same formula. Any string has one."""
    if len(tex) <= _LONGEST_SHORT:
        return _cached_short(tex)
    return _cached_long(tex) if len(tex) <= _LONGEST_CACHED else _settled(tex)


def symbols(tex: str) -> list[str]:
    """The tokens of the normal form."""
    return tokenize(normal_form(tex))


def _settled(tex: str) -> str:
    # One rule can uncover work for another, as when a dropped row end brings three full stops together.
    for _ in range(_MAX_PASSES):
        tokens = _rewritten(tex)
        previous, tex = tex, join(tokenize(tex) if tokens is None else tokens)
        if tex == previous or (tokens is not None and _INERT.issuperset(tokens) and not _RESTLESS.search(tex)):
            break
    return tex


_cached_short = lru_cache(maxsize=20_000)(_settled)
_cached_long = lru_cache(maxsize=1000)(_settled)


def _holds_statements(table: Table) -> bool:
    """Whether a table with no brackets around it is a column of equations, and not a vector."""
    shown = (atom.symbol for row in table for atom in row[0])
    return all(len(row) == 1 for row in table) and not words.RELATIONS.isdisjoint(shown)


def _rewritten(tex: str) -> list[str] | None:
    """None for a formula that nests too deep to be read."""
    try:
        lines = [unpunctuated(line) for line in statements(Parser(tex).formula())]
    except TooDeepError:
        return None
    if len(lines) == 1 and len(lines[0]) == 1:
        only = lines[0][0]
        if only.rows and not only.below and not only.above and _holds_statements(only.rows):
            lines = [unpunctuated(line) for line in statements(only.rows)]
    if len(lines) > 1:
        return environment("gathered", [[line] for line in lines])
    return written(lines[0]) if lines else []
