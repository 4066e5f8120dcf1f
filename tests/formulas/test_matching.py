import re
import string
import zlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from extraction.tex.normal import normal_form
from search.formulas.patterns import Pattern
from search.formulas.spelling import likenesses
from search.formulas.terms import posting, probe


def match(query, formula):
    return Pattern(query).match(normal_form(formula))


def kind(query, formula):
    found = match(query, formula)
    return found and found.kind


@pytest.mark.parametrize(
    ("query", "formula", "expected"),
    [
        ("E=mc^2", r"E = m\,c^{2}.", "same"),
        ("a/b+1", r"\dfrac{a}{b}+1", "same"),
        (r"\exp(-x)", "e^{-x}", "same"),
        (r"F=m\cdot a", "F=ma", "same"),
        (r"\sin(x)", "sin x", "same"),
        (r"x\geq 1", r"1\le x", "same"),
        ("E=mc^2", r"W=\mu v^2", "renamed"),
        ("E=mc^2", "c^2m=E", "renamed"),
        ("F=ma", r"\vec F=m\mathbf{a}", "renamed"),
        ("P(A|B)", r"p(x\mid y)", "renamed"),
        ("x^2+xy+y", "b+ba+a^2", "renamed"),
        ("a^2+b^2", r"\sqrt{a^2+b^2}", "contains"),
        ("a^2+b^2", "x^2+1+y^2=0", "contains"),
        ("a=b^2", "a=c+1=b^2", "contains"),
        ("x^2+x", "a^2+b", "similar"),
        ("x^2+y", "a^2+a", "similar"),
        ("x^2-y", "y-x^2", "similar"),
        (r"A=\pi r^2", "E=mc^2", "similar"),
        ("y=e^x", "y=a^x", "similar"),
        (r"\frac{dy}{dx}", r"\frac{ay}{ax}", "similar"),
        (r"\mathbf a\times\mathbf b=\mathbf a", r"\mathbf b\times\mathbf a=\mathbf a", "similar"),
        ("E=mc^2", r"\int_0^1\log t", None),
        ("?a^2+?b^2", r"(x+1)^2+\alpha_i^2", "same"),
        (r"\frac{?a}{1+?a}", r"\frac{e^x}{e^x+1}", "same"),
        (r"\frac{?a}{1+?a}", r"\frac{x+y}{1+x+y}", "same"),
        (r"\frac{?a}{1+?a}", r"\frac{e^x}{1+e^y}", None),
        ("x^?n=?n", "y^{k+1}=k+1", "renamed"),
        (r"\sum ?p\log ?p", r"H=-\sum_i p_i\log p_i", "contains"),
    ],
)
def test_the_kind_of_a_match(query, formula, expected):
    assert kind(query, formula) == expected


def test_scores_fall_from_the_same_formula_to_a_distant_one():
    formulas = ["F=ma", "am=F", r"\vec F=m\vec a", "F=ma=0", "F=mg", r"\Delta F=ma", "V=IR", "F=b^2a"]
    scores = [match("F=ma", formula).score for formula in formulas]
    assert scores == sorted(set(scores), reverse=True)


@pytest.mark.parametrize(
    ("query", "formula", "is_sure"),
    [
        ("V=IR", "A=QR", False),
        ("V=IR", "I=VR", False),
        ("PV=nRT", "PE=mgh", False),
        ("E=mc^2", r"E=\gamma mc^2", False),
        ("PV=nRT", "PV=NkT", True),
        ("a^2+b^2=c^2", "x^2+y^2=z^2", True),
    ],
)
def test_a_short_formula_in_other_letters_may_be_another_law(query, formula, is_sure):
    assert (match(query, formula).score >= 0.9) == is_sure


