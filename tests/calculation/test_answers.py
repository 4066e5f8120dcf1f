import json
import math
import time
from random import Random

import pytest
from django.core.management import call_command

from search.calculation import answers
from search.calculation.answers import calculate, calculate_typed, open_symbols, plot
from search.calculation.equations import read_equation
from search.calculation.fields import fields
from search.calculation.limits import limited
from search.calculation.terms import CalculationError
from search.language.concepts import Symbol

ENERGY = r"K = \frac12 m v^2"


def given(text):
    return dict(pair.rsplit("=", 1) for pair in text.split("; ") if pair)


def law(tex, **units):
    symbols = [
        Symbol(name.replace("Delta", r"\Delta ").replace("omega", r"\omega"), unit=unit) for name, unit in units.items()
    ]
    return read_equation(tex, symbols, is_complete=True)


@pytest.mark.parametrize(
    ("tex", "values", "expected"),
    [
        (ENERGY, "m=2; v=3", [9]),
        ("V = IR", "V=6; R=3", [2]),
        ("A = LW", "L=2; W=3", [6]),
        (ENERGY, "m=2; K=9", [-3, 3]),
        ("K = 1/2*m*v^2", "m=２; v=−3", [9]),
        ("$y = sqrt(x) + sin(pi x)$", "x=4", [2]),
        (r"z = \frac{x - \mu}{\sigma}", r"x=5; \mu=1; sigma=2", [2]),
        (r"z = \frac{x - \mu}{\sigma}", "x=5; μ=1; z=2", [2]),
        (r"v = v_{0} + a t_{\text{max}}", "v_0=3; a=1/2; t_max=1,000", [503]),
        (r"x = \frac{-b \pm \sqrt{b^2 - 4ac}}{2a}", "a=1; b=-3; c=2", [1, 2]),
        (r"a x^2 + b x + c = 0", "a=1; b=-2sqrt(2); c=2", [math.sqrt(2)]),
        (r"y = x^3 - x", "y=0", [-1, 0, 1]),
        (r"y = x^3", "y=-8", [-2]),
        (r"y = \frac{x^2 - 1}{x - 1}", "y=3", [2]),
        (r"\sqrt{x + 2} = x", "", [2]),
        (r"y = x e^{x}", "y=1", [0.5671432904097838]),
        (r"y = \sin x", "y=0.5", [math.pi / 6, 5 * math.pi / 6]),
        (r"y = \cos x", "x=90°", [0]),
        (r"y = \log x", "x=1000; base=10", [3]),
        (r"y = n!", "y=120", [5]),
        (r"y = n!", "y=1", [0, 1]),
        (r"H = \sum_{k=1}^n \frac{1}{k}", "H=1.83333333333333", [3]),
        (r"N = N_0 2^{-t/T}", "N=1; N_0=8; T=5", [15]),
        (r"M = P \frac{r (1+r)^n}{(1+r)^n - 1}", "M=598.9572265811132; P=1e5; n=361", [0.005]),
        (r"K = \frac{1}{\sqrt{1 - b^2}} - 1", "b=1e-20", [5e-41]),
        (r"\bar{x} = \frac{1}{n} \sum_{i=1}^n x_i", "x_i=1, 2, 6", [3]),
        (r"H = -\sum_x p(x) \log_2 p(x)", "p(x)=0.5 0.5 0", [1]),
        (r"E[X] = \sum_x x \, p(x)", "x=2,10; p(x)=0.5,0.5", [6]),
        (r"\Gamma(z) = \int_0^\infty t^{z-1} e^{-t} dt", "z=5", [24]),
        (r"f(x) = \begin{cases} x^2 & x \ge 0 \\ -x & \text{otherwise} \end{cases}", "f(x)=4", [-4, 2]),
        (r"y = x^2, \quad x > 0", "y=4", [2]),
        (r"S = (n - 2) \cdot 180^\circ", "n=3", [math.pi]),
    ],
)
def test_every_real_solution_is_found(tex, values, expected):
    assert calculate_typed(tex, given(values)).values == pytest.approx(expected, rel=1e-11, abs=0)


@pytest.mark.parametrize(
    ("tex", "values", "message"),
    [
        (ENERGY, "m=2", "K, v are open"),
        (ENERGY, "m=2; v=3; K=9", "all are given"),
        (ENERGY, "m=2; q=3", "no symbol q"),
        (ENERGY, "m=2; K=-9", "No real value of v"),
        (ENERGY, "m=0; K=0", "range"),
        (ENERGY, "m=1,5; v=1", "decimal point"),
        (ENERGY, "m=heavy; v=1", "not a number"),
        (ENERGY, "m=2 blorps; v=1", "not a unit"),
        (ENERGY, "m=2 m^9^9^9; v=1", "not a unit"),
        (r"y = \sqrt{x}", "y=-2", "No real value"),
        (r"y = \frac{x^2 - 1}{x - 1}", "y=2", "No real value"),
        (r"y = x^2 + x^4 + c", "y=0; c=1e-30", "No real value"),
        (r"y = \frac{1}{x} + \frac{1}{\sqrt[3]{x}}", "y=0", "No real value"),
        (r"y = \tan x", "x=90 deg", "divides by zero"),
        (r"y = \log x", "x=100", "base=10"),
        (r"y = \lfloor x \rfloor", "y=2", "single out"),
        (r"y = 9^{9^{9^x}}", "x=9", "too large"),
        (r"y = e^{x}", "x=-1000", "outside the range"),
        (r"S = \sum_{k=0}^\infty r^k", "r=2", "converge"),
        (r"F(a) = \int_0^a \frac{1}{x} dx", "a=1", "converge"),
        (r"S = \sum_{i=1}^n x_i", "x_i=1,2; n=3", "2 values, but there are 3"),
        (r"f(x) = e^{-x}, x > 0", "x=-1", "needs x > 0"),
        (r"A + B + C = 180^\circ", "A=60; B=60", "60 deg"),
        (r"s = a + b", "a=1 m; b=1 s", "differ in dimension: m and s"),
        (r"f = 1/T", "f=60 rpm", "2π"),
    ],
)
def test_no_number_is_better_than_a_wrong_one(tex, values, message):
    with pytest.raises(CalculationError, match=message):
        calculate_typed(tex, given(values))


