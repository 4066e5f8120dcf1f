"""The dimension of a term, as powers of length, mass, time and the rest."""

from collections.abc import Callable, Iterable
from fractions import Fraction

from search.calculation.terms import CalculationError, Kind, Term

Dimension = dict[str, Fraction]
SOUGHT = "?"
_BASE_UNITS = {"[mass]": "kg", "[length]": "m", "[time]": "s", "[current]": "A", "[temperature]": "K"}
_BASE_UNITS |= {"[substance]": "mol", "[luminosity]": "cd"}
_KEEP_DIMENSION = frozenset({"abs", "max", "min", "floor", "ceiling"})


class DimensionError(CalculationError):
    """Two things that must be alike are not."""


def times(*factors: tuple[Dimension | None, Fraction | int]) -> Dimension | None:
    """The product of dimensions, each to its power."""
    result: Dimension = {}
    for dimension, power in factors:
        if dimension is None:
            return None
        for base, exponent in dimension.items():
            result[base] = result.get(base, Fraction()) + exponent * power
    return {base: exponent for base, exponent in result.items() if exponent}


def base_unit(dimension: Dimension) -> str:
    """Such as kg*m^2/s^2; 1 for a pure number."""

    def written(base: str, power: Fraction) -> str:
        return _BASE_UNITS.get(base, base) + ("" if power == 1 else f"^{float(power):.15g}")

    ordered = sorted(dimension.items(), key=lambda item: [*_BASE_UNITS, item[0]].index(item[0]))
    above = [written(base, power) for base, power in ordered if power > 0]
    return "/".join(["*".join(above) or "1", *(written(base, -power) for base, power in ordered if power < 0)])


def fraction(term: Term) -> Fraction | None:
    """The value of an exponent that is written in digits."""
    if term.kind is Kind.NUMBER:
        return Fraction(term.text)
    match term.kind, [fraction(operand) for operand in term.operands]:
        case Kind.NEGATIVE, [Fraction() as value]:
            return -value
        case Kind.DIVIDE, [Fraction() as above, Fraction() as below] if below:
            return above / below
    return None


class Analysis:
    """None is a dimension that is not known, and agrees with any.

    A symbol may have the dimension SOUGHT: `sought` is then what the first comparison shows that to be.
    """

    def __init__(self, of_symbol: Callable[[Term], Dimension | None]) -> None:
        self._of_symbol = of_symbol
        self.comparisons = 0
        self.sought: Dimension | None = None

    def alike(self, dimensions: Iterable[Dimension | None], what: str) -> Dimension | None:
        known = [dimension for dimension in dimensions if dimension is not None]
        for other in known[1:]:
            first, other = self._settled(known[0]), self._settled(other)
            ratio = times((first, 1), (other, -1)) or {}
            if power := ratio.pop(SOUGHT, None):
                self.sought = times((ratio, -1 / power))
            elif ratio:
                one, another = (base_unit(each) if each else "a pure number" for each in (first, other))
                raise DimensionError(f"{what} differ in dimension: {one} and {another}.")
            self.comparisons += 1
        return self._settled(known[0]) if known else None

    def _settled(self, dimension: Dimension) -> Dimension:
        if self.sought is None or SOUGHT not in dimension:
            return dimension
        return times((dimension, 1), (self.sought, dimension[SOUGHT]), ({SOUGHT: dimension[SOUGHT]}, -1)) or {}

    def _pure(self, term: Term, what: str) -> None:
        before = self.comparisons
        self.alike([self.of(term), {}], f"{what} and a pure number")
        self.comparisons = before

    def of(self, term: Term) -> Dimension | None:
        operands = term.operands
        match term.kind:
            case Kind.NUMBER | Kind.CONSTANT:
                return None if term.text in ("0", "infinity") else {}
            case Kind.SYMBOL | Kind.ITEM:
                dimension = self._of_symbol(term)
                return (
                    self.of(operands[0]) if dimension is None and operands and term.kind is Kind.SYMBOL else dimension
                )
            case Kind.ADD:
                return self.alike(map(self.of, operands), "The terms of a sum")
            case Kind.MULTIPLY:
                return times(*((self.of(operand), 1) for operand in operands))
            case Kind.DIVIDE:
                return times((self.of(operands[0]), 1), (self.of(operands[1]), -1))
            case Kind.POWER:
                self._pure(operands[1], "An exponent")
                return self._raised(operands[0], fraction(operands[1]))
            case Kind.FUNCTION:
                return self._of_function(term)
            case Kind.INTEGRAL:
                return times((self.of(operands[0]), 1), (self.of(operands[1]), 1))
            case Kind.DERIVATIVE:
                order = fraction(operands[2])
                return times((self.of(operands[0]), 1), (self.of(operands[1]), -order)) if order else None
            case Kind.NABLA:
                return times((self.of(operands[0]) if operands else {"[length]": Fraction(1)}, -1))
            case Kind.CASES:
                for test in (test for condition in operands[1::2] for test in condition.operands):
                    self.alike(map(self.of, test.operands), "The sides of a condition")
                return self.alike(map(self.of, operands[::2]), "The cases")
            case Kind.PRODUCT:
                return self._raised(operands[0], None)
        return self.of(operands[0])

    def _raised(self, base: Term, power: Fraction | None) -> Dimension | None:
        dimension = self.of(base)
        return times((dimension, power)) if power is not None else {} if dimension == {} else None

    def _of_function(self, term: Term) -> Dimension | None:
        if term.text in _KEEP_DIMENSION:
            return self.alike(map(self.of, term.operands), f"The arguments of {term.text}")
        if term.text in ("sqrt", "root"):
            degree = fraction(term.operands[1]) if term.text == "root" else Fraction(2)
            return self._raised(term.operands[0], 1 / degree if degree else None)
        for argument in term.operands:
            if term.text in ("ln", "log", "sign", "atan2"):  # books write ln k and log [H+], and mean a unit with it
                self.of(argument)
            else:
                self._pure(argument, f"The argument of {term.text}")
        return {}
