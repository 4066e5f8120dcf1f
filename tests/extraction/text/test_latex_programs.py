import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from extraction.document import FORMULA_MARK
from extraction.text import read_latex


def formulas(preamble, body):
    source = f"\\documentclass{{article}}\n{preamble}\n\\begin{{document}}\n{body}\n\\end{{document}}"
    return [each.tex.replace(" ", "") + "?" * (not each.is_sure) for each in read_latex(source.encode()).formulas]


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("{\\def\\k{b}\n\n$\\k$}$\\k$", "b a"),
        (r"\begin{quote}\renewcommand\k{b}$\k$\end{quote}$\k$", "b a"),
        (r"\begingroup\let\k=b$\k$\endgroup$\k$", "b a"),
        (r"$\def\k{b}\k$ $\k$", "b a"),
        (r"{\def\k{c}{\gdef\k{b}}}$\k$", "b"),
        (r"{\global\let\k=b}$\k$", "b"),
        (r"{\def\new{b}}$\new$", r"\new?"),
        (r"\edef\j{\k}\def\k{b}$\j\k$", "ab"),
        (r"\expandafter\def\csname x\k\endcsname{c}$\xa\csname k\endcsname$", "ca"),
    ],
)
def test_a_definition_ends_with_its_group(body, expected):
    assert formulas(r"\newcommand\k{a}", body) == expected.split()


@pytest.mark.parametrize(
    ("preamble", "body", "expected"),
    [
        ("\\newif\\ifsi\n\n\\ifsi\\def\\c{c}\n\n\\else\\def\\c{1}\\fi", r"$\c$", "1"),
        (r"\newif\ifsi\sitrue", r"\ifsi$a$\iffalse$b$\ifx ab\fi\fi\else$c$\fi{\sifalse}\unless\ifsi$d$\fi", "a"),
        (r"\def\q{\ifmmode q\else$q_0$\fi}", r"\q, $\q\text{\q}$", r"q_0 q\text{$q_0$}"),
        (r"\newcommand\f[1][]{\ifx\\#1\\f\else f_{#1}\fi}", r"$\f\f[n]$", "ff_{n}"),
        (r"\newcommand\f[1]{\if\relax\detokenize{#1}\relax0\else#1\fi}", r"$\f{}\f{x}$", "0x"),
        (r"\newcommand\f[1]{\def\t{#1}\ifx\t\empty0\else#1\fi}", r"$\f{}\f{x}$", "0x"),
        (r"\newcommand\f[1]{\ifnum#1>1 x^#1\else x\fi}", r"$\f1\f2$", "xx^2"),
        (r"\newcommand\f[1]{\ifcase#1 a\or b\or c\else d\fi}", r"$\f0\f2\f7$", "acd"),
        (r"\ifdefined\slides\def\c{1}\else\def\c{2}\fi", r"$\c$", "2"),
        (r"\newcommand\f[1]{\ifthenelse{\NOT\isempty{#1}\AND\(1<2\)}{y}{n}}", r"$\f{}\f{x}$", "ny"),
        (r"\newboolean{b}\setboolean{b}{true}", r"\ifthenelse{\boolean{b}}{$y$}{$n$}", "y"),
        (r"\newtoggle{t}\toggletrue{t}\def\c{\iftoggle{t}{y}{n}}", r"$\c$", "y"),
        (r"\NewDocumentCommand\f{s d() g}{\IfBooleanT{#1}{!}\IfValueTF{#2}{#2}{#3}}", r"$\f*(a)\f{b}$", "!ab"),
        (r"\makeatletter\def\f{\@ifstar\f@s\f@n}\def\f@s{s}\def\f@n{n}\makeatother", r"$\f*\f$", "sn"),
        (r"\DeclareMathAlphabet\mathsc{U}{rsfs}{m}{n}", r"$\mathsc{F}$", r"\mathscr{F}"),
        (r"\DeclareMathAlphabet\mathbi{OML}{cmm}{b}{it}", r"$\mathbi{v}$", r"\boldsymbol{v}"),
        (r"\usepackage{physics}", r"$\div E\sin[2](x)$", r"\nabla\cdotE\sin^{2}(x)"),
        (r"\usepackage{physics}", r"$\bra{a}\ket{b}$", r"\left\langlea\middle|b\right\rangle"),
        (r"\DeclareSIUnit\parsec{pc}", r"It is \SI{3}{\kilo\parsec} away.", r"3\,\mathrm{kpc}"),
    ],
)
def test_conditionals_and_declarations_are_followed(preamble, body, expected):
    assert formulas(preamble, body) == expected.split()


