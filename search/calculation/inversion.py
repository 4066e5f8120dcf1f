"""Rearranges an equation for a symbol, by undoing one operation after another."""

from dataclasses import dataclass, field

from search.calculation.dimensions import fraction
from search.calculation.terms import EULER, ONE, PI, TWO, Kind, Term, function, number, operation

_INVERSES = {"exp": "ln", "ln": "exp", "sinh": "asinh", "tanh": "atanh", "erf": "erfinv"}
_INVERSES |= {"a" + name: name for name in ("sin", "cos", "tan", "sinh", "cosh", "tanh")}
_RECIPROCALS = {"sec": "cos", "csc": "sin", "cot": "tan"}


@dataclass(slots=True)
class Inversion:
    """`rest` equals one of `targets`. It is the symbol itself, unless that stands in two places or cannot be freed.

    Squaring and the like let false targets in, so each must be tried in the equation.
    """

    rest: Term
    targets: list[Term] = field(default_factory=list)
    is_periodic: bool = False


def invert(left: Term, right: Term, symbol: str, *, is_exhaustive: bool = True) -> Inversion:
    """Unless it `is_exhaustive`, a power that is no written number is taken to have a positive base."""
    if symbol in right.symbols():
        left, right = (right, left) if symbol not in left.symbols() else (_minus(left, right), number(0))
    inversion = Inversion(left, [right])
    while inversion.rest.kind is not Kind.SYMBOL:
        term = inversion.rest
        places = [place for place, operand in enumerate(term.operands) if symbol in operand.symbols()]
        if len(places) != 1:
            break
        targets = [new for old in inversion.targets for new in _undone(term, places[0], old, is_exhaustive)]
        if not targets or len(targets) > 64:
            break
        is_periodic = term.kind is Kind.FUNCTION and _RECIPROCALS.get(term.text, term.text) in ("sin", "cos", "tan")
        inversion = Inversion(term.operands[places[0]], targets, inversion.is_periodic or is_periodic)
    return inversion


def _minus(left: Term, right: Term) -> Term:
    return operation(Kind.ADD, left, operation(Kind.NEGATIVE, right))


def _over(above: Term, below: Term) -> Term:
    return operation(Kind.DIVIDE, above, below)


def _either(term: Term) -> list[Term]:
    return [term, operation(Kind.NEGATIVE, term)]


def _undone(term: Term, place: int, target: Term, is_exhaustive: bool) -> list[Term]:
    others = [*term.operands[:place], *term.operands[place + 1 :]]
    match term.kind:
        case Kind.ADD:
            return [_minus(target, operation(Kind.ADD, *others))]
        case Kind.NEGATIVE:
            return [operation(Kind.NEGATIVE, target)]
        case Kind.MULTIPLY:
            return [_over(target, operation(Kind.MULTIPLY, *others))]
        case Kind.DIVIDE:
            return [_over(others[0], target) if place else operation(Kind.MULTIPLY, target, others[0])]
        case Kind.POWER if place:
            parts = (target, others[0])
            logs = [function("ln", function("abs", part) if is_exhaustive else part) for part in parts]
            return [logs[0] if others[0] == EULER else _over(*logs)]
        case Kind.POWER if is_exhaustive:
            return _either(operation(Kind.POWER, function("abs", target), _over(ONE, others[0])))
        case Kind.POWER:
            root, degree = function("root", target, others[0]), fraction(others[0])
            return _either(root) if degree is not None and degree % 2 == 0 else [root]
        case Kind.FUNCTION:
            return _unapplied(term.text, place, target, others)
    return []


def _unapplied(name: str, place: int, target: Term, others: list[Term]) -> list[Term]:
    if name == "cot":
        return [_minus(_over(PI, TWO), function("atan", target))]
    if name in _RECIPROCALS:
        name, target = _RECIPROCALS[name], _over(ONE, target)
    match name:
        case "sin":
            return [function("asin", target), _minus(PI, function("asin", target))]
        case "cos" | "cosh":
            return _either(function("a" + name, target))
        case "tan":
            return [function("atan", target)]
        case "abs":
            return _either(target)
        case "sqrt" | "root" if not place:
            return [operation(Kind.POWER, target, others[0] if others else TWO)]
        case "log":
            return [operation(Kind.POWER, others[0], _over(ONE, target) if place else target)]
    return [function(_INVERSES[name], target)] if name in _INVERSES else []
