"""The commands that define others."""

from __future__ import annotations

import re
from dataclasses import replace
from typing import TYPE_CHECKING

from extraction.tex.expansions import NO_VALUE, Final, Macro, Parameter, Switch
from extraction.tex.tokens import Cursor, tokenize, trimmed

if TYPE_CHECKING:
    from extraction.tex.macros import Macros, Primitive

# The alphabet that a font family draws, by the start of its name.
_FAMILIES = {
    r"cmsy|lmsy|pzc|zplm|ntxsy|eus|dutchcal|boondox-?cal|cmbrs": r"\mathcal",
    r"rsfs|boondox-?scr|calligra": r"\mathscr",
    r"euf|ygoth|boondox-?frak": r"\mathfrak",
    r"msb|bbold|dsrom|dsss|bbm|boondox-?ds|pxsyb": r"\mathbb",
    r"cmss|lmss|phv|cmbr|\\sfdefault": r"\mathsf",
    r"cmtt|lmtt|pcr|\\ttdefault": r"\mathtt",
    r"cmm|lmm": r"\mathit",
    r"cmr|lmr|ptm|ppl|\\rmdefault|\\familydefault": r"\mathrm",
}


def _command_name(macros: Macros, cursor: Cursor) -> str:
    name = cursor.word()
    if name in (r"\csname", r"\expandafter"):
        cursor.accept(r"\csname")
        return "\\" + "".join(macros.expanded(cursor.until(r"\endcsname"))).strip()
    # Internal names such as \my@box may be several tokens. Under the whole name they hide no real command.
    while cursor.pending[-1:] == ["@"] or (
        "@" in name and cursor.pending and cursor.pending[-1].isalpha() and len(name) < 99
    ):
        name = name[:99] + cursor.take()
    return name if name.startswith("\\") else "\\" + name


def _count(tokens: list[str] | None) -> int:
    digits = "".join(tokens or ()).strip()
    return int(digits) if len(digits) == 1 and digits in "123456789" else 0


def _learn_unless_provided(macros: Macros, name: str, macro: Macro, definer: str) -> None:
    if not (definer.lower().startswith(r"\provide") and macros.meaning(name)):
        macros.learn(name, macro)


def _new_command(macros: Macros, cursor: Cursor, definer: str) -> None:
    cursor.accept("*")
    name = _command_name(macros, cursor)
    arguments, default = _count(cursor.optional()), cursor.optional()
    _learn_unless_provided(macros, name, Macro.of(cursor.argument(), arguments, default), definer)


def _parameters(specification: Cursor) -> tuple[Parameter, ...] | None:
    """Those of xparse's list, or None if one is of a kind that is not read here."""
    parameters = []
    while letter := specification.word():
        if letter in ("m", "s"):
            parameters.append(Parameter(letter))
        elif letter == "t":
            parameters.append(Parameter("s", (specification.word(),)))
        elif letter.lower() in ("o", "g", "d", "r"):
            ends = (specification.word(), specification.word()) if letter.lower() in "dr" else ()
            default = specification.argument() if letter.isupper() else [NO_VALUE]
            parameters.append(Parameter(letter.lower().replace("r", "d"), (*ends, *default)))
        elif letter not in ("+", "!"):
            return None
    return tuple(parameters[:9])


def _document_command(macros: Macros, cursor: Cursor, definer: str) -> None:
    name, parameters = _command_name(macros, cursor), _parameters(Cursor(cursor.argument()))
    body = tuple(cursor.argument())
    _learn_unless_provided(macros, name, Macro((r"\@",)) if parameters is None else Macro(body, parameters), definer)


def _def(macros: Macros, cursor: Cursor, definer: str) -> None:
    name = _command_name(macros, cursor)
    delimiters: list[list[str]] = [[]]
    while (token := cursor.take()) not in ("{", ""):
        if token == "#" and cursor.peek().isdigit():
            cursor.argument()
            delimiters.append([])
        elif token != " ":
            delimiters[-1].append(token)
    parameters = tuple(Parameter("u" if ends else "m", tuple(ends[:9])) for ends in delimiters[1:10])
    body, is_global = cursor.until("}"), macros.is_global or definer in (r"\gdef", r"\xdef")
    if definer in (r"\edef", r"\xdef") and not parameters:
        body = macros.expanded(body)
    macros.is_global = is_global
    macros.learn(name, Macro(tuple(body), parameters, tuple(delimiters[0][:9])))


def _let(macros: Macros, cursor: Cursor, definer: str) -> None:
    name = _command_name(macros, cursor)
    cursor.accept("=")
    cursor.skip_spaces()
    if target := cursor.take() if definer == r"\let" else cursor.word():
        if target in (r"\iftrue", r"\iffalse"):
            macros.learn(name, Switch(target == r"\iftrue"))
        else:
            macros.learn(name, macros.meaning(target) or Macro((target if target in DEFINERS else Final(target),)))


