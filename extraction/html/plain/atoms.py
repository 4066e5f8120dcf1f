"""Cuts marked text into the atoms that a formula in plain HTML is made of, and the words that it is not."""

import re
from dataclasses import dataclass, field
from enum import auto

from extraction.choices import Choice
from extraction.html import pieces
from extraction.html.mathml import symbols
from extraction.html.mathml.tree import Element, UnreadableMathError

_TOKEN = re.compile(
    r"[A-Za-zÀ-ÖØ-öø-ÿ]+(?:['’][a-z]{1,2}\b)?|\d+(?:[.,]\d+)*(?:[eE][-+]\d+)?|\s+|[<>!]=|\.\.\.|[⁰¹²³⁴-⁹⁺⁻ⁿ]+|[₀-₉]+|."
)
_SMALL_DIGITS = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻ⁿ₀₁₂₃₄₅₆₇₈₉", "0123456789+-n0123456789")
_SPELLINGS = {
    "<=": "≤",
    ">=": "≥",
    "＝": "=",
    "＋": "+",
    "－": "-",
    "（": "(",
    "）": ")",
    "＜": "<",
    "＞": ">",
    "／": "/",
}
_SHORT_WORDS = """
    a an am as at be by do if in is it no of on or so to up us we and are but can for has its let not one the two
    was all any see use per iff de la le et
"""
SHORT_WORDS = frozenset(_SHORT_WORDS.split())
_GROUPS = {
    pieces.SUP: pieces.SUP_END,
    pieces.SUB: pieces.SUB_END,
    pieces.NUMERATOR: pieces.NUMERATOR_END,
    pieces.DENOMINATOR: pieces.DENOMINATOR_END,
    pieces.OVERLINE: pieces.OVERLINE_END,
}
_MAX_DEPTH = 12


class Kind(Choice):
    VARIABLE = auto()  # a letter in italics, a Greek one, or anything that carries a script
    LETTER = auto()
    NUMBER = auto()
    FUNCTION = auto()
    SIGN = auto()
    OPERATOR = auto()
    RELATION = auto()
    OPEN = auto()
    CLOSE = auto()
    STOP = auto()
    WORD = auto()
    BREAK = auto()


@dataclass(slots=True)
class Atom:
    kind: Kind
    text: str
    start: int
    end: int
    after_space: bool = False
    italic: bool = False
    bold: bool = False
    groups: dict[str, list["Atom"]] = field(default_factory=dict)  # scripts, or the parts of a fraction, by their mark


def atoms_of(text: str, offset: int = 0) -> list[Atom]:
    levels: list[tuple[str, int, list[Atom]]] = [("", 0, [])]
    italic = bold = 0
    after_space = False
    for match in _TOKEN.finditer(text):
        token, start, end = match[0], match.start() + offset, match.end() + offset
        if token in _GROUPS and len(levels) < _MAX_DEPTH:
            levels.append((token, start, []))
        elif len(levels) > 1 and token == _GROUPS[levels[-1][0]]:
            mark, opened, group = levels.pop()
            _attach(levels[-1][2], mark, group, opened, end)
        elif token != pieces.BREAK and pieces.MARK.match(token):
            italic += (token in pieces.ITALIC + pieces.STRESS) - (token in pieces.ITALIC_END + pieces.STRESS_END)
            bold += (token == pieces.BOLD) - (token == pieces.BOLD_END)
        elif token.isspace():
            after_space = True
        elif (digits := token.translate(_SMALL_DIGITS)) != token:
            _attach(levels[-1][2], pieces.SUB if token[0] >= "₀" else pieces.SUP, atoms_of(digits), start, end)
        elif token not in "\u200b\u2060\u2061":
            token = _SPELLINGS.get(token, token)
            levels[-1][2].append(Atom(_kind(token, italic > 0), token, start, end, after_space, italic > 0, bold > 0))
            after_space = False
    return levels[0][2]


def _attach(atoms: list[Atom], mark: str, group: list[Atom], start: int, end: int) -> None:
    if atoms and atoms[-1].kind is Kind.BREAK and len(atoms) > 1 and pieces.SUP in atoms[-2].groups:
        atoms.pop()  # one script stacked over the other
    if mark == pieces.DENOMINATOR and atoms and atoms[-1].text in ("⁄", "/"):
        atoms.pop()
    if mark in (pieces.NUMERATOR, pieces.OVERLINE) or not atoms or mark in atoms[-1].groups:
        atoms.append(Atom(Kind.VARIABLE, "", start, end))
    base = atoms[-1]
    base.groups[mark], base.end = group, end
    if base.kind is Kind.WORD and len(base.text) <= 4 and base.text.isascii() and base.text not in SHORT_WORDS:
        base.kind = Kind.LETTER


