"""Translates, where they are shown, sentences that were made in English: errors, warnings and reasons.

They come from packages that know no Django, from other processes and from stored rows, so a finished sentence is
matched against locale/*/LC_MESSAGES/sentences.po. There `{0}` stands for any text. A translation puts that text back
with `{0}`, or translates it in turn with `{0:translated}`.
"""

import gettext
import re
from functools import cache

from django.conf import settings
from django.utils.translation import get_language

_PLACEHOLDER = re.compile(r"\{(\d)(:translated)?\}")
_BETWEEN_SENTENCES = re.compile(r"(?<=[.?]) +")
_LONGEST, _DEEPEST = 2000, 4


def translated(text: object) -> str:
    """In the active language. What the catalogue does not know stays as it is."""
    language = get_language() or settings.LANGUAGE_CODE
    return str(text) if language == settings.LANGUAGE_CODE else _catalogue(language).translate(str(text))


@cache
def _catalogue(language: str) -> "Catalogue":
    compiled = gettext.translation("sentences", settings.LOCALE_PATHS[0], [language])
    return Catalogue(compiled._catalog)  # type: ignore[attr-defined]


class Catalogue:
    def __init__(self, entries: dict[str, str]) -> None:
        self._entries = {english: translation for english, translation in entries.items() if english}
        patterns = ((_PLACEHOLDER.split(english)[::3], translation) for english, translation in self._entries.items())
        # The pattern with the most words of its own is tried first.
        self._patterns = sorted((each for each in patterns if each[0][1:]), key=lambda each: -len("".join(each[0])))

    def translate(self, text: str, depth: int = 0) -> str:
        """A text may be several entries in a row, and an entry several sentences."""
        if len(text) > _LONGEST or depth > _DEEPEST:
            return text
        if whole := self._entry(text, depth):
            return whole
        for gap in _BETWEEN_SENTENCES.finditer(text):
            if first := self._entry(text[: gap.start()], depth):
                return first + self.translate(text[gap.end() :], depth + 1)
        return text

    def _entry(self, text: str, depth: int) -> str | None:
        if text in self._entries:
            return self._entries[text]
        for pieces, translation in self._patterns:
            if (values := _values(pieces, text)) and not _spans_sentences(pieces, values):
                return self._filled(translation, values, depth)
        return None

    def _filled(self, translation: str, values: list[str], depth: int) -> str:
        def value(placeholder: re.Match[str]) -> str:
            text = values[int(placeholder[1])]
            return self.translate(text.strip(), depth + 1) if placeholder[2] else text

        return _PLACEHOLDER.sub(value, translation)


def _values(pieces: list[str], text: str) -> list[str] | None:
    """What stands between the pieces. A regular expression could backtrack for long over a visitor's text."""
    first, *middle, last = pieces
    if not (text.startswith(first) and text[len(first) :].endswith(last)):
        return None
    rest, values = text[len(first) : len(text) - len(last)], []
    for piece in middle:
        value, found, rest = rest.partition(piece)
        if not found:
            return None
        values.append(value)
    return [*values, rest]


def _spans_sentences(pieces: list[str], values: list[str]) -> bool:
    """Only a quotation, or what follows a pattern's last word, may hold the end of a sentence."""
    inner = values if pieces[-1] else values[:-1]
    return any(
        _BETWEEN_SENTENCES.search(value) and not piece.endswith(("“", '"'))
        for piece, value in zip(pieces, inner, strict=False)
    )
