"""What a check finds."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum

from mpmath import mp

from search.calculation.terms import CalculationError, Number

TOLERANCE = 1e-7


class Outcome(StrEnum):
    FAILED = "failed"
    PASSED = "passed"
    NOT_APPLICABLE = "not applicable"


@dataclass(frozen=True, slots=True)
class Verdict:
    """`why` says what failed, or what could not be checked."""

    outcome: Outcome
    why: str = ""


def overall(verdicts: Iterable[Verdict]) -> Verdict:
    try:
        found = list(verdicts)
    except CalculationError as error:  # a symbol or a unit that cannot be read
        return Verdict(Outcome.FAILED, str(error))
    outcome = next((each for each in Outcome if any(v.outcome is each for v in found)), Outcome.NOT_APPLICABLE)
    told = Outcome.FAILED if outcome is Outcome.FAILED else Outcome.NOT_APPLICABLE
    return Verdict(outcome, "\n".join(verdict.why for verdict in found if verdict.outcome is told and verdict.why))


def agree(one: Number, other: Number) -> bool:
    return bool(abs(one - other) <= TOLERANCE * max(abs(one), abs(other)) + 1e-13)


def disagreement(tex: str, one: Number, other: Number, values: dict[str, Number]) -> Verdict:
    point = ", ".join(f"{name} = {mp.nstr(number, 4)}" for name, number in values.items())
    return Verdict(
        Outcome.FAILED, f"{tex}: {mp.nstr(one, 8)} is not {mp.nstr(other, 8)}{' at ' + point if point else ''}"
    )
