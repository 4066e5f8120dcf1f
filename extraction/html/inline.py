"""The marks that an inline element leaves in the text, by its tag, class or style."""

import re
from functools import lru_cache

from extraction.html import pieces

_ITALIC, _BOLD = (pieces.ITALIC, pieces.ITALIC_END), (pieces.BOLD, pieces.BOLD_END)
_SUP, _SUB = (pieces.SUP, pieces.SUP_END), (pieces.SUB, pieces.SUB_END)
_BY_TAG = {
    "i": _ITALIC, "var": _ITALIC, "em": (pieces.STRESS, pieces.STRESS_END), "b": _BOLD, "strong": _BOLD, "dfn": _BOLD,
    "sup": _SUP, "sub": _SUB,
}  # fmt: skip
# From the outside in. The font names are those that tex4ht gives as classes.
_BY_LOOKS = [
    (re.compile(pattern), marks)
    for pattern, marks in {
        r"(?:^| )(?:texhtml|math|MATH|serif_italic|inlineequation|informalequation) ": (pieces.MATH, pieces.MATH_END),
        r"^(?:num|numerator) ": (pieces.NUMERATOR, pieces.NUMERATOR_END),
        r"^(?:den|denominator) ": (pieces.DENOMINATOR, pieces.DENOMINATOR_END),
        r"overline|border-top: ?(?:1px|thin)": (pieces.OVERLINE, pieces.OVERLINE_END),
        r"vertical-align: ?super|(?:^| )superscript ": _SUP,
        r"vertical-align: ?sub|(?:^| )subscript ": _SUB,
        r"font-weight: ?(?:bold|[6-9]00)|_bold\b|\b(?:cm|ec)bx-|(?:^| )(?:bold|textbf|term|terminology) ": _BOLD,
        r"font-style: ?italic|_italic\b|\b(?:cmmi|cmti|ecti)-|(?:^| )(?:italic|textit|mvar) ": _ITALIC,
    }.items()
]


@lru_cache(maxsize=4096)
def inline_marks(tag: str, classes: str, style: str) -> tuple[str, str] | None:
    """What to put before and after the element's text."""
    if tag in _BY_TAG:
        return _BY_TAG[tag]
    found = [marks for pattern, marks in _BY_LOOKS if pattern.search(f"{classes} {style}")]
    return ("".join(start for start, _ in found), "".join(end for _, end in reversed(found))) if found else None
