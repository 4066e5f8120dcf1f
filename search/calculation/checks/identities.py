"""An identity's sides have the same value at seeded points."""

from collections.abc import Iterator, Mapping
from random import Random

from search.calculation.checks.samples import refuse_unknown_functions, sample
from search.calculation.checks.verdicts import Outcome, Verdict, agree, disagreement
from search.calculation.glossary import Glossary
from search.calculation.numeric import value
from search.calculation.statements import EXACT, Statement, read_statements
from search.calculation.terms import (
    INFINITY,
    CalculationError,
    Kind,
    Number,
    Term,
    UndefinedError,
    UnsettledError,
    operation,
    signed,
)
from search.language.concepts import Concept, Range

POINTS, COSTLY_POINTS, ATTEMPTS = 4, 2, 12
_START = Term(Kind.SYMBOL, "#start")


def check_identities(concept: Concept) -> Iterator[Verdict]:
    for formula in (formula for formula in concept.formulas if formula.is_identity):
        for tex in formula.rows:
            for statement in read_statements(tex, Glossary(concept.symbols, is_complete=True)):
                yield _verdict(tex, statement, {**concept.ranges, **formula.ranges})


def _verdict(tex: str, statement: Statement, ranges: Mapping[str, Range]) -> Verdict:
    sides, why = [], "It is not an equation of two sides with values."
    for side in statement.sides if EXACT.issuperset(statement.signs) else ():
        try:
            term = _definite(statement.read(side))
            refuse_unknown_functions(term)
            sides.append(term)
        except CalculationError as error:
            why = str(error)
    # The S of S = a = b only names the value.
    sides = [
        side
        for side in sides
        if side.kind is not Kind.SYMBOL
        or sum(side.text in other.symbols() for other in sides) > 1
        or side is not sides[0]
    ]
    if len(sides) < 2:
        return Verdict(Outcome.NOT_APPLICABLE, f"{tex}: {why}")
    try:
        verdicts = [
            _compared(tex, list(each.operands), statement.conditions(), ranges)
            for each in signed(operation(Kind.ADD, *sides))
        ]
    except CalculationError as error:
        return Verdict(Outcome.NOT_APPLICABLE, f"{tex}: {error}")
    return next((verdict for verdict in verdicts if verdict.outcome is not Outcome.PASSED), verdicts[0])


def _definite(term: Term) -> Term:
    """An antiderivative, as the integral from some start."""
    term = term.mapped(_definite) if term.kind is not Kind.SYMBOL else term
    if term.kind is Kind.INTEGRAL and len(term.operands) == 2 and not term.text:
        return operation(Kind.INTEGRAL, *term.operands, _START, term.operands[1])
    return term


def _compared(tex: str, sides: list[Term], conditions: list[Term], ranges: Mapping[str, Range]) -> Verdict:
    parts = [part for side in sides for part in side.walk()]
    variable = next((part.operands[1].text for part in parts if _START in part.operands), None)
    is_costly = INFINITY in parts or any(part.kind is Kind.INTEGRAL for part in parts)
    has_symbols = any(side.symbols() for side in sides)
    wanted, chance = 1 if not has_symbols else COSTLY_POINTS if is_costly else POINTS, Random(tex)
    passed, unsettled, fault = 0, 0, "its conditions never hold"
    for _ in range(ATTEMPTS):
        values = sample(sides, ranges, chance)
        try:
            if not all(value(test, values) for test in conditions if test.symbols().keys() <= values.keys()):
                continue
            if variable:
                values[_START.text] = sample(sides, ranges, chance)[variable]
            first, *others = (_height(side, values, variable) for side in sides)
        except UndefinedError as error:
            fault, unsettled = str(error), unsettled + isinstance(error, UnsettledError)
            if unsettled == wanted:
                break
            continue
        for other in others:
            if not agree(first, other):
                return disagreement(tex, first, other, values)
        if (passed := passed + 1) == wanted:
            break
    if passed:
        return Verdict(Outcome.PASSED)
    return Verdict(
        Outcome.NOT_APPLICABLE if unsettled else Outcome.FAILED, f"{tex}: no value at any point tried: {fault}"
    )


def _height(side: Term, values: dict[str, Number], variable: str | None) -> Number:
    """Antiderivatives may differ by a constant, so their rises are compared."""
    return value(side, values) - (value(side, {**values, variable: values[_START.text]}) if variable else 0)
