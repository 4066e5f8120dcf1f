"""A formula's rows as chains of equal sides, with the conditions written after them."""

from dataclasses import dataclass

from extraction.tex.atoms import Atom, Line
from extraction.tex.vocabulary import RELATIONS, commands
from search.calculation import notation, operators
from search.calculation.glossary import Glossary
from search.calculation.grammar import Expression
from search.calculation.names import Scope
from search.calculation.notation import head, key, read_rows, split, unspaced
from search.calculation.terms import CalculationError, Cause, Term

APPROXIMATE = commands("approx simeq fallingdotseq")
EXACT = commands("equiv triangleq doteq") | {"="}
UPDATE, DEFINED = r"\leftarrow", r"\triangleq"
_SIGNS = RELATIONS | APPROXIMATE | commands("leftarrow mapsto lesssim gtrsim rightleftharpoons notin leftrightarrow")
_BREAKS = {",", ";", notation.WIDE_GAP, notation.PROSE}
_LOGIC = commands("Rightarrow Leftrightarrow Leftarrow")


@dataclass(frozen=True, slots=True)
class Statement:
    sides: list[Line]
    signs: list[str]
    remarks: list[Line]
    scope: Scope

    def read(self, side: Line) -> Term:
        try:
            return Expression(side, self.scope).whole()
        except RecursionError:
            raise CalculationError("The formula nests too deeply.", Cause.UNSUPPORTED) from None

    def conditions(self) -> list[Term]:
        """The remarks that can be tested. One that goes on as a list, k = 0, 1, 2, cannot."""
        found: list[Term] = []
        for remark, following in zip(self.remarks, [*self.remarks[1:], None], strict=False):
            if following is None or _has_sign(following):
                try:
                    found += operators.condition(Expression([], self.scope), remark).operands
                except CalculationError:
                    continue
        return found


def read_statements(tex: str, glossary: Glossary) -> list[Statement]:
    rows = [_with_plain_signs(row) for row in read_rows(tex)]
    scope = Scope(glossary, " ; ".join(map(key, rows)))
    return [_statement(row, scope) for row in rows if unspaced(row)]


def _with_plain_signs(row: Line) -> Line:
    """:= becomes one sign, and = loses any word over it."""
    line: Line = []
    for atom in row:
        if (
            key([atom]).startswith(r"\overset")
            and atom.tokens[-2] == "="
            and key([atom]).split()[2:5] != ["d", "}", "{"]
        ):
            atom = Atom(("=",))
        if line and {line[-1].symbol, atom.symbol} == {":", "="}:
            line[-1] = Atom((DEFINED,))
        else:
            line.append(atom)
    while line and line[-1].symbol in (".", notation.GAP, *_BREAKS):
        line.pop()
    return line


def _has_sign(line: Line) -> bool:
    return any(head(atom) in _SIGNS or head(atom) in (r"\forall", r"\neq") for atom in line)


def _statement(row: Line, scope: Scope) -> Statement:
    parts, breaks = split(row, _BREAKS)
    main = parts[0]
    remarks: list[Line] = []
    for part, mark in zip(parts[1:], breaks, strict=True):
        is_open = not unspaced(main) or unspaced(main)[-1].symbol in _SIGNS or not _has_sign(main)
        carries_on = bool(unspaced(part)) and unspaced(part)[0].symbol in _SIGNS
        # A comma that no condition follows may be part of a number or a list, so it stays and is refused.
        if not remarks and (
            is_open or carries_on or (unspaced(part) and not _has_sign(part) and mark != notation.PROSE)
        ):
            main = [*main, Atom((mark,)), *part]
        elif unspaced(part):
            remarks.append(part)
    if len(last := unspaced(main)) > 2 and last[-1].symbol == ")" and not remarks:
        start = max(notation.outermost(main))
        if start and main[start - 1].symbol in (notation.GAP, notation.WIDE_GAP) and _has_sign(main[start:]):
            main, remarks = main[:start], [main[start:]]
    sides, signs = split(main, _SIGNS)
    if _LOGIC.intersection(atom.symbol for atom in row):
        return Statement([row], [], [], scope)
    return Statement(sides, signs, remarks, scope)
