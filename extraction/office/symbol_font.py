"""Text in the Symbol font, which Office stores as the font's own codes."""

from string import ascii_lowercase, ascii_uppercase

_PRIVATE = 0xF000
UNKNOWN = "\ufffd"
_LETTERS = dict(
    zip(ascii_uppercase + ascii_lowercase, "ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖαβχδεϕγηιφκλμνοπθρστυϖωξψζ", strict=True)
)
_SIGNS = (
    "22∀ 24∃ 2d− 40≅ 5e⊥ 7e∼ a2′ a3≤ a5∞ ab↔ ac← ad↑ ae→ af↓ b0° b1± b2″ b3≥ b4× b5∝ b6∂ b7• b8÷ b9≠ ba≡ bb≈ bc… "
    "c4⊗ c5⊕ c6∅ c7∩ c8∪ c9⊃ ca⊇ cc⊂ cd⊆ ce∈ cf∉ d0∠ d1∇ d5∏ d6√ d7⋅ d8¬ d9∧ da∨ db⇔ dc⇐ de⇒ e1⟨ e5∑ f1⟩ f2∫"
)
_CHARACTERS = (
    {ord(same): same for same in " !#%&()*+,./0123456789:;<=>?[]_{|}"}
    | {ord(key): letter for key, letter in _LETTERS.items()}
    | {int(entry[:2], 16): entry[2] for entry in _SIGNS.split()}
)


def symbol_text(text: str) -> str:
    """What a run in that font shows."""
    codes = (code - _PRIVATE if code >> 8 == _PRIVATE >> 8 else code for code in map(ord, text))
    return "".join(_CHARACTERS.get(code, UNKNOWN) if code < 256 else chr(code) for code in codes)


def from_symbol_font(code: str, font: str) -> str:
    """A character given by its font and its code in hexadecimal."""
    try:
        return symbol_text(chr(int(code, 16))) if font == "Symbol" else UNKNOWN
    except (ValueError, OverflowError):
        return UNKNOWN
