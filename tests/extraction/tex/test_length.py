import pytest

from extraction.tex.length import formula_length


@pytest.mark.parametrize(
    ("tex", "length"),
    [
        ("y=f(x)", 6),
        ("E=mc^2", 6),
        (r"E = \mathrm{m} \, {c}^{2}", 6),
        (r"\frac{\partial f}{\partial x_i}", 7),
        (r"\overline{\alpha}\quad\mathbf{x}", 2),
        (r"\left.\left(\sin x\right)\right|", 5),
        (r"\sqrt[3]{x}", 3),
        (r"\begin{aligned}a&=b\\[2pt]&=c\end{aligned}", 5),
        (r"\begin{pmatrix}a\end{pmatrix}\begin{array}{cc}b\end{array}", 4),
        (r"\textcolor{red}{x}\hspace{1em}\kern2pt\phantom{yy}\text{if a}", 4),
        ("", 0),
    ],
)
def test_what_is_drawn_counts_and_styling_does_not(tex, length):
    assert formula_length(tex) == length
