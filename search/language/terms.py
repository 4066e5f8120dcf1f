"""A term, and the places where a text mentions it."""

import re
from dataclasses import dataclass
from functools import cached_property

from extraction import Span
from extraction.builder import clean_text
from search.language.folding import CJK, fold, has_cjk
from search.language.inflection import forms, plain_spelling, singular

# Words of an alphabet, and runs of Japanese. An apostrophe binds only a possessive: l'hopital is two words.
WORD = re.compile(f"[{CJK}]+|[^\\W_{CJK}]+(?:'s(?![a-z]))?")
# The long vowel of パラメーター and the particle of ベイズの定理 come and go.
OPTIONAL_KANA = re.compile("ー|(?<=[^\u3041-\u3096])の(?=[^\u3041-\u3096])")

_BETWEEN_WORDS = r"[\s\-'=/.]{0,3}"
_BETWEEN_KANA = r"[ \-=ーの]{0,3}"
_POSSESSIVE = "(?:'s?)?"
_LITERAL_LETTERS = 3  # a literal start lets the regular expression skip through a book
_TWO_LETTERS = re.compile(f"[^\\W_{CJK}]{{2}}")


@dataclass(frozen=True)
class Term:
    text: str

    @cached_property
    def words(self) -> tuple[str, ...]:
        words = WORD.findall(fold(clean_text(self.text)))
        plain = (OPTIONAL_KANA.sub("", word) if has_cjk(word) else word for word in words)
        return tuple(word for word in plain if word)

    @cached_property
    def key(self) -> str:
        """Equal for all the ways of typing one term."""
        return "".join(plain_spelling(singular(word)) for word in self.words)

    @property
    def is_japanese(self) -> bool:
        return has_cjk(self.text)

    def mentions(self, folded: str) -> list[Span]:
        """Where a folded text names the term, as whole words."""
        if not self.words:
            return []
        spans = (match.span() for match in self._pattern.finditer(folded))
        return [Span(start, end) for start, end in spans if _is_edge(folded, start) and _is_edge(folded, end)]

    def is_in(self, text: str) -> bool:
        return bool(self.mentions(fold(text)))

    @cached_property
    def _pattern(self) -> re.Pattern[str]:
        parts = []
        for word, following in zip(self.words, (*self.words[1:], None), strict=True):
            parts.append(_BETWEEN_KANA.join(word) + "ー?" if has_cjk(word) else _inflected(word))
            if following:
                parts.append(_BETWEEN_KANA if has_cjk(word + following) else _BETWEEN_WORDS)
        # Other alphabets are left to _is_edge, as their class would take milliseconds to compile for each term.
        end = "" if has_cjk(self.words[-1]) else "(?![a-z0-9])"
        return re.compile("".join(parts) + end)


def _is_edge(folded: str, place: int) -> bool:
    return place == 0 or not _TWO_LETTERS.match(folded, place - 1)


def _inflected(word: str) -> str:
    spellings = sorted({plain_spelling(form) for form in forms(word)}, key=lambda form: (-len(form), form))
    return f"(?:{'|'.join(map(_spelled, spellings))}){_POSSESSIVE}"


def _spelled(word: str) -> str:
    """Undoes plain_spelling, and lets a hyphen fall inside the word, as in back-propagation."""
    pattern = ""
    for place, letter in enumerate(word):
        inside = _LITERAL_LETTERS <= place <= len(word) - _LITERAL_LETTERS
        pattern += "(?:- ?| )?" if inside else ""
        if letter == "s" and place > 2 and word[place - 1] in "iy":
            pattern += "[sz]"
        elif letter in "aou" and 0 < place < len(word) - 1:
            pattern += letter + ("[eu]?" if word[place : place + 2] == "or" else "e?")
        else:
            pattern += re.escape(letter)
    return pattern
