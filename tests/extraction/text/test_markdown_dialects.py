import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from extraction import FORMULA_MARK, extract
from extraction.text import read_markdown


def formulas(text):
    return [each.delimited + "?" * (not each.is_sure) for each in read_markdown(text.encode()).formulas]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            r"So @f$a@f$, \f(b\f) \f[c\f] \f{eqnarray*}{d&=&e\f}",
            ["$a$", "$b$", "$$c$$", r"$$\begin{aligned}d&=e\end{aligned}$$"],
        ),
        ("{{< katex >}}\n\nSo {{<math>}}$a_1${{</math>}}, {{% katex display %}}b{{% /katex %}}", ["$a_1$", "$$b$$"]),
        ('So {% katex %}a{% endkatex %}, {{< katex display="false" >}}b{{< /katex >}}', ["$a$", "$b$"]),
        (r"So [tex:a_1\[0\]], $latex b&s=2$, [latex]c[/latex], <math>d</math>", ["$a_1[0]$", "$b$", "$c$", "$d$"]),
        ("So <math><msqrt><mi>x</mi></msqrt></math>", [r"$\sqrt{x}$"]),
        (":::{math}\n:label: a\nx_1\n:::", ["$$x_1$$"]),
        ("```@docs\nf\n```\nWith ``n`` and `code`.", ["$n$"]),
        (r"With ``\alpha = 1`` and ``n``.", [r"$\alpha = 1$", "$n$"]),
        (r"With ``\sigma^2``.", [r"$\sigma^2$"]),
        (r"Type ``\frac`` or ``ls``.", []),
        ("$$\na=b (\\#eq:one)\n$$", ["$$a=b$$"]),
        ("So $n = `r n`$", ["$n = `r n`$?"]),
        (r"So ![](https://latex.codecogs.com/png.image?\dpi{110}f(x)&space;=\{1\})", [r"$f(x) =\{1\}$"]),
        ('So <img src="https://render.githubusercontent.com/render/math?math=e^{i%20x}">', ["$e^{i x}$"]),
        ("So ![a][1] ![plot](plot.png)\n\n[1]: https://latex.codecogs.com/gif.latex?x%5E2", ["$x^2$"]),
        ("`![](https://latex.codecogs.com/gif.latex?x)` `\\f$x\\f$`", []),
        ("---\nmath:\n  '\\sq': '#1^2'\n---\nSo $\\sq{y}$", ["$y^2$"]),
        ("---\nkatex:\n  macros: &a\n    \\e: \\mathrm e\nb: *a\n---\nSo $\\e$", [r"$\mathrm e$"]),
    ],
)
def test_each_dialects_spelling(text, expected):
    assert formulas(text) == expected


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        (r"\left\\{a\\,b\right\\}", r"\left\{a\,b\right\}$"),
        (r"\begin{matrix}a\\\\b\end{matrix}", r"\begin{matrix}a\\b\end{matrix}$"),
        (r"\\frac{\\pi}{2}", r"\frac{\pi}{2}$"),
        (r"\\|v\\|", r"\|v\|$"),
        (r"\begin{matrix}a\\{b}\\|c|\end{matrix}", r"\begin{matrix}a\\{b}\\|c|\end{matrix}$"),
        (r"a &gt; b &amp; c &#60; d", r"\begin{aligned}a > b & c < d\end{aligned}$"),
        (r"z^{\*} \* w", "z^{*} * w$"),
        (r"\hat y\_i + \sum\_k a\_{k}", r"\hat y_i + \sum_k a_{k}$"),
        (r"n\_samples + \text{a\_b}", r"n\_samples + \text{a\_b}$"),
        (r"a\_ij", r"a\_ij$?"),
        ("¥frac{a}{￥beta}", r"\frac{a}{\beta}$"),
    ],
)
def test_escapes_for_markdown_are_undone(typed, meant):
    assert formulas(f"So ${typed}$.") == ["$" + meant]


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        (r"E[X\|Y] = f(a\|b)", "$E[X|Y] = f(a|b)$"),
        (r"\|\|v\|\|", "$||v||$"),
        (r"\|v\|_2", r"$\|v\|_2$"),
        (r"\|v\|", "$|v|$?"),
    ],
)
def test_a_bar_in_a_table(typed, meant):
    assert formulas(f"a | b\n--- | ---\nc | ${typed}$\n\nSo $\\|w\\|$") == [meant, r"$\|w\|$"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("力は$F_N = mg$であり、$MAX_A$と$2x$を使う。", ["$F_N = mg$", "$MAX_A$", "$2x$"]),
        ("其中$速度=距离/时间$，$n$为整数", ["$速度=距离/时间$", "$n$"]),
        ("把$my_dir复制到$out_dir，再设置$HOME和${PATH}", []),
        ("价格是5$，另一个是10$。\n\n定価は$5で、税込は$6です", []),
        ("¥500 と ¥[ ¥alpha ¥]", [r"$$\alpha$$"]),
    ],
)
def test_dollars_beside_japanese_and_chinese(text, expected):
    assert formulas(text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("So\n[\nv = \\sqrt{2gh}\n]\nwith ( h ) and (\\rho) (see below).", [r"$$v = \sqrt{2gh}$$", "$h$", r"$\rho$"]),
        ("[\nProfit = Price \\times n\n]", [r"$$Profit = Price \times n$$"]),
        ("[ a^2 + b^2 ]", ["$$a^2 + b^2$$"]),
        ("[\n\\begin{matrix}a \\\nb\\end{matrix}\n====\nM\n]", [r"$$\begin{matrix}a \\ b\end{matrix} = M$$"]),
        ("[\n\\int f(x),dx\n]", [r"$$\int f(x),dx$$?"]),
        ('[\n1, 2\n]\n\n[\n"a=b"\n]\n\n[ to do ]\n\n(\\alpha) ( x )', []),
        ("$$\n[\n\\alpha\n]\n$$", [r"$$[ \alpha ]$$"]),
    ],
)
def test_what_a_chat_assistant_wrote(text, expected):
    assert formulas(text) == expected


