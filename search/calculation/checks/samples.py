"""Seeded values for a formula's symbols."""

import re
from collections.abc import Iterable, Mapping
from random import Random

from mpmath import mp

from search.calculation.fields import plain_name
from search.calculation.functions import BASE
from search.calculation.numeric import refuse_without_value
from search.calculation.roots import needs_whole
from search.calculation.terms import BINDERS, CalculationError, Cause, Kind, Number, Term
from search.language.concepts import Range

USUAL, WHOLE = Range(0.2, 0.9), Range(2, 7, True)


def refuse_unknown_functions(term: Term) -> None:
    """No number can stand for f(x), or for the a_n of a sum over n."""
    refuse_without_value(term)
    for part in term.walk():
        is_function = part.kind is Kind.SYMBOL and (
            part.operands or re.search(r"[(\[']|\\prime|\\math(?:bf|bb)|\\vec", part.text)
        )
        moves = part.kind in BINDERS | {Kind.DERIVATIVE} and any(
            part.operands[1].text in symbol.mentions for symbol in part.operands[0].symbols().values()
        )
        if is_function or moves:
            raise CalculationError(f"{part.text or 'A term'} has no known value.", Cause.FUNCTIONS)


def sample(terms: Iterable[Term], ranges: Mapping[str, Range], chance: Random) -> dict[str, Number]:
    spans = {plain_name(tex): span for tex, span in ranges.items()}
    terms = list(terms)
    counts = {name for term in terms for name in needs_whole(term)}
    values: dict[str, Number] = {}
    for tex in dict.fromkeys(tex for term in terms for tex in term.symbols()):
        span = spans.get(plain_name(tex), WHOLE if tex in counts else USUAL)
        drawn = (
            chance.randint(int(span.low), int(span.high)) if span.is_integer else chance.uniform(span.low, span.high)
        )
        values[tex] = +mp.e if tex == BASE.text else mp.mpf(drawn)
    for tex, number in list(values.items()):  # a variance and its root are not free of each other
        for root in (other for other in values if plain_name(other) + "^2" == plain_name(tex)):
            values[root] = mp.sqrt(number)
    return values
