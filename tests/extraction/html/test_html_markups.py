import pytest

SQUARE = "<msup><mi>x</mi><mn>2</mn></msup>"
ANNOTATED = f'<semantics>{SQUARE}<annotation encoding="application/x-tex">x^2</annotation></semantics>'
TWIN = '<span class="katex-html" aria-hidden="true"><span class="mord">x2</span></span>'

INLINE = {
    "parentheses": r"\(x^2\)",
    "dollars": "$x^2$",
    "MathJax 2 script": '<script type="math/tex">x^2</script>',
    "script with CDATA": '<script type="math/tex">% <![CDATA[\nx^2 %]]></script>',
    "MathML script": f'<script type="math/mml"><math>{SQUARE}</math></script>',
    "AsciiMath script": '<script type="math/asciimath">x^2</script>',
    "MathJax 2 output and script": '<span class="MathJax_Preview">x2</span><span class="MathJax"><nobr>x2</nobr></span>'
    '<script type="math/tex">x^2</script>',
    "MathJax 2 output alone": f'<span class="MathJax" data-mathml="<math>{SQUARE}</math>"><nobr>x2</nobr></span>',
    "MathJax 2 on a server": '<span class="mjx-chtml"><span class="mjx-math" aria-label="x^2">x2</span></span>',
    "MathJax 2 SVG": '<svg><title id="MathJax-SVG-1-Title">x^2</title><path d="M0 0"/></svg>',
    "MathJax 3 assistive": "<mjx-container><mjx-math>x2</mjx-math>"
    f"<mjx-assistive-mml><math>{SQUARE}</math></mjx-assistive-mml></mjx-container>",
    "MathJax 4": '<mjx-container><mjx-math data-latex="x^2"><mjx-mi>x</mjx-mi></mjx-math></mjx-container>',
    "KaTeX": f'<span class="katex"><span class="katex-mathml"><math>{ANNOTATED}</math></span>{TWIN}</span>',
    "bare MathML": f"<math>{SQUARE}</math>",
    "prefixed MathML": "<m:math><m:mspace/><m:msup><m:mi>x</m:mi><m:mn>2</m:mn></m:msup></m:math>",
    "MathML with spoken alt text": f'<math alttext="x squared">{SQUARE}</math>',
    "LaTeXML": '<math class="ltx_Math" alttext="x^%\n2"><mi>x</mi></math>',
    "MediaWiki with an image": '<span class="mwe-math-element"><span style="display: none;">'
    rf'<math alttext="{{\displaystyle x^2}}">{SQUARE}</math></span>'
    r'<img class="mwe-math-fallback-image-inline" src="a.svg" alt="{\displaystyle x^2}"></span>',
    "MediaWiki source": """<math data-mw='{"name":"math","body":{"extsrc":"x^2"}}'><mi>y</mi></math>""",
    "MediaWiki template": '<span class="texhtml"><i>x</i><sup>2</sup></span>',
    "hidden MathML and an image": f'<span hidden><math>{SQUARE}</math></span><img src="equations/1.png">',
    "Pandoc for KaTeX": '<span class="math inline">x^2</span>',
    "Pandoc plain": '<span class="math inline"><em>x</em><sup>2</sup></span>',
    "Sphinx image": '<img class="math" src="_images/math/ab.png" alt="x^2">',
    "Doxygen": '<img class="formulaInl" src="form_1.png" alt="$x^2$">',
    "WordPress image": '<img src="https://example.org/latex.php?latex=x%5E2&amp;bg=ffffff" alt="">',
    "WordPress short code": "$latex x^2&amp;s=2$",
    "bracketed short code": "[latex]x^2[/latex]",
    "Hatena notation": "[tex:x^2]",
    "QuickLaTeX": '<img class="ql-img-inline-formula" src="q.png" alt="&#120;&#94;&#50;">',
    "CodeCogs": r'<img src="https://example.org/svg.latex?\dpi{120}&space;x^2">',
    "chart service": '<img src="https://example.org/chart?cht=tx&amp;chl=x%5E2">',
    "latex2html": '<!-- MATH\n $x^2$\n --><img src="img1.png" alt="$x...\n...2$">',
    "object": '<object class="latex-math" data="a.svg" type="image/svg+xml">x^2</object>',
    "data attribute": '<span data-tex="x^2"><span>x2</span></span>',
    "Quill": '<span class="ql-formula" data-value="x^2">x2</span>',
    "Distill": "<d-math>x^2</d-math>",
    "Zenn": '<embed-katex><eq class="zenn-katex">x^2</eq></embed-katex>',
    "code marked as math": '<code class="language-math math-inline">x^2</code>',
}
DISPLAY = {
    "brackets": r"\[x^2\]",
    "double dollars": "$$x^2$$",
    "environment": r"\begin{equation}x^2\label{a}\end{equation}",
    "script": '<script type="math/tex; mode=display">x^2</script>',
    "KaTeX": f'<span class="katex-display"><span class="katex"><math>{ANNOTATED}</math>{TWIN}</span></span>',
    "MathML": f'<math display="block">{SQUARE}</math>',
    "MathJax 3": f'<mjx-container display="true"><math>{SQUARE}</math></mjx-container>',
    "Pandoc": '<span class="math display">x^2</span>',
    "Doxygen": r'<img class="formulaDsp" src="form_1.png" alt="\[ x^2 \]">',
    "Distill": "<d-math block>x^2</d-math>",
    "row end as a mark": r'<span data-tex="x^2\\">x2</span>',
}


@pytest.mark.parametrize("markup", INLINE.values(), ids=INLINE)
def test_inline_markup_gives_one_formula_and_no_twin(source, markup):
    assert source(f"<p>Take {markup} here.</p>") == "Take $x^2$ here."


