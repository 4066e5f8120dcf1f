"""Which language a term is searched in."""

import re
from typing import Literal

Language = Literal["en", "ja"]

_KANA_OR_KANJI = re.compile("[\u3041-\u30fa\u3400-\u9fff\uf900-\ufaff\uff66-\uff9d]")


def language_of(term: str) -> Language:
    return "ja" if _KANA_OR_KANJI.search(term) else "en"
