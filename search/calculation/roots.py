"""The real values of one symbol that make an equation hold. Each is put back into the equation before it counts."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import pairwise

from mpmath import mp

from search.calculation.display import as_tex
from search.calculation.equations import Equation
from search.calculation.inversion import invert
from search.calculation.numeric import Values, value
from search.calculation.terms import (
    IMAGINARY,
    INFINITY,
    CalculationError,
    Kind,
    Number,
    Term,
    UndefinedError,
)

DIGITS, ROUGH_DIGITS = 100, 25
MAX_DEGREE = 24
MAX_ROOTS = 12
_PROBES = ("0.37", "1.3", "2.9", "-0.7", "-4.1", "3", "7", "11")
_NEARBY = mp.mpf("1e-6")

Curve = Callable[[Number], Number | None]


@dataclass(slots=True)
class Roots:
    """`was_searched` if they came from a search along the line, which may miss some. `fault` is why one was dropped."""

    values: list[Number] = field(default_factory=list)
    is_periodic: bool = False
    was_searched: bool = False
    fault: str = ""


def find_roots(equation: Equation, symbol: str, values: Values) -> Roots:
    roots = Roots()
    for branch in equation.branches():
        with mp.workdps(ROUGH_DIGITS if is_rough(branch) else DIGITS):
            _Branch(branch, symbol, values, roots).solve()
    roots.values.sort()
    return roots


def is_rough(equation: Equation) -> bool:
    """Whether it has an integral or an endless sum, which are good to ten digits or so."""
    return any(part == INFINITY or part.kind is Kind.INTEGRAL for part in equation.difference.walk())


def needs_whole(term: Term) -> set[str]:
    """The symbols that count something."""
    counts: list[Term] = []
    for part in term.walk():
        if part.kind in (Kind.SUM, Kind.PRODUCT, Kind.DERIVATIVE):
            counts += part.operands[2:]
        elif part.kind is Kind.FUNCTION and part.text in ("factorial", "factorial2", "gcd", "lcm", "binomial"):
            counts += part.operands[part.text == "binomial" :]
    return {name for count in counts for name in count.symbols()}


class _Branch:
    """An equation with one choice of its ± signs."""

    def __init__(self, equation: Equation, symbol: str, values: Values, roots: Roots) -> None:
        self._equation, self._symbol, self._values, self._roots = equation, symbol, values, roots
        self._is_real = IMAGINARY not in equation.difference.walk()
        self._is_rough = is_rough(equation)
        self._is_count = symbol in needs_whole(equation.difference)
        self._is_flat = False

    def solve(self) -> None:
        equation, symbol, roots = self._equation, self._symbol, self._roots
        inversion = invert(equation.left, equation.right, symbol)
        roots.is_periodic |= inversion.is_periodic
        is_stated = inversion.rest in (equation.left, equation.right) and inversion.rest.kind is Kind.SYMBOL
        residual = self._curve(equation.difference)
        if not is_stated and sum(residual(mp.mpf(probe)) == 0 for probe in _PROBES) > 2 and self._is_level(residual):
            raise CalculationError(f"With these values the formula holds for a whole range of {symbol}.")
        for target in inversion.targets:
            try:
                goal = value(target, self._values, is_real=self._is_real)
            except UndefinedError as error:
                roots.fault = str(error)
                continue
            if inversion.rest.kind is Kind.SYMBOL:
                if mp.im(goal):
                    roots.fault = f"it is the complex number {mp.nstr(mp.chop(goal), 12).strip('()').replace('j', 'i')}"
                elif is_stated or self._holds(residual, goal):
                    self._add(goal)
            else:
                for candidate in self._candidates(inversion.rest, target, goal):
                    if self._holds(residual, candidate):
                        self._add(candidate)
                    if roots.was_searched and len(roots.values) >= MAX_ROOTS:
                        break
        if self._is_flat and not roots.values:
            raise CalculationError(f"With these values the formula does not single out a value of {symbol}.")

    def _is_level(self, residual: Curve) -> bool:
        """Three roots of a cubic, or three whole numbers, are not a range."""
        zeros = [point for point in map(mp.mpf, _PROBES) if residual(point) == 0]
        return any(not residual(point * (1 + _NEARBY)) for point in zeros)

    def _curve(self, term: Term) -> Curve:
        def at(point: Number) -> Number | None:
            try:
                return value(term, {**self._values, self._symbol: point}, is_real=self._is_real)
            except UndefinedError:
                return None

        return at

    def _holds(self, residual: Curve, point: Number) -> bool:
        """What is left must be far less than a small step away, which is not so at a pole or a jump."""
        if (left := residual(point)) is None:
            return False
        is_whole = self._is_count and mp.isint(point)
        step = 1 if is_whole else _NEARBY * (abs(point) or 1)
        tolerance = 1e-11 if is_whole else 1e-6 if self._is_rough else 1e-30
        around = [abs(near) for near in (residual(point - step), residual(point + step)) if near is not None]
        if is_whole and not left:
            return True
        if around and not min(around):
            self._is_flat |= not left
            return False
        return not left or bool(point and around and abs(left) <= tolerance * min(around))

    def _add(self, root: Number) -> None:
        for test in self._equation.conditions:
            try:
                if not value(test, {**self._values, self._symbol: root}):
                    self._roots.fault = f"the formula needs {as_tex(test)}"
                    return
            except UndefinedError:
                return
        if all(abs(root - other) > 1e-14 * abs(root) for other in self._roots.values):
            self._roots.values.append(root)

    def _candidates(self, term: Term, target: Term, goal: Number) -> Iterator[Number]:
        if self._symbol in needs_whole(term):
            self._roots.was_searched = True
            yield from map(mp.mpf, range(301))
        elif not mp.im(goal) and self._is_rational(term):
            yield from self._polynomial_roots(term, goal)
        else:
            self._roots.was_searched = True
            curve = self._curve(term)
            yield from _crossings(
                lambda x: None if (y := curve(x)) is None or mp.im(y - goal) else mp.re(y - goal), self._grid()
            )

    def _is_rational(self, term: Term) -> bool:
        if term.kind is Kind.SYMBOL or self._symbol not in term.symbols():
            return self._is_real and self._curve(term)(mp.one) is not None
        if term.kind is Kind.POWER:
            exponent = self._curve(term.operands[1])(mp.one) if self._symbol not in term.operands[1].symbols() else None
            return bool(
                exponent is not None and mp.isint(exponent) and abs(exponent) <= MAX_DEGREE
            ) and self._is_rational(term.operands[0])
        return term.kind in (Kind.ADD, Kind.NEGATIVE, Kind.MULTIPLY, Kind.DIVIDE) and all(
            map(self._is_rational, term.operands)
        )

    def _polynomial_roots(self, term: Term, goal: Number) -> Iterator[Number]:
        import sympy  # half a second, which most calculations need not pay

        from search.calculation.symbolic import to_sympy

        unknown = sympy.Dummy()
        symbols = {self._symbol: unknown}

        def folded(part: Term) -> Term:
            if self._symbol in part.symbols():
                return part if part.kind is Kind.SYMBOL else part.mapped(folded)
            name = f"#{len(symbols)}"
            symbols[name] = sympy.Rational(*_ratio(value(part, self._values)))
            return Term(Kind.SYMBOL, name)

        expression = to_sympy(folded(term), symbols) - sympy.Rational(*_ratio(goal))
        if expression.has(sympy.zoo, sympy.nan):
            return
        polynomial = sympy.Poly(sympy.together(expression).as_numer_denom()[0], unknown)
        # Rounding can lift a double root off the axis, so the turning points are tried too.
        for each in (polynomial, polynomial.diff()):
            for root in each.sqf_part().real_roots(radicals=False) if each.degree() > 0 else ():
                yield mp.mpf(root.evalf(70))

    def _grid(self) -> list[Number]:
        """Evenly near zero, by ratios far from it, and closely around each given value."""
        density = 1 if self._is_rough else 10
        reach = 6 if self._is_rough else 36
        points = {mp.mpf(step) / (2 * density) for step in range(10 * density if self._is_rough else 400)}
        points |= {mp.mpf(10) ** (mp.mpf(step) / density) for step in range(-reach * density, reach * density)}
        given = [abs(number) for number in self._values.values() if not isinstance(number, tuple)]
        points |= {number * (1 + mp.mpf(step) / 50) for number in given for step in range(1 - density, density)}
        return sorted(points | {-point for point in points})


def _ratio(number: Number) -> tuple[int, int]:
    """1/3 is found again, so that a repeated root stays one."""
    if number and abs(mp.log10(abs(number))) > 400:
        raise CalculationError("A number is too large or too small to solve with.")
    exact = Fraction(mp.nstr(number, 80))
    simple = exact.limit_denominator(10**20)
    return (simple if abs(simple - exact) * 10**70 <= abs(exact) else exact).as_integer_ratio()


def _crossings(curve: Curve, grid: list[Number]) -> Iterator[Number]:
    """Those of an everyday size first. The edge of the domain is approached like a change of sign."""
    steps = sorted(
        pairwise((point, curve(point)) for point in grid), key=lambda step: abs(mp.log(abs(step[0][0]) or 1))
    )
    for (near, height), (far, other) in steps:
        if height == 0:
            yield near
        elif other != 0 and (height, other) != (None, None):
            if height is None:
                near, far, height, other = far, near, other, height
            if other is None or height * other < 0:
                yield _bisected(curve, near, far, height)


def _bisected(curve: Curve, near: Number, far: Number, height: Number) -> Number:
    for _ in range(int(mp.dps * 1.8) + 20):
        middle = (near + far) / 2
        if (level := curve(middle)) == 0:
            return middle
        near, far = (middle, far) if level is not None and level * height > 0 else (near, middle)
    return near
