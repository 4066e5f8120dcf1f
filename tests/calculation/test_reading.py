import pytest

from extraction.rendering import can_render
from search.calculation.answers import calculate, calculate_typed
from search.calculation.display import understood
from search.calculation.equations import read_equation
from search.calculation.terms import CalculationError, Cause
from search.language.concepts import Symbol


@pytest.mark.parametrize(
    ("tex", "reading"),
    [
        (r"K = \frac12 m v^2", r"K = \frac{1}{2} \cdot m \cdot v^{2}"),
        (r"y = -x^2", r"y = -x^{2}"),
        (r"y = \sin^{-1} x", r"y = \operatorname{arcsin}\left(x\right)"),
        (r"y = \sin 2\pi f t", r"y = \operatorname{sin}\left(2 \cdot \pi \cdot f \cdot t\right)"),
        (r"y = \cos\theta \, r", r"y = \operatorname{cos}\left(\theta\right) \cdot r"),
        (r"y = e^{-E/kT}", r"y = \mathrm{e}^{-\frac{E}{k \cdot T}}"),
        (r"Q = m c \Delta T", r"Q = m \cdot c \cdot \Delta T"),
        (r"v = p(1-p)", r"v = p \cdot \left(1 - p\right)"),
        (r"y = a|x - |b||", r"y = a \cdot \left|x - \left|b\right|\right|"),
        (r"y = 1\,000 x", r"y = 1000 \cdot x"),
        (r"y = \log x", r"y = \log_{\mathrm{base}}\left(x\right)"),
        (r"f_{X}(x)=λe^{−λx},x>0", r"f_X(x) = \lambda \cdot \mathrm{e}^{-\lambda \cdot x}, \quad x > 0"),
    ],
)
def test_a_formula_is_shown_as_it_was_read(tex, reading):
    shown = understood(read_equation(tex))
    assert shown == reading
    assert can_render(shown)


@pytest.mark.parametrize(
    ("tex", "symbols"),
    [
        (r"P(X=k) = \frac{\lambda^k e^{-\lambda}}{k!}", ["P(X=k)", r"\lambda", "k"]),
        (r"P(A \mid B) = \frac{P(B \mid A) P(A)}{P(B)}", [r"P(A\mid B)", r"P(B\mid A)", "P(A)", "P(B)"]),
        (r"\mathrm{pH} = -\log_{10} [\mathrm{H^+}]", [r"\mathrm{pH}", r"[\mathrm{H^+}]"]),
        (r"\operatorname{Var}(X) = E[X^2] - E[X]^2", [r"\mathrm{Var}(X)", "E[X^2]", "E[X]"]),
        (r"F = m \frac{dv}{dt}", ["F", "m", r"\frac{dv}{dt}"]),
        (r"y = x^{(i)} + x' + x^*", ["y", "x^{(i)}", r"x^{\prime}", "x^{*}"]),
        (r"\mathcal{L}\{t^n\} = \frac{n!}{s^{n+1}}", [r"\mathcal{L}\{t^n\}", "n", "s"]),
        (r"J = \|w\|_1 + \|w\|_2^2 + |\mathbf{v}|", ["J", r"\|w\|_1", r"\|w\|_2", r"|\mathbf{v}|"]),
        (r"w := w - g", [r"{w}^{\mathrm{new}}", "w", "g"]),
        (r"p(x) = p(1-p)^{x-1}", ["p(x)", "p", "x"]),
        (r"f(x + 1) = x f(x)", ["f(x+1)", "x", "f(x)"]),
        (r"w \leftarrow w - \eta g", [r"{w}^{\mathrm{new}}", "w", r"\eta", "g"]),
    ],
)
def test_a_named_quantity_is_one_symbol(tex, symbols):
    assert list(read_equation(tex).symbols) == symbols


