"""TeX for the leaves of a formula: letters, numbers, operators and words."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from itertools import groupby

from extraction.html.mathml.symbols import FONTS, FUNCTIONS, GREEK, OVER_ACCENTS, RELATIONS, SYMBOLS
from extraction.html.mathml.tree import UnreadableMathError

_ENDS_IN_COMMAND = re.compile(r"\\[A-Za-z]+$")
_WORD = re.compile(r"[A-Za-z][A-Za-z0-9]+")
_TEXT_ESCAPES = str.maketrans(
    {char: "\\" + char for char in "{}$%&#_"}
    | {"\\": r"\textbackslash{}", "^": r"\textasciicircum{}", "~": r"\textasciitilde{}"}
    | dict.fromkeys("\u2061\u2062\u2063\u2064\u200b\ufeff", "")
)
_TEXT_FONTS = {"bold": "textbf", "italic": "textit", "monospace": "texttt", "sans-serif": "textsf"}
# The first of these in a letter's Unicode name gives its style.
_NAMED_VARIANTS = {
    "DOUBLE-STRUCK": "double-struck", "SCRIPT": "script", "FRAKTUR": "fraktur", "BLACK-LETTER": "fraktur",
    "SANS-SERIF": "sans-serif", "MONOSPACE": "monospace", "BOLD ITALIC": "bold-italic", "BOLD": "bold",
    "ITALIC": "italic",
}  # fmt: skip
_NEGATION = "\u0338"


def join(parts: Iterable[str]) -> str:
    """Put pieces of TeX together, with a space where a command would run into a letter."""
    joined: list[str] = []
    for part in filter(None, parts):
        if joined and part[0].isalnum() and _ENDS_IN_COMMAND.search(joined[-1][-30:]):
            joined.append(" ")
        joined.append(part)
    return "".join(joined)


@lru_cache(maxsize=4096)
def token_tex(tag: str, text: str, variant: str = "") -> str:
    if tag in ("mtext", "ms"):
        return _text(f'"{text}"' if tag == "ms" else text, variant)
    text = " ".join(unicodedata.normalize("NFC", text).strip("\u2061\u2062").split())
    if text.replace(" ", "") in FUNCTIONS and variant in ("", "normal"):
        return "\\" + text.replace(" ", "")
    if text == "mod" and tag == "mo":
        return r"\bmod"
    if text == "...":
        return r"\ldots"
    if re.search(r"[A-Za-z] [A-Za-z]", text):
        return _text(text, variant)
    if _WORD.fullmatch(text) and variant == "italic":
        return rf"\mathit{{{text}}}"
    if not variant and (_WORD.search(text) or (tag == "mn" and text.isascii())):
        variant = "normal"
    return _styled(text, variant)


def _styled(text: str, variant: str) -> str:
    parts = []
    for font, run in groupby(_characters(text, variant), key=lambda character: character[0]):
        tex = join(tex for _, tex in run)
        parts.append(f"\\{font}{{{tex}}}" if font else tex)
    return join(parts)


def _characters(text: str, variant: str) -> list[tuple[str, str]]:
    """The font command and the TeX of each character."""
    characters: list[tuple[str, str]] = []
    for char in text:
        if char == _NEGATION:
            characters.append(("", join([r"\not", characters.pop()[1] if characters else ""])))
        elif unicodedata.combining(char) and char in OVER_ACCENTS and characters:
            font, tex = characters.pop()
            characters.append((font, f"\\{OVER_ACCENTS[char][0]}{{{tex}}}"))
        elif not char.isspace():
            characters.append(_character(char, variant))
    return characters


def _character(char: str, variant: str) -> tuple[str, str]:
    if char not in SYMBOLS and not char.isascii():
        char, variant = _plain_letter(char, variant)
    is_bold = variant in ("bold", "bold-italic")
    if char in SYMBOLS:
        if is_bold and (char in GREEK or char in "∇∂ℓ"):
            return "mathbf" if char.isupper() and variant == "bold" else "boldsymbol", SYMBOLS[char]
        return "", SYMBOLS[char]
    if char.isascii():
        is_styled = char.isalpha() or (char.isdigit() and variant != "normal")
        return FONTS.get(variant, "") if is_styled else "", char
    if unicodedata.category(char) in ("Co", "Cn", "Cc") or char == "\ufffd":
        raise UnreadableMathError("a character of no known meaning")
    base, *marks = list(unicodedata.normalize("NFD", char))
    if len(marks) == 1 and (base.isascii() or base in SYMBOLS) and (marks[0] in OVER_ACCENTS or marks == [_NEGATION]):
        return _characters(base + marks[0], variant)[0]
    return "" if unicodedata.category(char) == "Sm" else "text", char


def _plain_letter(char: str, variant: str) -> tuple[str, str]:
    """Split a character such as 𝐱 or ℝ into its letter and its style."""
    kind, _, code = unicodedata.decomposition(char).partition(" ")
    if kind not in ("<font>", "<wide>") or char in "，．":
        return char, variant
    name = unicodedata.name(char)
    return chr(int(code, 16)), next((style for word, style in _NAMED_VARIANTS.items() if word in name), variant)


def _text(text: str, variant: str) -> str:
    # MathML drops the ordinary white space at a token's ends, so only no-break spaces there count.
    text = text.strip(" \t\r\n")
    if not text.strip():
        return r"\quad" if "\u2003" in text or len(text) > 2 else r"\ " if "\xa0" in text else r"\," * bool(text)
    text = re.sub(r"\s+", " ", text)
    if text.strip() in FUNCTIONS and not variant:
        return "\\" + text.strip()
    if not any(char.isalpha() and char not in SYMBOLS and char < "\U0001d400" for char in text):
        return _styled(text, variant)
    parts = []
    for is_symbol, run in groupby(text, key=_needs_math_mode):
        chars = "".join(run)
        words = f"\\{_TEXT_FONTS.get(variant, 'text')}{{{chars.translate(_TEXT_ESCAPES)}}}"
        parts.append(_styled(chars, variant) if is_symbol else words)
    return join(parts)


def _needs_math_mode(char: str) -> bool:
    if char.isascii() or char in "–—’‐‑":
        return False
    return bool(SYMBOLS.get(char)) or char in RELATIONS or unicodedata.decomposition(char).startswith("<font>")
