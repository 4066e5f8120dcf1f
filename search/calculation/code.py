"""An equation as code for other tools. Names are made of ASCII letters and digits, so no text can become code."""

import builtins
import keyword
import re
import sys
from dataclasses import dataclass

import sympy
from sympy.printing.numpy import SciPyPrinter
from sympy.printing.str import StrPrinter

from search.calculation.equations import Equation
from search.calculation.fields import named, plain_name
from search.calculation.inversion import invert
from search.calculation.spreadsheet import cell_formula
from search.calculation.symbolic import Expression, count_of, to_sympy
from search.calculation.terms import BINDERS, INFINITY, CalculationError, Cause, Kind, Term

_TAKEN = {*keyword.kwlist, "numpy", "scipy", "math", "sympy", "sp", "builtins", "functools", "equation", "equations"}
_TAKEN |= {name for name in dir(builtins) if name.islower()}


@dataclass(frozen=True, slots=True)
class Sheet:
    """A formula for each solution. `cells` says which cell holds each symbol, by its TeX."""

    formulas: list[str]
    cells: dict[str, str]


def python_function(equation: Equation, symbol: str = "") -> str:
    """For `symbol`, or the first that can be freed. Several solutions come as a tuple."""
    symbol, solutions = _solved(equation, symbol)
    if any(
        INFINITY in part.operands for term in solutions for part in term.walk() if part.kind in (Kind.SUM, Kind.PRODUCT)
    ):
        raise CalculationError("An endless sum cannot be written as a plain function.", Cause.UNSUPPORTED)
    names = _names(equation)
    printer, symbols = _Printer(), _symbols(equation, names)
    try:
        results = ", ".join(printer.doprint(to_sympy(term, symbols)) for term in solutions)
    except NotImplementedError:
        raise CalculationError("NumPy and SciPy lack one of the formula's functions.", Cause.UNSUPPORTED) from None
    body = [f"{names[count]} = len({names[items]})" for count, items in _counts(equation).items()]
    imports = sorted({f"import {module}" for module in printer.module_imports if f"{module}." in results})
    parameters = ", ".join(names[tex] for tex in equation.symbols if tex != symbol)
    lines = [f"def {names[symbol]}({parameters}):", *(f"    {line}" for line in (*body, f"return {results}"))]
    return "\n".join([*imports, *(["", ""] if imports else []), *lines, ""])


def sympy_code(equation: Equation) -> str:
    """It defines `equation`, or `equations` for the two signs of a ±."""
    names = _names(equation)
    symbols, lines = _symbols(equation, names), ["import sympy as sp", ""]
    for tex, name in names.items():
        lines.append(f'{name} = sp.{type(symbols[tex]).__name__}("{name}")')
    sides = [(branch.left, branch.right) for branch in equation.branches()]
    printer = _SympyPrinter()
    written = [f"sp.Eq({', '.join(printer.doprint(to_sympy(side, symbols)) for side in pair)})" for pair in sides]
    return "\n".join(
        [*lines, f"equation = {written[0]}" if len(written) == 1 else f"equations = [{', '.join(written)}]", ""]
    )


def spreadsheet_formula(equation: Equation, symbol: str = "") -> Sheet:
    """The symbols' values go in B1, B2 and so on, which leaves column A for their names."""
    symbol, solutions = _solved(equation, symbol)
    cells = {tex: f"B{row}" for row, tex in enumerate((tex for tex in equation.symbols if tex != symbol), 1)}
    return Sheet([cell_formula(term, cells) for term in solutions], cells)


def _solved(equation: Equation, name: str) -> tuple[str, list[Term]]:
    """The solutions are formal: where a root or a logarithm had to be undone, one may not fit the equation."""
    pairs = [(branch.left, branch.right) for branch in equation.branches()]
    for symbol in [named(equation, name).text] if name else equation.symbols:
        inversions = [invert(left, right, symbol, is_exhaustive=False) for left, right in pairs]
        if all(inversion.rest.kind is Kind.SYMBOL for inversion in inversions):
            return symbol, [target for inversion in inversions for target in inversion.targets]
    raise CalculationError(f"The formula cannot be rearranged for {name or 'any one symbol'}.", Cause.UNSUPPORTED)


