"""The signs that belong to a term, as in C++, A* and ∇ operator. Punctuation does not."""

import re
import unicodedata

from search.language.folding import CJK

_SIGNS_FILED_AS_PUNCTUATION = "*#%&†‡‖"
_STARS = str.maketrans("∗⋆", "**")
_LETTER = f"[^\\W\\d_{CJK}]"
# Punctuation is a sign in f', n!, -1 and 1/2. Matched in folded text.
_BY_PLACE = re.compile(
    rf"(?<=(?<![\w']){_LETTER})(?:'+(?!\w)|!+)|(?<=\d)!+|(?<![^\s(^])-(?=\d)|(?<=\d)[./:](?=\d)",
)
# The dollars of TeX, quotation marks, and the = that joins two names in Japanese.
_NOT_SIGNS = re.compile(f"[$`']|(?<=[{CJK}])=(?=[{CJK}])")


def signs_by_offset(text: str, folded: str) -> dict[int, str]:
    """Taken from the text itself, since folding would make = of ≠."""
    signs = {
        offset: unicodedata.normalize("NFKC", character).translate(_STARS)
        for offset, (character, plain) in enumerate(zip(text, folded, strict=True))
        if (unicodedata.category(plain)[0] in "SM" or plain in _SIGNS_FILED_AS_PUNCTUATION)
        and not _NOT_SIGNS.match(folded, offset)
    }
    for match in _BY_PLACE.finditer(folded):
        signs |= {offset: folded[offset] for offset in range(*match.span())}
    return {offset: sign.strip() for offset, sign in signs.items()}
