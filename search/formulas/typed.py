"""Plain typing, such as sqrt(x) or e^(i pi), as TeX. TeX passes through as it is."""

import re

from extraction.tex.vocabulary import FUNCTIONS, GREEK

_COMMANDS = {name[1:]: name for name in FUNCTIONS | GREEK} | {
    **{name: "\\" + name for name in ("sqrt", "sum", "prod", "int", "nabla", "hbar", "infty", "partial")},
    "infinity": r"\infty",
}
TYPED_NAMES = frozenset(_COMMANDS)

_SIGNS = {
    "<=": r"\leq ",
    ">=": r"\geq ",
    "!=": r"\neq ",
    "->": r"\to ",
    "+-": r"\pm ",
    "+/-": r"\pm ",
    "**": "^",
    "==": "=",
}
_SIGN = re.compile(r"<=|>=|(?<=\s)!=|->|\+/?-|(?<=[\w)])\*\*(?=[\w(-])|==")
_NAME = re.compile(r"[\\?]?[A-Za-z]+")
_SUPERSCRIPTS, _SUBSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻ⁿⁱ", "₀₁₂₃₄₅₆₇₈₉₊₋ₙᵢ"
_LEVELLED = str.maketrans(_SUPERSCRIPTS + _SUBSCRIPTS, "0123456789+-ni" * 2)
_SCRIPTS = re.compile(f"([{_SUPERSCRIPTS}]+)|[{_SUBSCRIPTS}]+")
_TAKES_A_BRACKET = re.compile(r"(?:\\sqrt|[\^_])\s*\(")
_LONG_SCRIPT = re.compile(r"(\\sqrt\s*|[\^_])(\d+\.\d+|\d\d+|-(?:\d+|[A-Za-z]|\\[A-Za-z]+))")
_FLATTENED_SCRIPT = re.compile(r"([A-Za-z])(?<!\d[eE])([0-3])(?!\.?\d)")


def as_tex(typed: str, *, is_delimited: bool = False) -> str:
    """Where the text has a command, its author knows TeX, and x^23 keeps TeX's meaning."""
    is_plain = "\\" not in typed
    tex = _SCRIPTS.sub(lambda match: f"{'^' if match[1] else '_'}{{{match[0].translate(_LEVELLED)}}}", typed)
    tex = tex.replace("√", r"\sqrt ")
    if is_plain:
        tex = _SIGN.sub(lambda match: _SIGNS[match[0]], tex)
    if is_plain and not (is_delimited and "{" in typed):
        tex = _NAME.sub(lambda match: _COMMANDS[match[0]] + " " if match[0] in _COMMANDS else match[0], tex)
        tex = _LONG_SCRIPT.sub(r"\1{\2}", tex)
    if is_plain and not is_delimited:
        tex = _with_scripts(tex)
    return _with_braces(tex).strip()


def _with_scripts(tex: str) -> str:
    """The 2 of mc2 is a power, but that of m1 + m2 is an index."""
    indexed = {letter for letter, digit in _FLATTENED_SCRIPT.findall(tex) if digit in "01"}
    has_powers = "^" in tex
    return _FLATTENED_SCRIPT.sub(
        lambda match: ("_" if has_powers or match[1] in indexed else "^").join(match.groups()), tex
    )


def _with_braces(tex: str) -> str:
    """The brackets of sqrt(x) and e^(x) only group."""
    grouping = {match.end() - 1 for match in _TAKES_A_BRACKET.finditer(tex)}
    characters, opened = list(tex), []
    for place, character in enumerate(tex):
        if character == "(":
            opened.append(place)
        elif character == ")" and opened and (start := opened.pop()) in grouping:
            characters[start], characters[place] = "{", "}"
    return "".join(characters)
