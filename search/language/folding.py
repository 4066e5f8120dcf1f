"""Take away the differences that people do not type: case, accents, width, and kinds of dash."""

import re
import sys
import unicodedata
from functools import cache

import numpy as np

from extraction import FORMULA_MARK

CJK = "\u3005\u3041-\u3096\u30a1-\u30fa\u30fc\u3400-\u9fff"
_IS_CJK = re.compile(f"[{CJK}]")
_FOLDABLE = re.compile(f"[^\x00-\x7f{CJK}{FORMULA_MARK}]")
_PLAIN = {
    **dict.fromkeys("‐‑‒–—―−・･゠", "-"),
    **dict.fromkeys("’‘ʼ′´", "'"),
    **dict(zip("øØłŁđĐıßς", "oollddisσ", strict=True)),
}
_LONG = 1000  # characters; beyond it, arrays are five times as quick as a regular expression
_SIGMA = "Σ"  # the one letter whose lower case depends on its neighbours
# By code point, filled in as characters are met.
_FOLDED = np.zeros(sys.maxunicode + 1, "<u4")


def fold(text: str) -> str:
    """Character for character, so that an offset into the result is one into the text."""
    if text.isascii():
        return text.lower()
    if len(text) < _LONG:
        return _FOLDABLE.sub(lambda match: _fold_character(match[0]), text).lower()
    codes = np.frombuffer(text.encode("utf-32-le", "surrogatepass"), "<u4")
    if not (folded := _FOLDED.take(codes)).all():
        for code in set(codes[folded == 0].tolist()):
            _FOLDED[code] = ord(_SIGMA if _fold_character(chr(code)) == _SIGMA else fold(chr(code)))
        folded = _FOLDED.take(codes)
    text = str(folded.data, "utf-32-le", "surrogatepass")
    return text.lower() if _SIGMA in text else text


def has_cjk(text: str) -> bool:
    if text.isascii():
        return False
    if _IS_CJK.search(text, 0, _LONG):
        return True
    if len(text) <= _LONG:
        return False
    units = np.frombuffer(text.encode("utf-16-le", "surrogatepass"), "<u2")
    high = units[(units >= ord(CJK[0])) & (units <= ord(CJK[-1]))]
    return _IS_CJK.search(str(high.data, "utf-16-le")) is not None


@cache
def _fold_character(character: str) -> str:
    if character in _PLAIN:
        return _PLAIN[character]
    letters = [part for part in unicodedata.normalize("NFKD", character) if not unicodedata.combining(part)]
    return letters[0] if len(letters) == 1 else character


def printable(text: str) -> str:
    """On one line, and with nothing that could steer a terminal."""
    return "".join(character if character.isprintable() else " " for character in text)
