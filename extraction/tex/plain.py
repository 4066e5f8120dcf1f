"""Reduces a formula to the small TeX that any renderer can be taught."""

from collections.abc import Mapping

from extraction.tex.macros import Expansion, Macros
from extraction.tex.packages import templates, without_options
from extraction.tex.prose import plain_prose
from extraction.tex.standalone import standalone
from extraction.tex.tokens import tokenize

# A formula takes the colour of the page that shows it: an author's black or yellow may be unreadable there.
_COLOURLESS = {
    r"\color": without_options("#1#"),
    r"\textcolor": without_options("{#2}"),
    **templates({"colorbox": r"\text{#2}", "fcolorbox": r"\boxed{\text{#3}}"}),
}


def plain_tokens(tex: str, shims: Mapping[str, Expansion]) -> list[str]:
    """The formula with no macros, colours or markup inside text, and with a renderer's `shims` applied."""
    alone = standalone(tex)
    tokens = Macros(_COLOURLESS).expand_tokens(tokenize(alone.tex, spaces=True)) if alone else []
    return Macros(shims).expand_tokens(plain_prose(tokens))
