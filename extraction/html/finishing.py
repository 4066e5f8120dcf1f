"""Makes a formula stand alone, free of its page's delimiters, macros and base address."""

from contextlib import suppress
from dataclasses import replace
from urllib.parse import urljoin

from extraction.html.mathml import UnreadableMathError
from extraction.html.pieces import Found, Skipped
from extraction.rendering import can_render
from extraction.tex.delimiters import MathSpan, split_math
from extraction.tex.macros import MacroBudgetError, Macros
from extraction.tex.standalone import standalone


def finished(found: Found, macros: Macros, base: str) -> Found | Skipped | None:
    """None for a formula that shows nothing, such as a list of definitions."""
    if found.tex is None:
        with suppress(ValueError):
            return replace(found, image_url=urljoin(base, found.image_url)) if base else found
        return found
    if not found.is_authored:
        return found if found.tex else None
    tex, display = _undelimited(found.tex)
    try:
        alone = standalone(tex, macros)
    except MacroBudgetError:
        return Skipped("its macros expand without end")
    if alone is None:
        return None
    found = replace(found, tex=alone.tex, display=found.display or display, number=alone.number or found.number)
    if found.twin and not can_render(alone.tex):
        with suppress(UnreadableMathError):
            twin = found.twin()
            if twin.tex and can_render(twin.tex):
                return replace(twin, display=found.display, number=found.number or twin.number)
    return found


def _undelimited(tex: str) -> tuple[str, bool]:
    """Alt texts and attributes hold TeX with its delimiters as often as without."""
    stripped = tex.strip()
    if stripped.startswith(("$", r"\(", r"\[", r"\begin{eq", r"\begin{align}", r"\begin{align*", r"\begin{disp")):
        match list(split_math(stripped)):
            case [MathSpan() as span]:
                return span.tex, span.display
    return tex, False
