import pytest

from extraction import extract
from extraction.tex.standalone import standalone


@pytest.mark.parametrize(
    ("tex", "expected"),
    [
        (r"\ce{2H2 + O2 -> 2H2O}", r"2\,\mathrm{H}_{2}+\mathrm{O}_{2}\longrightarrow2\,\mathrm{H}_{2}\mathrm{O}"),
        (r"\ce{SO4^2- + Na+(aq)}", r"\mathrm{SO}_{4}^{2-}+\mathrm{Na}^{+}\mathrm{(aq)}"),
        (r"\ce{^{14}_6C}", r"{}^{14}_{6}\mathrm{C}"),
        (r"\ce{A<=>B v}", r"\mathrm{A}\rightleftharpoons\mathrm{B}\downarrow"),
        (r"\ce{A ->[\Delta][Pt] B}", r"\mathrm{A}\xrightarrow[{\mathrm{Pt}}]{\Delta}\mathrm{B}"),
        (r"\ce{Ca(OH)2*2H2O}", r"\mathrm{Ca}(\mathrm{OH})_{2}\cdot2\,\mathrm{H}_{2}\mathrm{O}"),
        (r"\ce{1/2 N#N}", r"\tfrac{1}{2}\,\mathrm{N}{\equiv}\mathrm{N}"),
        (r"\ce{A\bond{~}B}", r"\ce{A\bond{~}B}"),
        (r"\qty[per-mode=symbol]{9.8}{\m\per\s\squared}", r"9.8\,\mathrm{m\,s^{-2}}"),
        (r"\SI{1,5+-0,1e3}{\MeV}", r"(1.5\pm0.1)\times10^{3}\,\mathrm{MeV}"),
        (r"\si{kg.m^{0.5}\per s}", r"\mathrm{kg\,m^{0.5}s^{-1}}"),
        (r"\SIrange{1}{2}{\um}", r"1\,\mathrm{\mu{}m}\text{to}2\,\mathrm{\mu{}m}"),
        (r"\ang{12;30;}", r"12^\circ30'"),
        (r"\qty\big[a]\qand b", r"\left[a\right]\quad\text{and}\quadb"),
    ],
)
def test_chemistry_and_quantities_are_plain_tex(tex, expected):
    assert standalone(tex).tex.replace(" ", "") == expected


@pytest.mark.parametrize("name", ["a.md", "a.tex", "a.txt", "a.html", "a.org"])
def test_tex_with_an_unknown_macro_is_never_sure(name):
    source = (
        rb"So \(\Loss(w)\), \(\begin{mine}a\end{mine}\), \(\text{\sic}\) and \(a \rightharpoonup \R \text{ caf\'e}\)."
    )
    assert [formula.is_sure for formula in extract(source, name=name).formulas] == [False, False, False, True]
