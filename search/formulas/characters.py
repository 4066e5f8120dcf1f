"""The characters that keyboards, input methods and pasted text give for mathematics."""

import re
import unicodedata

_SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁼⁽⁾ᵃᵇᶜᵈᵉᶠᵍʰⁱʲᵏˡᵐⁿᵒᵖʳˢᵗᵘᵛʷˣʸᶻᴴᴺᵀᶿ"
_SUBSCRIPTS = "₀₁₂₃₄₅₆₇₈₉₊₋₌₍₎ₐₑₕᵢⱼₖₗₘₙₒₚᵣₛₜᵤᵥₓ"
SCRIPTS = _SUPERSCRIPTS + _SUBSCRIPTS
_SCRIPT = re.compile(f"([{_SUPERSCRIPTS}]+)|[{_SUBSCRIPTS}]+")
# Full-width forms, and the italic letters that an equation editor copies.
_VARIANT = re.compile("[！-～\u3000￥µℎ𝐴-𝑧𝛢-𝜛]")
# A Japanese keyboard has these in the places of the backslash, the minus and the dot.
_YEN = re.compile(r"¥(?=[A-Za-z]{2}|[{}()\[\]|,;!¥])|(?<=¥)¥")
_BETWEEN_OPERANDS = re.compile(r"(?<=[A-Za-z0-9)=(^])[ー・](?=[A-Za-z0-9(])")
_ACCENTS = {"\u0302": r"\hat", "\u0304": r"\bar", "\u0305": r"\bar", "\u0307": r"\dot", "\u20d7": r"\vec"}
_ACCENTED = re.compile(rf"(\w)([{''.join(_ACCENTS)}])")
_FRACTION = re.compile("[¼-¾⅐-⅞]")
_SIGNS = str.maketrans({"√": r"\sqrt ", "∛": "cbrt", "–": "-", "−": "-", "’": "'", "∆": "Δ"})


def as_ascii(text: str) -> str:
    """Character for character, so that a position in the result is one in the text."""
    text = _YEN.sub(r"\\", _VARIANT.sub(lambda match: _plain(match[0]), text))
    return _BETWEEN_OPERANDS.sub(lambda match: "-" if match[0] == "ー" else "·", text)


def spelled_in_tex(text: str) -> str:
    """Raised and lowered characters, accents, fractions and roots."""
    text = _SCRIPT.sub(lambda match: f"{'^' if match[1] else '_'}{{{_plain(match[0])}}}", text)
    text = _ACCENTED.sub(lambda match: f"{_ACCENTS[match[2]]}{{{match[1]}}}", text)
    text = _FRACTION.sub(lambda match: r"\frac{{{}}}{{{}}}".format(*_plain(match[0]).split("⁄")), text)
    return re.sub(r"∛(?!\()", r"\\sqrt[3]", text).translate(_SIGNS)


def _plain(text: str) -> str:
    return unicodedata.normalize("NFKC", text)
