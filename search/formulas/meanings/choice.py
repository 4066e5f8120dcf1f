"""Of all that the nearby prose says about each symbol, the one statement to show."""

import re
from dataclasses import dataclass

from search.formulas.meanings import english, japanese
from search.formulas.meanings.passage import DISPLAY, Passage, Statement
from search.formulas.meanings.symbols import UsedSymbols, function_name
from search.formulas.readings import Reading

_LONGEST_FORMULA = 2000
# In characters: how much nearer "the mass m" must be than "m is the mass", and what a display in between adds.
_WEAKNESS, _PAST_A_DISPLAY = 400, 100
_REACH_IN_PASSING, _REACH_OF_A_KIND = 400, 250
_LONGEST_LIST = 12
_EMPTY_PHRASES = frozenset({"variable", "variables", "変数"})
# These say only what kind of thing a symbol is, so any other phrase is better.
_KINDS = frozenset(
    {"function", "vector", "matrix", "point", "constant", "parameter", "integer", "関数", "ベクトル", "行列", "定数"}
)
_KANA = re.compile("[ぁ-ん]")
_FUNCTION = re.compile(r"\bfunction\b|関数$", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Meaning:
    """`symbol` is TeX, `meaning` is the source's phrase in plain text, and its sentence starts at `offset`."""

    symbol: str
    meaning: str
    offset: int


def symbol_meanings(reading: Reading, index: int) -> list[Meaning]:
    """The symbols of a formula that the prose around it explains, in the formula's order."""
    formula = reading.table[index]
    if not formula.tex or len(formula.tex) > _LONGEST_FORMULA:
        return []
    passage, used = Passage(reading, formula), UsedSymbols(formula.tex, reading.table.normal(index))
    language = japanese if _KANA.search(passage.text) else english
    statements = [
        each
        for each in language.statements(passage, passage.marks_of(used))
        if _is_in_scope(passage, each) and each.phrase.lower() not in _EMPTY_PHRASES
    ]
    chosen: dict[int, Meaning] = {}
    for statement in sorted(statements, key=lambda each: _distance(passage, each)):
        symbol = passage.symbols_at(statement.position)[statement.index]
        place = used.position(symbol)
        if place is None and _FUNCTION.search(statement.phrase) and (name := function_name(symbol)):
            symbol, place = name, used.position(name, followed_by="(")
        if place is not None and place not in chosen:
            chosen[place] = Meaning(
                symbol, statement.phrase, passage.start + passage.sentence_start(statement.position)
            )
    return [chosen[place] for place in sorted(chosen)]


def _is_in_scope(passage: Passage, statement: Statement) -> bool:
    """A symbol keeps its meaning down the page, but what follows a later display may be about that one alone."""
    reach = _REACH_OF_A_KIND if statement.phrase in _KINDS else _REACH_IN_PASSING
    if not statement.is_explicit and abs(statement.position - passage.centre) > reach:
        return False
    between = passage.text[passage.centre + 1 : statement.position].lstrip(DISPLAY + " \n,.")
    return DISPLAY not in between and between.count("\n") <= (_LONGEST_LIST if statement.is_explicit else 0)


def _distance(passage: Passage, statement: Statement) -> int:
    start, end = sorted((passage.centre, statement.position))
    displays = passage.text.count(DISPLAY, start + 1, end)
    weaknesses = (not statement.is_explicit) + (statement.phrase in _KINDS)
    return end - start + displays * _PAST_A_DISPLAY + weaknesses * _WEAKNESS
