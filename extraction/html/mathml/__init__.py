"""MathML to TeX, written as a person would write it."""

import re

from selectolax.lexbor import LexborHTMLParser

from extraction.html.mathml import layout, tables
from extraction.html.mathml.tree import GROUPS, Element, UnreadableMathError, from_node

__all__ = ["Element", "UnreadableMathError", "from_node", "mathml_to_tex", "parse", "to_tex", "without_prefixes"]

_PREFIX = re.compile(r"<(\w+):math[\s>]")


def mathml_to_tex(markup: str) -> str:
    """The TeX of a <math> element, without its equation number. Raises UnreadableMathError."""
    return to_tex(parse(markup))[0]


def parse(markup: str) -> Element:
    math = LexborHTMLParser(without_prefixes(markup)).css_first("math")
    if math is None:
        raise UnreadableMathError("no <math> element")
    return from_node(math)


def without_prefixes(markup: str) -> str:
    """<m:math> as <math>: only then does the parser honour empty elements such as <m:mspace/>."""
    if ":math" not in markup:
        return markup
    prefixes = "|".join(set(_PREFIX.findall(markup)))
    return re.sub(rf"(</?)(?:{prefixes}):", r"\1", markup) if prefixes else markup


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