@pytest.mark.parametrize(
    ("cause", "formulas"),
    [
        (
            Cause.AMBIGUOUS,
            r"y = f(x+1) # y = 1/2x # y = a/bc # y = \ln x/2 # y = \sin(x)^2 # y = \sin\theta v # y = 2\frac{1}{2}x # "
            r"y = x2 # y = 10^23 x # "
            r"z = a + ib # y = cx^2 + dx # y = u_j^n # y = \sum_i a_i + b_i # y = mass \cdot g # "
            r"y = \sin(n+1)\theta # y = \prod_i a_i c # y = \ln a b # "
            r"n = [\frac{a}{b}] # h = (f * g)(z) # y = kP(N - P), P(0) = 1 # "
            r"PA = LU # h = f * g # y = Df(x) + 1 # s = \frac{TN}{TN + FP} # "
            r"F = -kTlnZ # y = 2x \hspace{1cm} x = 0, 1 # a^p \equiv a # M = Ee^{tX} # F = \mathcal{Z} f[n] # "
            r"s = \Sigma (x - m)^2 # m = \operatorname{median}_i |x_i| # F = \int_0^x dt \, f(t)",
        ),
        (
            Cause.NOT_SCALAR,
            r"\mathbf{F} = m\mathbf{a} # y = w^T x # x = A^{-1} b # y = \nabla f # C = A \cup B # "
            r"v \cdot w = \sum_i v_i w_i # T = m_{ij} q_i q_j # \pi P = \pi # y = w \cdot x + b # "
            r"Ax = b # A = LU # Tv = \lambda v # s_{ij} = C_{ijkl} e_{kl} # "
            r"A = \begin{pmatrix} a & b \\ c & d \end{pmatrix}",
        ),
        (Cause.NOT_AN_EQUATION, r"x + 1 # x \le y # y \propto x #  # T = O(n^2) # a = b \implies c = d"),
        (Cause.FUNCTIONS, r"W = \int_a^b F \, dx # y = \int x \, dx # F(x) = P(X \le x)"),
        (
            Cause.UNSUPPORTED,
            r"y = 1 + x + \dots # y = \frac{d^3 x}{dt^2} + 1 # "
            r"y = (x # y = 1,000 x # y = 0{,}5 x # a = b \pmod{n} # "
            r"F = 9.8\,\mathrm{N} # y = x + # " + "y = " + "(" * 900 + "x" + ")" * 900 + " # y = " + "x + " * 600 + "1",
        ),
    ],
    ids=lambda case: case if isinstance(case, Cause) else "",
)
def test_what_has_no_one_reading_is_refused(cause, formulas):
    for tex in formulas.split(" # "):
        with pytest.raises(CalculationError) as refusal:
            read_equation(tex)
        assert refusal.value.cause is cause, tex


def test_meanings_settle_a_reading():
    assert list(read_equation("y = 2f(x+1)", [Symbol("f", "a function")]).symbols) == ["y", "f(x+1)"]
    assert list(read_equation("y = f(x+1)", [Symbol("f", "frequency", unit="Hz")]).symbols) == ["y", "f", "x"]
    assert list(read_equation("y = dx", [Symbol("d", "distance")]).symbols) == ["y", "d", "x"]
    diode = read_equation("I = e^{eV/kT}", [Symbol("e", "elementary charge")])
    assert calculate(diode, {"e": "2", "V": "1", "k": "1", "T": "2"}).values == pytest.approx([2.718281828])
    with pytest.raises(CalculationError, match="matrices"):
        read_equation("A = QR", [Symbol("Q", "orthogonal matrix")])
    assert read_equation(r"t = 2\lambda", [Symbol(r"\lambda", "eigenvalue of the matrix")]).symbols


def test_meanings_settle_an_index_and_a_segment():
    grid = read_equation("u_j^{n+1} = 2 u_j^n", [Symbol("u_j^n", "value on the grid")], is_complete=True)
    assert list(grid.symbols) == ["u_j^{n+1}", "u_j^n"]
    assert list(read_equation(r"r = \frac{BD}{DC}", [Symbol("r", "ratio")], is_complete=True).symbols) == [
        "r",
        "BD",
        "DC",
    ]


def test_a_name_that_is_given_a_value_is_a_number():
    answer = calculate_typed("FV = PV(1+i)^n", {"PV": "100", "i": "5%", "n": "2"})
    assert (answer.symbol, answer.values) == ("FV", [110.25])


def test_tex_never_runs(tmp_path):
    code = f"__import__('pathlib').Path('{tmp_path}/ran').touch()"
    for tex, value in ((f"y = {code}", "1"), ("y = 2x", code), ("y = 2x", f"1 {code}")):
        with pytest.raises(CalculationError):
            calculate_typed(tex, {"x": value})
    assert not list(tmp_path.iterdir())
