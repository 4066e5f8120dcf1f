"""Turns a formula as its author wrote it into TeX that works alone."""

import re
from dataclasses import dataclass

from extraction.tex.expansions import DOUBT
from extraction.tex.known import is_all_known
from extraction.tex.layout import plain_layout
from extraction.tex.macros import Macros
from extraction.tex.packages import PACKAGES
from extraction.tex.prose import MODE_COMMANDS, plain_prose
from extraction.tex.tokens import Cursor, join, tokenize
from extraction.tex.vocabulary import SPACING, STYLE_SWITCHES
from extraction.tex.yen import with_backslashes

UNSURE = 0.5

_PLAIN = re.compile(r" *+[\w(|+=-][\w()|+=<>^,.'/ -]*+", re.ASCII)  # the many formulas with nothing to undo
_CDATA = re.compile(r"(?:%[ \t]?)?(?:<!\[CDATA\[|\]\]>(?=\s*\Z))")
_INVISIBLE = re.compile("[\x00-\x08\x0e-\x1b\x7f-\x9f\xad\u200b-\u200f\u2060-\u2064\ud800-\udfff\ufeff\ufffc]")
# LaTeXML writes \big{(}, which TeX reads but KaTeX refuses.
_BRACED_DELIMITER = re.compile(r"(\\[Bb]igg?[lrm]?)\{([()\[\]|/.]|\\[{}|])\}")
_BLANK = SPACING | STYLE_SWITCHES | {" ", "{", "}", "&", "\\\\"}
_NUMBERING = frozenset({r"\tag", r"\eqno", r"\leqno"})
_NUMBER_MARKUP = re.compile(r"\\[A-Za-z]*(?:text|math)[a-z]*|\\[,;! ]|[{}$~]")


@dataclass(frozen=True, slots=True)
class Standalone:
    tex: str
    number: str | None = None
    has_guess: bool = False

    @property
    def confidence(self) -> float:
        """Low where a macro's meaning was guessed, or is not known at all."""
        return UNSURE if self.has_guess or not is_all_known(self.tex) else 1.0


def standalone(tex: str, macros: Macros | None = None) -> Standalone | None:
    """The formula on one line, free of its document, or None if it shows nothing.

    Definitions in `tex` are added to `macros`. Raises MacroBudgetError.
    """
    if _PLAIN.fullmatch(tex):
        return Standalone(" ".join(tex.split()))
    tex = _CDATA.sub("", tex) if "]]>" in tex or "CDATA" in tex else tex
    given = tokenize(
        tex if tex.isascii() and tex.isprintable() else with_backslashes(_INVISIBLE.sub("", tex)), spaces=True
    )
    tokens = (macros or Macros()).expand_tokens(given)
    if has_guess := DOUBT in tokens:
        tokens = [token for token in tokens if token != DOUBT]
    tokens = Macros(PACKAGES).expand_tokens(tokens if tokens is given else list(map(str, tokens)))
    if not MODE_COMMANDS.isdisjoint(tokens):
        tokens = plain_prose(tokens)
    tokens, number = _without_numbers(tokens)
    tokens = plain_layout(tokens)
    if _BLANK.issuperset(tokens):
        return None
    return Standalone(_BRACED_DELIMITER.sub(r"\1\2", join(tokens)), number, has_guess)


def _without_numbers(tokens: list[str]) -> tuple[list[str], str | None]:
    """The tokens without their tags, and the first of those."""
    if _NUMBERING.isdisjoint(tokens):
        return tokens, None
    cursor, kept, number = Cursor(tokens), [], ""
    while token := cursor.take():
        if token not in _NUMBERING:
            kept.append(token)
            continue
        cursor.accept("*")
        tag = cursor.argument() if token == r"\tag" else cursor.until(r"\end")
        number = number or _NUMBER_MARKUP.sub("", join(tag)).strip()
    if number.startswith("(") and number.endswith(")"):
        number = number[1:-1]
    return kept, number or None
