"""A document's TeX is a program, so an export runs only the commands that our own renderer draws."""

import re
from functools import lru_cache
from itertools import accumulate

from extraction.rendering import can_render
from extraction.tex.plain import plain_tokens
from extraction.tex.tokens import join, tokenize
from extraction.tex.vocabulary import commands

_STRUCTURE = commands("begin end left right middle hline hdashline \\")
_ENVIRONMENT = re.compile(r"\\(?:begin|end)(?![A-Za-z])(?:\{([A-Za-z]+\*?)\})?")


def harmless_tex(tex: str) -> str | None:
    """The formula on one line and without macros, or None if it could do more than show itself."""
    if not can_render(tex):
        return None
    plain = join(plain_tokens(tex, {}))
    tokens = tokenize(plain)
    depths = list(accumulate((token == "{") - (token == "}") for token in tokens))
    is_harmless = (
        plain.isprintable()
        and "^^" not in plain  # TeX reads ^^5c as a backslash
        and not re.search(r"[$%#]", re.sub(r"\\.", "", plain))
        and min(depths) >= 0 == depths[-1]
        # The renderer passes over what stands in some arguments, so each command is tried in the open.
        and all(_is_drawn(token) for token in set(tokens) - _STRUCTURE if len(token) > 1)
        and all(map(_is_drawn_environment, _ENVIRONMENT.findall(plain)))
    )
    return plain if is_harmless else None


@lru_cache(maxsize=2000)
def _is_drawn(command: str) -> bool:
    uses = (
        f"x{command}{{1}}{{1}}{{1}}x",
        f"x{command}(x",
        f"x{command}{{1em}}x",
        f"x{command} 1mu x",
        rf"\sum{command} x",
    )
    return command != r"\verb" and any(can_render(use) and command in plain_tokens(use, {}) for use in uses)


def _is_drawn_environment(name: str) -> bool:
    uses = (rf"x\begin{{{name}}}{columns}x\\y\end{{{name}}}" for columns in ("", "{c}", "{1}"))
    return bool(name) and any(can_render(use) and f"{{{name}}}" in join(plain_tokens(use, {})) for use in uses)
