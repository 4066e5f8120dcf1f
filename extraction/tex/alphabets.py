"""Writes styled letters as Unicode's mathematical ones, for a renderer that would draw them plain."""

import unicodedata
from functools import lru_cache

from extraction.tex.vocabulary import MATH_FONTS, TEXT_FONTS

_GREEK_VARIANTS = {
    r"\phi": "PHI SYMBOL",
    r"\epsilon": "EPSILON SYMBOL",
    r"\vartheta": "THETA SYMBOL",
    r"\varrho": "RHO SYMBOL",
    r"\varpi": "PI SYMBOL",
    r"\varkappa": "KAPPA SYMBOL",
}
_SLANTED_CAPITALS = {
    "\\" + name: "CAPITAL " + name.upper().replace("LAMBDA", "LAMDA")
    for name in ("Gamma", "Delta", "Theta", "Lambda", "Xi", "Pi", "Sigma", "Upsilon", "Phi", "Psi", "Omega")
}
_TEXT_ALPHABETS = {r"\textbf": "BOLD", r"\textit": "ITALIC", r"\textsf": "SANS-SERIF", r"\texttt": "MONOSPACE"}
_BOLD = (r"\boldsymbol", r"\mathbf")


def styled_letters(tokens: list[str]) -> list[str]:
    """Covers the variant Greek letters, slanted Greek capitals, blackboard digits and the fonts of text."""
    fonts, previous, styled = [""], "", []
    for token in tokens:
        font = previous if previous in MATH_FONTS or previous in TEXT_FONTS else fonts[-1]
        if token == "{":
            fonts.append(font)
        elif token == "}" and len(fonts) > 1:
            fonts.pop()
        styled.append(_in_font(token, font) if font or token in _GREEK_VARIANTS else token)
        previous = previous if token == " " else token
    return styled


@lru_cache(maxsize=1024)
def _in_font(token: str, font: str) -> str:
    if token in _GREEK_VARIANTS:
        name = f"{'BOLD ' * (font in _BOLD)}ITALIC {_GREEK_VARIANTS[token]}"
    elif token in _SLANTED_CAPITALS and font == r"\mathit":
        name = f"ITALIC {_SLANTED_CAPITALS[token]}"
    elif token.isascii() and token.isdigit() and font == r"\mathbb":
        name = f"DOUBLE-STRUCK {unicodedata.name(token)}"
    elif token.isascii() and token.isalnum() and font in _TEXT_ALPHABETS:
        name = f"{_TEXT_ALPHABETS[font]} {unicodedata.name(token).replace('LATIN ', '').replace('LETTER ', '')}"
    else:
        return token
    try:
        return unicodedata.lookup(f"MATHEMATICAL {name}")
    except KeyError:  # there are no italic digits, and the italic h is Planck's constant
        return "ℎ" if token == "h" else token
