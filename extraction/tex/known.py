"""Whether TeX means anything away from its document."""

import re
from functools import lru_cache

from extraction.tex import vocabulary as words

_COMMAND = re.compile(r"\\begin\{[^{}]{0,99}\}|\\[A-Za-z]+|\\.")
# These spare most documents the loading of the renderer.
STANDARD = (
    words.GREEK
    | words.FUNCTIONS
    | words.RELATIONS
    | words.SYMBOLS
    | words.SPACING
    | words.DELIMITER_SIZES
    | words.STYLE_SWITCHES
    | words.FONT_SWITCHES.keys()
    | {rf"\begin{{{name}}}" for name in ("aligned", "gathered", "array", "matrix", *words.FENCES)}
    | words.commands(
        "frac tfrac dfrac sqrt binom hat bar overline underline tilde vec dot ddot widehat widetilde mathbf mathbb "
        "mathcal mathrm mathit mathsf boldsymbol operatorname text textbf textit textrm prime le ge ne lt gt mid ldots "
        "cdots rightarrow end over underbrace overset underset vert Vert lvert rvert lVert rVert iff implies "
        "\\ { } | % $ # & _ ( ) ' \" ` ^ ~"
    )
)


@lru_cache(maxsize=1024)
def is_all_known(tex: str) -> bool:
    return "\\" not in tex or all(map(is_known, set(_COMMAND.findall(tex)) - STANDARD))


@lru_cache(maxsize=4096)
def is_known(command: str) -> bool:
    if command in STANDARD:
        return True
    from extraction.rendering import knows  # slow to import

    return "@" not in command and knows(command)
