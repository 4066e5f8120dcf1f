"""A term, and the places where a text mentions it."""

import re
import unicodedata
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import takewhile
from typing import NamedTuple

from extraction import FORMULA_MARK, Span
from extraction.builder import clean_text
from search.language.folding import CJK, fold, has_cjk
from search.language.inflection import forms, plain_spelling, singular
from search.language.signs import signs_by_offset

# Words of an alphabet, and runs of Japanese. An apostrophe binds only a possessive: l'hopital is two words.
WORD = re.compile(f"[{CJK}]+|[^\\W_{CJK}]+(?:'s(?![a-z]))?")
# The long vowel of パラメーター and the particle of ベイズの定理 come and go.
OPTIONAL_KANA = re.compile("ー|(?<=[^\u3041-\u3096])の(?=[^\u3041-\u3096])")

_BETWEEN_WORDS = r"[\s\-'=/.]{0,3}"
_BETWEEN_KANA = r"[ \-=ーの]{0,3}"
_POSSESSIVE = "(?:'s?)?"
_LITERAL_LETTERS = 3  # a literal start lets the regular expression skip through a book
_TWO_LETTERS = re.compile(f"[^\\W_{CJK}]{{2}}")
_WORDS_THAT_ARE_PREFIXES = ("a", "an", "in")  # a symmetric matrix is no asymmetric matrix
_BEFORE_A_POWER = re.compile("(?<![⁰¹²³⁴-⁹^])(?=[⁰¹²³⁴-⁹])")
_BESIDE_A_NUMBER = re.compile(r"(?<=\d)(?=\D)|(?<=\D)(?=\d)")
_SPACE_BY_JAPANESE = re.compile(f" (?=[{CJK}])|(?<=[{CJK}]) ")

Place = tuple[int, int]  # a Span that is quick to make: ranking meets hundreds


class _Word(NamedTuple):
    """`signs` stand before the word. `is_elided` is true of the second word of l'hopital."""

    signs: str
    folded: str
    written: str
    is_elided: bool


@dataclass(frozen=True)
class Term:
    text: str

    @cached_property
    def words(self) -> tuple[str, ...]:
        return tuple(word.folded for word in _split(clean_text(self.text))[0])

    @cached_property
    def key(self) -> str:
        """Equal for all the ways of typing one term. Where its words part, and its signs, make it another term."""
        words, last_signs = _split(_BEFORE_A_POWER.sub("^", clean_text(self.text)))
        spaced = "".join(f"{'' if word.is_elided else f' {word.signs} '}{_keyed(word)}" for word in words)
        return _SPACE_BY_JAPANESE.sub("", " ".join(f"{spaced} {last_signs}".split()))

    @cached_property
    def is_japanese(self) -> bool:
        return has_cjk(self.text)

    def mentions(self, folded: str) -> list[Span]:
        return [Span(*place) for place in self.places(folded)]

    def places(self, folded: str) -> list[Place]:
        """Where a folded text names the term, as whole words."""
        if not self._may_be_in(folded):
            return []
        return [match.span() for match in self._pattern.finditer(folded) if _is_whole(match)]

    def is_in(self, text: str) -> bool:
        return self.is_in_folded(fold(text))

    def is_in_folded(self, folded: str) -> bool:
        return self._may_be_in(folded) and any(map(_is_whole, self._pattern.finditer(folded)))

    def _may_be_in(self, folded: str) -> bool:
        """Most Japanese names are ruled out by one character, before a pattern is compiled for them."""
        return bool(self.words) and all(map(folded.__contains__, self._japanese_characters))

    @cached_property
    def _japanese_characters(self) -> str:
        return "".join(filter(has_cjk, self.words))

    @cached_property
    def _pattern(self) -> re.Pattern[str]:
        words, last_signs = _split(clean_text(self.text))
        parts, before = [], ""
        for signs, word, *_ in words:
            between = _BETWEEN_KANA if has_cjk(before + word) else _BETWEEN_WORDS
            if before in _WORDS_THAT_ARE_PREFIXES and not signs and word.isascii() and word.isalpha():
                between = f"(?![a-z]){between}"
            parts += [between if before else "", _signed(signs) + between if signs else ""]
            parts.append(_BETWEEN_KANA.join(word) + "ー?" if has_cjk(word) else _inflected(word))
            before = word
        if last_signs:
            return re.compile(f"{''.join(parts)} ?{_signed(last_signs)}")
        # Other alphabets are left to _is_whole, as their class would take milliseconds to compile for each term.
        end = "" if has_cjk(self.words[-1]) else "(?![a-z0-9])"
        return re.compile("".join(parts) + end)


