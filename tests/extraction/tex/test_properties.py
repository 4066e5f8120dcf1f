from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from extraction.rendering import RenderError, can_render, to_markup, to_mathml
from extraction.tex.delimiters import MathSpan, split_math
from extraction.tex.length import formula_length
from extraction.tex.macros import MacroBudgetError
from extraction.tex.normal import normal_form
from extraction.tex.standalone import standalone
from extraction.tex.tokens import join, tokenize

PIECES = r"""
x y 1 2 sin + - = . , ' | ( ) [ ] { } { } ^ _ & \\ % # #1 $ $$ \ \( \) \[ \] * ~ ² ′ é 速 𝐱 \a \b \alpha \frac
\sqrt \over \left \right \not \text \mathrm \mathbf \rm \hat \underset \substack \begin \end
\begin{aligned} \end{aligned} \cdot \, \begin{cases} \end{cases} \begin{pmatrix} \end{pmatrix}
\def \def\a \let \newcommand \newenvironment \tag \kern \qty \dv \SI
""".split()  # noqa: SIM905
soup = st.lists(st.sampled_from([*PIECES, " ", "\n"]) | st.characters(), max_size=30).map("".join)
formulas = st.recursive(
    st.sampled_from(["x", "2", r"\alpha ", r"\sin y", r"\mathbf{v}", "f'(t)", r"\text{速さ}", r"\sum_{i=1}^n a_i"]),
    lambda parts: st.builds(
        str.format,
        st.sampled_from(
            [
                "{}+{}",
                r"{}\le {}",
                r"\frac{{{}}}{{{}}}",
                r"\left({}\right)^{{{}}}",
                r"\sqrt[3]{{{}}}\,{}",
                r"\overline{{{}}}_{{{}}}",
                r"\begin{{bmatrix}}{}\\{}\end{{bmatrix}}",
                r"\begin{{cases}}{}&{}\end{{cases}}",
            ]
        ),
        parts,
        parts,
    ),
    max_leaves=8,
)
seeded = settings(derandomize=True, deadline=None, database=None, max_examples=300)


@seeded
@given(soup | formulas)
def test_normalising_twice_equals_normalising_once(tex):
    assert normal_form(normal_form(tex)) == normal_form(tex)


@seeded
@given(formulas)
def test_the_normal_form_of_a_formula_is_a_formula(tex):
    assert can_render(normal_form(tex))
    assert normal_form(rf"{{\displaystyle {tex}\,.}}") == normal_form(tex)


@seeded
@given(soup)
def test_tokens_survive_being_joined(tex):
    assert tokenize(join(tokenize(tex))) == tokenize(tex)


@seeded
@given(soup)
def test_splitting_loses_no_text(text):
    parts = split_math(text)
    assert "".join(text[part.start : part.end] if isinstance(part, MathSpan) else part for part in parts) == text


@seeded
@given(soup)
def test_any_text_ends_in_a_result_or_a_known_error(tex):
    assert formula_length(tex) <= len(tex)
    with suppress(MacroBudgetError):
        alone = standalone(tex)
        assert alone is None or "\n" not in alone.tex
    with suppress(RenderError):
        assert to_markup(tex).startswith("<svg")
    with suppress(RenderError):
        assert to_mathml(tex).startswith("<math")


@pytest.mark.parametrize(
    "piece", ["{", "x^{", r"\sqrt", r"\abs{", r"\begin{cases}", r"a\over ", r"\sqrt[", r"\(", "$1 "]
)
def test_endless_nesting_does_not_overflow_the_stack(piece):
    tex = piece * 5000
    assert normal_form(normal_form(tex)) == normal_form(tex)
    assert list(split_math(tex)) == [tex]
    assert not can_render(tex + "^^")
