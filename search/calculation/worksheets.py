"""A stated formula made ready to fill in, and the work that a limited process does on it."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from search.calculation.answers import Answer, Plot, calculate, open_symbols, plot
from search.calculation.disguises import CapitalsError
from search.calculation.equations import Equation, read_equation
from search.calculation.names import GIVEN
from search.calculation.terms import CalculationError, Kind
from search.language.concepts import Formula, Symbol

_CAPITAL = re.compile(r"(?:\\(?:hat|tilde|bar|mathcal)\{)?(?:[A-Z]|\\(?:Sigma|Lambda|Phi|Psi|Omega|Gamma|Theta|Pi))")


@dataclass(frozen=True, slots=True)
class Worksheet:
    """`unexplained` are the symbols that may be matrices or operators: someone must say that they are numbers."""

    equation: Equation
    unexplained: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Code:
    """Each tool's text, or else the reason why there is none. `cells` has the spreadsheet's cell for each symbol."""

    texts: dict[str, list[str]]
    refusals: dict[str, str]
    cells: dict[str, str]


def handbook_worksheets(formula: Formula, symbols: Sequence[Symbol]) -> list[Worksheet]:
    """One for each equation of a named set. Raises CalculationError if there is none."""
    found, errors = [], []
    for place in range(len(formula.rows)):
        tex = Formula(formula.rows[place:] + formula.rows[:place]).tex
        try:
            found.append(Worksheet(read_equation(tex, symbols, is_complete=True, when=formula.when)))
        except CalculationError as error:
            errors.append(error)
    if not found:
        raise errors[0]
    return found


def document_worksheet(tex: str, symbols: Sequence[Symbol]) -> Worksheet:
    try:
        equation = read_equation(tex, symbols)
    except CapitalsError as error:
        equation = read_equation(tex, [*symbols, *(Symbol(capital, GIVEN) for capital in error.capitals)])
    unexplained = tuple(
        tex
        for tex, term in equation.symbols.items()
        if _CAPITAL.match(tex)
        and not re.match(r"[PE][(\[]", tex)
        and (not term.declared or term.declared.meaning == GIVEN)
    )
    is_computed = equation.left.kind is Kind.SYMBOL and unexplained == (equation.left.text,)
    return Worksheet(equation, () if is_computed else unexplained)


def answer_or_plot(equation: Equation, given: Mapping[str, str], low: float, high: float) -> Answer | Plot:
    if len(open_symbols(equation, given)) == 2:
        return plot(equation, given, low, high)
    return calculate(equation, given)


def as_code(equation: Equation, symbol: str) -> Code:
    from search.calculation import code  # SymPy loads in the limited process alone

    found = Code({}, {}, {})

    def in_cells() -> list[str]:
        sheet = code.spreadsheet_formula(equation, symbol)
        found.cells.update(sheet.cells)
        return sheet.formulas

    writers: dict[str, Callable[[], list[str]]] = {
        "python": lambda: [code.python_function(equation, symbol)],
        "sympy": lambda: [code.sympy_code(equation)],
        "spreadsheet": in_cells,
    }
    for tool, write in writers.items():
        try:
            found.texts[tool] = write()
        except CalculationError as error:
            found.refusals[tool] = str(error)
    return found
