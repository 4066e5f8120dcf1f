"""A term as the services take it: its language, and words that none reads as commands."""

import re
from typing import Literal

from search.language.folding import fold, has_cjk

Language = Literal["en", "ja"]
_BOOLEANS = re.compile(r"\b(?:AND|OR|NOT)\b")
_SIGNS = re.compile(r"(?<![^\s(])[-+!]+(?=[^\s+!-])|&&|\|\|")
# Wildcards, fuzziness, phrases, tags and keywords such as intitle:.
_SYNTAX = re.compile(r'(?<!\S)[-!]+|[*?~"“”:\\\[\]]')


def language_of(term: str) -> Language:
    return "ja" if has_cjk(fold(term)) else "en"


def without_logic(term: str) -> str:
    """For a general engine: "NOT gate" must not exclude gates, but filetype:pdf is of use."""
    return " ".join(_BOOLEANS.sub(lambda word: word[0].lower(), _SIGNS.sub(" ", term)).split())


def plain_words(term: str) -> str:
    return without_logic(_SYNTAX.sub(" ", term))
