import pytest

from extraction.rendering import can_render
from extraction.tex.macros import MacroBudgetError, Macros
from extraction.tex.standalone import Standalone, standalone


@pytest.mark.parametrize(
    ("written", "alone"),
    [
        (r"{\displaystyle E=mc^{2}\,\!}", "E=mc^{2}"),
        ("{a}+{b}", "{a}+{b}"),
        ("% <![CDATA[\na < b % why\n+ c %]]>", "a < b + c"),
        (r"\require{cancel}\begin{equation}\label{e}x=1\nonumber\end{equation}", "x=1"),
        (r"\begin{split}\begin{align*}a&=b\\c&=d\\\end{align*}\end{split}", r"\begin{aligned}a&=b\\c&=d\end{aligned}"),
        (r"\begin{eqnarray}a&=&b\\&<&c\end{eqnarray}", r"\begin{aligned}a&=b\\&<c\end{aligned}"),
        (r"\begin{alignat}{2}a&=b\end{alignat}", r"\begin{aligned}a&=b\end{aligned}"),
        (r"\begin{multline}a\\+b\end{multline}", r"\begin{gathered}a\\+b\end{gathered}"),
        (r"\begin{gather}a=b\end{gather}", "a=b"),
        (r"a&=b\\&=c", r"\begin{aligned}a&=b\\&=c\end{aligned}"),
        (r"\begin{align}[a,b]&=0\end{align}", r"\begin{aligned}{}[a,b]&=0\end{aligned}"),
        (
            r"\sum_{\substack{i\\j}}\begin{pmatrix}1&2\end{pmatrix}",
            r"\sum_{\substack{i\\j}}\begin{pmatrix}1&2\end{pmatrix}",
        ),
        (r"\bm{x}\mbox{ if }\mathds{1}", r"\boldsymbol{x}\text{ if }\mathbb{1}"),
        (r"\mbox{\boldmath $x$}", r"\boldsymbol{x}"),
        (r"\pmatrix{1&0\cr0&1}", r"\begin{pmatrix}1&0\\0&1\end{pmatrix}"),
        (r"\begin{array}[t]{@{}*{2}{r}:p{1cm}}1\end{array}", r"\begin{array}{rr|l}1\end{array}"),
        (r"x\eqref{eq:a_b}", r"x(\text{eq:a-b})"),
        (r"\dv[2]{y}{x}", r"\frac{\mathrm{d}^{2} y}{\mathrm{d} x^{2}}"),
        (r"\pdv{f}{x}{y}", r"\frac{\partial^2 f}{\partial x\partial y}"),
        (r"\qty(a(b))\abs{x}\braket{a}{b}", r"\left(a(b)\right)\left|x\right|\left\langle a\middle|b\right\rangle"),
        (r"\SI{3e8}{\kilo\metre\per\second\squared}", r"3\times10^{8}\,\mathrm{km\,s^{-2}}"),
        (r"\qty{5}{kg.m}", r"5\,\mathrm{kg\,m}"),
        (r"\NewDocumentCommand\E{o}{E\IfValueT{#1}{_#1}}\E+\E[p]", "E+E_p"),
    ],
)
def test_a_formula_works_alone(written, alone):
    assert standalone(written) == Standalone(alone)
    assert standalone(alone) == Standalone(alone)
    assert can_render(alone)


@pytest.mark.parametrize(
    ("written", "number"),
    [(r"x\tag{2.1}", "2.1"), (r"x \tag*{(3a)}", "3a"), (r"x\eqno(4)", "4"), (r"x\tag{\text{A}}\\ \tag{B}", "A")],
)
def test_the_number_is_kept_apart(written, number):
    assert standalone(written) == Standalone("x", number)


@pytest.mark.parametrize("written", ["", r"\newcommand{\a}{b} \def\c{d}", r"\quad{}", r"\begin{align}&\\\end{align}"])
def test_nothing_to_show_is_none(written):
    assert standalone(written) is None


def test_the_authors_macro_wins_over_a_package():
    macros = Macros()
    macros.define("abs", r"\mathrm{abs}")
    assert standalone(r"\abs(x)", macros).tex == r"\mathrm{abs}(x)"


def test_an_unknown_macro_is_not_taken_for_a_package_command():
    assert standalone(r"\va+\vb=\num").tex == r"\va+\vb=\num"


def test_a_macro_that_ensures_math_works_inside_text():
    assert can_render(standalone(r"\def\R{\ensuremath{\mathbb{R}^2}}x\text{ in \R}").tex)


def test_a_runaway_macro_is_reported():
    with pytest.raises(MacroBudgetError):
        standalone(r"\def\a{x\a}\a")


def test_what_generators_add_around_a_formula_is_taken_away():
    assert standalone(r"\begingroup f\big{(}x\Bigr{\}}\endgroup").tex == r"f\big(x\Bigr\}"
    assert standalone(r"\knowl{a.html}{x}").tex == "x"