@pytest.mark.parametrize(
    "preamble",
    [
        r"\ifdim\textwidth>9cm\def\c{1}\else\def\c{2}\fi",
        r"\ifthenelse{\lengthtest{\hsize>9cm}}{\def\c{1}}{\def\c{2}}",
        r"\def\c{\ifnum\value{page}>1 a\else b\fi}",
        r"\def\c{1}\onslides{\def\c{2}}",
        r"\makeatletter\def\c{\m@th x}\makeatother",
        r"\def\c{1}\RenewDocumentCommand\c{e{^}}{2}",
        r"\DeclareMathAlphabet\c{U}{rare}{m}{n}",
    ],
)
def test_what_cannot_be_decided_is_not_sure(preamble):
    assert [tex.endswith("?") for tex in formulas(preamble, r"$\c{x}$ and $y$")] == [True, False]


def test_a_conditional_that_never_ends_is_named():
    assert "no \\fi ends it" in read_latex(b"$a$ \\iffalse $b$").warnings[0]


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        ("empheq", r"[box=\fbox]{align*}a&=b\\c&=d", r"\begin{aligned}a&=b\\c&=d\end{aligned}"),
        ("empheq", r"[left={f=\empheqlbrace}]{align}&a\\&b", r"f=\left\{\begin{aligned}&a\\&b\end{aligned}\right."),
        (
            "subnumcases",
            r"{|x|=}x&if $x>0$\label{a}\\-x&else",
            r"|x|=\begin{cases}x&\text{if}x>0\\-x&\text{else}\end{cases}",
        ),
        ("IEEEeqnarray*", r"{rCl}a&=&b\IEEEnonumber*\\&<&c\IEEEyesnumber", r"\begin{aligned}a&=b\\&<c\end{aligned}"),
        ("IEEEeqnarray", r"{lCl}a&=&b", r"\begin{aligned}a&=b\end{aligned}"),
        ("IEEEeqnarray", r"{c}a=b\IEEEyessubnumber", "a=b"),
        (
            "dgroup",
            r"\begin{dmath}a=b\end{dmath}\begin{dmath}c=d\end{dmath}",
            r"\begin{gathered}a=b\\c=d\end{gathered}",
        ),
    ],
)
def test_the_displays_of_packages(name, content, expected):
    assert formulas("", rf"\begin{{{name}}}{content}\end{{{name}}}") == [expected]


PIECES = r"""
x 1 < = * # #1 $ $$ { } [ ] & \\ \a \def\a \edef\a \let\a \gdef \global \newif\ifa \ifa \atrue \iftrue \iffalse
\ifx \if \ifnum
\ifcase \or \else \fi \unless \ifmmode \ifdim \ifthenelse \equal \NOT \( \) \csname \endcsname \expandafter \begingroup
\endgroup \makeatletter \@ifstar \@b \input \usepackage \documentclass \DeclareOption \ProcessOptions \ce{ -> ^ \SI \per
\begin{numcases} \end{numcases} \begin{empheq} \end{empheq} \begin{IEEEeqnarray} \end{IEEEeqnarray} \begin{document}
\NewDocumentCommand\a {d} \DeclareMathAlphabet \newenvironment{e} \begin{e} \end{e}
""".split()  # noqa: SIM905


@settings(derandomize=True, deadline=None, database=None, max_examples=300)
@given(st.lists(st.sampled_from([*PIECES, " ", "\n\n"]), max_size=30).map("".join))
def test_any_program_ends_and_leaves_no_mark(source):
    document = read_latex(source.encode(), "main.tex", lambda name: source.encode() if name == "x.tex" else None)
    assert document.text.count(FORMULA_MARK) == len(document.formulas)
    assert "\ufdd3" not in document.text + "".join(formula.tex for formula in document.formulas)