@pytest.mark.parametrize(
    ("query", "closer", "further"),
    [
        (r"\sum_{n\geq1}\frac1{n^2}", r"\sum_{n=1}^\infty\frac1{n^2}", r"\sum_{n\geq1}\frac1{n^3+1}"),
        (r"\int_0^1x\sin x\,dx", r"\int_a^bx\sin x\,dx", r"\int_0^1x\ln x\,dx"),
        (r"2^{\aleph_0}", r"c=2^{\aleph_0}", r"c^{2^{\aleph_0}}"),
        ("x^2+2x+1", "x^2+2x+1=y", "x^2+2x+1="),
        (r"a\uparrow^nb", r"3\uparrow^n3", r"a\text{ and }b"),
    ],
)
def test_what_a_formula_is_about_counts_for_more_than_its_trimmings(query, closer, further):
    assert match(query, closer).score > getattr(match(query, further), "score", 0)


EXPRESSIONS = st.recursive(
    st.sampled_from("abcxy12"),
    lambda inner: st.builds(
        str.format, st.sampled_from(["{}+{}", "{}-{}", "({})({})", r"\frac{{{}}}{{{}}}", "({})^{{{}}}"]), inner, inner
    ),
    max_leaves=10,
)


@given(EXPRESSIONS, EXPRESSIONS, st.permutations("pqruv"))
def test_other_letters_and_swapped_sides_match_and_share_the_term_of_their_shape(left, right, letters):
    swaps = dict(zip("abcxy", letters, strict=True))
    retyped = re.sub(r"\\frac|.", lambda token: swaps.get(token[0], token[0]), f"{right}={left}")
    assert kind(retyped, f"{left}={right}") in ("same", "renamed")
    asked = probe(Pattern(retyped).tree)
    assert posting(normal_form(f"{left}={right}")).terms.split()[1] in (*asked.renamed, *asked.others)


SOUP = st.lists(
    st.sampled_from(
        [*"{}()[]|^_+-=/,!&xd2分²", "?a", "\\\\", r"\frac", r"\sqrt", r"\sum", r"\sin", r"\begin", r"\text"]
    )
).map(" ".join)


@given(SOUP, SOUP)
def test_any_two_texts_compare_and_have_plain_terms(query, formula):
    found = match(query, formula)
    assert found is None or 0 < found.score <= 1
    assert 0 <= likenesses(query, [formula])[0] <= 1
    assert re.fullmatch("[a-z0-9 ]+", posting(normal_form(formula)).terms)


@pytest.mark.parametrize(
    "piece",
    [
        "{",
        "(",
        "x^{",
        r"\frac{1}{",
        r"\sqrt[",
        r"\sum ",
        "a/",
        "|",
        "x!",
        "x+",
        "f(x)",
        "(a=-b/",
        r"\vec a\times",
        "?a",
    ],
)
def test_depth_and_length_are_bounded(piece):
    tex = piece * 3000 + "y"
    found = match(tex, tex + "+z")
    assert found is None or 0 < found.score <= 1
    assert posting(normal_form(tex)).size < 5000


def test_a_hopeless_reordering_is_given_up():
    letters = string.ascii_uppercase
    ring = "+".join(letters[at] + letters[(at + 1) % 26] for at in range(26))
    two_rings = "+".join(letters[at] + letters[at // 13 * 13 + (at + 1) % 13] for at in range(26))
    assert kind(ring, two_rings) == "similar"


@pytest.mark.parametrize(
    ("normal", "checksum"),
    [
        ("E=mc^{2}", 1484650926),
        ("x", 3878727020),
        (r"f(x,y)=\frac{dy}{dx}+n!-2.5ab", 3698332613),
        (r"\int_{0}^{\infty}e^{-x}\sin xdx\geq|a|+P(A|B)", 1593734348),
        (r"\begin{pmatrix}a&a\\\vec{c}&\text{if}\end{pmatrix}", 3734120004),
    ],
)
def test_terms_are_those_that_stored_indexes_hold(normal, checksum):
    assert zlib.crc32(posting(normal).terms.encode()) == checksum
