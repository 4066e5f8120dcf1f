"""MathML to TeX, written as a person would write it."""

from selectolax.lexbor import LexborHTMLParser

from extraction.html.mathml import layout, tables
from extraction.html.mathml.tree import GROUPS, Element, UnreadableMathError, from_node
from extraction.html.source import without_mathml_prefixes

__all__ = ["Element", "UnreadableMathError", "from_node", "mathml_to_tex", "parse", "to_tex"]


def mathml_to_tex(markup: str) -> str:
    """The TeX of a <math> element, without its equation number. Raises UnreadableMathError."""
    return to_tex(parse(markup))[0]


def parse(markup: str) -> Element:
    math = LexborHTMLParser(without_mathml_prefixes(markup)).css_first("math")
    if math is None:
        raise UnreadableMathError("no <math> element")
    return from_node(math)


def to_tex(math: Element) -> tuple[str, str | None]:
    """A formula's TeX and its first equation number."""
    numbers: list[str] = []
    core = math.core
    while core.tag == "mtable":
        numbers += tables.take_numbers(core)
        cells = [cell for row in core.children for cell in row.children if not cell.is_blank]
        if len(cells) != 1:
            return tables.bare_table(core, layout.table_rows(core), is_whole=True), next(iter(numbers), None)
        core = cells[0].core
    tex = tables.stacked(layout.lines(core)) if core.tag in GROUPS else layout.convert(core)
    return tex, next(iter(numbers), None)