@pytest.mark.parametrize("markup", DISPLAY.values(), ids=DISPLAY)
def test_display_markup_gives_one_display(source, markup):
    assert source(f"<p>Take {markup} here.</p>") == "Take $$x^2$$ here."


@pytest.mark.parametrize(
    "markup",
    [
        r"<dl><dd>\(x^2\).</dd></dl>",
        r"<center>\(x^2\)</center>",
        r"<p>So<br>\(x^2\)<br>holds</p>",
        '<div class="math">x^2</div>',
        '<pre><code class="language-math">x^2</code></pre>',
        '<div class="code-frame" data-lang="math"><div><pre>x^2</pre></div></div>',
    ],
)
def test_a_formula_on_a_line_of_its_own_is_a_display(read, markup):
    assert [(formula.tex, formula.display) for formula in read(markup).formulas] == [("x^2", True)]


@pytest.mark.parametrize(
    "markup",
    [
        r"<ul><li><p>\(x^2\)</p></li></ul>",
        r"<table><tr><td>a</td><td>\(x^2\)</td></tr></table>",
        r"<h2>\(x^2\)</h2>",
        r'<div class="exercise"><p>\(x^2\)</p></div>',
    ],
)
def test_an_item_a_cell_or_a_heading_makes_no_display(read, markup):
    assert [formula.display for formula in read(markup).formulas] == [False]


@pytest.mark.parametrize(
    "markup",
    [
        r"\[x^2 \tag{2.1}\]",
        r"<p>\(x^2\) (2.1)</p>",
        r'<div class="math"><span class="eqno">(2.1)<a class="headerlink" href="#e">#</a></span>\[x^2\]</div>',
        r"<table><tr><td><p>\(x^2\)</p></td><td></td><td>(<b>2.1</b>)</td></tr></table>",
        r'<div class="disp-formula"><div>\[x^2\]</div><div><label>(2.1)</label></div></div>',
        f"<math><mtable><mtr><mtd>{SQUARE}</mtd><mtd><mo>(</mo><mn>2.1</mn><mo>)</mo></mtd></mtr></mtable></math>",
        f"<math><mtable><mlabeledtr><mtd><mtext>(2.1)</mtext></mtd><mtd>{SQUARE}</mtd></mlabeledtr></mtable></math>",
    ],
)
def test_the_equation_number_is_kept_apart(read, markup):
    document = read(markup)
    assert [(formula.tex, formula.display, formula.number) for formula in document.formulas] == [("x^2", True, "2.1")]
    assert "2.1" not in document.text


def test_the_cells_of_an_equation_group_make_one_formula(read):
    def row(*texs, number=""):
        cells = "".join(rf'<td><math class="ltx_Math" alttext="\displaystyle {tex}"><mi/></math></td>' for tex in texs)
        label = f'<td class="ltx_eqn_eqno">{number}</td>' if number else ""
        return f'<tr><td class="ltx_eqn_center_padleft"></td>{"<td></td>" * (2 - len(texs))}{cells}{label}</tr>'

    rows = row("a", "=b", number="(1)") + row("=c") + row("d", "=e", number="(2)")
    formulas = read(f'<table class="ltx_equationgroup ltx_eqn_table">{rows}</table>').formulas
    assert [(formula.tex.replace(" ", ""), formula.number) for formula in formulas] == [
        (r"\begin{aligned}a&=b\\&=c\end{aligned}", "1"),
        ("d=e", "2"),
    ]


def test_mathml_stands_in_for_tex_whose_macros_the_page_lacks(source):
    math = r'<semantics><mi>ℝ</mi><annotation encoding="application/x-tex">\ourField</annotation></semantics>'
    assert source(f"<p>In <math>{math}</math></p>") == r"In $\mathbb{R}$"


def test_the_annotation_of_a_part_is_not_taken_for_the_whole(source):
    assert source(f"<p>So <math><mi>y</mi><mo>=</mo>{ANNOTATED}</math></p>") == "So $y = x^2$"


@pytest.mark.parametrize(
    ("typed", "tex"),
    [
        ("sum_(i=1)^n i^2", r"\sum_{i=1}^n i^2"),
        ("x = (-b +- sqrt(b^2-4ac))/(2a)", r"x = \frac{-b \pm \sqrt{b^2 - 4ac}}{2a}"),
        ("[[a,b],[c,d]]", r"\begin{bmatrix} a & b \\ c & d \end{bmatrix}"),
        ("sin(x)/x -> 1", r"\frac{\sin(x)}{x} \to 1"),
        ("hat theta in RR", r"\hat{\theta} \in \mathbb{R}"),
    ],
)
def test_asciimath_is_read_where_the_page_loads_it(source, typed, tex):
    assert source(f'<script src="MathJax.js?config=AM_CHTML"></script><p>So `{typed}`</p>') == f"So ${tex}$"
    assert "$" not in source(f"<p>So `{typed}`</p>")


def test_two_displays_in_a_numbered_row_are_not_run_together(read):
    formulas = read(r"<table><tr><td>\[a=b\]<br>\[c=d\]</td><td>(1)</td></tr></table>").formulas
    assert [(formula.tex, formula.number) for formula in formulas] == [("a=b", None), ("c=d", "1")]


def test_mathml_stands_in_for_tex_that_lost_its_line_ends(source):
    math = '<math class="ltx_Math" alttext="a+% b\n "><mi>a</mi><mo>+</mo><mi>b</mi></math>'
    assert source(f"<p>So {math}</p>") == "So $a + b$"