def _counts(equation: Equation) -> dict[str, str]:
    """For each sum with no limits, the name of its length and one of its lists."""
    series = (part for part in equation.difference.walk() if part.kind in BINDERS and len(part.operands) == 2)
    return {
        count_of(each): item.text
        for each in series
        for item in each.walk()
        if item.kind is Kind.ITEM and item.operands[0] == each.operands[1]
    }


def _names(equation: Equation) -> dict[str, str]:
    bound = [part.operands[1].text for part in equation.difference.walk() if part.kind in BINDERS]
    names: dict[str, str] = {}
    for tex in dict.fromkeys([*equation.symbols, *bound, *_counts(equation)]):
        spelled = plain_name(tex).replace("'", "_prime").replace("+", "_plus_").replace("-", "_minus_")
        name = re.sub(r"[^A-Za-z0-9]+", "_", spelled).strip("_")
        name = name if name[:1].isalpha() else f"x{name}"
        while name in _TAKEN or name in names.values():
            name += "_"
        names[tex] = name
    return names


def _symbols(equation: Equation, names: dict[str, str]) -> dict[str, Expression]:
    lists = {tex for tex, term in equation.symbols.items() if term.kind is Kind.ITEM}
    return {tex: (sympy.IndexedBase if tex in lists else sympy.Symbol)(name) for tex, name in names.items()}


class _Printer(SciPyPrinter):  # type: ignore[misc]
    """SymPy's own, with what it lacks or would get wrong for whole numbers."""

    def _print_Sum(self, series: Expression, reducer: str = "sum") -> str:
        loops = (
            f"for {self._print(i)} in range(int({self._print(a)}), int({self._print(b)}) + 1)"
            for i, a, b in series.limits[::-1]
        )
        return f"{reducer}({self._print(series.function)} {' '.join(loops)})"

    def _print_Product(self, series: Expression) -> str:
        return self._print_Sum(series, self._module_format("math.prod"))

    def _print_Indexed(self, item: Expression) -> str:
        return f"{item.base}[{self._print(item.indices[0])}]"

    def _print_Max(self, term: Expression, name: str = "numpy.maximum") -> str:
        first, *others = map(self._print, term.args)
        for other in others:
            first = f"{self._module_format(name)}({first}, {other})"
        return str(first)

    def _print_Min(self, term: Expression) -> str:
        return self._print_Max(term, "numpy.minimum")

    def _print_gcd(self, term: Expression) -> str:
        return self._print_Max(term, f"numpy.{term.func.__name__}")

    _print_lcm = _print_gcd

    def _print_Integer(self, number: Expression) -> str:
        if abs(number) > sys.float_info.max:
            raise CalculationError("A number in the formula is too large for NumPy.", Cause.UNSUPPORTED)
        return str(number)

    def _print_Pi(self, _: Expression) -> str:
        return str(self._module_format("numpy.pi"))

    def _print_binomial(self, term: Expression) -> str:
        return f"{self._module_format('scipy.special.binom')}({', '.join(map(self._print, term.args))})"


class _SympyPrinter(StrPrinter):  # type: ignore[misc]
    """Each of SymPy's names gets its prefix, so that a symbol may be called E, I or gamma."""

    def doprint(self, expression: Expression) -> str:
        text = re.sub(r"(?<![\w§])(?!True\b)(?=[A-Za-z])", "sp.", super().doprint(expression))
        return re.sub(r"sp\.(gcd|lcm)\(", r'sp.Function("\1")(', text.replace("§", ""))

    def _print_Symbol(self, symbol: Expression) -> str:
        return f"§{symbol.name}"

    def _print_Indexed(self, item: Expression) -> str:
        return f"§{item.base.name}[{self._print(item.indices[0])}]"

    def _print_Rational(self, number: Expression) -> str:
        return str(number.p) if number.q == 1 else f"Rational({number.p}, {number.q})"
