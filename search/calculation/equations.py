"""The one equation between numbers that a formula states, or the reason why it states none."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace

from extraction.tex.atoms import Atom, Line
from search.calculation import notation
from search.calculation.disguises import refuse_disguised
from search.calculation.glossary import Glossary, is_letter, is_scalar
from search.calculation.names import quantity
from search.calculation.notation import head, key, shown, split, unspaced
from search.calculation.statements import APPROXIMATE, DEFINED, EXACT, UPDATE, Statement, read_statements
from search.calculation.terms import INFINITY, ONE, CalculationError, Cause, Kind, Term, operation, signed
from search.language.concepts import Symbol

_CALCULUS = frozenset({Kind.DERIVATIVE, Kind.INTEGRAL, Kind.LIMIT})
_NOT_SCALAR = "Vectors, matrices and sets cannot be calculated with"


@dataclass(frozen=True, slots=True)
class Equation:
    left: Term
    right: Term
    is_approximate: bool = False
    conditions: tuple[Term, ...] = ()

    @property
    def difference(self) -> Term:
        return operation(Kind.ADD, self.left, operation(Kind.NEGATIVE, self.right))

    def branches(self) -> list["Equation"]:
        """One for each choice of its ± signs."""
        pairs = (pair.operands for pair in signed(operation(Kind.ADD, self.left, self.right)))
        return [replace(self, left=left, right=right) for left, right in pairs]

    @property
    def symbols(self) -> dict[str, Term]:
        """A field each, by TeX. One of kind ITEM takes a list of values."""
        return self.difference.symbols()


def read_equation(tex: str, symbols: Iterable[Symbol] = (), *, is_complete: bool = False, when: str = "") -> Equation:
    """`symbols` are those whose meaning is known; `is_complete` says that they are all, as in the handbook.

    Of several rows, the first is the equation. The rest, and the inequalities of `when`, are its conditions.
    """
    glossary = Glossary(symbols, is_complete=is_complete)
    if not (statements := read_statements(tex, glossary)):
        raise CalculationError("The formula is empty.", Cause.NOT_AN_EQUATION)
    equation = _equation(statements[0])
    conditions = statements[0].conditions()
    for clause in re.split(r";|(?<=\$),", when):
        if match := re.fullmatch(r"\s*\$([^$]+)\$\s*", clause):
            statements += read_statements(match[1], glossary)
    for other in statements[1:]:
        line = other.sides[0] + [
            atom for sign, side in zip(other.signs, other.sides[1:], strict=True) for atom in (Atom((sign,)), *side)
        ]
        conditions += replace(other, remarks=[line, *other.remarks]).conditions()
    testable = (test for test in conditions if _is_plain(test) and test.symbols().keys() <= equation.symbols.keys())
    return replace(equation, conditions=tuple(testable))


def _is_plain(term: Term) -> bool:
    return all(
        part.kind not in _CALCULUS | {Kind.SUM, Kind.PRODUCT, Kind.NABLA, Kind.EITHER_SIGN} for part in term.walk()
    )


def _equation(statement: Statement) -> Equation:
    """The first side, with the first that it equals and that has something to compute."""
    errors = []
    for place, sign in enumerate(statement.signs, 1):
        if sign not in EXACT | APPROXIMATE and (sign != UPDATE or place > 1):
            break
        if any(head(atom) == r"\arg" for atom in statement.sides[place - 1]):
            break
        _refuse_run_on(statement, place)
        try:
            equation = _pair(statement, statement.sides[place])
            return replace(equation, is_approximate=not APPROXIMATE.isdisjoint(statement.signs[:place]))
        except CalculationError as error:
            errors.append(error)
            if error.cause is Cause.NOT_SCALAR and re.fullmatch("[A-Z]", key(statement.sides[0])):
                break  # it has just been said to be a matrix
    if errors:
        raise next((error for error in errors if error.cause is Cause.NOT_SCALAR), errors[-1])
    raise CalculationError("The formula is not an equation.", Cause.NOT_AN_EQUATION)


def _refuse_run_on(statement: Statement, place: int) -> None:
    """In "y = 2x  x = 0, 1", the last x of the middle side begins a remark."""
    side = statement.sides[place]
    if place == len(statement.signs):
        return
    spaces = "".join(" " if not unspaced([atom]) else "x" for atom in side).strip()
    is_remark = statement.signs[place] not in EXACT | APPROXIMATE or re.fullmatch(
        r"[-\d. ]*", key(statement.sides[place + 1])
    )
    if "  " in spaces or (" " in spaces and is_remark):
        raise CalculationError(
            f"{shown(side)} is ambiguous: where does a condition begin? Put a comma.", Cause.AMBIGUOUS
        )


def _pair(statement: Statement, side: Line) -> Equation:
    if any(atom.symbol == notation.MODULO for line in (*statement.sides, *statement.remarks) for atom in line):
        raise CalculationError("Arithmetic modulo a number cannot be calculated with.", Cause.UNSUPPORTED)
    left, right = _left(statement), statement.read(side)
    arguments = left.mentions if left.kind is Kind.SYMBOL else frozenset()
    right = _computable(right, arguments | _outside_integrals(left) | _outside_integrals(right))
    if statement.signs[0] == UPDATE or (statement.signs[0] == DEFINED and left.text in right.symbols()):
        if left.kind is not Kind.SYMBOL:
            raise CalculationError("The formula is not an equation.", Cause.NOT_AN_EQUATION)
        left = replace(left, text=rf"{{{left.text}}}^{{\mathrm{{new}}}}")
    equation = Equation(left, right)
    refuse_disguised(equation.difference, statement.scope)
    if statement.signs[0] == r"\equiv" and left.kind is not Kind.SYMBOL:
        raise CalculationError("The sign ≡ is ambiguous: is it a congruence? If not, write =.", Cause.AMBIGUOUS)
    if (
        left.kind is Kind.SYMBOL
        and right.kind is Kind.SYMBOL
        and (left.text == right.text or re.search(r"[(\[]|\\frac", right.text))
    ):
        raise CalculationError(
            "The formula gives a quantity another name, and has nothing to compute.", Cause.FUNCTIONS
        )
    if not equation.symbols:
        raise CalculationError("The formula has no symbol to find.", Cause.NOT_AN_EQUATION)
    _refuse_stray_indexes(equation.difference)
    return equation


def _left(statement: Statement) -> Term:
    """Whatever names one number, such as E[X], MSE, or the integral that the right side gives, is one symbol."""
    line, scope = unspaced(statement.sides[0]), statement.scope
    try:
        term = statement.read(statement.sides[0])
    except CalculationError as error:
        is_name = bool(line) and (_is_called(line) or not split(line, {"+", "-", ",", r"\cdot", r"\dots"})[1])
        is_measure = _is_called(line) or key(line).startswith(("|", r"\|"))
        is_vector = not is_scalar(shown(line[:1] if _is_called(line) else line), None) or any(
            atom.rows for atom in line
        )
        if not is_name or is_vector or (error.cause is Cause.NOT_SCALAR and not is_measure):
            raise
        if not (is_measure or all(map(is_letter, line)) or head(line[0]) in ("", r"\sum", r"\int")):
            raise
        term = quantity(line, scope, scope.glossary.get(line[:1]) if _is_called(line) else None)
    if _is_called(line) and term.kind is Kind.FUNCTION and is_letter(line[0]) and not notation.word(head(line[0])):
        return quantity(line, scope, scope.glossary.get(line[:1]))
    if term.kind in _CALCULUS | {Kind.SUM, Kind.PRODUCT}:
        if not _is_scalar(term):
            raise CalculationError(f"{_NOT_SCALAR}.", Cause.NOT_SCALAR)
        is_data = term.kind in (Kind.SUM, Kind.PRODUCT) and any(
            term.operands[1].text in s.mentions for s in term.symbols().values()
        )
        if not is_data:
            return quantity(line, scope, None, term)
    return _computable(term, _outside_integrals(term))


def _is_called(line: Line) -> bool:
    """A name, then one bracket to the end."""
    start = next((place for place, atom in enumerate(line) if head(atom) in ("(", "[", r"\{")), 0)
    is_name = start > 0 and all(is_letter(atom) or head(atom) in (r"\det", r"\Pr") for atom in line[:start])
    return is_name and notation.closing(line, start) == len(line) - 1 and not line[-1].above


def _is_scalar(term: Term) -> bool:
    return all(part.kind is not Kind.NABLA and _is_scalar_symbol(part) for part in term.walk())


def _is_scalar_symbol(term: Term) -> bool:
    """P(A) and f(𝐱) are numbers, whatever is in the brackets."""
    return term.kind is not Kind.SYMBOL or is_scalar(re.split(r"[(\[]", term.text)[0], term.declared)


def _outside_integrals(term: Term) -> frozenset[str]:
    if term.kind is Kind.SYMBOL:
        return frozenset({term.text})
    operands = term.operands[2:] if term.kind is Kind.INTEGRAL else term.operands
    return frozenset().union(*map(_outside_integrals, operands))


def _computable(term: Term, fixed: frozenset[str]) -> Term:
    """`fixed` are the symbols that cannot be varying with the variable of an integral."""
    if term.kind is Kind.NABLA or not _is_scalar_symbol(term):
        raise CalculationError(f"{_NOT_SCALAR}{': ' + term.text if term.text else ''}.", Cause.NOT_SCALAR)
    if term.kind is Kind.SYMBOL:
        return term
    if term.kind is Kind.DERIVATIVE:
        if not _is_scalar(term):
            raise CalculationError(f"{_NOT_SCALAR}.", Cause.NOT_SCALAR)
        return Term(Kind.SYMBOL, term.text, (term,), term.mentions)
    if term.kind is Kind.LIMIT:
        raise CalculationError("A limit cannot be calculated with.", Cause.UNSUPPORTED)
    if term.kind in (Kind.SUM, Kind.PRODUCT):
        return _with_items(term.mapped(lambda operand: _computable(operand, fixed | {term.operands[1].text})))
    if term.kind is Kind.INTEGRAL:
        body, variable, *limits = term.operands
        if not limits:
            raise CalculationError("An integral with no limits has no one value.", Cause.FUNCTIONS)
        body = _computable(body, fixed | {variable.text})
        for text, symbol in body.symbols().items():
            if text != variable.text and (
                text not in fixed or variable.text[:1] in symbol.mentions or variable.text in symbol.mentions
            ):
                raise CalculationError(f"The integral needs {text} as a function of {variable.text}.", Cause.FUNCTIONS)
        return replace(term, operands=(body, variable, *(_computable(limit, fixed) for limit in limits)))
    return term.mapped(lambda operand: _computable(operand, fixed))


def _with_items(series: Term) -> Term:
    """Each symbol that mentions the index becomes a list, with a value for each term."""
    body, index, *limits = series.operands
    first, letters = limits[0] if limits else ONE, _index_letters(index)
    if series.kind is Kind.PRODUCT and not limits and index.text in body.symbols():
        raise CalculationError(f"The product does not say which values {index.text} takes.", Cause.UNSUPPORTED)
    if not limits and index.text in body.symbols():  # in Σ x p(x), x is a list, and the count needs another name
        index = replace(index, text=index.text + ",")

    def listed(term: Term) -> Term:
        if term.kind is Kind.ITEM and (letters & term.mentions or index.text in term.operands[1].symbols()):
            raise CalculationError(f"{term.text} would need a table of values.", Cause.NOT_SCALAR)
        if term.kind is Kind.SYMBOL and (letters & term.mentions or (term.text in letters and not limits)):
            if INFINITY in series.walk():
                raise CalculationError(f"{term.text} would need endlessly many values.", Cause.FUNCTIONS)
            return replace(term, kind=Kind.ITEM, operands=(index, first))
        return term if term.kind in (Kind.SYMBOL, Kind.ITEM) else term.mapped(listed)

    if not any(letters & {text, *symbol.mentions} for text, symbol in body.symbols().items()):
        raise CalculationError(f"The terms do not show how they vary with {index.text}.", Cause.AMBIGUOUS)
    return replace(series, operands=(listed(body), index, *limits))


def _index_letters(index: Term) -> frozenset[str]:
    """A sum over i, j runs through one list of pairs."""
    return frozenset(filter(None, index.text.split(",")))


def _refuse_stray_indexes(term: Term) -> None:
    """The b_i of Σ a_i + b_i was meant to be inside the sum."""
    series = (part for part in term.walk() if part.kind in (Kind.SUM, Kind.PRODUCT))
    indexes = {letter for part in series for letter in _index_letters(part.operands[1])}
    items = {(part.text, part.operands[1]) for part in term.walk() if part.kind is Kind.ITEM}
    if len(items) > len(dict(items)):
        raise CalculationError("One list is summed from two different starts.", Cause.UNSUPPORTED)

    def visit(part: Term, bound: frozenset[str]) -> None:
        if part.kind is Kind.SYMBOL and (({part.text} | part.mentions) & indexes) - bound:
            raise CalculationError(f"{part.text} is ambiguous: is it inside the sum? Add brackets.", Cause.AMBIGUOUS)
        inner = bound | _index_letters(part.operands[1]) if part.kind in (Kind.SUM, Kind.PRODUCT) else bound
        for operand in part.operands if part.kind not in (Kind.SYMBOL, Kind.ITEM) else ():
            visit(operand, inner)

    left, right = term.operands
    visit(right, frozenset())
    if left.kind is not Kind.SYMBOL or left.text in dict(items):
        visit(left, frozenset())
