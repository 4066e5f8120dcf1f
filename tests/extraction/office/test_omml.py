import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from extraction import extract


def omml(short):
    """name(...) is an element, name=value a property, and "text" a run."""
    names, markup = [], ""
    for opened, name, value, text in re.findall(
        r'(\w+)\(|(\w+)=(\S*?)(?= |\)(?!\)))|"([^"]*)"|\)', short.replace("))", ") )").replace("))", ") )")
    ):
        if opened:
            names.append(opened)
            markup += f"<m:{opened}>"
        elif name:
            markup += f'<m:{name} m:val="{value}"/>'
        elif text:
            run = f"<m:t>{text.replace('&', '&amp;').replace('<', '&lt;')}</m:t>"
            markup += run if names[-1:] == ["r"] else f"<m:r>{run}</m:r>"
        else:
            markup += f"</m:{names.pop()}>"
    return markup


@pytest.mark.parametrize(
    ("short", "tex"),
    [
        ('"y=" f(num("a+1") den("2.5"))', r"y = \frac{a + 1}{2.5}"),
        ('f(fPr(type=lin) num("a+b") den("c"))', "(a + b)/c"),
        ('d(e(f(fPr(type=noBar) num("n") den("k"))))', r"\binom{n}{k}"),
        ('rad(radPr(degHide=1) deg() e("x")) rad(deg("3") e("y"))', r"\sqrt{x}\sqrt[3]{y}"),
        ('sSubSup(e("x") sub("i") sup("2"))', "x_i^2"),
        ('sPre(sub("6") sup("14") e("C"))', "{}_6^{14}C"),
        ('nary(sub("0") sup("∞") e("f"))', r"\int_0^{\infty} f"),
        ('nary(naryPr(chr=∑ supHide=on) sub("i") sup("n") e("a"))', r"\sum_i a"),
        ('d(dPr(begChr=⟨ endChr=⟩) e("a") e("b"))', r"\langle a \mid b\rangle"),
        (
            'd(dPr(begChr=[ endChr=]) e(m(mr(e("1") e("0")) mr(e("0") e("1")))))',
            r"\begin{bmatrix} 1 & 0 \\ 0 & 1 \end{bmatrix}",
        ),
        (
            'd(dPr(begChr={ endChr= ) e(eqArr(e("x, &x>0") e("0, &x≤0"))))',
            r"\begin{cases} x, & x > 0 \\ 0, & x \le 0 \end{cases}",
        ),
        ('eqArr(e("a&=b") e("&=c"))', r"\begin{aligned} a &= b \\ &= c \end{aligned}"),
        ('func(fName(r(rPr(sty=p) "erf")) e("x"))', r"\operatorname{erf}x"),
        ('func(fName(limLow(e("𝑙𝑖𝑚") lim("n→0"))) e("a"))', r"\lim_{n\to 0}a"),
        ('acc(e("x")) acc(accPr(chr=\u20d7) e("v")) bar(barPr(pos=top) e("ab"))', r"\hat{x}\vec{v}\overline{ab}"),
        ('limLow(e(groupChr(e("a+b"))) lim("n"))', r"\underbrace{a + b}_n"),
        ('groupChr(groupChrPr(chr=→ vertJc=bot) e("k"))', r"\xrightarrow{k}"),
        ('borderBox(e("x")) phant(phantPr(show=0) e("y"))', r"\boxed{x}"),
        ('r(rPr(scr=double-struck) "R") r(rPr(sty=b) "v") r(rPr(nor=1) "if so")', r"\mathbb{R}\mathbf{v}\text{if so}"),
        ('"𝑎∙𝒃"', r"a \cdot \boldsymbol{b}"),
    ],
)
def test_each_structure_has_its_tex(docx, short, tex):
    (formula,) = extract(docx(f"<w:p><m:oMath>{omml(short)}</m:oMath></w:p>")).formulas
    assert (formula.tex, formula.is_sure) == (tex, True)


def test_a_number_after_a_hash_is_kept_apart(docx):
    math = omml('oMathPara(oMath(eqArr(e("E=hf#" d(e("2.1"))))))')
    (formula,) = extract(docx(f"<w:p>{math}</w:p>")).formulas
    assert (formula.tex, formula.number, formula.display) == ("E = hf", "2.1", True)


def test_a_line_that_carries_on_joins_the_one_above(docx):
    math = omml('oMathPara(oMath("a=b") oMath("=c") oMath("x=y"))')
    texs = [formula.tex for formula in extract(docx(f"<w:p>{math}</w:p>")).formulas]
    assert texs == [r"\begin{aligned} & a = b \\ &= c \end{aligned}", "x = y"]


def test_tracked_changes_in_a_formula_are_accepted(docx):
    gone = "<w:del><m:r><m:t>2</m:t></m:r></w:del><m:r><w:del><m:t>4</m:t></w:del></m:r>"
    root = "<m:rad><m:radPr><m:ctrlPr><w:del/></m:ctrlPr></m:radPr><m:e><m:r><m:t>x</m:t></m:r></m:e></m:rad>"
    body = f"<w:p><m:oMath>{gone}<m:r><w:ins><m:t>3</m:t></w:ins></m:r>{root}</m:oMath></w:p>"
    assert extract(docx(body)).formulas[0].tex == "3x"


def test_a_character_of_no_known_meaning_costs_only_its_formula(docx):
    document = extract(docx("<w:p>" + omml('oMath("a\ue123") oMath("b")') + "</w:p>"))
    assert [formula.tex for formula in document.formulas] == ["b"]
    assert document.warnings == ("Left out 1 formula with a character of no known meaning.",)


NAMES = "acc bar borderBox d eqArr f func groupChr limLow m mr nary phant rad sPre sSub sSup e e e num den sub fName"
LEAVES = ['"x"', '"&"', '"#"', '"("', '"|"', '"=sin 2"', '"\u0302"', '"\\"', "dPr(begChr= )", "accPr(chr=\u0338)"]
trees = st.recursive(
    st.sampled_from(LEAVES),
    lambda inner: st.builds(
        "{}({} )".format, st.sampled_from(NAMES.split()), st.lists(inner, max_size=3).map(" ".join)
    ),
    max_leaves=12,
)


@settings(derandomize=True, deadline=None, database=None, max_examples=200)
@given(tree=trees)
def test_any_tree_gives_balanced_tex_or_a_warning(docx, tree):
    for formula in extract(docx(f"<w:p><m:oMath>{omml(tree)}</m:oMath></w:p>")).formulas:
        bare = re.sub(r"\\.", "", formula.tex)
        assert bare.count("{") == bare.count("}")
