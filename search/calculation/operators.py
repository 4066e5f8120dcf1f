"""Reads what has a variable or a condition of its own: sums, integrals, derivatives, limits and cases."""

import re
from dataclasses import replace
from typing import TYPE_CHECKING

from extraction.tex.atoms import Atom, Line, written
from search.calculation import notation
from search.calculation.glossary import is_letter
from search.calculation.names import ambiguous, quantity, variable
from search.calculation.notation import UPRIGHT_D, head, key, shown, split, unspaced
from search.calculation.terms import ONE, CalculationError, Cause, Kind, Term, operation
from search.language.concepts import Symbol

if TYPE_CHECKING:
    from search.calculation.grammar import Expression

COMPARISONS = frozenset({"=", "<", ">", r"\leq", r"\geq", r"\neq"})
_D = ("d", UPRIGHT_D, r"\partial")
_INTEGRALS = (r"\int", r"\oint")
_TIME = Term(Kind.SYMBOL, "t", declared=Symbol("t", unit="s"))
_DOTS = {r"\dot": 1, r"\ddot": 2, r"\dddot": 3}


def operator(cursor: "Expression") -> Term | None:
    token = cursor.next()
    if token in (r"\sum", r"\prod"):
        return _series(cursor)
    if token in _INTEGRALS:
        return _integral(cursor)
    if token == r"\frac":
        return _derivative(cursor)
    if token == r"\nabla":
        [atom] = cursor.take()
        return cursor.power(operation(Kind.NABLA, *([cursor.read(atom.below)] if atom.below else [])), atom.above or [])
    if not is_differential(cursor):
        return None
    if not is_differential(cursor, certainly=True) and not cursor.scope.glossary.is_complete:
        pairs = re.findall(r"(?<!\S)(?<!_ { )d (?:[A-Za-z]|\\[a-zA-Z]+)(?!\S)", cursor.scope.whole)
        if len(pairs) < 2:
            raise ambiguous(cursor.take(2), r"is d a differential or a factor? For a product, write \cdot.")
    sign, atom = cursor.take(2)
    is_named = any(part.symbol == r"\prime" for part in atom.above or ())
    name = atom if is_named else replace(atom, above=None)
    differential = quantity([sign, name], cursor.scope, None, variable([name], cursor.scope))
    return cursor.power(differential, [] if is_named else atom.above or [])


def is_differential(cursor: "Expression", *, certainly: bool = False, ahead: int = 0) -> bool:
    place = cursor.place + ahead
    if place + 1 >= len(cursor.line) or not is_letter(cursor.line[place + 1]):
        return False
    sign = cursor.line[place].symbol
    if sign != "d" or place + 1 in cursor.spaced:
        return sign in _D[1:]
    return cursor.scope.is_integrand or not (certainly or cursor.scope.glossary.of_letter("d"))


def _series(cursor: "Expression") -> Term:
    [atom] = cursor.take()
    kind, (parts, _) = Kind.SUM if head(atom) == r"\sum" else Kind.PRODUCT, split(unspaced(atom.below or []), {"="})
    if not parts[0]:
        indexes = set(re.findall(r"_ { ([ijkn]) }", key(cursor.line[cursor.place :])))
        if (
            not indexes
            and atom.symbol
            and cursor.next()
            and is_letter(cursor.line[cursor.place])
            and cursor.next(1) in ("", "+", "-")
        ):
            name = [atom, *cursor.take()]  # ΣF, the total, is given as one number
            return quantity(name, cursor.scope, None, cursor.read(name[1:]))
        if len(indexes) != 1:
            raise ambiguous(cursor.line[cursor.place - 1 :], "what does it run over? Give it an index.")
        parts = [[Atom((indexes.pop(),))]]
    if len(parts) > 2 or (len(parts) == 2) != bool(atom.above):
        raise CalculationError(f"The limits of {shown([atom])} cannot be read.", Cause.UNSUPPORTED)
    if not atom.above:  # the lists that the user gives say which values a membership or a condition lets in
        parts[0] = split(parts[0], {r"\in", ":"})[0][0]
    letters = [variable(part, cursor.scope) for part in (split(parts[0], {","})[0] if not atom.above else parts[:1])]
    index = replace(letters[0], text=",".join(letter.text for letter in letters))
    limits = [cursor.read(parts[1]), cursor.read(atom.above)] if atom.above else []
    ahead = (other for other in cursor.line[cursor.place + 1 :] if head(other) in (r"\sum", r"\prod"))
    is_repeated = any(key((other.below or parts[0])[:1]) == key(parts[0]) for other in ahead)
    start, outer = cursor.place, cursor.scope
    cursor.scope = replace(outer, bound=outer.bound | {letter.text for letter in letters})
    is_negative = cursor.next() == "-" and bool(cursor.take())
    body = cursor.product(frozenset({r"\sum", r"\prod"} if is_repeated else ()))
    cursor.scope = outer
    if kind is Kind.PRODUCT and body.kind is Kind.MULTIPLY and not body.operands[-1].depends_on(index):
        raise ambiguous(cursor.line[start - 1 : cursor.place], "is the last factor inside the product? Add brackets.")
    return operation(kind, operation(Kind.NEGATIVE, body) if is_negative else body, index, *limits)


