"""From typed values to the value of the symbol that is left open, or to a plot if two are."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any

from mpmath import mp

from search.calculation import units
from search.calculation.dimensions import SOUGHT, Analysis, Dimension, DimensionError, base_unit
from search.calculation.display import understood
from search.calculation.equations import Equation
from search.calculation.fields import named, read_typed
from search.calculation.functions import BASE, CIRCULAR, INVERSE_CIRCULAR
from search.calculation.inversion import invert
from search.calculation.numeric import value
from search.calculation.roots import DIGITS, find_roots, is_rough
from search.calculation.terms import DEGREE, CalculationError, Kind, Number, Term, UndefinedError

PLOT_POINTS = 81
PERIODIC = "An angle can also differ by whole periods, which gives further solutions."
SEARCHED = "These were found by a numerical search, which can miss a solution."
RADIANS = "An angle with no unit is in radians."
UNITLESS = "A value with no unit was taken as a pure number."
IN_SI = "The values were converted to SI units."
APPROXIMATE = "The formula is an approximation."


@dataclass(frozen=True, slots=True)
class Answer:
    """`understood` is the formula as it was read, in TeX. Each note is one of this module's constants."""

    symbol: str
    values: list[float]
    unit: str | None
    understood: str
    notes: list[str] = field(default_factory=list)


@dataclass(frozen=True, slots=True)
class Plot:
    """Each point is an x with every y that it has, the least first: none where the formula has no value."""

    x: str
    y: str
    x_unit: str | None
    y_unit: str | None
    points: list[tuple[float, list[float]]]


def calculate_typed(typed: str, given: Mapping[str, str]) -> Answer:
    return calculate(read_typed(typed, [name for name, text in given.items() if text.strip()]), given)


def open_symbols(equation: Equation, given: Mapping[str, str]) -> list[str]:
    """One calls for `calculate`, and two for `plot`."""
    with mp.workdps(DIGITS):
        return _Problem(equation, given).open


def calculate(equation: Equation, given: Mapping[str, str]) -> Answer:
    """`given` has the text typed for each symbol, by its TeX or its field's name. An empty one is open."""
    with mp.workdps(DIGITS):
        problem = _Problem(equation, given)
        [symbol] = problem.expect_open(1)
        unit = problem.unit_of(symbol)
        roots = find_roots(equation, symbol, problem.values)
        if not roots.values:
            verdict = "was found" if roots.was_searched or (roots.is_periodic and not roots.fault) else "fits"
            raise CalculationError(f"No real value of {symbol} {verdict}{': ' + roots.fault if roots.fault else ''}.")
        flags = {PERIODIC: roots.is_periodic, SEARCHED: roots.was_searched, APPROXIMATE: equation.is_approximate}
        notes = [note for note, is_due in (flags | problem.notes(unit)).items() if is_due]
        numbers = [_float(root / problem.scale(symbol), 10 if is_rough(equation) else 15) for root in roots.values]
        return Answer(symbol, numbers, unit, understood(equation), notes)


def plot(equation: Equation, given: Mapping[str, str], low: float = 0, high: float = 10) -> Plot:
    """`low` and `high` are in the unit of x. Of the two open symbols, y is the first that can be freed."""
    with mp.workdps(DIGITS):
        problem = _Problem(equation, given)
        y, x = problem.expect_open(2)
        if invert(equation.left, equation.right, y).rest.kind is not Kind.SYMBOL:
            x, y = y, x
        if not (max(abs(low), abs(high)) < 1e300 and high - low > 1e-300):
            raise CalculationError("The range of a plot must go from a lower number to a higher one.")
        points = []
        for point in mp.linspace(mp.mpf(str(low)), mp.mpf(str(high)), PLOT_POINTS):
            try:
                roots = find_roots(equation, y, {**problem.values, x: point * problem.scale(x)})
                points.append((float(point), [_float(root / problem.scale(y)) for root in roots.values]))
            except CalculationError:
                points.append((float(point), []))
        if not any(heights for _, heights in points):
            raise CalculationError(f"{y} has no real value for {x} from {low:g} to {high:g}.")
        return Plot(x, y, problem.declared_unit(x), problem.declared_unit(y), points)


def working_units(equation: Equation) -> dict[str, str | None]:
    """Those in which the formula takes each symbol when nothing converts them, as in code."""
    problem = _Problem(equation, {})
    return {tex: problem.declared_unit(tex) if problem.scale(tex) == 1 else "rad" for tex in equation.symbols}


def _has_degrees(term: Term) -> bool:
    """That of sin 30° is no concern of any symbol."""
    is_number = term.kind is Kind.SYMBOL or (term.kind is Kind.FUNCTION and not term.symbols())
    return term == DEGREE or (not is_number and any(map(_has_degrees, term.operands)))


def _float(number: Number, digits: int = 15) -> float:
    if number and not 1e-300 < abs(number) < 1e300:
        raise CalculationError(f"The answer, about {mp.nstr(number, 6)}, is outside the range of ordinary numbers.")
    return float(mp.nstr(number, digits))


