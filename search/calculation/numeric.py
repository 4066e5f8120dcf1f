"""The value of a term, by mpmath at its working precision, with nothing simplified first."""

import math
import operator
from collections.abc import Callable, Mapping
from typing import Any

import mpmath
from mpmath import mp

from search.calculation.convergence import integral, series
from search.calculation.terms import CalculationError, Cause, Kind, Number, Term, UndefinedError, UnsettledError

Values = Mapping[str, Any]
MAX_TERMS = 100_000
_LARGEST_EXPONENT = 10**60


def _whole(value: Number) -> int:
    if mp.im(value) or not mp.isfinite(value) or abs(value - mp.nint(value)) > mp.eps * 1000 * max(1, abs(value)):
        raise UndefinedError(f"{mp.nstr(value, 6)} is not a whole number")
    if abs(value) > 10**100:
        raise UnsettledError("a number is too large")
    return int(mp.nint(value))


def _counted(count: Callable[[int], Number]) -> Callable[[Number], Number]:
    return lambda value: count(_whole(value))


def _circular(wave: Callable[[Number], Number]) -> Callable[[Number], Number]:
    """sin π is exactly 0, so that tan 90° has no value."""
    return lambda angle: 0 * angle if abs(value := wave(_bounded(angle))) < mp.eps * 8 * abs(angle) else value


def _bounded(exponent: Number) -> Number:
    if _LARGEST_EXPONENT < abs(exponent) < mp.inf:
        raise UnsettledError("a number is too large")
    return exponent


def _exp(exponent: Number) -> Number:
    return mp.zero if mp.re(exponent) < -_LARGEST_EXPONENT else mp.exp(_bounded(exponent))


def _root(value: Number, degree: Number) -> Number:
    is_odd = mp.isint(degree) and degree % 2
    return -((-value) ** (1 / degree)) if is_odd and not mp.im(value) and mp.re(value) < 0 else value ** (1 / degree)


def _log(value: Number, base: Number) -> Number:
    if not base:
        raise UndefinedError("0 is no base of a logarithm")
    return mp.log(value) / mp.log(base)


_sin, _cos = _circular(mp.sin), _circular(mp.cos)
_FUNCTIONS: dict[str, Callable[..., Number]] = {
    "sin": _sin,
    "cos": _cos,
    "tan": lambda angle: _sin(angle) / _cos(angle),
    "cot": lambda angle: _cos(angle) / _sin(angle),
    "sec": lambda angle: 1 / _cos(angle),
    "csc": lambda angle: 1 / _sin(angle),
    "exp": _exp,
    "log": _log,
    "root": _root,
    "abs": abs,
    "ceiling": lambda value: mp.ceil(value - abs(value) * mp.eps * 8),
    "floor": lambda value: mp.floor(value + abs(value) * mp.eps * 8),
    "max": max,
    "min": min,
    "normal": mp.ncdf,
    "factorial": _counted(mp.factorial),
    "factorial2": _counted(mp.fac2),
    "binomial": lambda above, below: mp.binomial(above, _whole(below)),
    "gcd": lambda *values: mp.mpf(math.gcd(*map(_whole, values))),
    "lcm": lambda *values: mp.mpf(math.lcm(*map(_whole, values))),
}
_COMPARISONS = {"=": operator.eq, "<": operator.lt, ">": operator.gt}
_COMPARISONS |= {r"\leq": operator.le, r"\geq": operator.ge, r"\neq": operator.ne}


def value(term: Term, values: Values, *, is_real: bool = False) -> Number:
    """With `is_real`, no step may leave the real numbers."""
    try:
        result = Evaluation(is_real).of(term, values)
    except ZeroDivisionError:
        raise UndefinedError("it divides by zero") from None
    except (ValueError, TypeError, OverflowError, mp.NoConvergence):  # a pole, or complex numbers compared
        raise UndefinedError("a function has no value there") from None
    if not mp.isfinite(result):
        raise UndefinedError("it is infinite")
    return result


