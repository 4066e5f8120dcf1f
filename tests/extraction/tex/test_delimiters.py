import pytest

from extraction.tex.delimiters import MathSpan, split_math


def formulas(text, **options):
    return [part.tex for part in split_math(text, **options) if isinstance(part, MathSpan)]


def test_prose_and_spans_come_in_order():
    assert list(split_math(r"So $a$, \[b\].")) == [
        "So ",
        MathSpan("a", False, 3, 6),
        ", ",
        MathSpan("b", True, 8, 13),
        ".",
    ]


@pytest.mark.parametrize(
    ("text", "found"),
    [
        (r"$$a$$ \(b\) $c$$d$", ["a", "b", "c", "d"]),
        (r"$ x + y $ and $2x$ and $5$ and $n$th", [" x + y ", "2x", "5", "n"]),
        (r"$a \text{ if $b$}$", [r"a \text{ if $b$}"]),
        (r"\(a \text{ if \(b\)}\)", [r"a \text{ if \(b\)}"]),
        (r"$\$5 + x$", [r"\$5 + x"]),
        (r"\[a\\[2pt]b\]", [r"a\\[2pt]b"]),
        (
            r"\begin{align*}a\begin{cases}b\end{cases}\end{align*}",
            [r"\begin{align*}a\begin{cases}b\end{cases}\end{align*}"],
        ),
        ("It costs $5, so $x=5$.", ["x=5"]),
        (r"\( never closed, \(x\)", ["x"]),
        ("a stray $\n\nthen $x$", ["x"]),
        ("値は$x$と$y$です。", ["x", "y"]),
    ],
)
def test_formulas_are_found(text, found):
    assert formulas(text) == found


@pytest.mark.parametrize(
    "text",
    [
        "$5 and $10",
        "from $5-$10, or US$3/US$4",
        "5$ or 10$ each",
        "$1,200 (mean = $900)",
        "He paid $5 for it, in $ not euros",
        "$5 million and $.50",
        "set $HOME/bin:$PATH",
        r"\$x\$",
        r"$$ and \[ and \begin{align} alone",
        r"\begin{itemize}x\end{itemize}",
        "$$ is cheap but $$$ is not",
    ],
)
def test_prices_escapes_and_strays_stay_text(text):
    assert list(split_math(text)) == [text]


def test_single_dollars_can_be_switched_off():
    assert formulas("$a$ $$b$$", dollars=False) == ["b"]


def test_without_prices_every_dollar_is_a_delimiter():
    assert formulas("$5 and $10", prices=False) == ["5 and "]
