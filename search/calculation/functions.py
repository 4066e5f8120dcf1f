"""Reads a named function and its argument, which often has no brackets."""

import re
from dataclasses import replace
from typing import TYPE_CHECKING

from extraction.tex.atoms import Line
from extraction.tex.vocabulary import FUNCTIONS, commands
from search.calculation import operators
from search.calculation.glossary import is_letter, means
from search.calculation.names import ambiguous, quantity
from search.calculation.notation import LEFT_BAR, head, key, shown, split, word
from search.calculation.terms import PI, CalculationError, Cause, Kind, Term, function, operation
from search.language.concepts import Symbol

if TYPE_CHECKING:
    from search.calculation.grammar import Expression

CIRCULAR = frozenset({"sin", "cos", "tan", "cot", "sec", "csc"})
INVERSE_CIRCULAR = frozenset({"asin", "acos", "atan", "acot", "asec", "acsc", "atan2"})
# A bare log is natural in statistics, decimal in chemistry and binary in computing, so its base is asked for.
BASE = Term(Kind.SYMBOL, r"\mathrm{base}", declared=Symbol(r"\mathrm{base}", "base of the logarithm", "対数の底"))

_HYPERBOLIC = frozenset({"sinh", "cosh", "tanh", "coth", "sech", "csch"})
_NAMES = {name: name for name in (*CIRCULAR, *_HYPERBOLIC, "exp", "ln", "log", "erf", "erfc", "max", "min")}
_NAMES |= {prefix + name: "a" + name for name in CIRCULAR | _HYPERBOLIC for prefix in ("arc", "ar", "a")}
_NAMES |= {"cosec": "csc", "lg": "log", "sgn": "sign", "sign": "sign", "gcd": "gcd", "lcm": "lcm", "atan2": "atan2"}
_COUNTS = {"max": range(2, 99), "min": range(2, 99), "gcd": range(2, 99), "lcm": range(2, 99), "atan2": range(2, 3)}
_ANGLES = commands("theta vartheta phi varphi psi alpha beta gamma") | {"x", "y", "z", "A", "B", "C"}
# By letter: the function, its number of arguments, and what a declared meaning must say.
_SPECIAL = {
    r"\Gamma": ("gamma", 1, "gamma function"),
    "B": ("beta", 2, r"(?<!incomplete )beta function"),
    r"\Phi": (
        "normal",
        1,
        r"standard normal.*(?:distribution function|cdf)|(?:distribution function|cdf).*standard normal",
    ),
    r"\psi": ("digamma", 1, "digamma"),
    r"\zeta": ("zeta", 1, "zeta function"),
}
_SPECIAL["N"] = _SPECIAL[r"\Phi"]


def is_named(cursor: "Expression") -> bool:
    return word(cursor.next()) in _NAMES and not means(
        cursor.scope.glossary.get(cursor.line[cursor.place :][:1]), "^(?!.*function)"
    )


def special(cursor: "Expression", name: Line, brackets: Line) -> Term | None:
    """Γ is the gamma function unless it is said not to be; the other letters only if they are said to be theirs."""
    if key(name) not in _SPECIAL:
        return None
    (known, count, meaning), declared = _SPECIAL[key(name)], cursor.scope.glossary.get(name)
    parts = split(brackets[1:-1], {","})[0]
    if len(parts) != count or not (means(declared, meaning) or (known == "gamma" and not declared)):
        return None
    return cursor.raised(function(known, *map(cursor.read, parts)), brackets[-1])


