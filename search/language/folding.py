"""Take away the differences that people do not type: case, accents, width, and kinds of dash."""

import re
import unicodedata
from functools import cache

from extraction import FORMULA_MARK

CJK = "\u3005\u3041-\u3096\u30a1-\u30fa\u30fc\u3400-\u9fff"
_IS_CJK = re.compile(f"[{CJK}]")
_FOLDABLE = re.compile(f"[^\x00-\x7f{CJK}{FORMULA_MARK}]")
_PLAIN = {
    **dict.fromkeys("‐‑‒–—―−・･゠", "-"),
    **dict.fromkeys("’‘ʼ′´", "'"),
    **dict(zip("øØłŁđĐıßς", "oollddisσ", strict=True)),
}


def fold(text: str) -> str:
    """Character for character, so that an offset into the result is one into the text."""
    return _FOLDABLE.sub(lambda match: _fold_character(match[0]), text).lower()


def has_cjk(text: str) -> bool:
    return _IS_CJK.search(text) is not None


@cache
def _fold_character(character: str) -> str:
    if character in _PLAIN:
        return _PLAIN[character]
    letters = [part for part in unicodedata.normalize("NFKD", character) if not unicodedata.combining(part)]
    return letters[0] if len(letters) == 1 else character