def _integral(cursor: "Expression") -> Term:
    [atom] = cursor.take()
    is_multiple = bool(atom.symbol) and cursor.next() in _INTEGRALS
    while atom.symbol and cursor.next() in _INTEGRALS:
        [atom] = cursor.take()
    outer, start, nested = cursor.scope, cursor.place, 0
    cursor.scope = replace(outer, is_integrand=True)
    for ahead in notation.outermost(cursor.line[start:]):
        nested += cursor.next(ahead) in _INTEGRALS
        nested -= is_differential(cursor, ahead=ahead) or _over_differential(cursor, start + ahead) is not None
        if nested < 0:
            break
    else:
        raise CalculationError("An integral has no differential.", Cause.UNSUPPORTED)
    end = start + ahead
    line = cursor.between(start, end)
    if fraction := _over_differential(cursor, end):
        line, name, cursor.place = [*line, fraction[0]], fraction[1], end + 1
    else:
        name, cursor.place = cursor.line[end + 1], end + 2
    if not line and cursor.next() not in ("", "+", "-") and not is_differential(cursor):
        raise ambiguous(cursor.line[start - 1 :], "where does the integrand end? Put the differential last.")
    variables = [variable([name], outer)]
    while is_multiple and is_differential(cursor):
        variables.append(variable(cursor.take(2)[1:], outer))
    line = line[:-1] if line and line[-1].symbol in (r"\cdot", r"\times") else line
    term = cursor.read(line, cursor.scope.binding(variables[0])) if unspaced(line) else ONE
    cursor.scope = outer
    if atom.below and atom.above and not is_multiple and head(atom) == r"\int":
        return operation(Kind.INTEGRAL, term, variables[0], cursor.read(atom.below), cursor.read(atom.above))
    for each in variables:
        term = Term(Kind.INTEGRAL, "" if atom.symbol == r"\int" and not is_multiple else "region", (term, each))
    return term


def _over_differential(cursor: "Expression", place: int) -> tuple[Atom, Atom] | None:
    """A fraction such as x dx / (1 + x), as the fraction without its differential, and the variable."""
    atom = cursor.line[place]
    if head(atom) != r"\frac" or atom.above:
        return None
    above, below = notation.arguments(atom)
    if (
        len(above) < 2
        or above[-2].symbol not in _D[:2]
        or not is_letter(above[-1])
        or not below
        or head(below[0]) in _D
    ):
        return None
    rest = above[:-2] if unspaced(above[:-2]) else [Atom(("1",))]
    return Atom((r"\frac", "{", *written(rest), "}", "{", *written(below), "}")), above[-1]


def _derivative(cursor: "Expression") -> Term | None:
    start, atom = cursor.place, cursor.line[cursor.place]
    above, below = map(unspaced, notation.arguments(atom))
    if not above or len(below) < 2 or head(above[0]) not in _D or below[0].symbol not in _D or not is_letter(below[1]):
        return None
    if above[0].below or split(above + below, {"/", "+", "-"})[1]:
        return None
    cursor.take()
    if len(above) > 1:
        body = cursor.read(above[1:])
    elif atom.symbol or not (atom.above or atom.below):
        is_enclosed = cursor.next() in ("(", "[", r"\{")
        body = cursor.product()
        if is_enclosed and body.kind is Kind.MULTIPLY and notation.closing(cursor.line, start + 1) + 1 < cursor.place:
            raise ambiguous(cursor.line[start : cursor.place], "how far does the derivative reach? Add brackets.")
    else:
        raise cursor.unreadable(-1)
    name = [replace(atom, above=None), *cursor.line[start + 1 : cursor.place]]
    orders = []
    for *first, last in split(below, _D)[0][1:] if all(split(below, _D)[0][1:]) else [below]:
        is_primed = any(part.symbol == r"\prime" for part in last.above or ())
        order = cursor.read(last.above) if last.above and not is_primed else ONE
        by = variable([*first, last if is_primed else replace(last, above=None)], cursor.scope)
        body = Term(Kind.DERIVATIVE, shown(name), (body, by, order), quantity(name, cursor.scope).mentions)
        orders.append(order.text)
    total = key(above[0].above or []) or "1"
    if total.isdigit() and all(map(str.isdigit, orders)) and int(total) != sum(map(int, orders)):
        raise CalculationError(f"The orders above and below {shown([atom])} differ.", Cause.UNSUPPORTED)
    return cursor.power(body, atom.above or [])


