import pytest

from extraction.text import read_latex

PAPER = r"""\documentclass{article}
\usepackage[utf8]{inputenc}
\newtheorem{dfn}{Definition}[section]
\newcommand{\E}[1]{\mathbb{E}[#1]}
\def\be{\begin{equation}}\def\ee{\end{equation}}
\numberwithin{equation}{section}
\title{On Schr\"odinger's \\ \textbf{cat}\thanks{Funded.}}
\begin{document}
\maketitle
\section[Short]{Moments}\label{s}
\begin{dfn}[Variance]
The \emph{variance} of~$X$ is % not $this$
\be \label{v} V = \E{X^2} \ee
\end{dfn}
By \eqref{v} --- see \cite[p.~1]{k} --- it is {\bf 5\% more}:
\begin{align} a &= b \nonumber \\ &= c \end{align}
\[ d \tag{*} \]
\end{document}
$after$
"""


def formulas(source):
    return [formula.tex for formula in read_latex(source.encode()).formulas]


def test_a_paper_gives_its_prose_and_structure():
    document = read_latex(PAPER.encode())
    assert (document.format, document.title) == ("latex", "On Schrödinger's cat")
    assert document.text.replace("\ufffc", "#").splitlines() == [
        "Moments",
        "Definition (Variance). The variance of # is #",
        "By (1.1) — see — it is 5% more: # #",
    ]
    emphases = [document.text[span.start : span.end] for span in document.emphases]
    assert emphases == ["Definition (Variance)", "variance", "5% more"]


def test_a_papers_formulas_have_their_numbers_and_boxes():
    found = read_latex(PAPER.encode()).as_json()["formulas"]
    assert [(each["tex"], each["display"], each["number"], each["box"], each["heading"]) for each in found] == [
        ("X", False, None, "definition", "Moments"),
        (r"V = \mathbb{E}[X^2]", True, "1.1", "definition", "Moments"),
        (r"\begin{aligned}a &= b \\ &= c\end{aligned}", True, "1.2", None, "Moments"),
        ("d", True, "*", None, "Moments"),
    ]


@pytest.mark.parametrize(
    "unread",
    [
        "% $a$\n",
        "5% $a$\n",
        r"\verb|$a$ %|",
        r"\begin{verbatim}$a$\end{verbatim}",
        r"\begin{comment}$a$\end{comment}",
        r"\iffalse $a$ \fi",
        r"\url{http://a.example/$a%20$}",
        r"\$a\$",
        r"\begin{tikzpicture}\node{$a$};\end{tikzpicture}",
    ],
)
def test_comments_and_verbatim_give_no_formulas(unread):
    assert formulas(f"{unread} then $x$") == ["x"]


def test_a_comment_on_a_line_of_its_own_breaks_no_formula():
    assert formulas("So $\\alpha%\n  % why\nx$.") == [r"\alpha x"]


def test_a_macro_may_span_paragraphs_or_ensure_math():
    assert formulas("\\newcommand{\\both}{$a$\n\n\\ensuremath{b}}\\both") == ["a", "b"]


def test_a_slide_has_its_title_and_blocks():
    document = read_latex(rb"\begin{frame}[t]{Mean}\begin{block}{Definition}\[x\]\end{block}\end{frame}")
    (formula,) = document.as_json()["formulas"]
    assert (formula["heading"], formula["box"]) == ("Mean", "definition")


def test_equations_are_not_numbered_where_the_count_is_unknown():
    equation = r"\begin{equation}x\end{equation}"
    document = read_latex(rf"\documentclass{{book}}\chapter{{A}}{equation}\input{{more}}{equation}".encode())
    assert [formula.number for formula in document.formulas] == ["1.1", None]
    assert document.warnings == ("The document takes in another file, more, which was not read.",)
    assert read_latex(equation.encode()).formulas[0].number is None


def test_a_runaway_macro_costs_one_paragraph():
    document = read_latex(b"\\def\\a{\\a\\a}\n\nLost $\\a$.\n\nKept $x$.")
    assert document.source(0, 99) == "Kept $x$."
    assert "A paragraph was left out" in document.warnings[0]
