import json
from pathlib import Path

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
        ("y = log2(x)", "", r"y=\log_2(x)"),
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
    ("typed", "tex"),
    [
        ("abs(a+b) <= abs(a)+abs(b)", r"|a+b|\le|a|+|b|"),
        ("Abs(abs(x)-1)", "||x|-1|"),
        ("floor(x/2) + ceil(x/2)", r"\lfloor x/2\rfloor+\lceil x/2\rceil"),
        ("norm(x+y)>=0", r"\|x+y\|\ge0"),
        ("cbrt(x) + ∛(y+1) + √2", r"\sqrt[3]{x}+\sqrt[3]{y+1}+\sqrt2"),
        (r"sqrt(\alpha) <= 1", r"\sqrt\alpha\le1"),
        ("binom(n,k) p**k", r"\binom nk p^k"),
        ("n choose k = n!/(k!(n-k)!)", r"\binom nk=n!/(k!(n-k)!)"),
        ("x ** 2 + y**(n-1)", "x^2+y^{n-1}"),
        ("lim x->0 sin(x)/x", r"\lim_{x\to0}\sin(x)/x"),
        ("lim(n->inf) (1+1/n)^n", r"\lim_{n\to\infty}(1+1/n)^n"),
        ("lim_(h->0) f(h)", r"\lim_{h\to0}f(h)"),
        ("lim_{n -> oo} a_n", r"\lim_{n\to\infty}a_n"),
        ("lim n→∞ a_n = L", r"\lim_{n\to\infty}a_n=L"),
        ("limit as x approaches 0+ of x ln x", r"\lim_{x\to0^+}x\ln x"),
        ("lim theta -> 0 sin theta / theta", r"\lim_{\theta\to0}\sin\theta/\theta"),
        ("sum i=1 to n i^2", r"\sum_{i=1}^n i^2"),
        ("sum from k=0 to infinity of x^k", r"\sum_{k=0}^\infty x^k"),
        ("sum(i=1..n) i", r"\sum_{i=1}^n i"),
        ("sum_(n=1)^inf 1/n^2", r"\sum_{n=1}^\infty 1/n^2"),
        ("Σ(k=0,n-1) r^k", r"\sum_{k=0}^{n-1}r^k"),
        ("sum(k^2, k=1..n)", r"\sum_{k=1}^n k^2"),
        ("lim sin(x)/x as x->0", r"\lim_{x\to0}\sin(x)/x"),
        ("int x^2 dx from 0 to 1", r"\int_0^1x^2dx"),
        ("int(x^2 dx)", r"\int(x^2dx)"),
        ("Δx Δp ≥ ħ/2", r"\Delta x\Delta p\ge\hbar/2"),
        ("‖x‖ ≤ 1", r"\|x\|\le1"),
        ("ΣF=ma", r"\sum F=ma"),
        ("A=UΣVᵀ", r"A=U\Sigma V^T"),
        ("int from 0 to pi sin x dx", r"\int_0^\pi\sin x dx"),
        ("int_-inf^inf e^-x^2 dx", r"\int_{-\infty}^\infty e^{-x^2}dx"),
        ("int x dx", r"\int x dx"),
        ("∫₀¹ xⁿ⁺¹ dx", r"\int_0^1x^{n+1}dx"),
        ("P(A|B)", r"P(A\mid B)"),
        ("E[X | Y]", r"E[X\mid Y]"),
        ("P(A∩B)", r"P(A\cap B)"),
        ("|x-y|", "|x-y|"),
        ("<x,y>=0", "<x,y>=0"),
        ("x!=0", r"x\ne0"),
        ("n!=n(n-1)!", "n!=n(n-1)!"),
        ("X ~ N(mu, sigma^2)", r"X\sim N(\mu,\sigma^2)"),
        ("a = b mod n", "a=b mod n"),
        ("W = F d cos theta", r"W=Fd\cos\theta"),
        ("A=pir^2", r"A=\pi r^2"),
        ("e^ix = cosx + isinx", r"e^{ix}=\cos x+i\sin x"),
        ("v_max = A omega", r"v_{\max}=A\omega"),
        ("Ｅ＝ｍｃ＾２", "E=mc^2"),
        ("ｙ＝ｘー１", "y=x-1"),
        ("Ｆ＝ｍ・ａ", r"F=m\cdot a"),
        ("𝐸 = ℎ𝜈", r"E=h\nu"),
        ("¥frac{a}{b}", r"\frac ab"),
        ("￥ｓｑｒｔ｛ｘ｝", r"\sqrt x"),
        ("K = ½mv²", r"K=\frac12mv^2"),
        ("x̄ – µ ≦ eˣ", r"\bar x-\mu\le e^x"),
        ("a×b ≠ c÷d ± 1", r"a\times b\ne c\div d\pm1"),
    ],
)
def test_plain_typing_is_read_as_its_tex(typed, tex):
    query = parse_query(typed)
    assert (query.words, normal_form(query.tex or ""), query.is_mostly_words) == ("", normal_form(tex), False)
    assert check_query(query) is None


@pytest.mark.parametrize(
    "question",
    [
        *("derivative of tan(x)", "integral of 1/x", "limit of the form 0/0 by derivatives", "A* search", "t-test"),
        *("least squares with an L1 penalty", "what is n choose k?", "R^2 score", "sin(x)の微分", "expand (a+b)^n"),
        *(r"derivative of $\tan x$", "chance that X = 0 in a Poisson process", "sum from 1 to n", "log sum exp"),
    ],
)
def test_a_question_that_mentions_a_formula_is_mostly_words(question):
    assert parse_query(question).is_mostly_words


@pytest.mark.parametrize("query", ["kinetic energy E = mv^2/2", "what is V=IR?", "square $x^2$", "ratio ?a/(1+?a)"])
def test_a_formula_with_a_few_words_is_not(query):
    assert not parse_query(query).is_mostly_words


def test_no_phrasing_is_refused_for_its_tex():
    lines = (Path(__file__).parents[2] / "benchmarks/data/phrasings.jsonl").read_text("utf-8").splitlines()
    queries = [json.loads(line)["query"] for line in lines]
    assert [query for query in queries if check_query(parse_query(query))] == []


@pytest.mark.parametrize(
    "term",
    [
        *("z-transform", "L'Hopital's rule", "L2 norm", "L^2 norm", "C*-algebra", "chi-squared", "χ² test", "SO(3)"),
        *("A* search", "k-means++", "1/f noise", "log_softmax", "signal+noise", "sum of squares", "what is entropy?"),
        *("present value of $100 in 5 years", "from $5 to $10", "¥100の消費税", "ｔ検定", "floor function"),
        *(
            "sum up the numbers from 1 to 100",
            "int to float conversion",
            "C++ templates",
            "ベイズの定理",
            "ナビエ=ストークス方程式",
            r"\sigma-algebra",
            "(2+1)-dimensional gravity",
            "$",
            "",
        ),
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
