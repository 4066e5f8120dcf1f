import pytest

from extraction.rendering import can_render
from extraction.tex.normal import normal_form, symbols

SAME = [
    (r"a\le b", r"a \leq b", "a≤b", r"a\leqslant{b}."),
    ("x_i^2", "{x}^{2}_{i}", "{x_i}^2", r"x_i^2\,,"),
    (r"\frac12", r"\dfrac{1}{2}", r"{1\over2}", r"\displaystyle\tfrac 1 2"),
    ("(x)", r"\left(x\right)", r"\bigl( x \bigr)", "（x）"),
    (r"\sin x", r"\mathrm{sin}\,x", r"\operatorname{sin}x", r"{\rm sin}x", r"\mathrm{s}\mathrm{i}\mathrm{n}x"),
    (r"\arg\max_x f", r"\operatorname*{arg\,max}_x f", r"\underset{x}{\mathrm{argmax}}f", r"\argmax\limits_xf"),
    (r"\bm x", r"\boldsymbol{x}", r"\mathbf{x}", r"{\bf x}", "𝐱", r"\textbf{x}"),
    (r"\hat{\mathbf{x}}", r"\mathbf{\widehat x}"),
    ("f'(x)", r"f^\prime(x)", "f′(x)", "f^{′}(x)"),
    (r"A^\top", "A^T", r"A^{\mathsf{T}}", r"A^\intercal"),
    (r"\int f\,dx", r"\int f\mathrm{d}x"),
    (r"\|x\|^2", r"\lVert x\rVert^2", "||x||²"),
    (r"a\neq b", r"a\not=b", "a≠b"),
    (r"1,\dots,n", r"1,\ldots,n", "1,...,n", r"1,\cdots,n"),
    ("a=b=c", r"\begin{aligned}a&=b\\&=c\end{aligned}", r"\begin{array}{rcl}a&=&b\\&=&c\end{array}"),
    (r"a=1\\b=2", r"\begin{align}a&=1,\\[2pt]b&=2.\end{align}", r"\begin{gathered}a=1\\b=2\\\end{gathered}"),
    (r"\begin{pmatrix}a&b\\c&d\end{pmatrix}", r"\left(\begin{array}{cc}a&b\\c&d\end{array}\right)"),
    (r"\begin{cases}1,&x>0\\0&x<0\end{cases}", r"\left\{\begin{array}{ll}1&x>0,\\0&x<0.\end{array}\right."),
    (r"x\in\mathbb{R}", "x∈ℝ", r"\boxed{\color{red}x\in\R}"),
    (r"v=\text{速さ}", "v=速さ", r"v=\mathrm{速}\text{さ}。"),
    (r"\langle a\rangle", r"\left<a\right>"),
]
DIFFERENT = [
    ("x^{23}", "x^23"),
    ("x^2", "x_2"),
    (r"\frac{a}{bc}", r"\frac{ab}{c}"),
    (r"\sqrt{x+1}", r"\sqrt{x}+1"),
    (r"\sqrt[3]{x}", r"\sqrt{3x}"),
    (r"\sinh x", r"\sin hx"),
    (r"\mathbf{x}", "x"),
    (r"\mathbb{R}", r"\mathcal{R}"),
    (r"\overline{AB}", r"\bar{A}\bar{B}"),
    ("a<b", r"a\le b"),
    ("n!", "n"),
    ("1+2+...", "1+2+"),
    (r"\binom{n}{k}", r"\frac{n}{k}"),
    (r"T^a{}_b", r"T_b{}^a"),
    (r"\begin{pmatrix}1&23\end{pmatrix}", r"\begin{pmatrix}12&3\end{pmatrix}"),
    (r"\begin{pmatrix}1&2\end{pmatrix}", r"\begin{pmatrix}1\\2\end{pmatrix}"),
    (r"\begin{pmatrix}a\\-b\end{pmatrix}", "(a-b)"),
    (r"\begin{matrix}a\\-b\end{matrix}", "a-b"),
    (r"\begin{vmatrix}a&b\end{vmatrix}", r"\begin{bmatrix}a&b\end{bmatrix}"),
]


@pytest.mark.parametrize("spellings", SAME)
def test_spellings_of_one_formula_share_a_form_that_can_be_drawn(spellings):
    (form,) = set(map(normal_form, spellings))
    assert can_render(form)


@pytest.mark.parametrize(("one", "other"), DIFFERENT)
def test_different_formulas_stay_apart(one, other):
    assert normal_form(one) != normal_form(other)


def test_the_form_that_keys_stored_labels_does_not_drift():
    assert (
        normal_form(r"\left(\dfrac ab\right)^2_i \le \mathrm{sin}\,\bm x.")
        == r"(\frac{a}{b})_{i}^{2}\leq\sin\mathbf{x}"
    )


def test_symbols_are_the_tokens_of_the_form():
    assert symbols(r"x^2 \le 1.") == ["x", "^", "{", "2", "}", r"\leq", "1"]
