"""The proof passes the TeX that gives the page's glyphs, and no other."""

import pytest

from extraction.pdf.model import MATH_STYLE, Node, Role
from extraction.pdf.proof import agrees_with_page
from extraction.pdf.symbols import _table, role_of
from extraction.rendering import can_render


def glyphs(*placed):
    """Each is a character, its left edge, its height over the baseline and its size."""
    return [
        Node(text, role_of(text), MATH_STYLE, x, x + size / 2, -rise - size, -rise, -rise, size, order)
        for order, (text, x, rise, size) in enumerate(placed)
    ]


POWER = glyphs(("a", 0, 0, 10), ("2", 5, 4, 7), ("b", 9, 0, 10))
FRACTION = glyphs(("y", 0, 0, 10), ("=", 8, 0, 10), ("1", 18, 7, 10), ("n", 18, -7, 10))
COLUMN = glyphs(("p", 0, 6, 10), ("q", 0, -6, 10))


@pytest.mark.parametrize(
    ("tex", "page"), [("a^2 b", POWER), (r"y = \frac{1}{n}", FRACTION), (r"\begin{matrix} p \\ q \end{matrix}", COLUMN)]
)
def test_the_right_reading_passes(tex, page):
    assert agrees_with_page(tex, page)


@pytest.mark.parametrize(
    ("tex", "page"),
    [
        ("a_2 b", POWER),
        ("a2b", POWER),
        ("a^{2b}", POWER),
        ("a^3 b", POWER),
        ("a^2", POWER),
        ("a^2 bc", POWER),
        (r"a^2 \unheardof b", POWER),
        ("y = {}_n^1", FRACTION),
        (r"y =^{\frac{1}{n}}", FRACTION),
        (r"\frac{y = 1}{n}", FRACTION),
        (r"\begin{matrix} p & q \end{matrix}", COLUMN),
        (r"\begin{gathered} p \\ q \end{gathered}", glyphs(("p", 0, 0, 10), ("q", 0, -8, 7))),
    ],
)
def test_a_wrong_reading_fails(tex, page):
    assert not agrees_with_page(tex, page)


def test_every_symbol_that_is_written_can_be_typeset():
    table = _table()
    takes_argument = (Role.ACCENT, Role.BRACE)
    commands = [tex for text, tex in table.commands.items() if table.roles.get(text) not in takes_argument]
    assert [tex for tex in commands if not can_render(f"x {tex} y")] == []
