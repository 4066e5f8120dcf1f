"""A formula as a string with one character a symbol, in which formulas are cheap to compare and to count."""

import re
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, lru_cache

import numpy as np
from numpy.typing import NDArray
from rapidfuzz.distance import Indel
from rapidfuzz.process import cdist

from extraction.tex.normal import normal_form
from extraction.tex.tokens import tokenize

LONGEST = 400  # symbols; what follows in a longer derivation says no more about it
ROW, END, VARIABLE = "\n", "}", "x"

_ENVIRONMENT = re.compile(r"\\(begin|end)\{([a-z]+)\}")
_GREEK = dict(
    zip(
        "alpha beta gamma delta epsilon varepsilon zeta eta theta vartheta iota kappa lambda mu nu xi rho sigma tau "  # noqa: SIM905
        "upsilon phi varphi chi psi omega Gamma Theta Lambda Xi Phi Psi Omega ell".split(),
        "αβγδεεζηθθικλμνξρστυφφχψωΓΘΛΞΦΨΩl",
        strict=True,
    )
)
_SYMBOLS = {
    **{f"\\{name}": letter for name, letter in _GREEK.items()},
    **dict.fromkeys((r"\mathbf", r"\boldsymbol", r"\mathbb", r"\mathcal", r"\mathfrak", r"\vec", "{", "&"), ""),
    **dict.fromkeys((r"\triangleq", r"\coloneqq", r"\doteq"), "≜"),
    **dict.fromkeys((r"\leq", r"\geq", "<", ">"), "≤"),
    **dict.fromkeys((r"\approx", r"\simeq", r"\propto"), "≈"),
    **dict.fromkeys((r"\Rightarrow", r"\implies", r"\Leftrightarrow", r"\iff", r"\therefore"), "⇒"),
    **dict.fromkeys((r"\int", r"\iint", r"\iiint", r"\oint"), "∫"),
    r"\equiv": "≡",
    r"\sim": "∼",
    r"\sum": "∑",
    r"\prod": "∏",
    r"\frac": "⁄",
    r"\partial": "∂",
    r"\nabla": "∇",
    r"\dots": "…",
    r"\in": "∈",
    "\\\\": ROW,
    r"\top": "T",
    r"\cases": "⎨",
    r"\matrix": "⊞",
    r"\gathered": "",
}
_FONTS = frozenset(token for token, symbol in _SYMBOLS.items() if not symbol and token.startswith("\\"))
_FUNCTION = re.compile(r"\\(sin|cos|tan|exp|log|ln|lim|max|min|det|arg|mod|sinh|cosh|tanh|Pr)")
RELATION = re.compile("[=≜≡≈∼≤]")
_LETTER = re.compile("[A-Za-zΑ-ω]")


@dataclass(frozen=True, slots=True)
class Outline:
    """`skeleton` is `symbols` with every letter alike."""

    symbols: str
    skeleton: str
    head_length: int
    opening_length: int

    @property
    def head(self) -> str:
        """What stands before the first relation, or all of a formula that has none."""
        return self.symbols[: self.head_length]

    @property
    def opening(self) -> str:
        """The first statement: up to the second relation, or the end of the first row."""
        return self.symbols[: self.opening_length]

    @property
    def right_side(self) -> str:
        return self.opening[self.head_length + 1 :] or self.symbols


def outline(tex: str) -> Outline:
    return outline_of_normal(normal_form(tex))


@lru_cache(maxsize=10_000)
def outline_of_normal(normal: str) -> Outline:
    marked = _ENVIRONMENT.sub(lambda match: rf"\{match[2]} " if match[1] == "begin" else "", normal)
    text = "".join(map(_symbol, _without_font_braces(tokenize(marked)[: 3 * LONGEST]))).replace(":=", "≜")[:LONGEST]
    relations = (match.start() for match in RELATION.finditer(text) if not _is_enclosed(text[: match.start()]))
    head_length = next(relations, len(text))
    opening_length = min(next(relations, len(text)), f"{text}{ROW}".index(ROW, head_length))
    return Outline(text, _LETTER.sub(VARIABLE, text), head_length, opening_length)


def likeness(rows: Sequence[str], columns: Sequence[str]) -> NDArray[np.float32]:
    """The share of symbols that each pair has in common, in order."""
    return np.asarray(cdist(rows, columns, scorer=Indel.normalized_similarity), dtype=np.float32)


def _without_font_braces(tokens: list[str]) -> list[str]:
    """A font changes no symbol, so the brace that closes its argument counts for nothing."""
    if _FONTS.isdisjoint(tokens):
        return tokens
    kept, shown, previous = [], [], ""
    for token in tokens:
        if token == "{":
            shown.append(previous not in _FONTS)
        elif token != END or (shown and shown.pop()):
            kept.append(token)
        previous = token
    return kept


@cache
def _symbol(token: str) -> str:
    if token in _SYMBOLS or len(token) == 1:
        return _SYMBOLS.get(token, token.strip())
    if _FUNCTION.fullmatch(token):
        return token[1:]
    return chr(0xE000 + zlib.crc32(token.encode(errors="replace")) % 0x1900)


def _is_enclosed(before: str) -> bool:
    """Whether what follows is inside brackets or a script, as the = of a sum's lower limit is."""
    return before.count("(") > before.count(")") or before.count("_") + before.count("^") > before.count(END)