def _kind(token: str, italic: bool) -> Kind:
    if token in symbols.FUNCTIONS:
        return Kind.FUNCTION
    if token in symbols.GREEK or (
        len(token) == 1 and (token >= "\U0001d400" or "ℂ" <= token <= "ℱ") and token.isalpha()
    ):
        return Kind.VARIABLE
    if token.isascii() and token.isalpha() and (len(token) == 1 or (italic and _could_be_product(token))):
        return Kind.VARIABLE if italic else Kind.LETTER
    if token[0].isdecimal():
        return Kind.WORD if "e" in token.lower() else Kind.NUMBER
    if token in symbols.RELATIONS or token == "!=":
        return Kind.RELATION
    if token in symbols.BINARY or token in symbols.LARGE_OPERATORS or token in "/⁄√^":
        return Kind.OPERATOR
    if token in symbols.OPENING or token in symbols.CLOSING:
        return Kind.OPEN if token in symbols.OPENING else Kind.CLOSE
    if token in ",;:.":
        return Kind.STOP
    if token == pieces.BREAK:
        return Kind.BREAK
    is_sign = (
        token in ("...", "!") or token in symbols.OVER_ACCENTS or (token in symbols.SYMBOLS and token not in '"—$#&_\\')
    )
    return Kind.SIGN if is_sign and token not in "—―_`" else Kind.WORD


def _could_be_product(word: str) -> bool:
    return len(word) <= 3 and word.lower() not in SHORT_WORDS


def to_elements(atoms: list[Atom], upright: bool) -> list[Element]:
    """With `upright`, the author tells letters apart by italics, so that one without them is no variable."""
    row: list[Element] = []
    for index, atom in enumerate(atoms):
        following = atoms[index + 1] if index + 1 < len(atoms) else None
        is_spaced = atom.after_space and index > 0 and atoms[index - 1].kind not in (Kind.OPERATOR, Kind.RELATION)
        if atom.kind is Kind.WORD and not (following and following.text == "(" and not following.after_space):
            runs_on = following and following.after_space and following.kind in _OPERANDS
            base = [Element("mtext", text="\xa0" * is_spaced + atom.text + "\xa0" * bool(runs_on))]
            if index and atoms[index - 1].kind is Kind.WORD:
                base[0].text = base[0].text.lstrip("\xa0")
        else:
            is_unit = upright and atom.kind is Kind.LETTER and is_spaced and atoms[index - 1].kind is Kind.NUMBER
            base = [Element("mspace", attributes={"width": "0.17em"})] * is_unit + _tokens(atom, upright)
        row += _with_groups(base, atom, upright)
    return _with_roots(row)


_OPERANDS = (Kind.VARIABLE, Kind.LETTER, Kind.NUMBER, Kind.WORD)


def _tokens(atom: Atom, upright: bool) -> list[Element]:
    if atom.text in ("^", pieces.BREAK):
        raise UnreadableMathError("a script or a line of unknown extent")
    if atom.kind in (Kind.FUNCTION, Kind.WORD):
        return [Element("mi", text=atom.text), Element("mo", text="\u2061")][: 1 if atom.groups else 2]
    if atom.kind not in (Kind.VARIABLE, Kind.LETTER):
        return [Element("mn" if atom.kind is Kind.NUMBER else "mo", text=atom.text)]
    is_name = atom.kind is Kind.LETTER and (upright or (len(atom.text) > 2 and atom.text.istitle()))
    variant = ("bold-italic" if atom.italic else "bold") if atom.bold else "normal" * is_name
    return [Element("mi", text=letter, attributes={"mathvariant": variant}) for letter in atom.text]


def _with_groups(base: list[Element], atom: Atom, upright: bool) -> list[Element]:
    parts = {mark: Element("mrow", to_elements(group, upright)) for mark, group in atom.groups.items()}
    if (pieces.NUMERATOR in parts) != (pieces.DENOMINATOR in parts):
        raise UnreadableMathError("half a fraction")
    if pieces.NUMERATOR in parts:
        base = [Element("mfrac", [parts[pieces.NUMERATOR], parts[pieces.DENOMINATOR]])]
    elif pieces.OVERLINE in parts:
        base = [Element("mover", [parts[pieces.OVERLINE], Element("mo", text="‾")])]
    scripts = {name: parts[mark] for name, mark in (("sub", pieces.SUB), ("sup", pieces.SUP)) if mark in parts}
    if not scripts:
        return base
    whole = 0 if atom.kind is Kind.LETTER and upright else -1
    return [*base[:whole], Element("m" + "".join(scripts), [Element("mrow", base[whole:]), *scripts.values()])]


def _with_roots(row: list[Element]) -> list[Element]:
    """A root sign covers what is overlined after it, a bracket, or the last atom of its term."""
    for index in range(len(row) - 1, -1, -1):
        if row[index].text != "√":
            continue
        rest = row[index + 1 :]
        closer = _closing_place(rest)
        if rest and rest[0].tag == "mover":
            row[index : index + 2] = [Element("msqrt", rest[0].children[:1])]
        elif closer:
            row[index : index + closer + 2] = [Element("msqrt", rest[1:closer])]
        elif rest and rest[0].tag != "mo" and all(after.tag == "mo" and after.text != "(" for after in rest[1:2]):
            row[index : index + 2] = [Element("msqrt", rest[:1])]
        else:
            raise UnreadableMathError("a root of unknown extent")
    return row


def _closing_place(row: list[Element]) -> int:
    depth = 0
    for place, element in enumerate(row):
        depth += (element.text in symbols.OPENING) - (element.text in symbols.CLOSING)
        if depth <= 0:
            return place
    return 0
