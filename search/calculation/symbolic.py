"""A term as a SymPy expression. It is built from the tree, so SymPy never reads any text."""

from collections.abc import Mapping
from fractions import Fraction
from typing import Any

import sympy

from search.calculation.terms import CalculationError, Cause, Kind, Term

Expression = Any  # SymPy has no types
_CONSTANTS = {"pi": sympy.pi, "e": sympy.E, "i": sympy.I, "infinity": sympy.oo, "degree": sympy.pi / 180}
_RELATIONS = {"=": sympy.Eq, "<": sympy.Lt, ">": sympy.Gt, r"\leq": sympy.Le, r"\geq": sympy.Ge, r"\neq": sympy.Ne}
_FUNCTIONS = {
    "abs": sympy.Abs,
    "max": sympy.Max,
    "min": sympy.Min,
    "ln": sympy.log,
    "normal": lambda x: sympy.erfc(-x / sympy.sqrt(2)) / 2,
    "root": lambda x, n: sympy.sign(x) * sympy.Abs(x) ** (1 / n) if n.is_odd else x ** (1 / n),
    # SymPy's own would take the symbols for polynomials, with no common factor.
    "gcd": type("gcd", (sympy.Function,), {}),
    "lcm": type("lcm", (sympy.Function,), {}),
}


def to_sympy(term: Term, symbols: Mapping[str, Expression]) -> Expression:
    """`symbols` has each symbol's expression by its TeX, an IndexedBase for a list, and each index and variable."""
    if term.kind is Kind.SYMBOL:
        return symbols[term.text]
    parts = [to_sympy(operand, symbols) for operand in term.operands]
    match term.kind:
        case Kind.NUMBER:
            return sympy.Rational(*Fraction(term.text).as_integer_ratio())
        case Kind.CONSTANT:
            return _CONSTANTS[term.text]
        case Kind.ITEM:
            return symbols[term.text][parts[0] - parts[1]]
        case Kind.ADD:
            return sympy.Add(*parts)
        case Kind.NEGATIVE:
            return -parts[0]
        case Kind.MULTIPLY:
            return sympy.Mul(*parts)
        case Kind.DIVIDE:
            return parts[0] / parts[1]
        case Kind.POWER:
            return parts[0] ** parts[1]
        case Kind.FUNCTION:
            return (_FUNCTIONS.get(term.text) or getattr(sympy, term.text))(*parts)
        case Kind.SUM | Kind.PRODUCT | Kind.INTEGRAL:
            limits = parts[2:] or [1, symbols[count_of(term)]]
            operator = {Kind.SUM: sympy.Sum, Kind.PRODUCT: sympy.Product, Kind.INTEGRAL: sympy.Integral}[term.kind]
            return operator(parts[0], (parts[1], *limits))
        case Kind.CASES:
            return sympy.Piecewise(*zip(parts[::2], parts[1::2], strict=True))
        case Kind.ALL:
            return sympy.And(*parts)
        case Kind.RELATION:
            return _RELATIONS[term.text](*parts)
    raise CalculationError(f"SymPy is not given a term of the kind {term.kind}.", Cause.UNSUPPORTED)


def count_of(series: Term) -> str:
    """The name of the number of terms of a sum that has no limits."""
    return f"count_{series.operands[1].text}"
