"""Reduces a formula to the small TeX that any renderer can be taught."""

from collections.abc import Mapping

from extraction.tex.expansions import Expansion, Final
from extraction.tex.macros import Macros
from extraction.tex.packages import templates, without_options
from extraction.tex.prose import plain_prose
from extraction.tex.standalone import standalone
from extraction.tex.tokens import Cursor, tokenize, trimmed
from extraction.tex.vocabulary import DELIMITER_SIZES, FUNCTIONS, GREEK, RELATIONS, SPACING, commands

# A formula takes the colour of the page that shows it: an author's black or yellow may be unreadable there.
_COLOURLESS: dict[str, Expansion] = {
    r"\color": without_options("#1#"),
    r"\textcolor": without_options("{#2}"),
    **templates({"colorbox": r"\text{#2}", "fcolorbox": r"\boxed{\text{#3}}"}),
}
_ALIASES = (
    "ldotp=. cdotp=⋅ sdot=⋅ centerdot=⋅ And=\\& space=~ nobreakspace=~ "
    "enskip=\\enspace lparen=( rparen=) lgroup=( rgroup=) "
    "lang=⟨ rang=⟩ intop=\\int smallint=\\int mathellipsis=… dotsc=… dotso=… dotsb=⋯ dotsm=⋯ dotsi=⋯ lq=‘ rq=' "
    "darr=↓ uarr=↑ larr=← rarr=→ harr=↔ lrarr=↔ lArr=⇐ Larr=⇐ rArr=⇒ Rarr=⇒ hArr=⇔ Harr=⇔ lrArr=⇔ Lrarr=⇔ "
    "alef=ℵ alefsym=ℵ bull=∙ empty=∅ exist=∃ image=ℑ real=ℜ infin=∞ isin=∈ plusmn=± sub=⊂ sube=⊆ supe=⊇ weierp=℘ "
    "thetasym=ϑ Dagger=‡ sect=§ mathsterling=£ backepsilon=∍ ratio=: vcentcolon=: ordinarycolon=: "
    "colonequals=≔ equalscolon=≕ dblcolon=∷ coloncolon=∷ thicksim=∼ thickapprox=≈ shortmid=∣ shortparallel=∥ "
    "varpropto=∝ smallsetminus=∖ lesseqqgtr=⪋ gtreqqless=⪌ smallsmile=⌣ smallfrown=⌢ ocircle=○ "
    "maltese=✠ circledR=®"
)
_CAPITALS = "Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega"
_OPERATORS = "arcctg ch ctg cth sh th"
# What KaTeX knows and smaller renderers do not.
_RARE = templates(
    {
        **dict(alias.split("=") for alias in _ALIASES.split()),
        **{f"var{name}": rf"\mathit{{\{name}}}" for name in _CAPITALS.split()},
        **{name: rf"\operatorname{{{name}}}" for name in _OPERATORS.split()},
        **{names: rf"\mathbb{{{names[0]}}}" for names in ("N natnums", "R reals Reals", "Z")},
        "Complex cnums": r"\mathbb{C}",
        "bold": r"\mathbf",
        "frak": r"\mathfrak",
        "mathsfit": r"\mathsf",
        "underbar": r"\underline",
        "Overrightarrow": r"\overrightarrow",
        "overlinesegment": r"\overline",
        "overrightharpoon": r"\overset{⇀}{#1}",
        "overgroup": r"\overset{⌢}{#1}",
        "utilde": r"\underset{\sim}{#1}",
        "operatornamewithlimits": r"\operatorname*",
        "plim": r"\operatorname*{plim}",
        "injlim": r"\operatorname*{inj\,lim}",
        "projlim": r"\operatorname*{proj\,lim}",
        "varlimsup": r"\limsup",
        "varliminf": r"\liminf",
        "varinjlim": r"\mathop{\underrightarrow{\lim}}",
        "varprojlim": r"\mathop{\underleftarrow{\lim}}",
        "Bra": r"\left\langle#1\right|",
        "Ket": r"\left|#1\right\rangle",
        "url": r"\texttt",
    }
)


def _delimiter(size: str) -> Expansion:
    """After \\left or \\big, a delimiter may stand in braces, and < and > are angle brackets."""

    def expansion(cursor: Cursor) -> list[str]:
        delimiter = trimmed(cursor.argument())
        return [Final(size), *(_ANGLES.get(token, token) for token in delimiter)]

    return expansion


_ANGLES = {"<": r"\langle", r"\lt": r"\langle", ">": r"\rangle", r"\gt": r"\rangle"}
_SIMPLER = _COLOURLESS | _RARE | {size: _delimiter(size) for size in DELIMITER_SIZES}
_OPENERS, _CLOSERS = ("{", r"\left", r"\begin"), ("}", r"\right", r"\end")
_LEAVES = GREEK | FUNCTIONS | RELATIONS | SPACING | commands("\\ cdot times partial infty sum int dots cdots ldots")


def nesting(tokens: list[str]) -> int:
    """The deepest that a parser could have to go. A command may hold the rest of its group, as in \\hat\\hat x."""
    outer: list[int] = []
    depth = deepest = 0
    for token in tokens:
        if token in _OPENERS:
            outer.append(depth)
            depth += 1
        elif token in _CLOSERS:
            depth = outer.pop() if outer else depth
        elif len(token) > 1 and token not in _LEAVES:
            depth += 1
        deepest = max(deepest, depth)
    return deepest


def plain_tokens(tex: str, shims: Mapping[str, Expansion]) -> list[str]:
    """The formula with no macros, colours or markup inside text, and with a renderer's `shims` applied."""
    alone = standalone(tex)
    tokens = Macros(_SIMPLER).expand_tokens(tokenize(alone.tex, spaces=True)) if alone else []
    return Macros(shims).expand_tokens(plain_prose(list(map(str, tokens))))
