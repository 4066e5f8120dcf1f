"""Equations that a page lays out in a table row, or beside an element that holds their number."""

from dataclasses import replace
from itertools import islice

from selectolax.lexbor import LexborHTMLParser, LexborNode

from extraction.html.elements import read_formula
from extraction.html.lines import EQUATION_NUMBER, text_of
from extraction.html.mathml.tables import equation_rows
from extraction.html.mathml.tokens import token_tex
from extraction.html.pieces import Found, Piece

_NUMBER_CLASSES = (
    ".eqno, .eqnum, .eq-number, .equation-number, .equation-label, .eqn-number, .formula-number, .ql-right-eqno, "
    ".ql-left-eqno, .os-equation-number, .EquationNumber"
)
_LAST_IN_EQUATION = "div[class*=formula i] > :last-child, div[class*=equation i] > :last-child"
_MOST_EQUATIONS = 2000
_MOST_CELLS = 7


def numbered_holders(tree: LexborHTMLParser) -> set[int]:
    """The elements that hold an equation beside its number."""
    if not tree.css_first("[class*=eq i], [class*=formula i]"):  # which is far quicker to rule out
        return set()
    labels = tree.css(_NUMBER_CLASSES)
    labels += [
        label
        for label in tree.css(_LAST_IN_EQUATION)[:_MOST_EQUATIONS]
        if label.parent and label.prev and EQUATION_NUMBER.fullmatch(label.text(strip=True))
    ]
    return {label.parent.mem_id for label in labels if label.parent and _is_small(label.parent)}


def _is_small(node: LexborNode) -> bool:
    return len(list(islice(node.iter(), _MOST_CELLS + 1))) <= _MOST_CELLS


def is_numbered_row(row: LexborNode) -> bool:
    cells = list(islice(row.iter(), _MOST_CELLS + 1))
    if not 2 <= len(cells) <= _MOST_CELLS or any(_holds_table(cell) for cell in cells[-1:]):
        return False
    return bool(EQUATION_NUMBER.fullmatch(cells[-1].text().strip()))


def _holds_table(cell: LexborNode) -> bool:
    return any(child.tag == "table" for child in cell.iter())


def as_one_equation(parts: list[Piece]) -> list[Piece]:
    """The parts of a numbered row as one display, if they are nothing but its TeX and its number."""
    formulas = [part for part in parts if isinstance(part, Found)]
    label = "".join(map(text_of, parts)).strip().strip(".,").strip()
    number = EQUATION_NUMBER.search(label) or EQUATION_NUMBER.search(f"({label})")
    rest = label.replace(number[0], "").replace(number[1], "") if number else label
    are_fragments = all(each.tex and not each.display for each in formulas)
    if not formulas or rest.strip(" \n\t\xa0.,") or (len(formulas) > 1 and not are_fragments):
        return parts
    tex = " ".join(each.tex or "" for each in formulas) or None
    confidence = min(each.confidence for each in formulas)
    given = number[1] if number else formulas[0].number
    return [replace(formulas[0], tex=tex, display=True, number=given, confidence=confidence)]


def equation_table(table: LexborNode, classes: frozenset[str]) -> list[Found]:
    """LaTeXML's equation groups, whose formulas are cut up into cells. Empty for any other table."""
    if classes.isdisjoint(("ltx_equationgroup", "ltx_eqn_table")):
        return []
    equations: list[tuple[list[list[str]], str | None]] = []
    for row in table.css("tr"):
        cells = [cell for cell in row.iter() if "ltx_eqn_center_pad" not in (cell.attributes.get("class") or "")]
        labels = [cell for cell in cells if "ltx_eqn_eqno" in (cell.attributes.get("class") or "")]
        texs = [_cell_tex(cell) for cell in cells if cell not in labels]
        number = labels[0].text().strip().strip("()") or None if labels else None
        if None in texs:
            return []
        line = [tex or "" for tex in texs]
        if not any(line):
            continue
        if not equations or (number and equations[-1][1] and line[0]):
            equations.append(([], number))
        equations[-1] = ([*equations[-1][0], line], equations[-1][1] or number)
    if sum(bool(tex) for lines, _ in equations for line in lines for tex in line) < 2:
        return []
    return [Found(equation_rows(lines), display=True, number=number) for lines, number in equations]


def _cell_tex(cell: LexborNode) -> str | None:
    """None for a cell that is not all TeX and words."""
    parts = []
    for child in cell.iter(include_text=True):
        math = child.css_first("math") if child.is_element_node else None
        if math is not None and len(child.css("math")) == 1:
            found = read_formula(math, "math", math.attributes, frozenset())
            if not isinstance(found, Found) or found.tex is None:
                return None
            parts.append(found.tex.removeprefix(r"\displaystyle").strip())
        elif math is not None or (child.is_element_node and child.css_first("img")):
            return None
        elif words := child.text().strip():
            parts.append(token_tex("mtext", words))
    return " ".join(parts)
