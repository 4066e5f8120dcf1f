import pytest

from extraction.html import read_html


@pytest.mark.parametrize(
    "definitions",
    [
        r'<div style="display:none">\(\newcommand{\sq}[1]{#1^2}\)</div>',
        r"<p>$$\def\sq#1{#1^2}$$</p>",
        r"<nav>\(\newcommand{\sq}[1]{#1^2}\)</nav>",
        r"<script>window.MathJax = {tex: {macros: {/* ours */ sq: ['#1^' + '2', 1], a: '\\alpha'}}};</script>",
        r'<script type="text/x-mathjax-config">MathJax.Hub.Config({TeX: {Macros: {"sq": ["#1^2", 1]}}})</script>',
        r'<script>MathJax.InputJax.TeX.Macro("sq", "#1^2", 1);</script>',
        r'<script src="a.js" onload="renderMathInElement(body, {macros: {&quot;\\sq&quot;: `#1^2`}})"></script>',
    ],
)
def test_macros_are_expanded_and_their_definitions_are_no_formula(source, definitions):
    assert source(rf"{definitions}<main><p>Here we take \(\sq{{y}}\), which is the square of it.</p></main>") == (
        "Here we take $y^2$, which is the square of it."
    )


def test_a_redefined_macro_changes_only_later_formulas(read):
    document = read(r"<p>\(\def\a{x}\) \(\a\), \(\def\a{y}\) \(\a\)</p>")
    assert [formula.tex for formula in document.formulas] == ["x", "y"]


def test_an_endless_macro_costs_one_formula_and_a_warning(read):
    document = read(r"<p>\(\def\a{\a\a}\a\) and \(y\)</p>")
    assert [formula.tex for formula in document.formulas] == ["y"]
    assert document.warnings == ("Left out 1 formula with macros that expand without end.",)


@pytest.mark.parametrize(
    "config",
    [
        "MathJax = {tex: {inlineMath: [['##', '##']], displayMath: [['[d]', '[/d]']]}}",
        "katex.run(e, {delimiters: [{left: '##', right: '##'}, {left: '[d]', right: '[/d]', display: true}]})",
    ],
)
def test_the_page_may_choose_its_delimiters(source, config):
    assert source(f"<script>{config}</script><p>If ##a## then [d]b[/d] too</p>") == "If $a$ then $$b$$ too"


@pytest.mark.parametrize(
    "text",
    ["It costs $5 today and $10 tomorrow.", "From $20,000-$30,000 a year.", "Pay in US$ or in C$.", "Set $HOME/$USER."],
)
def test_dollars_that_are_money_or_code_stay_text(read, text):
    document = read(f"<p>{text}</p>")
    assert (document.text, document.formulas) == (text, ())


def test_code_and_comments_give_no_formulas(read):
    document = read(r"<p>Type <code>$x^2$</code> or <code>$a</code>, <code>$b</code><!-- $y$ --></p><pre>\[z\]</pre>")
    assert (document.text, document.formulas) == ("Type $x^2$ or $a, $b", ())


@pytest.mark.parametrize("tex", ["a < b", "a<b", "0<x<1", r"i<j \le n", "x<y_1", "a<b=c"])
def test_a_raw_less_than_sign_does_not_start_a_tag(source, tex):
    assert source(f"<p>If ${tex}$ then <b>so</b>.</p><p>Next</p>") == f"If ${tex}$ then so.\nNext"


def test_a_display_may_run_over_line_breaks(read):
    assert [formula.tex for formula in read("<p>$$<br>a +<br />\nb<br>$$</p>").formulas] == ["a + b"]


@pytest.mark.parametrize(
    ("damaged", "restored"),
    [
        (r"$\hat{x}<em>i + \hat{y}</em>j$", r"$\hat{x}_i + \hat{y}_j$"),
        (r"$\sum<em>{i} a$ and $\prod</em>{j} b$", r"$\sum_{i} a$ and $\prod_{j} b$"),
        ("$x^<em> + y^</em>$", "$x^* + y^*$"),
    ],
)
def test_emphasis_that_markdown_made_of_tex_is_restored(read, source, damaged, restored):
    assert source(f"<p>So {damaged} holds</p>") == f"So {restored} holds"
    assert read(f"<p>So {damaged} holds</p>").emphases == ()


def test_damage_that_cannot_be_undone_is_dropped_with_a_warning(read):
    document = read(r"<p>So $$a = 2<em>(b + c)</em>(d)$$ holds</p>")
    assert (document.formulas, document.text) == ((), "So … holds")
    assert "damaged" in document.warnings[0]


def test_row_ends_that_markdown_halved_are_restored(read):
    (formula,) = read("<p>$$\\begin{pmatrix} a \\\nb \\end{pmatrix}$$</p>").formulas
    assert r"a \\ b" in formula.tex


@pytest.mark.parametrize("encoding", ["shift_jis", "euc-jp", "utf-8"])
def test_japanese_is_decoded_by_the_meta_tag_or_the_header(encoding):
    body = r"<title>分散</title><p>分散は \(V\) である</p>"
    declared = read_html(f'<meta charset="{encoding}">{body}'.encode(encoding))
    assert declared == read_html(body.encode(encoding), content_type=f"text/html; charset={encoding}")
    assert (declared.title, declared.text) == ("分散", "分散は \ufffc である")


def test_a_self_closed_script_in_xhtml_does_not_swallow_the_page(source):
    assert source('<?xml version="1.0"?><html><head><script src="a.js"/></head><body><p>Kept</p></body>') == "Kept"


@pytest.mark.parametrize("tag", ["div", "span", "em", "sup", "ul", 'div class="sidebar"', 'div class="theorem"'])
def test_deep_nesting_is_read(read, tag):
    assert [formula.tex for formula in read(f"<{tag}>" * 3000 + r"So \(x\)").formulas] == ["x"]


def test_mathml_nested_too_deeply_is_left_out_with_a_warning(read):
    document = read("<p>Kept <math>" + "<msqrt>" * 3000 + "<mi>x</mi></math>")
    assert (document.formulas, document.warnings) == ((), ("Left out 1 formula with too many levels.",))


def test_an_empty_page_is_an_empty_document():
    assert (read_html(b"").text, read_html(b"").formulas) == ("", ())


def test_quotes_and_dashes_that_an_editor_curled_are_straightened(source):
    assert source("<p>So $f’(x) – 1$ holds</p>") == "So $f'(x) - 1$ holds"
