import pytest


@pytest.mark.parametrize(
    ("markup", "tex"),
    [
        ("<i>E</i> = <i>mc</i><sup>2</sup>", "E = mc^2"),
        ("<em>y = ax + b</em>", "y = ax + b"),
        ("<i>a</i><sub><i>n</i>+1</sub> ≤ 2<i>a</i><sub><i>n</i></sub>", r"a_{n+1} \le 2a_n"),
        ("<i>f</i>(<i>x</i>, <i>y</i>) = sin(π<i>x</i>)", r"f(x, y) = \sin(\pi x)"),
        ("<i>ax</i><sup>2</sup> + <i>bx</i> + <i>c</i>", "ax^2 + bx + c"),
        ("σ = √(<i>x</i>² + 1)", r"\sigma = \sqrt{x^2 + 1}"),
        ("<b>F</b> = <i>m</i><b>a</b>", r"\mathbf{F} = m\mathbf{a}"),
        (
            "2H<sub>2</sub> + O<sub>2</sub> → 2H<sub>2</sub>O",
            r"2\mathrm{H}_2 + \mathrm{O}_2 \to 2\mathrm{H}_2\mathrm{O}",
        ),
        (
            '<span class="texhtml"><span class="sfrac"><span class="num">1</span><span class="sr-only">/</span>'
            '<span class="den"><i>n</i></span></span></span>',
            r"\frac{1}{n}",
        ),
    ],
)
def test_plain_html_becomes_tex_within_a_sentence(read, source, markup, tex):
    page = f"<p>We know that {markup}, as it should be.</p>"
    assert source(page) == f"We know that ${tex}$, as it should be."
    assert 0.8 <= read(page).formulas[0].confidence < 1


def test_a_plain_formula_on_its_own_line_may_name_its_quantities(read):
    (formula,) = read("<p>density = <i>m</i> / volume (3)</p>").formulas
    assert (formula.tex, formula.display, formula.number) == (r"\text{density} = m/\text{volume}", True, "3")


@pytest.mark.parametrize(
    "markup",
    [
        "The <i>t</i>-test of H<sub>2</sub>O in <i>a</i> glass",
        "Here <i>z</i> = (score − <i>μ</i>)/<i>σ</i> is the result",
        "Here <i>y</i> = <i>x</i> + noise is the result",
        "Here <i>y</i> = √<i>x</i><i>z</i> is the result",
        "<i>Home</i> > <i>Notes</i>",
    ],
)
def test_what_is_no_whole_formula_stays_prose(read, markup):
    assert read(f"<p>{markup}</p>").formulas == ()


def stack(*items):
    """KaTeX's vertical list: each item with the rise of its baseline."""
    strut = '<span class="pstrut" style="height:3em;"></span>'
    spans = "".join(f'<span style="top:{-3 - rise}em;">{strut}{item}</span>' for rise, item in items)
    return f'<span class="vlist-t"><span class="vlist-r"><span class="vlist">{spans}</span></span></span>'


def letter(text, font="mathnormal"):
    return f'<span class="mord {font}">{text}</span>'


def katex(spans):
    return f'<p>So <span class="katex"><span class="katex-html"><span class="base">{spans}</span></span></span></p>'


@pytest.mark.parametrize(
    ("spans", "tex"),
    [
        (f'<span class="mord">{letter("x")}<span class="msupsub">{stack((0.4, letter("n")))}</span></span>', "x^n"),
        (f'<span class="mord">{letter("x")}<span class="msupsub">{stack((-0.2, letter("n")))}</span></span>', "x_n"),
        (
            f'<span class="mfrac">{stack((-0.7, letter("b")), (0.2, ""), (0.7, letter("R", "mathbb")))}</span>',
            r"\frac{\mathbb{R}}{b}",
        ),
        (
            f'<span class="mop op-limits">{stack((-1, letter("i")), (0, "<span class=mop>∑</span>"))}</span>',
            r"\sum_i",
        ),
        (f'{letter("a")}<span class="mrel">\ue020</span><span class="mrel">=</span>{letter("b")}', r"a \ne b"),
    ],
)
def test_katex_spans_are_rebuilt(source, spans, tex):
    assert source(katex(spans)) == f"So ${tex}$"


def test_katex_spans_of_an_unknown_layout_are_skipped_not_run_together(read):
    document = read(katex(f'<span class="novel">{stack((0, letter("a")), (1, letter("b")))}</span>'))
    assert (document.text, document.warnings) == ("So …", ("Left out 1 formula with an unknown layout.",))


def test_mathjax_chtml_is_rebuilt(source):
    x, i, n = (f'<mjx-mi><mjx-c class="mjx-c{code} TEX-I"></mjx-c></mjx-mi>' for code in ("1D465", "1D456", "1D45B"))
    math = (
        f"<mjx-math><mjx-msubsup>{x}<mjx-script>{n}<mjx-spacer></mjx-spacer>{i}</mjx-script></mjx-msubsup></mjx-math>"
    )
    assert source(f"<p>So <mjx-container>{math}</mjx-container></p>") == "So $x_i^n$"


def test_mathjax_svg_is_rebuilt(source):
    x, n, i = (
        f'<g data-mml-node="mi" transform="translate(600,{rise})"><use data-c="{code}"></use></g>'
        for code, rise in (("1D465", 0), ("1D45B", 400), ("1D456", -250))
    )
    math = f'<svg><g data-mml-node="math"><g data-mml-node="msubsup">{x}{n}{i}</g></g></svg>'
    assert source(f"<p>So <mjx-container>{math}</mjx-container></p>") == "So $x_i^n$"
