"""Which language a term is searched in."""

from typing import Literal

from search.language.folding import fold, has_cjk

Language = Literal["en", "ja"]


def language_of(term: str) -> Language:
    return "ja" if has_cjk(fold(term)) else "en"
