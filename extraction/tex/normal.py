"""One spelling for all the ways to write a formula."""

from functools import lru_cache

from extraction.tex.atoms import Table, environment, statements, unpunctuated, written
from extraction.tex.parser import Parser, TooDeepError
from extraction.tex.tokens import join, tokenize
from extraction.tex.vocabulary import RELATIONS

_MAX_PASSES = 6
_LONGEST_CACHED = 200


def normal_form(tex: str) -> str:
    """TeX that is equal for spellings that show the same formula. Any string has one."""
    return _cached(tex) if len(tex) <= _LONGEST_CACHED else _settled(tex)


def symbols(tex: str) -> list[str]:
    """The tokens of the normal form."""
    return tokenize(normal_form(tex))


def _settled(tex: str) -> str:
    # One rule can uncover work for another, as when a dropped row end brings three full stops together.
    for _ in range(_MAX_PASSES):
        previous, tex = tex, _rewritten(tex)
        if tex == previous:
            break
    return tex


_cached = lru_cache(maxsize=20_000)(_settled)


def _holds_statements(table: Table) -> bool:
    """Whether a table with no brackets around it is a column of equations, and not a vector."""
    shown = (atom.symbol for row in table for atom in row[0])
    return all(len(row) == 1 for row in table) and not RELATIONS.isdisjoint(shown)


def _rewritten(tex: str) -> str:
    try:
        lines = [unpunctuated(line) for line in statements(Parser(tex).formula())]
    except TooDeepError:
        return join(tokenize(tex))
    if len(lines) == 1 and len(lines[0]) == 1:
        only = lines[0][0]
        if only.rows and not only.below and not only.above and _holds_statements(only.rows):
            lines = [unpunctuated(line) for line in statements(only.rows)]
    if len(lines) > 1:
        return join(environment("gathered", [[line] for line in lines]))
    return join(written(lines[0])) if lines else ""
