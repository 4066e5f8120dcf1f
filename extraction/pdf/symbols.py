"""What a character or a glyph name means in mathematics."""

import re
import unicodedata
from dataclasses import replace
from functools import cache, lru_cache
from importlib.resources import files
from typing import NamedTuple

from playa.glyphlist import glyphname2unicode

from extraction.pdf.model import Alphabet, Role, Style

UNKNOWN_GLYPH = "\ufffd"
UNREAD_CJK = "〓"  # the printer's mark for a character that is not to hand
NEGATION = "\u0338"

_SAME_SYMBOL = str.maketrans(
    "µΩ∆ϴϒ·∙∣∥〈〉〈〉⌀∶◦⧵ħ◻☐⨉⟂‾ˉ▷◁⏜ΑΒΕΖΗΙΚΜΝΟΡΤΧ\u0302\u0303\u0304\u0305\u0307\u0308\u030c\u0306\u0301\u0300\u030a",
    "μΩΔΘΥ⋅•|‖⟨⟩⟨⟩∅:∘∖ℏ□□×⊥¯¯▷◁⌢ABEZHIKMNOPTXˆ˜¯¯˙¨ˇ˘´`˚",
)
# Adobe's private-use code points for the pieces of delimiters.
_SAME_SYMBOL |= str.maketrans("".join(map(chr, range(0xF8EB, 0xF8FF))), "⎛⎜⎝⎡⎢⎣⎧⎨⎩⎪⎮⎞⎟⎠⎤⎥⎦⎫⎬⎭")
_SAME_SYMBOL |= str.maketrans("\u2126\u2329\u232a\uf8e6\uf8e7\uf6be♥♦ƒ∕⁄", "Ω⟨⟩⏐−ȷ♡♢f//")
_SIZE_SUFFIX = re.compile(r"(?:[Bb]igg?|BIGG?|display|text|disp|small|var|alt)*\d*$")
_ENLARGED = dict(zip("∪∩⊔⊎∧∨⊕⊗⊙⨿", "⋃⋂⨆⨄⋀⋁⨁⨂⨀∐", strict=True))
_ALPHABET_WORDS = {
    "SCRIPT": Alphabet.SCRIPT,
    "DOUBLE-STRUCK": Alphabet.BLACKBOARD,
    "FRAKTUR": Alphabet.FRAKTUR,
    "BLACK-LETTER": Alphabet.FRAKTUR,
    "SANS-SERIF": Alphabet.SANS,
    "MONOSPACE": Alphabet.MONO,
}


class _Table(NamedTuple):
    commands: dict[str, str]
    roles: dict[str, Role]
    names: dict[str, str]


@cache
def _table() -> _Table:
    table, role = _Table({"#": r"\#"}, {}, {}), Role.SIGN
    for line in (files(__package__) / "data/symbols.txt").read_text("utf-8").splitlines():
        if heading := re.fullmatch(r"\[(\w+)\]", line):
            role = getattr(Role, heading[1].upper())
        elif not line.startswith("#"):
            character, command, *names = line.split()
            table.commands[character], table.roles[character] = command, role
            table.names.update(dict.fromkeys(names, character))
            if command.startswith("\\") and command[1:].isalpha() and len(command) > 2:
                table.names.setdefault(command[1:], character)
    return table


@cache
def _slots() -> dict[tuple[str, int], str]:
    lines = (files(__package__) / "data/slots.txt").read_text("utf-8").splitlines()
    return {
        (layout, code): character
        for layout, start, characters in (line.split() for line in lines if not line.startswith("#"))
        for code, character in enumerate(characters, int(start))
        if character != UNKNOWN_GLYPH
    }


def character_in_slot(layout: str, code: int) -> str:
    return _slots().get((layout, code), "")


def command_for(character: str) -> str | None:
    return _table().commands.get(character)


@lru_cache(maxsize=4096)
def role_of(text: str) -> Role:
    first = text[0]
    if role := _table().roles.get(first):
        return role
    if unicodedata.east_asian_width(first) in "WF":
        return Role.CJK
    if first.isalpha():
        return Role.LETTER
    if first.isdigit():
        return Role.DIGIT
    return Role.ORDINARY if unicodedata.category(first) == "Sm" and not first.isascii() else Role.SIGN


def enlarged(character: str) -> str:
    """The big operator that is drawn like a binary one."""
    return _ENLARGED.get(character, character)


@lru_cache(maxsize=4096)
def character_named(name: str) -> str:
    """The text of a glyph name, whatever size or variant it names. Empty for a name that says nothing."""
    stem = name.partition(".")[0]
    if code_point := re.fullmatch(r"uni([0-9A-F]{4})|u([0-9A-F]{4,5})", stem):
        return chr(int(code_point[1] or code_point[2], 16))
    if "_" in stem:
        return "".join(map(character_named, stem.split("_")))
    if known := _table().names.get(stem) or glyphname2unicode.get(stem):
        return chr(ord("0") + ord(known) - 0xF730) if stem.endswith("oldstyle") and known >= "\uf730" else known
    bare = _SIZE_SUFFIX.sub("", stem, count=1)
    if len(bare) < 2 or bare == stem:
        return ""
    text = character_named(bare)
    return enlarged(text) if stem.endswith(("display", "text")) else text


@lru_cache(maxsize=4096)
def is_meaningful(text: str) -> bool:
    """False for nothing, for control codes and for private-use characters."""
    return bool(text) and all(
        c != UNKNOWN_GLYPH and unicodedata.category(c) not in ("Co", "Cc", "Cs", "Cn")
        for c in text.translate(_SAME_SYMBOL)
    )


@lru_cache(maxsize=4096)
def plain_form(text: str, style: Style) -> tuple[str, Style]:
    """One spelling for each symbol. A styled letter, such as 𝐱 or ℝ, becomes a plain one and a style."""
    text = text.rstrip("\ufe00\ufe01") or text
    if len(text) == 2 and text[0] == text[1] > "\uffff":  # word processors map a math letter to itself twice
        text = text[0]
    if len(text) > 1:
        return unicodedata.normalize("NFC", text), style
    decomposition = unicodedata.decomposition(text)
    if decomposition.startswith("<font>") and text not in _table().roles:
        name = unicodedata.name(text)
        alphabet = next((a for word, a in _ALPHABET_WORDS.items() if word in name), Alphabet.PLAIN)
        italic = "ITALIC" in name or "PLANCK" in name
        if italic and alphabet is Alphabet.BLACKBOARD:  # the differential d and its kin
            alphabet = Alphabet.PLAIN
        text, style = chr(int(decomposition.split()[1], 16)), Style("BOLD" in name, italic, alphabet, math=True)
    elif "\ufb00" <= text <= "\ufb06":
        text = unicodedata.normalize("NFKC", text)
    text = text.translate(_SAME_SYMBOL)
    if "Α" <= text <= "ϵ" and text in _table().roles:
        style = replace(style, math=True)
    return text, style
