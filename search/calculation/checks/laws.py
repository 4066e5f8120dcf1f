"""The sides of a physical law, and the terms of each sum in it, have one dimension."""

from collections.abc import Iterator

from search.calculation.checks.verdicts import Outcome, Verdict
from search.calculation.dimensions import Analysis, Dimension, DimensionError
from search.calculation.glossary import Glossary
from search.calculation.statements import APPROXIMATE, EXACT, Statement, read_statements
from search.calculation.terms import CalculationError, Term
from search.calculation.units import dimension_of
from search.language.concepts import Concept

_COMPARING = EXACT | APPROXIMATE | {"<", ">", r"\leq", r"\geq", r"\ll", r"\gg", r"\gtrsim", r"\lesssim"}


def check_dimensions(concept: Concept) -> Iterator[Verdict]:
    if any([dimension_of(symbol.unit) for symbol in concept.symbols if symbol.unit]):  # noqa: C419 (each must parse)
        glossary = Glossary(concept.symbols, is_complete=True)
        for tex in (row for formula in concept.formulas for row in formula.rows):
            yield from (_verdict(tex, statement) for statement in read_statements(tex, glossary))


def _declared(symbol: Term) -> Dimension | None:
    return dimension_of(symbol.declared.unit) if symbol.declared and symbol.declared.unit else None


def _verdict(tex: str, statement: Statement) -> Verdict:
    sides, why = [], "Too few of its symbols have units."
    for side in statement.sides if _COMPARING.issuperset(statement.signs) else ():
        try:
            sides.append(statement.read(side))
        except CalculationError as error:
            why = str(error)
    analysis = Analysis(_declared)
    try:
        analysis.alike([analysis.of(side) for side in sides], "The sides")
    except DimensionError as error:
        return Verdict(Outcome.FAILED, f"{tex}: {error}")
    return Verdict(Outcome.PASSED) if analysis.comparisons else Verdict(Outcome.NOT_APPLICABLE, f"{tex}: {why}")
