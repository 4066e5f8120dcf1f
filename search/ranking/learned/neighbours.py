"""The words beside a term that may make a longer term of it, as in "inverse Fourier transform" and "分散共分散行列"."""

import re

from extraction import Span
from search.language.folding import CJK

_FREE_BEFORE = frozenset(
    "the a an of is are as called and or by to in for with its their this that these from on using use define "  # noqa: SIM905
    "definition famous known so then if when have has be get obtain recall our s any each every no same two both "
    "term via into about through compute calculate find finding computing calculating".split()
)
_FREE_AFTER = frozenset(
    "of is are as and or by to in for with from on at can has have which that between if state states say says give "  # noqa: SIM905
    "gives read reads take takes become becomes tell tells may will then we given defined was were does must when "
    "where the a an it but so would should using".split()
)
_WORD_BEFORE = re.compile(r"([a-z]+)[ \-]$")
_WORD_AFTER = re.compile(r"[ \-]([a-z]+)")
_JOINED_IN_JAPANESE = re.compile(f"(?![\u3041-\u3096])[{CJK}]")
_LONGEST_WORD = 16


def joined_words(folded: str, mention: Span) -> tuple[str, str]:
    """What is joined on before and after a mention. Each is empty where the term stands free."""
    if not folded[mention.start].isascii():
        left = _JOINED_IN_JAPANESE.match(folded, mention.start - 1) if mention.start else None
        right = _JOINED_IN_JAPANESE.match(folded, mention.end)
        return left[0] if left else "", right[0] if right else ""
    left = _WORD_BEFORE.search(folded, max(mention.start - _LONGEST_WORD, 0), mention.start)
    right = _WORD_AFTER.match(folded, mention.end)
    return (
        left[1] if left and left[1] not in _FREE_BEFORE else "",
        right[1] if right and right[1] not in _FREE_AFTER else "",
    )
