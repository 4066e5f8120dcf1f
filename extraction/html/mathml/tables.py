"""Tables in a formula: matrices, cases, aligned rows, and the equation numbers kept in them."""

import re

from extraction.html.mathml.symbols import RELATIONS
from extraction.html.mathml.tree import Element

Rows = list[list[str]]

_MATRICES = {"()": "pmatrix", "[]": "bmatrix", r"\{\}": "Bmatrix", "||": "vmatrix", r"\|\|": "Vmatrix"}
_NUMBER = re.compile(r"\(((?:[A-Z]\.?)?\d+(?:[.\-–]\d+)*\.?[a-z]?)\)")
_RELATION_COMMANDS = "|".join(re.escape(tex) for tex in sorted(set(RELATIONS.values())))
_STARTS_WITH_RELATION = re.compile(rf"[=<>]|:=|(?:{_RELATION_COMMANDS})(?![A-Za-z])")


def take_numbers(table: Element) -> list[str]:
    """Remove the equation numbers from a table that is a whole formula, and return them."""
    numbers = []
    for row in table.children:
        cells = [cell for cell in row.children if not cell.is_blank]
        if row.tag == "mlabeledtr" and row.children:
            numbers.append(_all_text(row.children.pop(0)).strip("()"))
            row.tag = "mtr"
        elif len(cells) > 1 and (number := _NUMBER.fullmatch(_all_text(cells[-1]))):
            numbers.append(number[1])
            cells[-1].children = []
    return numbers


def _all_text(element: Element) -> str:
    return "".join(element.text.split()) + "".join(map(_all_text, element.children))


def fenced_table(table: Element, rows: Rows, opening: str, closing: str) -> str:
    if "solid" not in table.get("columnlines"):
        if name := _MATRICES.get(opening + closing):
            return _environment(name, rows)
        if (opening, closing) == (r"\{", "") and not _is_aligned(table):
            rows = _without_empty_columns(rows)
            if _width(rows) <= 2:
                return _environment("cases", rows)
    return rf"\left{opening or '.'} {bare_table(table, rows, is_whole=False)} \right{closing or '.'}"


def bare_table(table: Element, rows: Rows, *, is_whole: bool) -> str:
    """A table with no brackets. One that is the whole formula is a list of equations, if it looks like one."""
    filled = _without_empty_columns(rows)
    if _width(filled) <= 1 and len(filled) <= 1:
        return filled[0][0] if filled else ""
    if _is_aligned(table) and _width(filled) > 1:
        return _environment("aligned", rows)
    if is_whole and _width(filled) == 1:
        if any(_STARTS_WITH_RELATION.match(row[0]) for row in filled) or _alignments(table)[0] == "l":
            return _environment("aligned", [["", *row] for row in filled])
        return _environment("gathered", filled)
    if is_whole and any(_STARTS_WITH_RELATION.match(row[1]) for row in filled):
        return equation_rows(filled)
    alignments, lines = _alignments(table), table.get("columnlines").split() or ["none"]
    if set(alignments) == {"c"} and "solid" not in lines:
        return _environment("matrix", rows)
    columns = "".join(
        _repeating(alignments, index) + "|" * (_repeating(lines, index) == "solid") for index in range(_width(rows))
    )
    return _environment("array", rows, f"{{{columns.rstrip('|')}}}")


def equation_rows(rows: Rows) -> str:
    """Rows of an equation laid out in cells, with the relation in the second."""
    if len(rows) == 1:
        return " ".join(filter(None, rows[0]))
    if _width(rows) == 1:
        return _environment("gathered", rows)
    if any(len(row) > 2 and _STARTS_WITH_RELATION.fullmatch(row[1]) for row in rows):
        rows = [[row[0], " ".join(row[1:3]), *(["", *row[3:]] if row[3:] else [])] for row in rows]
    return _environment("aligned", rows)


def stacked(lines: list[str]) -> str:
    return _environment("gathered", [[line] for line in lines]) if len(lines) > 1 else "".join(lines)


def _environment(name: str, rows: Rows, argument: str = "") -> str:
    lines = [re.sub(r"(?:(?<!\\)&| )+(?<!\\ )$", "", " & ".join(row)).lstrip() for row in rows]
    # After \\ or \begin{aligned}, a bracket would be read as an optional argument.
    body = r" \\ ".join("{}" + line if line.startswith("[") else line for line in lines)
    if name == "aligned":
        body = body.replace("& =", "&=")
    return rf"\begin{{{name}}}{argument} {body} \end{{{name}}}"


def _alignments(table: Element) -> list[str]:
    """The first letter of each column's alignment."""
    first_row = max(table.children, key=lambda row: len(row.children), default=table)
    shared = (first_row.get("columnalign") or table.get("columnalign")).split() or ["center"]
    words = [_own_alignment(cell) or _repeating(shared, index) for index, cell in enumerate(first_row.children)]
    return [word[0] if word[0] in "lr" else "c" for word in words] or ["c"]


def _own_alignment(cell: Element) -> str:
    """Browsers ignore `columnalign`, so converters that write for them use a class or a style."""
    styled = re.search(
        r"(?:columnalign-|tml-|text-align: ?(?:-webkit-)?)([lcr])", cell.get("class") + cell.get("style")
    )
    return cell.get("columnalign") or (styled[1] if styled else "")


def _is_aligned(table: Element) -> bool:
    return _alignments(table)[:2] == ["r", "l"]


def _repeating(values: list[str], index: int) -> str:
    return values[min(index, len(values) - 1)]


def _width(rows: Rows) -> int:
    return max(map(len, rows), default=0)


def _without_empty_columns(rows: Rows) -> Rows:
    used = sorted({index for row in rows for index, cell in enumerate(row) if cell})
    return [[row[index] if index < len(row) else "" for index in used] for row in rows if any(row)]
