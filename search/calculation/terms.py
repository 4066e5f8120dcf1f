"""A formula as arithmetic: what each part of it computes."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from enum import StrEnum, auto
from typing import Any

from search.language.concepts import Symbol

Number = Any  # mpmath has no types


class Cause(StrEnum):
    NOT_AN_EQUATION = "not an equation"
    NOT_SCALAR = "not scalar"
    FUNCTIONS = "about unknown functions"
    AMBIGUOUS = "ambiguous"
    UNSUPPORTED = "unsupported"
    VALUES = "values"


class CalculationError(Exception):
    """The message says, for the user, why there is no number."""

    def __init__(self, message: str, cause: Cause = Cause.VALUES) -> None:
        super().__init__(message)
        self.cause = cause


class UndefinedError(ArithmeticError):
    """The term has no value here. The message says why."""


class UnsettledError(UndefinedError):
    """It may have a value, but the approximations do not agree on it."""


class Kind(StrEnum):
    """After each kind, its operands."""

    NUMBER = auto()
    SYMBOL = auto()  # none, or what gives it a dimension
    ITEM = auto()  # a symbol with a value for each term of a sum: the index, its first value
    CONSTANT = auto()  # pi, e, i, infinity, degree
    ADD = auto()
    NEGATIVE = auto()
    EITHER_SIGN = auto()
    MULTIPLY = auto()
    DIVIDE = auto()
    POWER = auto()
    FUNCTION = auto()
    SUM = auto()  # body, index, and perhaps first, last
    PRODUCT = auto()
    INTEGRAL = auto()  # body, variable, and perhaps from, to
    DERIVATIVE = auto()  # body, variable, order
    LIMIT = auto()  # body, variable, point; the text is the side
    CASES = auto()  # value, condition, value, condition...
    RELATION = auto()
    ALL = auto()  # conditions that hold together; none for "otherwise"
    NABLA = auto()


BINDERS = frozenset({Kind.SUM, Kind.PRODUCT, Kind.INTEGRAL, Kind.LIMIT})


@dataclass(frozen=True, slots=True)
class Term:
    """`text` is a number's digits, a function's name, or the TeX of a symbol or a derivative.

    `mentions` are the letters in a symbol's scripts and brackets, on which it may depend.
    """

    kind: Kind
    text: str = ""
    operands: tuple["Term", ...] = ()
    mentions: frozenset[str] = field(default=frozenset(), compare=False)
    declared: Symbol | None = field(default=None, compare=False)

    def walk(self) -> Iterator["Term"]:
        yield self
        for operand in self.operands if self.kind is not Kind.SYMBOL else ():
            yield from operand.walk()

    def mapped(self, change: Callable[["Term"], "Term"]) -> "Term":
        return replace(self, operands=tuple(map(change, self.operands)))

    def symbols(self) -> dict[str, "Term"]:
        """Those that need a value, in the order written."""
        if self.kind in (Kind.SYMBOL, Kind.ITEM):
            return {self.text: self}
        parts = [operand.symbols() for operand in self.operands]
        if self.kind in BINDERS and (self.kind is not Kind.INTEGRAL or len(self.operands) > 2):
            parts[0].pop(self.operands[1].text, None)
            del parts[1]
        return {text: symbol for part in parts for text, symbol in part.items()}

    def depends_on(self, variable: "Term") -> bool:
        """As far as the writing shows."""
        return any(text == variable.text or variable.text in symbol.mentions for text, symbol in self.symbols().items())


def number(value: int | str) -> Term:
    return Term(Kind.NUMBER, str(value))


def operation(kind: Kind, *operands: Term) -> Term:
    return operands[0] if kind in (Kind.ADD, Kind.MULTIPLY) and len(operands) == 1 else Term(kind, "", operands)


def function(name: str, *arguments: Term) -> Term:
    return Term(Kind.FUNCTION, name, arguments)


def signed(term: Term) -> list[Term]:
    """The term with every upper sign of ± and ∓, then with every lower one, if it has any."""

    def chosen(part: Term, is_upper: bool) -> Term:
        part = part.mapped(lambda operand: chosen(operand, is_upper))
        if part.kind is not Kind.EITHER_SIGN:
            return part
        return part.operands[0] if is_upper else operation(Kind.NEGATIVE, *part.operands)

    if all(part.kind is not Kind.EITHER_SIGN for part in term.walk()):
        return [term]
    return [chosen(term, True), chosen(term, False)]


ONE, TWO = number(1), number(2)
PI, EULER, IMAGINARY, INFINITY, DEGREE = (Term(Kind.CONSTANT, name) for name in ("pi", "e", "i", "infinity", "degree"))
