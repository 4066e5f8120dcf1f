import pytest

from extraction.tex.macros import MacroBudgetError, Macros


@pytest.mark.parametrize(
    ("tex", "expanded"),
    [
        (r"\newcommand{\R}{\mathbb{R}}x\in\R^n", r"x\in\mathbb{R}^n"),
        (r"\newcommand*\pair[2]{(#1,#2)}\pair a{bc}", "(a,bc)"),
        (r"\newcommand{\nm}[2][2]{|#2|_#1}\nm{x}+\nm[p]{y}", "|x|_2+|y|_p"),
        (r"\newcommand{\a}{1}\renewcommand{\a}{2}\providecommand{\a}{3}\a", "2"),
        (r"\def\sq#1{#1^2}\global\def\a{\alpha}\sq\a", r"\alpha^2"),
        (r"\gdef\at(#1,#2){#1/#2}\at(ab,c)", "ab/c"),
        (r"\def\a{\alpha}\def\b{x}\a\b", r"\alpha x"),
        (r"\def\a{1}\let\b=\a\def\a{2}\a\b", "21"),
        (r"\let\old\sqrt\renewcommand{\sqrt}[1]{\old{#1+1}}\sqrt{x}", r"\sqrt{x+1}"),
        (r"\DeclareMathOperator*{\am}{arg\,max}\am_x", r"\operatorname*{arg\,max}_x"),
        (r"\DeclarePairedDelimiter\fl{\lfloor}{\rfloor}\fl{x}\fl*{y}", r"\lfloor x\rfloor\left\lfloor y\right\rfloor"),
        (r"\DeclarePairedDelimiterX\ip[2]{(}{)}{#1,#2}\ip{a}{b}", "(a,b)"),
        (
            r"\newenvironment{m}[1]{#1(\begin{matrix}}{\end{matrix})}\begin{m}{A}x\end{m}",
            r"A(\begin{matrix}x\end{matrix})",
        ),
        (r"\def\maker#1{\def#1##1{[##1]}}\maker\b\b x", "[x]"),
        (r"\NewDocumentCommand{\f}{O{n} m}{f_#1(#2)}\f{x}", "f_n(x)"),
        (r"\def\abs{\@ifstar\a\b}\abs{x}", r"\abs{x}"),
        (r"\def\sum@twice{2}\sum_i", r"\sum_i"),
    ],
)
def test_definitions_are_learned_removed_and_expanded(tex, expanded):
    assert Macros().expand(tex) == expanded


def test_macros_last_from_formula_to_formula_of_one_document():
    macros = Macros()
    macros.define("bold", r"{\bf #1}#2", 2, default="v")
    macros.expand(r"\def\x{y}")
    assert macros.expand(r"\bold\x") == r"{\bf v}y"
    assert Macros().expand(r"\x") == r"\x"


@pytest.mark.parametrize(
    "tex",
    [r"\def\a{\a}\a", r"\def\a{\b\b}\def\b{\a\a}\a", r"\newcommand{\q}[1]{\q{#1#1}}\q{x}", r"\def\a{\def\b{x}\a}\a"],
)
def test_a_runaway_macro_costs_only_its_own_formula(tex):
    macros = Macros()
    with pytest.raises(MacroBudgetError, match="expands without end"):
        macros.expand(tex)
    assert macros.expand(r"\def\fine{1}\fine") == "1"


def test_a_document_has_a_budget_too(monkeypatch):
    monkeypatch.setattr("extraction.tex.macros.DOCUMENT_BUDGET", 1000)
    macros = Macros()
    macros.define("wide", "x" * 400)
    assert macros.expand(r"\wide") == macros.expand(r"\wide") == "x" * 400
    with pytest.raises(MacroBudgetError):
        macros.expand(r"\wide")
    assert macros.expand("x+y") == "x+y"
