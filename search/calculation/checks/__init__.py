"""What a machine can check of a concept, all from the TeX as it is shown."""

from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache

from mpmath import mp

from extraction.rendering import RenderError, to_markup
from search.calculation.checks.distributions import check_moments
from search.calculation.checks.identities import check_identities
from search.calculation.checks.laws import check_dimensions
from search.calculation.checks.verdicts import Outcome, Verdict, overall
from search.language.concepts import Concept

__all__ = ["CHECKS", "Outcome", "Verdict", "check", "recorded"]


def check_rendering(concept: Concept) -> Iterator[Verdict]:
    pieces = [row for formula in concept.formulas for row in formula.rows]
    pieces += [symbol.tex for symbol in concept.symbols]
    pieces += [
        tex for formula in concept.formulas for text in (formula.when, formula.when_ja) for tex in text.split("$")[1::2]
    ]
    yield from map(_rendered, dict.fromkeys(pieces))


@lru_cache(maxsize=4096)
def _rendered(tex: str) -> Verdict:
    try:
        to_markup(tex)
    except RenderError as error:
        return Verdict(Outcome.FAILED, f"{tex}: {error}")
    return Verdict(Outcome.PASSED)


CHECKS: dict[str, Callable[[Concept], Iterator[Verdict]]] = {
    "renders": check_rendering,
    "identity": check_identities,
    "moments": check_moments,
    "dimensions": check_dimensions,
}


def check(concept: Concept, names: Iterable[str] = CHECKS) -> dict[str, Verdict]:
    """A check passes if it applies to one of the formulas at least, and fails for none."""
    with mp.workdps(22):
        return {name: overall(CHECKS[name](concept)) for name in names if name in CHECKS}


def recorded(concept: Concept, verdicts: dict[str, Verdict]) -> list[str]:
    """The checks that passed, then the names on record that no machine can rerun."""
    passed = [name for name, verdict in verdicts.items() if verdict.outcome is Outcome.PASSED]
    return passed + [name for name in concept.checks if name not in CHECKS]
