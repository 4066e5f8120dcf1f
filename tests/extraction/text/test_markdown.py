import pytest

from extraction.text import read_markdown


def read(text):
    return read_markdown(text.encode())


def formulas(text):
    return [formula.delimited for formula in read(text).formulas]


def test_prose_headings_and_emphasis_surround_the_formula():
    document = read(
        "# Motion {#id}\n\n## Energy\nThe **kinetic\nenergy** of [a body](x.md) is\n$$E=mv^2/2$$ (3)\nhere."
    )
    (formula,) = document.formulas
    assert (document.format, document.title, formula.number) == ("markdown", "Motion", "3")
    assert document.text == "Motion\nEnergy\nThe kinetic energy of a body is \ufffc here."
    assert [heading.level for heading in document.headings] == [1, 2]
    assert [document.text[span.start : span.end] for span in document.emphases] == ["kinetic energy"]


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("So $a_1 * b_2$ and $c_3 * d_4$.", ["$a_1 * b_2$", "$c_3 * d_4$"]),
        ("So $$\na\n=\n+ b\n\n- c\n$$", ["$$a = + b - c$$"]),
        ("```math\nx^2\n```\nand $`y_1`$ too", ["$$x^2$$", "$y_1$"]),
        ("```{math}\n:label: e\nx^2\n```\nand {math}`y` too", ["$$x^2$$", "$y$"]),
        (r"So \(a\), \[b^2\] and \\(c\\).", ["$a$", "$$b^2$$", "$c$"]),
        (r"\\[ \\{a\_1\\} \\]", [r"$$\{a_1\}$$"]),
        ("> $$\n> a\n> > b\n> $$", ["$$a > b$$"]),
        ("1. Item\n\n    $$\n    x\n    $$\n- $y$", ["$$x$$", "$y$"]),
        ("| a | b |\n|---|---|\n| $|x|$ | $y$ |", ["$|x|$", "$y$"]),
        ("\\begin{equation}\nx_1*y_1\n\\end{equation}", ["$$x_1*y_1$$"]),
        ("<center>$$a<b$$</center>", ["$$a<b$$"]),
        ("Alone:\n\n$x=1$.\n", ["$$x=1$$"]),
        ("---\nlayout: post\n---\nLet $$x$$ be\n\n$$y$$", ["$x$", "$$y$$"]),
        ("\\newcommand{\\a}{1}\n\n$$\\def\\b{2}$$\n\nSo $\\a+\\b$.", ["$1+2$"]),
        ("---\nheader-includes:\n  - \\def\\a{1}\n---\nSo $\\a$.", ["$1$"]),
        ("In `$` and $x$, see http://a.example/$y and $z$", ["$x$", "$z$"]),
    ],
)
def test_every_dialects_mathematics_is_read(text, found):
    assert formulas(text) == found


@pytest.mark.parametrize(
    "text",
    [
        "```python\n$x$\n```",
        "~~~\n$$x$$\n~~~",
        "Code:\n\n    $x$",
        "`$x$` and ``a ` $y$``",
        "<!-- $x$\n\n$$y$$ -->",
        "<pre>$x$</pre> <code>$y$</code>",
        "%% $x$ %%",
        "- $5\n- 6$",
        r"As shown in \[1\], it costs \$x\$.",
    ],
)
def test_code_comments_and_prices_give_no_formulas(text):
    assert formulas(text) == []


@pytest.mark.parametrize(
    "box",
    [
        "> [!definition] Variance\n> It is $x$.",
        "> **Definition.** Variance.\n>\n> It is $x$.",
        "::: {#def-variance}\nIt is $x$.\n:::",
        ":::{prf:definition} Variance\nIt is $x$.\n:::",
        "```{prf:definition} Variance\n:label: v\nIt is $x$.\n```",
        '!!! note "Definition"\n    It is $x$.',
        '<div class="box definition">\n\nIt is $x$.\n\n</div>',
        "**Definition 2.** The variance is\n\n$$x$$\n\nwhere all is finite.",
        "定義 2（分散）\n\n$$x$$",
    ],
)
def test_a_definition_is_a_box_that_ends(box):
    document = read(f"Examples abound: $w$.\n\n{box}\n\nThen $y$.")
    assert [formula["box"] for formula in document.as_json()["formulas"]] == [None, "definition", None]


def test_front_matter_gives_the_title_and_no_text():
    document = read('---\ntitle: "Notes: one"\ncost: $a$\n---\n# First\nSee [[page|this]].')
    assert (document.title, document.text) == ("Notes: one", "First\nSee this.")


def test_a_line_end_inside_japanese_is_no_space():
    assert read("運動エネ\nルギー").text == "運動エネルギー"


def test_a_runaway_macro_is_a_warning_and_the_rest_is_read():
    document = read(r"So $\def\a{\a}\a$ and $x$.")
    assert [formula.tex for formula in document.formulas] == ["x"]
    assert r"\a expands without end" in document.warnings[0]
