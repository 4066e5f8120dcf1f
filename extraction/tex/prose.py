"""Takes apart the text inside a formula, so that no \\text holds anything but plain words."""

import unicodedata
from dataclasses import dataclass

from extraction.tex.tokens import Cursor, is_word_command
from extraction.tex.vocabulary import SPACING, STYLE_SWITCHES, TEXT_FONTS, UNSEEN_LENGTH

TEXT_ACCENTS = {
    "\\" + command: mark
    for command, mark in zip(
        "`'^~=u.\"rHvck", "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327\u0328", strict=True
    )
}
TEXT_SYMBOLS = {
    "\\" + name: symbol
    for name, symbol in (
        pair.split("=")
        for pair in [
            "ss=ß",
            "ae=æ",
            "AE=Æ",
            "oe=œ",
            "OE=Œ",
            "o=ø",
            "O=Ø",
            "aa=å",
            "AA=Å",
            "l=ł",
            "L=Ł",
            "i=i",
            "j=j",
            "S=§",
            "P=¶",
            "ldots=…",
            "dots=…",
            "textendash=–",
            "textemdash=—",
            "textdegree=°",
            "textquoteleft=‘",
            "textquoteright=’",
            "textquotedblleft=“",
            "textquotedblright=”",
            "textless=<",
            "textgreater=>",
            "textbar=|",
            "copyright=©",
            "pounds=£",
            "euro=€",
            "LaTeX=LaTeX",
            "TeX=TeX",
        ]
    )
}
_SWITCHES = {r"\bf": r"\textbf", r"\bfseries": r"\textbf", r"\it": r"\textit", r"\em": r"\textit"} | dict.fromkeys(
    (r"\rm", r"\sf", r"\tt", r"\sc", r"\normalfont", r"\upshape", r"\rmfamily", r"\sffamily"), r"\text"
)
_MATH_CLOSERS = {"$": "$", r"\(": r"\)"}
_BOLD_MATH, _ENSURE_MATH = r"\boldmath", r"\ensuremath"
MODE_COMMANDS = frozenset({_BOLD_MATH, _ENSURE_MATH})


def accented(accent: str, cursor: Cursor) -> str:
    """The letter that follows a text accent such as \\", with that accent on it."""
    letter = cursor.word()
    letter = TEXT_SYMBOLS.get(letter, letter)
    return unicodedata.normalize("NFC", letter + TEXT_ACCENTS[accent]) if letter.isalpha() else ""


@dataclass(slots=True)
class _Group:
    """An open group. It is text where it has a `font`, and `closer` ends it."""

    font: str = ""
    closer: str = "}"
    bold_math: bool = False


def plain_prose(tokens: list[str]) -> list[str]:
    """Formulas, symbols and changes of font inside text move out to stand between plain runs of it."""
    cursor, groups = Cursor(tokens), [_Group(closer="")]
    output: list[str] = []
    run: list[str] = []
    while token := cursor.take():
        group = groups[-1]
        if group.font and (letters := _letters(token, cursor)) is not None:
            run += letters
            continue
        if run:
            output += (group.font, "{", *run, "}")
            run = []
        if token == group.closer or (token == "}" and len(groups) > 1):
            groups.pop()
            output.append("}")
        elif token in TEXT_FONTS:
            if not cursor.accept("{"):
                cursor.push([*cursor.argument(), "}"])
            groups.append(_Group(group.font if token == r"\text" and group.font else token, bold_math=group.bold_math))
            output.append("{")
        elif token == "{":
            is_argument = bool(output) and is_word_command(output[-1])
            groups.append(_Group("" if is_argument else group.font, bold_math=group.bold_math))
            output.append("{")
        elif group.font and token in _MATH_CLOSERS:
            groups.append(_Group(closer=_MATH_CLOSERS[token]))
            output += (r"\boldsymbol", "{") if group.bold_math else ("{",)
        elif group.font and token in UNSEEN_LENGTH:
            output += (token, *cursor.dimension())
        elif token == _ENSURE_MATH:
            if cursor.accept("{"):
                groups.append(_Group())
                output.append("{")
        elif token == _BOLD_MATH:
            group.bold_math = True
            cursor.skip_spaces()
        elif group.font and token in _SWITCHES:
            group.font = _SWITCHES[token]
            cursor.skip_spaces()
        else:
            output.append(token)
    return output + ([groups[-1].font, "{", *run, "}"] if run else [])


def _letters(token: str, cursor: Cursor) -> list[str] | None:
    """What the token adds to a run of text, or None if it cannot be part of one."""
    if token in TEXT_ACCENTS:
        return list(accented(token, cursor))
    if token in TEXT_SYMBOLS or (token in STYLE_SWITCHES and token != _BOLD_MATH):
        cursor.skip_spaces()
        return list(TEXT_SYMBOLS.get(token, ""))
    if token in ("~", "\\ ", "\\\\"):
        return [" "]
    if token in ("_", "&", "#"):
        return ["\\" + token]
    if token in ("{", "}", *_MATH_CLOSERS) or token in SPACING or is_word_command(token):
        return None
    return [] if token in (r"\-", r"\@") else [token]
