import pytest

ARTICLE = "<p>The variance tells how far the values of a variable lie from their mean.</p>"
PROSE = "The variance tells how far the values of a variable lie from their mean."


def spans(document, found):
    return [document.source(span.start, span.end) for span in found]


@pytest.mark.parametrize(
    "furniture",
    [
        r"<nav>\(x\)</nav>",
        r"<footer>\(x\)</footer>",
        r'<div class="left-sidebar"><h3>Posts</h3>\(x\)</div>',
        r'<div id="toc">\(x\)</div>',
        r'<div role="navigation">\(x\)</div>',
        r'<ol class="comment-list"><li>\(x\)</li></ol>',
        r'<div style="display: none">\(x\)</div>',
        '<ul><li><a href="a">One</a></li><li><a href="b">Two</a></li><li><a href="c">Three</a></li></ul>',
        '<a href="#main">Skip to content</a><button>Copy</button><style>p {}</style>',
    ],
)
def test_furniture_gives_neither_text_nor_formulas(source, furniture):
    assert source(furniture + ARTICLE) == PROSE


def test_what_lies_outside_the_main_content_is_left_out(source):
    assert source(f"<div>Sign in</div><div><main>{ARTICLE}</main><div>Adverts</div></div>") == PROSE


@pytest.mark.parametrize(
    "wrapper", ['div class="page with-sidebar"', 'div class="wy-nav-content"', 'section id="related-rates"', "form"]
)
def test_a_wrapper_of_the_article_is_kept_whatever_its_name(source, wrapper):
    assert source(f"<{wrapper}>{ARTICLE}") == PROSE


def test_a_folded_proof_and_a_margin_note_are_content(source):
    page = f'<main>{ARTICLE}<div hidden><p>Proof</p></div><aside class="sidebar"><p>Recall</p></aside></main>'
    assert source(page) == f"{PROSE}\nProof\nRecall"


def test_headings_lose_their_permalinks_and_edit_links(read):
    document = read(
        '<title> Moments </title><h1>Mean<a class="headerlink" href="#m">¶</a></h1>'
        r'<h2><a href="#v">#</a> Variance of \(X\)<span class="mw-editsection">[edit]</span></h2><p>Text</p>'
    )
    assert spans(document, document.headings) == ["Mean", "Variance of $X$"]
    assert ([heading.level for heading in document.headings], document.title) == ([1, 2], "Moments")


def test_bold_italic_and_defined_terms_are_emphasised(read):
    document = read('<p>A <dfn>group</dfn>, a <b>ring</b> or a <span style="font-style: italic">field</span>.</p>')
    assert spans(document, document.emphases) == ["group", "ring", "field"]


def test_note_marks_and_powers_do_not_run_into_the_text(source):
    assert source('<p>The theorem<sup><a href="#n1">1</a></sup> has 10<sup>3</sup> uses</p>') == (
        "The theorem has 10^3 uses"
    )


@pytest.mark.parametrize(
    ("markup", "kind"),
    [
        (r'<article class="definition definition-like"><h4>Definition 1</h4>\[x\]</article>', "definition"),
        (r'<div class="proof theorem admonition">\[x\]</div>', "theorem"),
        (r'<div class="ltx_theorem ltx_theorem_example">\[x\]</div>', "example"),
        (
            r"<p><strong>Definition 2.1.</strong> A group is a set, with a law of composition such that</p>\[x\]",
            "definition",
        ),
        (r"<p><b>定理1</b></p><p>次が成り立つ。</p>\[x\]", "theorem"),
        (
            r"<blockquote><p><em>Proof.</em> This much is clear from the above.</p><p>Then</p>\[x\]</blockquote>",
            "proof",
        ),
    ],
)
def test_a_box_holds_its_formula_and_ends_before_the_next_paragraph(read, markup, kind):
    document = read(rf"<h2>Groups</h2>{markup}<p>Now take \(y\).</p>")
    inside, outside = document.formulas
    assert (document.box_around(inside).kind, document.box_around(outside)) == (kind, None)
    assert spans(document, [document.heading_over(outside)]) == ["Groups"]


@pytest.mark.parametrize(
    "image",
    [
        '<img src="../equations/gamma3.svg">',
        '<img src="img/eq12.gif">',
        '<img class="numberedequation" src="a.gif" alt=" f(x)=1/(sqrt(2pi))">',
        '<img class="math-display" src="notes0x.png" alt=" 1 \n x = - \n 2">',
        '<img src="notes_files/image004.gif" width="180" height="41">',
    ],
)
def test_a_formula_image_with_no_tex_is_a_candidate(read, image):
    (formula,) = read(f"<p>We have</p><p>{image}</p>").formulas
    assert (formula.tex, formula.display, f'src="{formula.image_url}"' in image) == (None, True, True)


@pytest.mark.parametrize(
    "image",
    [
        '<img src="math/logo.png" width="200" height="50">',
        '<img src="graphs/gamma.svg">',
        '<img src="math/triangle.png">',
        '<img src="equations/1.png" width="640" height="480">',
        '<a href="/"><img src="image001.gif" width="468" height="60"></a>',
        r'<img src="a.png" alt="The density of \(x^2\) near the origin">',
    ],
)
def test_logos_and_figures_are_no_formulas(read, image):
    assert read(f"<p>We have</p><p>{image}</p>").formulas == ()


def test_an_image_address_is_resolved_against_the_base(read):
    page = '<base href="https://example.org/a/"><img src="eq1.png"><p><img class="math" src="data:image/png;base64,AA">'
    addresses = [formula.image_url for formula in read(page).formulas]
    assert addresses == ["https://example.org/a/eq1.png", "data:image/png;base64,AA"]
