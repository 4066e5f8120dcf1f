"""A page of ProofWiki, live or from an archive, is written in a TeX of the site's own."""

import json
import re
from html import escape

from selectolax.lexbor import LexborHTMLParser, LexborNode

DOMAIN = "proofwiki.org"
CREDIT = "ProofWiki, CC BY-SA 3.0"

_CELL = re.compile(r"\\\((.*)\\\)", re.DOTALL)
_MACROS = {
    "ds": r"\displaystyle",
    "d": r"\mathrm{d}",
    "rd": r"\,\mathrm{d}",
    "O": r"\varnothing",
    "divides": r"\mid",
    "leadstoandfrom": r"\iff",
    "map": r"#1\left(#2\right)",
    **dict.fromkeys(("paren", "tuple", "struct"), r"\left(#1\right)"),
    **dict.fromkeys(("size", "cmod", "card"), r"\left|#1\right|"),
    "sqbrk": r"\left[#1\right]",
    "set": r"\left\{#1\right\}",
    "norm": r"\left\|#1\right\|",
    "floor": r"\left\lfloor #1\right\rfloor",
    "ceiling": r"\left\lceil #1\right\rceil",
    **dict.fromkeys(("sequence", "gen"), r"\left\langle #1\right\rangle"),
    "innerprod": r"\left\langle #1,#2\right\rangle",
    "closedint": r"\left[#1,#2\right]",
    "openint": r"\left(#1,#2\right)",
    "hointr": r"\left[#1,#2\right)",
    "hointl": r"\left(#1,#2\right]",
    "powerset": r"\mathcal{P}\left(#1\right)",
    "expect": r"\mathsf{E}\left(#1\right)",
    "var": r"\operatorname{var}\left(#1\right)",
    **{letter: rf"\mathbb{{{letter}}}" for letter in "NZQRC"},
}
_MATHJAX = f"<script>MathJax = {json.dumps({'tex': {'inlineMath': [['$', '$']], 'macros': _MACROS}})}</script>"


def standing_alone(page: bytes) -> bytes:
    """The page with the site's commonest macros, and with each equation whole that a table had cut into cells."""
    tree = LexborHTMLParser(page.decode(errors="replace"))
    for table in [table for table in tree.css("table") if not table.css_first("td table")]:
        if equation := _equation_in(table):
            table.replace_with(LexborHTMLParser(equation).css_first("div", strict=True))  # type: ignore[arg-type]
    # Ours come first, so that what the page itself defines wins.
    return re.sub("(?i)<head[^>]*>", lambda head: head[0] + _MATHJAX, tree.html or "", count=1).encode()


def _equation_in(table: LexborNode) -> str | None:
    """The sides of a row begin with \\ds and its relation does not. The words beside the rows follow the equation."""
    rows, remarks = [], []
    for row in table.css("tr"):
        cells = [cell.text().strip() for cell in row.iter()]
        pieces = [found[1].strip() for cell in cells if (found := _CELL.fullmatch(cell))]
        if not any(piece.startswith(r"\ds") for piece in pieces):
            return None
        relation = next((place for place, piece in enumerate(pieces) if not piece.startswith(r"\ds")), 0)
        rows.append(" ".join([*pieces[:relation], "&", *pieces[relation:]]))
        remarks += [cell for cell in cells if cell and not _CELL.fullmatch(cell)]
    tex = r"\[\begin{aligned}" + r" \\ ".join(rows) + r"\end{aligned}\]"
    return f"<div>{escape(tex)}<p>{escape('; '.join(remarks))}</p></div>" if rows else None
