import csv
import subprocess

import pytest
import sympy

from search.calculation.answers import calculate
from search.calculation.code import python_function, spreadsheet_formula, sympy_code
from search.calculation.equations import read_equation
from search.calculation.terms import CalculationError

# The symbols after the first have the values 2, 3, 4 and so on.
FORMULAS = [
    r"y = -x^2 + 2^{-x} - (a - x)",
    r"y = \frac{a}{b c} + a^{b^2} + \sqrt[3]{-c}",
    r"P(X=k) = \frac{\lambda^k e^{-\lambda}}{k!}",
    r"x = \frac{-b \pm \sqrt{b^2 + 4ac}}{2a}",
    r"y = \log_{10} E + \ln N + \sec I + \binom{N}{E} + \Gamma(I) + \max(E, N, \pi)",
    r"y = \begin{cases} 1 & 0 \le x < 1 \\ |x - 5| & \text{otherwise} \end{cases}",
    r"y = \sin 30^\circ \cdot \operatorname{erf}(x) + \gcd(x, z)",
    r"P V = n R T",
    r"\text{os.system('x')} = 2 \text{import}",
]


def case(tex):
    equation = read_equation(tex)
    values = {symbol: value for value, symbol in enumerate(equation.symbols, 1) if value > 1}
    return equation, values, calculate(equation, {symbol: str(value) for symbol, value in values.items()}).values


def run(code):
    names = {}
    exec(code, names)
    return names


@pytest.mark.parametrize("tex", FORMULAS)
def test_python_gives_the_same_values(tex):
    equation, values, expected = case(tex)
    results = list(run(python_function(equation)).values())[-1](*values.values())
    assert sorted(results if isinstance(results, tuple) else [results]) == pytest.approx(expected)


@pytest.mark.parametrize("tex", FORMULAS)
def test_sympy_gives_the_same_values(tex):
    equation, values, expected = case(tex)
    names = run(sympy_code(equation))
    unknown, *known = (symbol for symbol in names.values() if isinstance(symbol, sympy.Symbol))
    equations = [
        each.subs(dict(zip(known, values.values(), strict=True)))
        for each in names.get("equations") or [names["equation"]]
    ]
    roots = [sympy.solve(each.replace(sympy.Function("gcd"), sympy.gcd).evalf(), unknown)[0] for each in equations]
    assert sorted(map(float, roots)) == pytest.approx(expected)


def test_python_takes_lists_and_any_symbol():
    assert run(python_function(read_equation(r"m = \sum_x x \, p(x)")))["m"]([2, 10], [0.5, 0.5]) == 6
    assert run(python_function(read_equation(r"m = \frac1n \sum_{i=1}^n x_i")))["m"](3, [1, 2, 6]) == 3
    assert run(python_function(read_equation(r"K = \frac12 m v^2"), "v"))["v"](9, 2) == pytest.approx((3, -3))
    with pytest.raises(CalculationError, match="rearranged"):
        python_function(read_equation("y = x e^x"), "x")


@pytest.mark.needs("soffice")
def test_a_spreadsheet_gives_the_same_values(tmp_path):
    rows, expected = [], []
    for tex in FORMULAS:
        equation, values, solutions = case(tex)
        sheet = spreadsheet_formula(equation)
        assert all(cell == f"B{values[symbol] - 1}" for symbol, cell in sheet.cells.items())
        rows += sheet.formulas
        expected.append(solutions)
    with (tmp_path / "in.csv").open("w", newline="") as file:
        csv.writer(file).writerows([formula, row + 1] for row, formula in enumerate(rows, 1))
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    command = [
        "soffice",
        profile,
        "--headless",
        "--convert-to",
        "csv",
        "--outdir",
        tmp_path / "out",
        tmp_path / "in.csv",
    ]
    subprocess.run(command, check=True, capture_output=True, timeout=180)
    results = (float(row[0]) for row in csv.reader((tmp_path / "out" / "in.csv").read_text().splitlines()))
    for solutions in expected:
        assert sorted(next(results) for _ in solutions) == pytest.approx(solutions)