@pytest.mark.parametrize("name", ["a.md", "a.txt"])
@pytest.mark.parametrize("trim", [str, str.rstrip])
def test_an_extract_of_wikipedia(name, trim, written):
    def block(tex):
        return (
            "\n  \n    \n      \n        k\n        \n          2\n      \n    \n    {\\displaystyle " + tex + "}\n  \n"
        )

    text = f"For {block('k^{2}')} we have\n{block('k^{2}=1')}\nSo x + 1 {{\\textstyle x+1}} is odd."
    document = extract("\n".join(map(trim, text.split("\n"))).encode(), name=name)
    assert written(document) == "For $k^{2}$ we have\n$$k^{2}=1$$\nSo $x+1$ is odd."


def test_flattened_tex_gives_way_to_the_mathml_beside_it():
    math = "<math><msup><mi>r</mi><mn>3</mn></msup></math>"
    page = f'<p>So <span data-latex="r3">{math}</span> or <span data-latex="r^{{3}}">{math}</span>'
    assert [formula.tex for formula in extract(page.encode()).formulas] == ["r^3", "r^{3}"]


PIECES = r"""
x $ $$ \\ \_ \| | |-|-| [ ] ( ) \alpha `` ```@meta \f$ \f{a} \f} {{<katex>}} {{</katex>}} ![ ]( .latex? <img >
<math> </math> {\displaystyle } &lt; &#0; ¥pi 語 --- math: '\a': [tex: :::math ::: %%
""".split()  # noqa: SIM905


@settings(derandomize=True, deadline=None, database=None, max_examples=300)
@given(st.lists(st.sampled_from([*PIECES, " ", "      ", "\n", "\n\n"]), max_size=30).map("".join))
def test_any_mixture_gives_a_sound_document(text):
    document = read_markdown(text.encode())
    assert document.text.count(FORMULA_MARK) == len(document.formulas)
    assert "\ufdd0" not in document.text + "".join(formula.tex for formula in document.formulas)