class _Problem:
    """The given values in the units that the formula works in: those declared, or else SI."""

    def __init__(self, equation: Equation, given: Mapping[str, str]) -> None:
        self._equation, self._symbols = equation, equation.symbols
        parts = list(equation.difference.walk())
        self._has_degrees = _has_degrees(equation.difference)
        self._has_angles = any(
            part.kind is Kind.FUNCTION and part.text in CIRCULAR | INVERSE_CIRCULAR for part in parts
        )
        self._typed_units: dict[str, str] = {}
        self.values: dict[str, Any] = {}
        for name, text in given.items():
            if text.strip():
                self._add(named(equation, name), text)
        for series in (part for part in parts if part.kind in (Kind.SUM, Kind.PRODUCT) and len(part.operands) == 4):
            self._count(series)
        self.open = [tex for tex in self._symbols if tex not in self.values]

    def _add(self, symbol: Term, text: str) -> None:
        if symbol.text in self.values:
            raise CalculationError(f"{symbol.text} is given twice.")
        try:
            measure = units.read_measure(text, is_list=symbol.kind is Kind.ITEM)
            dimension = units.dimension_of(measure.unit)
        except CalculationError as error:
            raise CalculationError(f"{symbol.text}: {error}") from None
        unit = (symbol.declared and symbol.declared.unit) or base_unit(dimension)
        numbers = tuple(number * self.scale(symbol.text) for number in units.converted(measure, symbol, unit))
        self.values[symbol.text] = numbers if symbol.kind is Kind.ITEM else numbers[0]
        self._typed_units[symbol.text] = measure.unit

    def _count(self, series: Term) -> None:
        """The n of a sum over a list need not be typed."""
        body, index, first, last = series.operands
        lists = [part.text for part in body.walk() if part.kind is Kind.ITEM and part.operands[0] == index]
        unknown = [tex for tex in last.symbols() if tex not in self.values]
        if lists and lists[0] in self.values and len(unknown) == 1 and first.symbols().keys() <= self.values.keys():
            try:
                end = value(first, self.values) + len(self.values[lists[0]]) - 1
            except UndefinedError:
                return
            counts = find_roots(Equation(last, Term(Kind.SYMBOL, "#")), unknown[0], {**self.values, "#": end}).values
            if len(counts) == 1:
                self.values[unknown[0]] = counts[0]

    def expect_open(self, count: int) -> list[str]:
        if lists := [tex for tex in self.open if self._symbols[tex].kind is Kind.ITEM]:
            raise CalculationError(f"Give {lists[0]} as a list of values, such as 1, 2, 3.")
        if BASE.text in self.open and len(self.open) > count:
            raise CalculationError("The formula's log has no base. Give one: base=e, base=10 or base=2.")
        if len(self.open) != count:
            state = (
                f"{', '.join(self.open)} {'is' if len(self.open) == 1 else 'are'} open"
                if self.open
                else "all are given"
            )
            raise CalculationError(f"Leave {'one symbol' if count == 1 else 'two symbols'} open: now {state}.")
        bare = [tex for tex, unit in self._typed_units.items() if not unit and not self.declared_unit(tex)]
        if self._has_degrees and bare and not any(self._typed_units.values()) and self._adds_degrees(bare):
            raise CalculationError("The formula is written in degrees. Give each angle with its unit, such as 60 deg.")
        return self.open

    def _adds_degrees(self, bare: list[str]) -> bool:
        """Whether it would matter if the bare values were degrees: in (n - 2) 180° it does not."""
        equation = self._equation
        side = equation.right if equation.left.text in self.open else equation.difference
        return not (
            side.kind is Kind.MULTIPLY and any(DEGREE in part.operands and not part.symbols() for part in side.operands)
        )

    def declared_unit(self, tex: str) -> str | None:
        declared = self._symbols[tex].declared
        return declared.unit if declared and declared.unit != "1" else None

    def scale(self, tex: str) -> Number:
        """Sines and the degree sign work in radians, whatever unit the symbol is declared in."""
        return (
            +mp.degree if units.is_degrees(self.declared_unit(tex)) and (self._has_degrees or self._has_angles) else 1
        )

    def unit_of(self, symbol: str) -> str | None:
        """The declared one, or else the one that follows from the units typed."""
        declared = self._symbols[symbol].declared
        if declared and declared.unit:
            return self.declared_unit(symbol)
        typed = {tex: self.declared_unit(tex) or unit for tex, unit in self._typed_units.items()}
        dimensions: dict[str, Dimension] = {tex: units.dimension_of(unit) for tex, unit in typed.items()}
        if not any(dimensions.values()):
            return None
        dimensions[symbol] = {SOUGHT: Fraction(1)}
        analysis = Analysis(lambda term: dimensions.get(term.text, {}))
        try:
            analysis.alike(map(analysis.of, (self._equation.left, self._equation.right)), "The two sides")
        except DimensionError as error:
            hint = " Give every value its unit, or none." if not all(typed.values()) else ""
            raise CalculationError(f"{error}{hint}") from None
        return units.unit_of(analysis.sought) if analysis.sought else None

    def notes(self, unit: str | None) -> dict[str, bool]:
        free = {tex: typed for tex, typed in self._typed_units.items() if not self.declared_unit(tex)}
        has_units = any(map(units.dimension_of, free.values()))
        is_in_radians = (self._has_angles or self._has_degrees) and not units.is_degrees(unit)
        return {RADIANS: is_in_radians, UNITLESS: has_units and not all(free.values()), IN_SI: has_units}