class Evaluation:
    def __init__(self, is_real: bool) -> None:
        self._is_real = is_real

    def of(self, term: Term, values: Values) -> Number:
        result = getattr(self, "_" + term.kind)(term, values)
        if isinstance(result, mpmath.mpc):
            if abs(result.imag) <= mp.eps * 1000 * abs(result.real):
                return result.real
            if self._is_real:
                raise UndefinedError("it is not a real number")
        return result

    def _each(self, term: Term, values: Values) -> list[Number]:
        return [self.of(operand, values) for operand in term.operands]

    def _number(self, term: Term, values: Values) -> Number:
        return mp.mpf(int(term.text) if term.text.isdigit() else term.text)

    def _symbol(self, term: Term, values: Values) -> Number:
        return values[term.text]

    def _item(self, term: Term, values: Values) -> Number:
        index, first = self._each(term, values)
        return values[term.text][int(index - first)]

    def _constant(self, term: Term, values: Values) -> Number:
        return +{"pi": mp.pi, "e": mp.e, "i": mp.j, "infinity": mp.inf, "degree": mp.degree}[term.text]

    def _add(self, term: Term, values: Values) -> Number:
        return _total(self._each(term, values))

    def _negative(self, term: Term, values: Values) -> Number:
        return -self.of(term.operands[0], values)

    def _multiply(self, term: Term, values: Values) -> Number:
        first = self.of(term.operands[0], values)
        second = term.operands[1]
        if (
            not first
            and second.kind is Kind.FUNCTION
            and second.text in ("ln", "log")
            and second.operands[0] == term.operands[0]
        ):
            return first  # 0 log 0, by the convention of entropy
        return math.prod((self.of(operand, values) for operand in term.operands[1:]), start=first)

    def _divide(self, term: Term, values: Values) -> Number:
        above, below = self._each(term, values)
        return above / below

    def _power(self, term: Term, values: Values) -> Number:
        if term.operands[0].kind is Kind.CONSTANT and term.operands[0].text == "e":
            return _exp(self.of(term.operands[1], values))
        base, exponent = self._each(term, values)
        if abs(exponent) > _LARGEST_EXPONENT and base:
            return _exp(exponent * mp.log(base))
        return base**exponent

    def _function(self, term: Term, values: Values) -> Number:
        arguments = self._each(term, values)
        if term.text in ("sinh", "cosh", "sech", "csch") and abs(arguments[0]) > _LARGEST_EXPONENT:
            arguments = [mp.sign(arguments[0]) * mp.inf]
        return (_FUNCTIONS.get(term.text) or getattr(mp, term.text))(*arguments)

    def _cases(self, term: Term, values: Values) -> Number:
        for result, test in zip(term.operands[::2], term.operands[1::2], strict=True):
            if self.of(test, values):
                return self.of(result, values)
        raise UndefinedError("none of the cases holds")

    def _all(self, term: Term, values: Values) -> bool:
        return all(self.of(test, values) for test in term.operands)

    def _relation(self, term: Term, values: Values) -> bool:
        left, right = self._each(term, values)
        return bool(_COMPARISONS[term.text](_total([left, -right]), 0))

    def _along(self, term: Term, values: Values) -> Callable[[Number], Number]:
        body, variable = term.operands[:2]
        return lambda point: self.of(body, {**values, variable.text: point})

    def _range(self, term: Term, values: Values) -> tuple[Number, Number]:
        lengths = {
            part.text: len(values[part.text])
            for part in term.operands[0].walk()
            if part.kind is Kind.ITEM and part.operands[0] == term.operands[1]
        }
        first, last = [self.of(limit, values) for limit in term.operands[2:]] or (1, max(lengths.values()))
        for text, length in lengths.items():
            if length != last - first + 1:
                raise CalculationError(
                    f"{text} has {length} values, but there are {mp.nstr(last - first + 1).removesuffix('.0')} terms."
                )
        return first, last

    def _terms(self, term: Term, values: Values, first: Number, last: Number) -> list[Number]:
        if last - first >= MAX_TERMS:
            raise CalculationError(f"A sum or product may have at most {MAX_TERMS:,} terms.")
        if last < first - 1:
            raise UndefinedError("a sum or product ends before it starts")
        return list(map(self._along(term, values), map(mp.mpf, range(_whole(first), _whole(last) + 1))))

    def _sum(self, term: Term, values: Values) -> Number:
        first, last = self._range(term, values)
        if mp.isinf(first) or mp.isinf(last):
            return series(self._along(term, values), first, last)
        return _total(self._terms(term, values, first, last))

    def _product(self, term: Term, values: Values) -> Number:
        first, last = self._range(term, values)
        if mp.isinf(last):
            factor = self._along(term, values)
            return mp.exp(series(lambda index: mp.log(mp.mpc(factor(index))), first, last))
        return mp.fprod(self._terms(term, values, first, last))

    def _integral(self, term: Term, values: Values) -> Number:
        return integral(self._along(term, values), *(self.of(limit, values) for limit in term.operands[2:]))

    def _derivative(self, term: Term, values: Values) -> Number:
        _, variable, order = term.operands
        return mp.diff(self._along(term, values), values[variable.text], _whole(self.of(order, values)))

    def _limit(self, term: Term, values: Values) -> Number:
        along, point = self._along(term, values), self.of(term.operands[2], values)
        sides = [-1] if term.text == "-" else [1] if term.text or mp.isinf(point) else [1, -1]
        with mp.workdps(250):
            steps = [side * mp.mpf(10) ** power for side in sides for power in (30, 45)]
            first, *others = [along(mp.sign(point) * step if mp.isinf(point) else point + 1 / step) for step in steps]
        if any(abs(other - first) > 1e-9 * max(1, abs(first)) for other in others):
            raise UnsettledError("the limit does not settle")
        return +others[-1] if abs(others[-1]) > 1e-12 else mp.zero


def _total(terms: list[Number]) -> Number:
    """What is left of a cancellation to the last digits is rounding."""
    total = mp.fsum(terms)
    return mp.zero if terms and abs(total) < mp.eps * 8 * max(map(abs, terms)) < mp.inf else total


def refuse_without_value(term: Term) -> None:
    """A vector, or an unknown function of a variable that moves, cannot be given one number."""
    for part in term.walk():
        if part.kind is Kind.NABLA or (part.kind is Kind.INTEGRAL and len(part.operands) == 2):
            raise CalculationError("It has a part with no one value.", Cause.UNSUPPORTED)
        if part.kind in (Kind.SUM, Kind.PRODUCT) and len(part.operands) == 2:
            raise CalculationError("It has a sum with no limits.", Cause.UNSUPPORTED)