@lru_cache(maxsize=2000)
def shared_term(text: str) -> Term:
    """For names and words that many searches look for, so that each is split and compiled once."""
    return Term(text)


def _split(text: str) -> tuple[list[_Word], str]:
    """The words, and the signs after the last."""
    folded = fold(text)
    signs, words, end = signs_by_offset(text, folded), [], 0

    def signs_up_to(offset: int) -> str:
        return "".join(signs.get(place, "") for place in range(end, offset))

    for match in WORD.finditer(folded):
        if word := OPTIONAL_KANA.sub("", match[0]):
            is_elided = folded[end : match.start()] == "'"
            words.append(_Word(signs_up_to(match.start()), word, text[match.start() : match.end()], is_elided))
            end = match.end()
    return words, signs_up_to(len(text))


def _keyed(word: _Word) -> str:
    """A letter on its own is a symbol: ŷ is not y, and Δ is not δ."""
    if len(word.written) == 1 and fold(letter := unicodedata.normalize("NFKC", word.written)) == word.folded:
        return letter if "GREEK" in unicodedata.name(letter, "") else letter.lower()
    return _BESIDE_A_NUMBER.sub(" ", plain_spelling(singular(word.folded)))


def _signed(signs: str) -> str:
    """A text may set a sign as a formula, and shows a power by raising it."""
    spelled = ({"*": "[*∗⋆]", "^": r"\^?", "&": "(?:&|and)"}.get(sign, re.escape(sign)) for sign in fold(signs))
    return f"(?:{' ?'.join(spelled)}|{FORMULA_MARK})"


def _is_whole(match: re.Match[str]) -> bool:
    text, (start, end) = match.string, match.span()
    is_joined_before = text[start - 1 : start].isalnum() and _TWO_LETTERS.match(text, start - 1)
    return not (is_joined_before or (text[end : end + 1].isalnum() and _TWO_LETTERS.match(text, end - 1)))


@lru_cache(maxsize=5000)
def _inflected(word: str) -> str:
    """What the forms have in common is written once, since a pattern's length is its time to compile."""
    spellings = sorted({plain_spelling(form) for form in forms(word)}, key=lambda form: (-len(form), form))
    spelled = [_spelled(spelling) for spelling in spellings]
    root = [parts[0] for parts in takewhile(lambda parts: len(set(parts)) == 1, zip(*spelled, strict=False))]
    return f"{''.join(root)}(?:{'|'.join(''.join(parts[len(root) :]) for parts in spelled)}){_POSSESSIVE}"


def _spelled(word: str) -> list[str]:
    """Undoes plain_spelling, and lets a hyphen fall inside the word, as in back-propagation."""
    parts = []
    for place, letter in enumerate(word):
        hyphen = "-? ?" if _LITERAL_LETTERS <= place <= len(word) - _LITERAL_LETTERS else ""
        if letter == "s" and place > 2 and word[place - 1] in "iy":
            parts.append(f"{hyphen}[sz]")
        elif letter in "aou" and 0 < place < len(word) - 1:
            parts.append(hyphen + letter + ("[eu]?" if word[place : place + 2] == "or" else "e?"))
        else:
            parts.append(hyphen + re.escape(letter))
    return parts
