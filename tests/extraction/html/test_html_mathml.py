import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from math_core import LatexToMathML

from extraction.html.mathml import UnreadableMathError, mathml_to_tex
from extraction.rendering import can_render
from extraction.tex.normal import normal_form

CONVERTER = LatexToMathML()
X, Y, N, HALF = "<mi>x</mi>", "<mi>y</mi>", "<mi>n</mi>", "<mfrac><mn>1</mn><mn>2</mn></mfrac>"
TABLE = f"<mtable><mtr><mtd>{X}</mtd><mtd>{Y}</mtd></mtr><mtr><mtd>{N}</mtd><mtd>{X}</mtd></mtr></mtable>"


@pytest.mark.parametrize(
    ("mathml", "tex"),
    [
        (f"{Y}<mo>=</mo><mo>−</mo>{X}<mo>+</mo><mi>α</mi><mo>\u2062</mo>{N}", r"y = -x + \alpha n"),
        (f"<msubsup>{X}{N}<mo>″</mo></msubsup>", "x''_n"),
        (f"<msup><msup>{X}{N}</msup>{Y}</msup>", "{x^n}^y"),
        (f"<mi>sin</mi><mo>\u2061</mo>{X}<mi>Var</mi><mo>\u2061</mo>{Y}", r"\sin x\operatorname{Var}y"),
        (f'<mstyle mathvariant="bold">{X}<mi>β</mi></mstyle><mi>𝔼</mi>', r"\mathbf{x}\boldsymbol{\beta}\mathbb{E}"),
        (f"<munderover><mo>∑</mo><mrow>{X}<mo>=</mo><mn>1</mn></mrow>{N}</munderover>{X}", r"\sum_{x=1}^n x"),
        (f"<mover>{X}<mo>¯</mo></mover><mover><mrow>{X}{Y}</mrow><mo>^</mo></mover>", r"\bar{x}\widehat{xy}"),
        (f"<mfenced>{X}{Y}</mfenced>", "(x, y)"),
        (f"<mo>(</mo>{HALF}<msup><mo>)</mo>{N}</msup>", r"\left(\frac{1}{2}\right)^n"),
        (f'<mo>(</mo><mfrac linethickness="0">{N}{X}</mfrac><mo>)</mo>', r"\binom{n}{x}"),
        (f'<mfenced open="[" close="]">{TABLE}</mfenced>', r"\begin{bmatrix} x & y \\ n & x \end{bmatrix}"),
        (f"<mo>{{</mo>{TABLE}", r"\begin{cases} x & y \\ n & x \end{cases}"),
        (f"<mmultiscripts>{X}<mprescripts/>{N}<none/></mmultiscripts>", "{}_nx"),
        (f"<mtext>速さ\xa0</mtext>{X}<mtext>50% of_it</mtext>", r"\text{速さ }x\text{50\% of\_it}"),
        ("<apply><eq/><ci>y</ci><apply><divide/><cn>1</cn><ci>x</ci></apply></apply>", r"y = \frac{1}{x}"),
        ("<apply><times/><cn>2</cn><apply><plus/><ci>x</ci><pi/></apply></apply>", r"2(x + \pi)"),
        ("<apply><power/><apply><minus/><ci>x</ci></apply><cn>2</cn></apply>", "(-x)^2"),
        (
            "<apply><sum/><bvar><ci>i</ci></bvar><lowlimit><cn>1</cn></lowlimit><uplimit><ci>n</ci></uplimit>"
            "<apply><sin/><ci>i</ci></apply></apply>",
            r"\sum_{i=1}^n \sin(i)",
        ),
    ],
)
def test_mathml_reads_as_a_person_would_write_it(mathml, tex):
    assert mathml_to_tex(f"<math>{mathml}</math>") == tex


@pytest.mark.parametrize(
    "mathml",
    [f"<mfrac>{X}</mfrac>", "<merror><mtext>bad</mtext></merror>", "<mi>\ue123</mi>", "<apply><novel/></apply>"],
)
def test_what_cannot_be_told_is_refused(mathml):
    with pytest.raises(UnreadableMathError):
        mathml_to_tex(f"<math>{mathml}</math>")


TAG_NAMES = (
    "mi mn mo mtext ms mspace mrow mfrac msqrt mroot msub msup msubsup munder mover munderover mmultiscripts "
    "mprescripts none mtable mtr mlabeledtr mtd mfenced menclose mstyle mphantom mpadded maction semantics "
    "annotation-xml apply ci cn csymbol plus minus divide power root degree sum int bvar lowlimit uplimit eq div"
)
ATTRIBUTES = st.sampled_from([
    "", "", "", 'mathvariant="bold"', 'linethickness="0"', 'width="-1e999em"', 'width="."', 'open="{" close="\\"',
    'separators=""', 'columnalign=""', 'columnspan="x"', 'accent="true"', 'notation="box"', 'selection="9"', "open",
])  # fmt: skip


def element(tag, attributes, children):
    return f"<{tag} {attributes}>{''.join(children)}</{tag}>"


ANY_MARKUP = st.recursive(
    st.sampled_from(["", "x", "<mi>x</mi>", "<mn>2</mn>", *(f"<mo>{sign}</mo>" for sign in "()|{}∑^¯⏟\\%&′\u2061")]),
    lambda parts: st.builds(element, st.sampled_from(TAG_NAMES.split()), ATTRIBUTES, st.lists(parts, max_size=4)),
    max_leaves=15,
)


@given(st.lists(ANY_MARKUP, max_size=4))
def test_any_markup_gives_balanced_tex_or_is_refused(parts):
    try:
        tex = mathml_to_tex(element("math", "", parts))
    except UnreadableMathError as error:
        assert str(error)
    else:
        bare = re.sub(r"\\[\\{}%]", " ", tex)
        assert bare.count("{") == bare.count("}") and "%" not in bare


ATOMS = st.sampled_from(["x", "y", "A", "2", r"\alpha", r"\Omega", r"\mathbf{v}", r"\mathbb{R}", r"\hat{p}", r"\infty"])
SHAPES = (
    "@ + @", "@ - @", r"@ \le @", r"@ \cdot @", r"\frac{@}{@}", r"\sqrt{@}", r"\sqrt[3]{@}", "z^{@}", "z_{@}",
    "z_{@}^{@}", r"\left(@\right)^{@}", r"\sum_{@}^{@} k", r"\int_{@} f", r"\sin(@)", r"\binom{@}{@}", "f'(@)",
    r"\overline{w + @}", r"\begin{pmatrix} @ & 0 \\ 1 & @ \end{pmatrix}", r"\begin{cases} @ & a \\ @ & b \end{cases}",
)  # fmt: skip


def filled(shape, first, second):
    return shape.replace("@", first, 1).replace("@", second)


FORMULAS = st.recursive(ATOMS, lambda parts: st.builds(filled, st.sampled_from(SHAPES), parts, parts), max_leaves=10)


@given(FORMULAS)
def test_a_formula_survives_the_way_to_mathml_and_back(tex):
    rebuilt = mathml_to_tex(CONVERTER.convert_with_local_state(tex, displaystyle=True))
    assert normal_form(rebuilt) == normal_form(tex)
    assert can_render(rebuilt)
