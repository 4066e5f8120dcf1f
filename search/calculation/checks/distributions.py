"""A density or mass sums to 1, and gives the mean, the variance and the rest that the concept states."""

from collections.abc import Callable, Iterator
from functools import cache
from random import Random

from mpmath import mp

from search.calculation.checks.samples import refuse_unknown_functions, sample
from search.calculation.checks.verdicts import Outcome, Verdict, agree, disagreement
from search.calculation.convergence import integral, series
from search.calculation.glossary import Glossary
from search.calculation.numeric import Evaluation, value
from search.calculation.statements import EXACT, read_statements
from search.calculation.terms import CalculationError, Kind, Number, Term, UndefinedError
from search.language.concepts import Concept, Formula, Support

ATTEMPTS = 3
_DENSITIES = ("density", "mass function")
_TRANSFORMS = ("moment generating function", "characteristic function", "probability generating function")
_TAILS = ("distribution function", "survival function")
_ROLES = ("mean", "variance", "standard deviation", "skewness", "entropy", "median", *_TRANSFORMS, *_TAILS)

Weight = Callable[[Number], Number]


def check_moments(concept: Concept) -> Iterator[Verdict]:
    density = next((formula for formula in concept.formulas if formula.role in _DENSITIES), None)
    if not concept.support or not density:
        return
    glossary = Glossary(concept.symbols, is_complete=True)
    support = concept.support
    read = [
        _closed_form(tex, glossary)
        for tex in (density.tex, f"x = {support.variable}", f"x = {support.low}", f"x = {support.high}")
    ]
    terms = [term for term in read if term]
    if len(terms) < len(read):
        yield Verdict(Outcome.NOT_APPLICABLE, f"{density.tex}: It cannot be computed.")
        return
    claims = [(formula, _closed_form(formula.tex, glossary)) for formula in concept.formulas if formula.role in _ROLES]
    chance, fault = Random(concept.id), ""
    for _ in range(ATTEMPTS):
        values = sample([*terms, *(term for _, term in claims if term)], concept.ranges, chance)
        try:
            distribution = _Distribution(terms, support, values)
            total = distribution.expected(lambda _: 1)
        except UndefinedError as error:
            fault = str(error)
            continue
        yield (
            Verdict(Outcome.PASSED)
            if agree(total, 1)
            else disagreement(f"the total of {density.tex}", total, mp.one, distribution.parameters)
        )
        for formula, term in claims:
            yield distribution.verdict(formula, term)
        return
    yield Verdict(Outcome.NOT_APPLICABLE, f"{density.tex}: {fault}")


def _closed_form(tex: str, glossary: Glossary) -> Term | None:
    """The last side, after the first, that has a value."""
    for statement in read_statements(tex, glossary)[:1]:
        for side in statement.sides[:0:-1] if EXACT.issuperset(statement.signs) else ():
            try:
                term = statement.read(side)
                refuse_unknown_functions(term)
                return term
            except CalculationError:
                continue
    return None


class _Distribution:
    def __init__(self, terms: list[Term], support: Support, values: dict[str, Number]) -> None:
        density, variable, *ends = terms
        self._variable, self._is_integer, self._values = variable.text, support.is_integer, values
        names = [name for term in (density, *ends) for name in term.symbols() if name != variable.text]
        self.parameters = {name: values[name] for name in names}
        self._low, self._high = (Evaluation(True).of(end, values) for end in ends)
        self._density: Weight = cache(lambda point: value(density, {**values, variable.text: point}))
        has_kinks = any(part.kind is Kind.CASES or part.text == "abs" for part in density.walk())
        self._kinks = list(self.parameters.values()) if has_kinks else []
        self._mean: Callable[[], Number] = cache(lambda: self.expected(lambda x: x))

    def expected(self, weight: Weight, high: Number = None) -> Number:
        def weighted(point: Number) -> Number:
            return density * weight(point) if (density := self._density(point)) else mp.zero

        high = self._high if high is None else high
        if not self._is_integer:
            return integral(weighted, self._low, high, self._kinks)
        if mp.isinf(high) or mp.isinf(self._low):
            return series(weighted, self._low, high)
        return mp.fsum(weighted(mp.mpf(point)) for point in range(int(self._low), int(high) + 1))

    def verdict(self, formula: Formula, term: Term | None) -> Verdict:
        known = {*self.parameters, r"\mathrm{base}"}
        is_function = formula.role in _TRANSFORMS + _TAILS
        free = (
            [
                name
                for name in term.symbols()
                if name not in known and name + "^2" not in known and name.removesuffix("^2") not in known
            ]
            if term
            else []
        )
        if not term or len(free) > is_function:
            return Verdict(Outcome.NOT_APPLICABLE, f"{formula.tex}: It has no closed form in the parameters.")
        try:
            point = self._inside() if formula.role in _TAILS else mp.mpf("0.043")
            values = {**self._values, **dict.fromkeys(free, point)}
            stated = value(term, values)
            if formula.role == "median":
                stated, actual = mp.mpf(0.5), self.expected(lambda _: 1, stated)
            else:
                actual = self._actual(formula.role, point)
        except UndefinedError as error:
            return Verdict(Outcome.NOT_APPLICABLE, f"{formula.tex}: {error}")
        if formula.role == "entropy" and r"\log_2" in formula.tex.replace("{2}", "2"):
            actual /= mp.log(2)
        if agree(stated, actual) or abs(stated - actual) < 1e-9:
            return Verdict(Outcome.PASSED)
        return disagreement(formula.tex, stated, actual, {**self.parameters, **dict.fromkeys(free, point)})

    def _inside(self) -> Number:
        low, high = self._low, self._high
        if mp.isinf(low):
            point = mp.mpf("0.83") if mp.isinf(high) else high - 0.83
        else:
            point = low + (2.3 if self._is_integer else 0.83) if mp.isinf(high) else low + 0.41 * (high - low)
        return mp.floor(point) if self._is_integer else point

    def _central(self, power: int) -> Number:
        mean = self._mean()
        return self.expected(lambda x: (x - mean) ** power)

    def _actual(self, role: str, point: Number) -> Number:
        match role:
            case "mean":
                return self._mean()
            case "variance":
                return self._central(2)
            case "standard deviation":
                return mp.sqrt(self._central(2))
            case "skewness":
                return self._central(3) / self._central(2) ** 1.5
            case "entropy":
                return self.expected(lambda x: -mp.log(self._density(x)))
            case "distribution function":
                return self.expected(lambda _: 1, point)
            case "survival function":
                return 1 - self.expected(lambda _: 1, point)
            case "probability generating function":
                return self.expected(lambda x: point**x)
        rate = point * mp.j if role == "characteristic function" else point
        return self.expected(lambda x: mp.exp(rate * x))
