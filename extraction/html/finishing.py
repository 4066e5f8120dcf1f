"""Makes a formula stand alone, free of its page's delimiters, macros and base address."""

import html
import re
from contextlib import suppress
from dataclasses import replace
from urllib.parse import urljoin

from extraction.html.mathml import UnreadableMathError
from extraction.html.pieces import Found, Skipped
from extraction.tex import vocabulary as words
from extraction.tex.delimiters import MathSpan, split_math
from extraction.tex.macros import MacroBudgetError, Macros
from extraction.tex.standalone import Standalone, standalone

DEFINITION = re.compile(r"\\(?:(?:re)?new[a-z]+|providecommand|[gex]?def|let|Declare[A-Za-z]+)(?![A-Za-z])")
_ESCAPED_TWICE = re.compile(r"&(?:#\d+|lt|gt|amp|quot|nbsp);")
# LaTeXML breaks long lines with %. Where the line ends were lost, the rest would pass for a comment.
_OPEN_COMMENT = re.compile(r"(?<!\\)%[^\n%]*+\Z")
_DELIMITED = re.compile(r"\$|\\[(\[]|\\begin\{(?:equation|eqnarray|displaymath|align\*?\}|gather\*?\}|multline)")
_SIMPLE = re.compile(r"\\\(((?:[^\\]|\\[^()])*+)\\\)")  # the usual case, which needs no search
_COMMAND_OR_MARK = re.compile(r"\\[A-Za-z]+|\\.|[&#$%]|[^ -~]")
_EVERYDAY = (
    words.GREEK
    | words.FUNCTIONS
    | words.RELATIONS
    | words.SYMBOLS
    | words.commands(
        "frac tfrac dfrac sqrt binom left right hat bar overline tilde vec dot mathbf mathbb mathcal mathrm boldsymbol "
        "operatorname text prime le ge ne mid ldots cdots rightarrow displaystyle quad qquad , ; ! { } |"
    )
)


class Finisher:
    def __init__(self, macros: Macros, base: str) -> None:
        self._macros = macros
        self._base = base
        self._known: dict[str, Standalone | None] = {}

    def finished(self, found: Found) -> Found | Skipped | None:
        """None for a formula that shows nothing, such as a list of definitions."""
        if found.tex is None:
            with suppress(ValueError):
                return replace(found, image_url=urljoin(self._base, found.image_url)) if self._base else found
            return found
        if not found.is_authored:
            return found if found.tex else None
        tex, display = _undelimited(_ESCAPED_TWICE.sub(lambda entity: html.unescape(entity[0]), found.tex))
        try:
            alone = self._standalone(tex)
        except MacroBudgetError:
            return Skipped("macros that expand without end")
        if alone is None:
            return None
        display, number = display or found.display, alone.number or found.number
        if found.twin and (
            _OPEN_COMMENT.search(tex.rstrip()) or not (_is_everyday(alone.tex) or _can_render(alone.tex))
        ):
            with suppress(UnreadableMathError):
                twin = found.twin()
                if twin.tex and not twin.is_authored and _can_render(twin.tex):
                    return replace(twin, display=display, number=number or twin.number)
        return Found(alone.tex, display, number, min(found.confidence, alone.confidence), is_authored=False)

    def _standalone(self, tex: str) -> Standalone | None:
        """A page repeats its short formulas, which mean the same until it defines a macro."""
        if DEFINITION.search(tex):
            self._known.clear()
            return standalone(tex, self._macros)
        if tex not in self._known:
            self._known[tex] = standalone(tex, self._macros)
        return self._known[tex]


def _is_everyday(tex: str) -> bool:
    """TeX that has a twin was drawn once, so it needs no trial if it holds no command that could be the page's own."""
    return _EVERYDAY.issuperset(_COMMAND_OR_MARK.findall(tex)) and tex.count("{") == tex.count("}")


def _can_render(tex: str) -> bool:
    from extraction.rendering import can_render  # slow to import, and few pages need it

    return can_render(tex)


def whole_span(text: str) -> MathSpan | None:
    """The formula, if the text is one formula between delimiters and nothing else."""
    if (simple := _SIMPLE.fullmatch(text)) is not None:
        return MathSpan(simple[1], False, 0, len(text))
    match list(split_math(text)):
        case [MathSpan() as span]:
            return span
    return None


def _undelimited(tex: str) -> tuple[str, bool]:
    """Alt texts and attributes hold TeX with its delimiters as often as without."""
    span = whole_span(tex.strip()) if _DELIMITED.match(tex.lstrip()) else None
    return (span.tex, span.display) if span else (tex, False)
