"""mhchem's \\ce, for the formulas and reactions of everyday chemistry."""

import re

from extraction.tex.expansions import Expansion, Final
from extraction.tex.tokens import Cursor, join, tokenize
from extraction.tex.vocabulary import GREEK

_BRACED = r"\{(?:[^{}]|\{[^{}]*+\})*+\}"
_LABEL = rf"\[((?:{_BRACED}|[^\[\]{{}}])*+)\]"
_ARROW = re.compile(rf"(<=>>|<<=>|<=>|<-->|<->|->|<-)(?:{_LABEL})?(?:{_LABEL})?")
_ARROWS = {"->": "rightarrow", "<-": "leftarrow", "<->": "leftrightarrow", "<-->": "rightleftarrows"}
_WORD = re.compile(rf"(?:{_ARROW.pattern})|(?:\$[^$]*+\$|{_BRACED}|(?!->|<[-=<])\S)++")
_SIGNS = {"+": "+", "-": "-", "=": "=", "v": r"\downarrow", "(v)": r"\downarrow", "^": r"\uparrow", "(^)": r"\uparrow"}
_AMOUNT = re.compile(r"(\d+)/(\d+)|\d+(?:\.\d+)?|[a-z](?=[A-Z]|\Z)")
_PART = re.compile(
    rf"""
      \$(?P<math>[^$]*)\$
    | (?P<state>\((?:aq|s|l|g|cr|sln)\))
    | (?P<letters>[A-Za-z]+)
    | (?P<count>\d+)
    | (?P<mark>[\^_])(?P<script>{_BRACED}|\$[^$]*\$|\d*[-+]|-?\d+|[IVX]+|[a-z*.])
    | (?P<charge>[-+]+)(?=\Z|[)\]]|\((?:aq|s|l|g)\))
    | (?P<bond>[-=\#])(?=[A-Z(\[])
    | (?P<dot>[*.·])(?P<amount>\d*)(?=[A-Z(\[])
    | (?P<bracket>[()\[\],;]|\\[{{}}])
    | (?P<greek>\\[A-Za-z]+)
    | (?P<text>{_BRACED})
    """,
    re.VERBOSE,
)
_LONGEST = 2000


class _UnreadError(Exception):
    pass


def _reaction(source: str) -> str:
    written, previous = list[str](), ""
    for word in _WORD.finditer(source):
        if word[1]:
            written.append(_arrow(*word.groups()))
        elif word[0] in ("*", "."):
            written.append(r"\cdot")
        else:
            is_after_amount = _AMOUNT.fullmatch(previous) is not None and word[0] not in _SIGNS
            written.append(r"\," * is_after_amount + (_SIGNS.get(word[0]) or _species(word[0])))
        previous = word[0]
    return " ".join(written)


def _arrow(arrow: str, above: str | None, below: str | None) -> str:
    name = _ARROWS.get(arrow, "rightleftharpoons")
    if arrow in ("<=>>", "<<=>"):  # which side is favoured would be lost
        raise _UnreadError
    if not (above or below):
        return rf"\long{name}" if arrow in ("->", "<-", "<->") else "\\" + name
    if arrow in ("->", "<-"):
        return rf"\x{name}" + (f"[{{{_reaction(below)}}}]" if below else "") + f"{{{_reaction(above or '')}}}"
    over = rf"\overset{{{_reaction(above or '')}}}{{\{name}}}"
    return rf"\underset{{{_reaction(below)}}}{{{over}}}" if below else over


def _species(word: str) -> str:
    tex, position = "", 0
    if amount := _AMOUNT.match(word):
        tex, position = rf"\tfrac{{{amount[1]}}}{{{amount[2]}}}" if amount[1] else amount[0], amount.end()
        tex += r"\," * (position < len(word))
    scripts: str | None = None  # those that the last atom has; None before the first
    while position < len(word):
        if not (part := _PART.match(word, position)):
            raise _UnreadError
        position = part.end()
        if part["count"] or part["mark"] or part["charge"]:
            mark = part["mark"] or ("_" if part["count"] else "^")
            if scripts is None or mark in scripts:
                tex, scripts = tex + "{}", ""
            script = (part["script"] or part[0]).removeprefix("{").removesuffix("}").strip("$")
            tex, scripts = tex + f"{mark}{{{_script(script)}}}", scripts + mark
        else:
            tex, scripts = tex + _atom(part), ""
    return tex


def _script(script: str) -> str:
    script = re.sub(r"(?<![\\A-Za-z])[A-Za-z]{2,}|(?<![\\A-Za-z])[A-Z]", r"\\mathrm{\g<0>}", script)
    return re.sub(r"\.(?!\d)", r"\\bullet ", script)


def _atom(part: re.Match[str]) -> str:
    if part["letters"] or part["state"]:
        return rf"\mathrm{{{part[0]}}}"
    if part["bond"]:
        return r"{\equiv}" if part[0] == "#" else f"{{{part[0]}}}"
    if part["dot"]:
        return r"\cdot " + (part["amount"] and part["amount"] + r"\,")
    if part["text"]:
        return r"\text" + part[0] if part[0] != "{}" else part[0]
    if part["greek"] and part[0] not in GREEK:
        raise _UnreadError
    return part[0].strip("$") + " " * bool(part["greek"] or part["math"])


def _chemical(cursor: Cursor) -> list[str]:
    """What is not understood stays a \\ce, which most renderers can draw."""
    if cursor.peek() != "{":
        return [Final(r"\ce")]
    tokens = cursor.argument()
    try:
        if len(tokens) < _LONGEST:
            return tokenize(_reaction(join(tokens)), spaces=True)
    except _UnreadError:
        pass
    return [Final(r"\ce"), "{", *map(Final, tokens), "}"]


CHEMISTRY: dict[str, Expansion] = {r"\ce": _chemical}