def _operator(macros: Macros, cursor: Cursor, _: str) -> None:
    star = ("*",) if cursor.accept("*") else ()
    name = _command_name(macros, cursor)
    macros.learn(name, Macro((r"\operatorname", *star, "{", *cursor.argument(), "}")))


def _unit(macros: Macros, cursor: Cursor, _: str) -> None:
    cursor.optional()
    name = _command_name(macros, cursor)
    macros.learn(name, Macro(tuple(cursor.argument())))


def _alphabet(macros: Macros, cursor: Cursor, _: str) -> None:
    """The standard alphabet that looks the same. One of an unknown family stays unknown."""
    name = _command_name(macros, cursor)
    _, family, series, shape = (cursor.word() for _ in range(4))
    font = next((font for names, font in _FAMILIES.items() if re.match(names, family, re.IGNORECASE)), None)
    if font == r"\mathrm" and shape in ("it", "sl", r"\itdefault"):
        font = r"\mathit"
    if font and series.startswith(("b", "sb", r"\bf")):
        bold = {r"\mathrm": r"\mathbf{#1}", r"\mathit": r"\boldsymbol{#1}"}.get(font, rf"\boldsymbol{{{font}{{#1}}}}")
        macros.learn(name, Macro.of([Final(each) if len(each) > 1 else each for each in tokenize(bold)], 1))
    elif font:
        macros.learn(name, Macro((Final(font),)))


def _paired_delimiter(macros: Macros, cursor: Cursor, definer: str) -> None:
    name, has_body, has_sides = _command_name(macros, cursor), "X" in definer, definer.endswith("XPP")
    arguments = _count(cursor.optional()) if has_body else 1
    before = cursor.argument() if has_sides else []
    left, right = (trimmed(cursor.argument()) or ["."] for _ in range(2))
    after = cursor.argument() if has_sides else []
    content = [token for token in cursor.argument() if token != r"\delimsize"] if has_body else ["#", "1"]
    plain = Macro.of([*before, *left, *content, *right, *after], arguments)
    stretched = replace(plain, body=(*before, r"\left", *left, *content, r"\right", *right, *after))

    def expansion(cursor: Cursor) -> list[str]:
        return (stretched if cursor.accept("*") or cursor.optional() else plain)(cursor)

    macros.learn(name, expansion)


def _environment(macros: Macros, cursor: Cursor, definer: str) -> None:
    cursor.accept("*")
    name = cursor.word()
    if "Document" in definer:
        parameters = _parameters(Cursor(cursor.argument()))
        opening = Macro(tuple(cursor.argument()), parameters or ())
    else:
        arguments, default = _count(cursor.optional()), cursor.optional()
        opening, parameters = Macro.of(cursor.argument(), arguments, default), ()
    closing = Macro.of(cursor.argument())
    # Half an environment would leave the other half unmatched.
    if parameters is not None and not any("@" in token and len(token) > 1 for token in opening.body + closing.body):
        macros.learn(rf"\begin{{{name}}}", opening)
        macros.learn(rf"\end{{{name}}}", closing)


def _prefix(macros: Macros, cursor: Cursor, prefix: str) -> None:
    following = cursor.peek()
    if prefix == r"\global" and (following in DEFINERS or following.endswith(("true", "false", "expandafter"))):
        macros.is_global = True


def _expand_after(macros: Macros, cursor: Cursor, _: str) -> None:
    cursor.skip_spaces()
    first = cursor.take()
    cursor.skip_spaces()
    if (second := cursor.take()) and not macros.step(second, cursor):
        cursor.push([second])
    cursor.push([first] if first else [])


class Named(str):
    """A command that \\csname made. TeX takes one with no meaning for \\relax."""

    __slots__ = ()


def _name(macros: Macros, cursor: Cursor, _: str) -> None:
    name = "".join(macros.expanded(cursor.until(r"\endcsname"))).replace(" ", "")
    cursor.push([Named("\\" + name)] if name else [])


DEFINERS: dict[str, Primitive] = {
    "\\" + name: definer
    for names, definer in {
        "newcommand renewcommand providecommand DeclareRobustCommand newrobustcmd renewrobustcmd": _new_command,
        "NewDocumentCommand RenewDocumentCommand DeclareDocumentCommand ProvideDocumentCommand": _document_command,
        "def gdef edef xdef": _def,
        "let LetLtxMacro NewCommandCopy RenewCommandCopy DeclareCommandCopy": _let,
        "DeclareMathOperator": _operator,
        "DeclareSIUnit": _unit,
        "DeclareMathAlphabet": _alphabet,
        "DeclarePairedDelimiter DeclarePairedDelimiters DeclarePairedDelimiterX DeclarePairedDelimiterXPP": (
            _paired_delimiter
        ),
        "newenvironment renewenvironment NewDocumentEnvironment RenewDocumentEnvironment": _environment,
        "global long protected": _prefix,
        "expandafter": _expand_after,
        "csname": _name,
    }.items()
    for name in names.split()
}