def call(cursor: "Expression") -> Term:
    start, [atom] = cursor.place, cursor.take()
    written = word(head(atom)) or head(atom)[1:]
    if written == "lim":
        return operators.limit(cursor, atom)
    if written in ("Pr", "det", "dim", "deg") and cursor.next():
        cursor.brackets() if cursor.next() in ("(", "[", r"\{") else cursor.take()
        if cursor.line[cursor.place - 1].above or (
            written != "Pr" and cursor.is_adjacent and cursor.next() not in FUNCTIONS
        ):
            raise ambiguous(cursor.line[start : cursor.place + 1], f"what does {written} apply to?")
        return quantity(cursor.line[start : cursor.place], cursor.scope)
    if written not in _NAMES or (atom.below and written != "log"):
        raise CalculationError(f"{shown([atom])} cannot be calculated with.", Cause.UNSUPPORTED)
    name, power = _NAMES[written], atom.above or []
    if key(power) == "- 1" and name in CIRCULAR | _HYPERBOLIC:
        name, power = "a" + name, []
    elif power and not re.fullmatch(r"[\d ]+|[a-z](?: [-+] \d)?|2 [a-z](?: [-+] \d)?", key(power)):
        raise ambiguous([atom], "is the superscript a power?")
    arguments, outer = _arguments(cursor, name, start)
    if len(arguments) not in _COUNTS.get(name, range(1, 2)):
        raise CalculationError(f"{written} cannot be taken of {len(arguments)} arguments here.", Cause.UNSUPPORTED)
    if name == "log":
        arguments.append(cursor.read(atom.below) if atom.below else BASE)
    return cursor.power(cursor.power(function(name, *arguments), power), outer)


def _arguments(cursor: "Expression", name: str, start: int) -> tuple[list[Term], Line]:
    """The arguments, and any power of the result."""
    scope = replace(cursor.scope, is_exponent=name == "exp")
    if cursor.next() not in ("(", "[", r"\{") or cursor.scope.glossary.longest_at(cursor.line, cursor.place) > 1:
        return [_bare_argument(cursor, name, start)], []
    first, *inside, last = cursor.brackets()
    if head(first) == "[" and len(inside) == 1 and word(head(inside[0])):
        cursor.place = start + 1
        return [_bare_argument(cursor, name, start)], []
    seen = cursor.line[start : cursor.place + 1]
    if last.below or cursor.next() == "!" or (last.above and name not in _COUNTS):
        raise ambiguous(seen, "does what follows the bracket belong to the argument? Add brackets.")
    is_compound = bool(split(inside[1:], {"+", "-"})[1])
    if name in CIRCULAR and is_compound and cursor.is_adjacent and cursor.next() in _ANGLES | {r"\pi", "t", r"\omega"}:
        raise ambiguous(seen, "is the last factor part of the angle? Add brackets.")
    return [cursor.read(part, scope) for part in split(inside, {","})[0]], last.above or []


def _bare_argument(cursor: "Expression", name: str, start: int) -> Term:
    """By custom, sin 2πft takes every factor; but sin θ v or ln a b may not be meant so."""
    is_negative = cursor.next() == "-" and bool(cursor.take())
    first, factors = cursor.next(), [cursor.factor()]
    while cursor.is_adjacent and cursor.next() not in FUNCTIONS and not is_named(cursor):
        if operators.is_differential(cursor, certainly=True):
            break
        atom, last = cursor.line[cursor.place], factors[-1]
        is_coefficient = last.kind is Kind.NUMBER or last == PI
        if name in CIRCULAR | _HYPERBOLIC and not is_coefficient:
            is_letter_coefficient = last.kind is Kind.SYMBOL and last.text.partition("_")[0] not in _ANGLES
            is_rate = last.text in (r"\alpha", r"\beta", r"\gamma") and head(atom) in ("x", "t")
            is_coefficient = is_letter_coefficient or is_rate or (first == r"\frac" and PI in last.walk())
        is_plain = is_letter(atom) and not (head(atom) == "e" and atom.above)
        if not is_coefficient or not (is_plain or (last.kind is Kind.NUMBER and head(atom) in ("|", LEFT_BAR))):
            raise ambiguous(cursor.line[start : cursor.place + 1], "where does the argument end? Add brackets.")
        factors.append(cursor.factor())
    if cursor.next() == "/" and cursor.next(1) not in FUNCTIONS:
        raise ambiguous(cursor.line[start : cursor.place + 2], "is the slash inside the argument? Add brackets.")
    argument = operation(Kind.MULTIPLY, *factors)
    return operation(Kind.NEGATIVE, argument) if is_negative else argument