def slashed(cursor: "Expression", above: list[Term], below: list[Term], start: int) -> Term | None:
    """dy/dx."""
    if len(above) != 1 or not all(
        term.kind is Kind.SYMBOL and term.operands and term.text.startswith(("d", r"\partial"))
        for term in above + below
    ):
        return None
    name = cursor.line[start : cursor.place]
    operands = (above[0].operands[0], below[0].operands[0], ONE)
    return Term(Kind.DERIVATIVE, shown(name), operands, quantity(name, cursor.scope).mentions)


def dotted(cursor: "Expression", name: Line) -> list[Term]:
    """What gives a dotted letter its dimension."""
    order = _DOTS.get(head(name[0]))
    if not order or len(name) > 1:
        return []
    inner = notation.arguments(name[0])[0]
    if len(inner) != 1:
        raise CalculationError(f"{shown(name)} cannot be calculated with.", Cause.UNSUPPORTED)
    body = variable([replace(inner[0], below=inner[0].below or name[0].below)], cursor.scope)
    return [operation(Kind.DERIVATIVE, body, _TIME, Term(Kind.NUMBER, str(order)))]


def limit(cursor: "Expression", atom: Atom) -> Term:
    parts, _ = split(unspaced(atom.below or []), {r"\to"})
    if len(parts) != 2 or not parts[1]:
        raise CalculationError(f"{shown([atom])} cannot be calculated with.", Cause.UNSUPPORTED)
    index, (*first, last) = variable(parts[0], cursor.scope), parts[1]
    side = key(last.above or []) if key(last.above or []) in ("+", "-") else ""
    point = cursor.read([*first, replace(last, above=None) if side else last])
    if not side and key(parts[1]) in ("+ 0", "- 0"):
        side = head(first[0])
    outer, cursor.scope = cursor.scope, cursor.scope.binding(index)
    body = cursor.product(frozenset({r"\lim"}))
    cursor.scope = outer
    return Term(Kind.LIMIT, side, (body, index, point))


def cases(cursor: "Expression") -> Term:
    _, table = cursor.take(2)
    if cursor.next():
        raise cursor.unreadable(-1)
    operands: list[Term] = []
    filler = (notation.PROSE, notation.GAP, notation.WIDE_GAP, ",", ".", ";", ":")
    for row in table.rows or ():
        cells = [cell for cell in (_stripped(cell, filler) for cell in row) if cell]
        if len(cells) < 2:
            raise CalculationError("Each of the cases needs a value and a condition.", Cause.UNSUPPORTED)
        test = [atom for cell in cells[1:] for atom in cell]
        is_rest = [atom.symbol for atom in test] == [notation.OTHERWISE]
        operands += cursor.read(cells[0]), operation(Kind.ALL) if is_rest else condition(cursor, test)
    return operation(Kind.CASES, *operands)


def _stripped(line: Line, filler: tuple[str, ...]) -> Line:
    places = [place for place, atom in enumerate(line) if atom.symbol not in filler]
    return line[places[0] : places[-1] + 1] if places else []


def condition(cursor: "Expression", line: Line) -> Term:
    """A chain of comparisons, such as a ≤ x < b."""
    if head(line[0]) == "(" and notation.closing(line, 0) == len(line) - 1 and line[-1].symbol:
        line = line[1:-1]
    parts, signs = split(line, COMPARISONS)
    if not signs:
        raise CalculationError(f"The condition {shown(line)} cannot be tested.", Cause.UNSUPPORTED)
    sides = list(map(cursor.read, parts))
    return operation(Kind.ALL, *(Term(Kind.RELATION, sign, (*sides[at : at + 2],)) for at, sign in enumerate(signs)))
