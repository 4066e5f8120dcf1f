"""A formula as what it shows: rows of cells of atoms, and the one way to write each down."""

from dataclasses import dataclass
from itertools import groupby

from extraction.tex.vocabulary import RELATIONS

_PUNCTUATION = frozenset(".,;")
_CONTINUATIONS = RELATIONS | {"+", r"\times", r"\cdot", r"\pm", ":"}
_PARTS = frozenset({".", r"\cdot", r"\not", r"\text"})
_NEGATIONS = {"=": r"\neq", r"\in": r"\notin", "|": r"\nmid"}


@dataclass(slots=True)
class Atom:
    """A symbol or a construction, written in `tokens`, with its scripts. A matrix has `rows` instead."""

    tokens: tuple[str, ...] = ()
    below: "Line | None" = None
    above: "Line | None" = None
    rows: "Table | None" = None
    is_upright: bool = False

    @property
    def symbol(self) -> str:
        """The one token that this is, if it is bare."""
        return self.tokens[0] if len(self.tokens) == 1 and not self.below and not self.above else ""


Line = list[Atom]
Table = list[list[Line]]


def grouped(line: Line) -> tuple[str, ...]:
    return ("{", *written(line), "}")


def written(line: Line) -> list[str]:
    line = _merged(line)
    tokens: list[str] = []
    for index, atom in enumerate(line):
        if atom.rows is not None:
            following = line[index + 1].tokens if index + 1 < len(line) else ()
            is_cases = index > 0 and line[index - 1].symbol == r"\{" and following != (r"\}",)
            if is_cases:
                tokens[-1:] = environment("cases", [[_joined(row)] for row in atom.rows])
            else:
                tokens += environment("matrix", atom.rows)
        else:
            tokens += atom.tokens or ("{", "}")
        if atom.below:
            tokens += ("_", *grouped(atom.below))
        if atom.above:
            is_transpose = len(atom.above) == 1 and atom.above[0].symbol == r"\top"
            tokens += ("^", "{", "T", "}") if is_transpose else ("^", *grouped(atom.above))
    return tokens


def _merged(line: Line) -> Line:
    """Symbols that were put together from several become one, and so does a run of Japanese."""
    for atom in line:
        if not atom.tokens or atom.tokens[0] in _PARTS:
            break
    else:
        return line[:]
    merged: Line = []
    for atom in line:
        first = atom.tokens[0] if atom.tokens else ""
        previous = merged[-1] if merged else None
        if not atom.tokens and atom.rows is None and not atom.below and not atom.above:
            continue
        if previous and first in (".", r"\cdot") and [other.symbol for other in merged[-2:]] == [first, first]:
            merged[-2:] = [Atom((r"\dots",), atom.below, atom.above)]
        elif previous and first in _NEGATIONS and previous.symbol == r"\not":
            merged[-1] = Atom((_NEGATIONS[first],), atom.below, atom.above)
        else:
            merged.append(atom)
    if all(atom.tokens[:1] != (r"\text",) for atom in merged):
        return merged
    return _with_words(merged)


def _with_words(line: Line) -> Line:
    result: Line = []
    for is_text, run in groupby(line, lambda atom: atom.tokens[:1] == (r"\text",)):
        letters: list[str] = []
        atoms = list(run)
        for atom in atoms if is_text else ():
            letters += atom.tokens[2:-1]
            if atom.below or atom.above or atom is atoms[-1]:
                result.append(Atom((r"\text", "{", *letters, "}"), atom.below, atom.above))
                letters = []
        result += () if is_text else atoms
    return result


def unpunctuated(line: Line) -> Line:
    line = _merged(line)
    while line and line[-1].symbol in _PUNCTUATION:
        line.pop()
    return line


def _joined(row: list[Line]) -> Line:
    """The cells of a case as one line, since authors align its value and condition in many ways."""
    return [atom for cell in row for atom in unpunctuated(cell)]


def statements(table: Table) -> list[Line]:
    """Aligned rows without their marks. A row that carries on the one above is joined to it."""
    lines: list[Line] = []
    for row in table:
        if not (line := _merged([atom for cell in row for atom in cell])):
            continue
        carries_on = line[0].symbol in _CONTINUATIONS or (
            line[0].symbol == "-" and RELATIONS.isdisjoint(atom.symbol for atom in line)
        )
        if lines and carries_on:
            lines[-1] += line
        elif any(atom.symbol not in _PUNCTUATION for atom in line):
            lines.append(line)
    return lines


def environment(name: str, table: Table) -> list[str]:
    return [r"\begin", "{", *name, "}", *rows_written(table), r"\end", "{", *name, "}"]


def rows_written(table: Table) -> list[str]:
    tokens: list[str] = []
    for row in table:
        cells = [written(cell) for cell in row]
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            tokens += ("\\\\",) if tokens else ()
            tokens += ("{", "}") if cells[0][:1] in (["["], ["*"]) else ()  # or it would be an option of the row end
            tokens += [token for cell in cells for token in ("&", *cell)][1:]
    return tokens
