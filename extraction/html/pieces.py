"""What a line of a page is made of, between the walk over the tree and the finished document."""

import re
import typing
from collections.abc import Callable
from dataclasses import dataclass

# Inline markup travels inside the text as Unicode non-characters, so that a formula can be matched across it.
ITALIC, ITALIC_END, STRESS, STRESS_END, BOLD, BOLD_END, SUP, SUP_END, SUB, SUB_END, BREAK = (
    "\ufdd0\ufdd1\ufdd2\ufdd3\ufdd4\ufdd5\ufdd6\ufdd7\ufdd8\ufdd9\ufdda"
)
MATH, MATH_END, NUMERATOR, NUMERATOR_END, DENOMINATOR, DENOMINATOR_END, OVERLINE, OVERLINE_END = (
    "\ufddb\ufddc\ufddd\ufdde\ufddf\ufde0\ufde1\ufde2"
)
MARK = re.compile("[\ufdd0-\ufde2]")

# Confidence in TeX that was rebuilt from its looks: by a renderer's fixed rules, from free HTML, or with doubt.
REBUILT, INFERRED, DOUBTFUL = 0.95, 0.85, 0.5


@dataclass(slots=True)
class Found:
    """A formula as the page holds it.

    TeX that `is_authored` is still to have the page's macros expanded. `twin` gives the same formula from its
    rendered form, for TeX that needs macros which the page does not include.
    """

    tex: str | None
    display: bool = False
    number: str | None = None
    confidence: float = 1.0
    image_url: str | None = None
    is_authored: bool = True
    twin: Callable[[], "Found"] | None = None


@dataclass(frozen=True, slots=True)
class Literal:
    """Text in which no formula is to be sought, such as code."""

    text: str


@dataclass(frozen=True, slots=True)
class Skipped:
    """A formula that could not be read with safety. `reason` completes "a formula with ..."."""

    reason: str


Piece = str | Literal | Found | Skipped
Closed = typing.Literal[False]


def unmarked(text: str) -> str:
    if text.isascii() or not MARK.search(text):
        return text
    return MARK.sub("", text.replace(BREAK, "\n").replace(DENOMINATOR, "/"))
