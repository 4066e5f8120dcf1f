"""The TeX of Wikipedia and Wikidata. LaTeX lacks these commands, or means something else, as by \\H and \\part."""

import re

_ALIASES = (
    r"C=\mathbb{C} H=\mathbb{H} Q=\mathbb{Q} O=\emptyset and=\land or=\lor part=\partial ang=\angle "
    r"Darr=\Downarrow dArr=\Downarrow Uarr=\Uparrow uArr=\Uparrow sen=\operatorname{sen} Eta=\mathrm{H} "
    r"clubs=\clubsuit diamonds=\diamondsuit hearts=\heartsuit spades=\spadesuit vline=| vbox=\mbox "
    r"Coppa=Ϙ coppa=ϙ varcoppa=ϙ Koppa=Ϟ koppa=ϟ Sampi=Ϡ sampi=ϡ Stigma=Ϛ stigma=ϛ varstigma=ϛ Digamma=Ϝ "
    r"euro=€ geneuro=€ geneuronarrow=€ geneurowide=€ officialeuro=€ textvisiblespace=␣ intbar=⨍ intBar=⨎"
)
# A percent sign starts no comment there.
_MEANINGS = {"%": r"\%", "$": r"\$"} | {
    "\\" + name: f"{{{tex}}}" if "{" in tex and name != "sen" else tex
    for name, tex in (alias.split("=") for alias in _ALIASES.split())
}
_TOKEN = re.compile(r"\\[A-Za-z]+|\\.|[%$]", re.DOTALL)
_PAGE_COLOUR = re.compile(r"\\pagecolor\s*(?:\[\w*\]\s*)?\{[^{}]*\}")


def from_mediawiki(tex: str) -> str:
    """The same formula in TeX that means the same anywhere."""
    return _TOKEN.sub(lambda token: _MEANINGS.get(token[0], token[0]), _PAGE_COLOUR.sub("", tex))