def test_a_search_and_a_period_are_admitted():
    assert answers.SEARCHED in calculate_typed("y = x e^x", {"y": "1"}).notes
    assert answers.PERIODIC in calculate_typed(r"y = \tan x", {"y": "1"}).notes
    assert calculate_typed("y = x^2 + x", {"y": "2"}).notes == []


@pytest.mark.parametrize(
    ("values", "expected", "unit"),
    [
        ("m=2 kg; v=36 km/h", [100], "J"),
        ("m=2000g; K=0.1 kJ", [-10, 10], "m/s"),
        ("K=9 kg·m²/s²; v=3×10⁰ m s^-1", [2], "kg"),
    ],
)
def test_the_unit_follows_from_those_typed(values, expected, unit):
    answer = calculate_typed(ENERGY, given(values))
    assert (answer.values, answer.unit) == (pytest.approx(expected), unit)


def test_declared_units_convert_and_name_a_wrong_dimension():
    energy = law(ENERGY, K="J", m="kg", v="m/s")
    answer = calculate(energy, {"m": "2", "v": "36 km/h", "K": " "})
    assert (answer.symbol, answer.values, answer.unit) == ("K", [100], "J")
    with pytest.raises(CalculationError, match="v must be in m/s, or a unit like it, but kg is in kg"):
        calculate(energy, {"m": "2", "v": "3 kg"})


def test_a_temperature_and_a_change_of_it_convert_differently():
    assert calculate(law("U = 2T", U="K", T="K"), {"T": "20 °C"}).values == [586.3]
    assert calculate(law("U = 2T", U="K", T="K"), {"T": "32 degF"}).values == [546.3]
    assert calculate(law(r"U = 2\Delta T", U="K", DeltaT="K"), {"Delta T": "20 °C"}).values == [40]


def test_turns_and_radians_are_not_confused():
    speed = law(r"v = r \omega", v="m/s", r="m", omega="rad/s")
    assert calculate(speed, {"r": "1", "omega": "60 rpm"}).values == pytest.approx([2 * math.pi])
    with pytest.raises(CalculationError, match="2π"):
        calculate(speed, {"r": "1", "omega": "1 Hz"})
    assert calculate(law(r"y = \sin A", y="1", A="deg"), {"y": "0.5"}).values == [30, 150]


def test_the_conditions_of_a_concept_hold():
    equation = read_equation("A = r^2", when="$r > 0$; for a square with $r < 0$")
    assert calculate(equation, {"A": "4"}).values == [2]


def test_a_constant_is_offered_by_meaning_and_unit():
    symbols = [Symbol("c", "speed of light", unit="m/s"), Symbol("v", "speed of light in the medium", unit="m/s")]
    symbols += [Symbol("R", "gas constant", unit="J/(kg*K)"), Symbol("h", "Planck's constant", unit="eV*s")]
    offers = {field.name: field.offered for field in fields(read_equation("c = v R h", symbols))}
    assert offers == {"c": "299792458", "v": None, "R": None, "h": "4.13566769692e-15"}


def test_two_open_symbols_give_a_plot():
    circle = read_equation("y^2 + x^2 = r^2")
    assert open_symbols(circle, {"r": "5"}) == ["y", "x"]
    points = dict(plot(circle, {"r": "5"}, 0, 8).points)
    assert (points[3.0], points[5.0], points[6.0]) == ([-4, 4], [0], [])


def test_the_command_prints_json(capsys):
    call_command("calculate", ENERGY, "m=2", "--json", "v=3")
    answer = json.loads(capsys.readouterr().out)
    assert (answer["symbol"], answer["values"], answer["unit"]) == ("K", [9.0], None)
    with pytest.raises(SystemExit):
        call_command("calculate", ENERGY, "m=2", "m=3", "--json")
    assert json.loads(capsys.readouterr().out) == {"error": "m is given twice."}


def test_work_is_stopped_at_its_limits():
    with pytest.raises(CalculationError, match="seconds"):
        limited(time.sleep, 60, seconds=0.2)
    with pytest.raises(CalculationError, match="memory"):
        limited(bytearray, 2 * 1024**3)


@pytest.mark.parametrize(
    "tex",
    [
        r"y = a x^2 + b x + \frac{1}{a}",
        r"y = \frac{a e^{-b x}}{1 + x}",
        r"y = a \sqrt{b^2 + x^2}",
        r"y = \log_{a + 1} (b + x^{1.4})",
        r"y = a \tanh(b / x)",
    ],
)
def test_each_symbol_is_found_again_from_the_result(tex):
    chance = Random(tex)
    values = {name: f"{chance.uniform(0.5, 3):.3f}" for name in "abx"}
    [result] = calculate_typed(tex, values).values
    for name, text in values.items():
        found = calculate_typed(tex, {**values, name: "", "y": repr(result)}).values
        assert pytest.approx(float(text), rel=1e-8) in found
