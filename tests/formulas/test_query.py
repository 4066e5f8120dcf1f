import pytest
from hypothesis import given
from hypothesis import strategies as st

from extraction.rendering import can_render
from extraction.tex.normal import normal_form
from search.formulas.problems import LONGEST_QUERY, check_query, check_tex
from search.formulas.query import parse_query
from search.formulas.wildcards import preview_tex


@pytest.mark.parametrize(
    ("typed", "words", "tex"),
    [
        ("$E = mc^2$", "", "E=mc^2"),
        ("$$a+b$$ sum", "sum", "a+b"),
        (r"square \(x^2\)", "square", "x^2"),
        ("energy $E=mc^2", "energy", "E=mc^2"),
        ("＄x＄", "", "x"),
        ("$n$ choose $k$ is $n!/k!$", "n choose k is", "n!/k!"),
        ("E=mc^2", "", "E=mc^2"),
        ("PV = nRT", "", "PV=nRT"),
        ("E=mc2", "", "E=mc^2"),
        ("F = G m1 m2 / r2", "", "F=Gm_1m_2/r^2"),
        ("y = x2^2 + 1e3", "", "y=x_2^2+1e3"),
        ("y = log2(x)", "", r"y=\log 2(x)"),
        ("$E=mc2$", "", "E=mc2"),
        (r"\frac{a}{b}", "", r"\frac ab"),
        (r"\int_0^1 f(x) dx", "", r"\int_0^1f(x)dx"),
        ("sqrt(x+1)", "", r"\sqrt{x+1}"),
        ("e^(i pi) + 1 = 0", "", r"e^{i\pi}+1=0"),
        ("√(x² + y¹⁰)", "", r"\sqrt{x^2+y^{10}}"),
        ("∑ 1/n²", "", r"\sum 1/n^2"),
        ("x^-1 <= 10^23", "", r"x^{-1}\le 10^{23}"),
        ("sin x / x", "", r"\sin x/x"),
        ("kinetic energy E = 1/2 mv^2", "kinetic energy", "E=1/2mv^2"),
        ("what is a^2+b^2=c^2?", "what is", "a^2+b^2=c^2"),
        ("運動エネルギー　E=mv^2/2", "運動エネルギー", "E=mv^2/2"),
        (r"x = \text{is not} + 1", "", r"x=\text{is not}+1"),
        ("?a^2+?b^2", "", "?a^2+?b^2"),
    ],
)
def test_a_formula_is_told_from_the_words_around_it(typed, words, tex):
    query = parse_query(typed)
    assert (query.words, normal_form(query.tex)) == (words, normal_form(tex))


@pytest.mark.parametrize(
    "term",
    [
        *("z-transform", "L'Hopital's rule", "L2 norm", "L^2 norm", "C*-algebra", "chi-squared", "χ² test", "SO(3)"),
        *("A* search", "k-means++", "1/f noise", "log_softmax", "signal+noise", "sum of squares", "what is entropy?"),
        *("ベイズの定理", "ナビエ=ストークス方程式", r"\sigma-algebra", "(2+1)-dimensional gravity", "$", ""),
    ],
)
def test_a_term_stays_words(term):
    query = parse_query(term)
    assert (query.words, query.tex) == (term, None)


@pytest.mark.parametrize(
    ("typed", "position", "said"),
    [
        (r"$\frac{a}{b$", 9, "no }"),
        ("$x}$", 2, "closes nothing"),
        (r"ratio $\frac{a}$", 7, "two parts"),
        ("so $x^$", 5, "needs something"),
        ("$a^b^c$", 4, "second ^"),
        (r"$1+\left( x$", 3, r"no \right"),
        (r"$\begin{cases} x$", 1, r"no \end{cases}"),
        (r"x²+\fraq{1}{2}", 3, r"\fraq is not"),
        ("$" + "{" * 500, 51, "nested"),
        ("$" + "x" * 5000, LONGEST_QUERY + 1, "at most"),
    ],
)
def test_a_tex_error_says_what_and_where(typed, position, said):
    problem = check_query(parse_query(typed))
    assert problem.position == position
    assert said in problem.message


@pytest.mark.parametrize("tex", [r"\sqrt[3]{x}", "[0,1)", r"x^?a+\frac?a?b", r"\left\{x\right.", r"f'^2 \rightarrow 0"])
def test_good_tex_has_no_problem_and_can_be_previewed(tex):
    assert check_tex(tex) is None
    assert can_render(preview_tex(tex))


@given(st.lists(st.sampled_from([*"$ {}()^_=?ax2²√分\\\n", r"\frac", r"\left", r"\begin", r"\(", "sqrt", "word"])))
def test_any_query_is_read_and_a_problem_lies_within_it(pieces):
    typed = "".join(pieces)
    query = parse_query(typed)
    assert typed[query.start :].startswith(query.typed)
    problem = check_query(query)
    assert problem is None or 0 <= problem.position < len(typed)
