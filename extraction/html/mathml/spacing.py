"""The spaces of a row: those that show in the formula, and those that only make its TeX easy to read."""

import re

from extraction.html.mathml import symbols
from extraction.html.mathml.tokens import join
from extraction.html.mathml.tree import Element

SPACES = frozenset({r"\,", r"\;", r"\ ", r"\quad", r"\qquad"})
_ENDS = (*SPACES, " ")
_LEADING_SPACES = re.compile(r"^(?:\\[,; ]|\\q?quad| )+")
_GAP = re.compile(r"  +")
_PUNCTUATION = frozenset({",", ";", ":"})
_FONT_RUN = re.compile(r"\\(mathrm|mathbf|mathsf|mathtt|mathit|text)\{([^{}\\]*)\}")
_BARE_SCRIPT = re.compile(r"[\^_][A-Za-z0-9]$")
_FUNCTION_APPLICATION = "\u2061"
_EMS_PER_UNIT = {"em": 1.0, "ex": 0.45, "pt": 0.1, "px": 0.06, "mu": 1 / 18, "cm": 2.8, "mm": 0.28, "in": 7.2}


def spaced_row(pieces: list[tuple[str, str]], tight: bool) -> str:
    """Join a row's pieces, each given as its symbol (if it is one) and its TeX."""
    spaced: list[str] = []
    follows_operand = False
    for symbol, tex in _merged(pieces):
        is_relation = symbol in symbols.RELATIONS or symbol == ":=" or tex in (r"\mid", r"\bmod")
        is_operator = is_relation or symbol in symbols.BINARY
        if not tight and (is_relation or (is_operator and follows_operand) or tex in (r"\quad", r"\qquad")):
            spaced += (" ", tex, " ")
        elif not tight and (symbol in _PUNCTUATION or symbol in symbols.LARGE_OPERATORS):
            spaced += (tex, " ")
        elif not tight and spaced and tex[0].isalnum() and _BARE_SCRIPT.search(spaced[-1][-2:]):
            spaced += (" ", tex)
        else:
            spaced.append("{}" + tex if spaced and _is_second_superscript(spaced[-1], tex) else tex)
        if tex not in SPACES:
            follows_operand = not (is_operator or symbol in _PUNCTUATION or symbol in symbols.OPENING)
    tex = _GAP.sub(" ", join(spaced)).strip()
    return tex + " " if (len(tex) - len(tex.rstrip("\\"))) % 2 else tex


def trimmed(tex: str) -> str:
    """Without the spacing commands at its ends."""
    tex = _LEADING_SPACES.sub("", tex)
    while tex.endswith(_ENDS):
        tex = tex.removesuffix(next(filter(tex.endswith, _ENDS)))
    return tex


def space(element: Element) -> str:
    width = re.fullmatch(r"(\d*\.?\d+) *([a-z]+)", element.get("width"))
    ems = float(width[1]) * _EMS_PER_UNIT.get(width[2], 0) if width else 0
    return r"\qquad" if ems >= 2 else r"\quad" if ems >= 0.9 else r"\;" if ems > 0.25 else r"\," if ems > 0.1 else ""


def _is_second_superscript(previous: str, tex: str) -> bool:
    return (tex[0] in "^'" and "^" in previous) or (tex[0] == "'" and "'" in previous.rstrip("'"))


def _merged(pieces: list[tuple[str, str]]) -> list[tuple[str, str]]:
    """Write neighbouring letters of one font as one word, and a word that is applied as an operator."""
    merged: list[tuple[str, str]] = []
    for symbol, tex in pieces:
        last = _FONT_RUN.fullmatch(merged[-1][1]) if merged else None
        if last and (this := _FONT_RUN.fullmatch(tex)) and this[1] == last[1]:
            merged[-1] = ("", f"\\{last[1]}{{{last[2]}{this[2]}}}")
        elif last and symbol == _FUNCTION_APPLICATION and last[1] == "mathrm":
            merged[-1] = ("", "\\" + last[2] if last[2] in symbols.FUNCTIONS else rf"\operatorname{{{last[2]}}}")
        elif merged and (merged[-1][0], symbol) == (":", "="):
            merged[-1] = (":=", ":=")
        elif tex:
            merged.append((symbol, tex))
    return merged
