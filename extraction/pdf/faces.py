"""What a font's name says of its glyphs."""

import re
from dataclasses import dataclass
from functools import lru_cache

from extraction.pdf.model import Alphabet, Style

_LEAST_SLANT = 5  # degrees


def _pattern(source: str) -> re.Pattern[str]:
    return re.compile(source, re.IGNORECASE | re.VERBOSE)


_EXTENSION = _pattern(r"^(cm|eu|lm|[rn]?(ew)?[tp]x|mt2?|z[a-z]*)b?ex|extension|-ex(-|a|$)|size(\d|one|two)")
_SYMBOLS = _pattern(r"^(cm(br|ss)?|[rn]?(ew)?[tp]x|mt2?|hfbr)b?sy[s\d]*$|mathsymbols|-sy-|-symbol-|^mnsymbol|^cmbrsy")
_MATH_ITALIC = _pattern(
    r"^(cm(br|ss)?|[rn]?(ew)?[tp]x|r?mt2?|hfbr|cc)b?m[ib]|mathital|math-?(bold)?ital|^eur[mb]|mathmi"
)
_MATH = _pattern(r"""math(?!design-\w+-[a-z-]+-(t1|ts1|ot1|8))|^kp-+m-|^ms[ab]m|^eu[rsf][mb]|^[tp]xb?sy|^stmary|^wasy
    |^lasy|^symbol|standardsym|opensymbol|^mt-?extra|^katex|^mjx|^stix(size|int|non|var)|^r?[tp]xb?mi""")
_BOLD = _pattern(r"""bold|black(?!board)|heavy|demi|-medi(ital)?$|^kp.*medium|^(cm|sf|ec)(ss)?(bx|b\d|sx|bi|so|xc|rb)
    |mib\d|bsy|[tp]xb|^eu[rsf]b|libertinet?[bz]|biolinumt?b|-w[6-9]|cmbrbx|cmbrmb|-bd|tex-b""")
_ITALIC = _pattern(r"""ital|obli|slant|-it$|boldit|^(cm|sf|ec)(bx)?(ti|sl|ssi|si|so|bi|it|brsl)|libertinet?[bz]?i$
    |biolinumt?i$|tex-b?i$""")
_ALPHABETS = {
    Alphabet.BLACKBOARD: _pattern(r"""^msbm|blackboard|^ds(rom|ss)|^bbm|^bbold|[tp]xb?sy[bm]|-syb|doublestruck|_ams
        |mathbb|^mt2?hr?b|tex-a$|-symbolb|mathdesignb|-bb"""),
    Alphabet.FRAKTUR: _pattern(r"^euf[mb]|frak"),
    Alphabet.SCRIPT: _pattern(r"^rsfs|^eus[mb]|call?igra|[_-]script|chancery|mathscr|mathcal|^mt2?ms|tex-c$"),
    Alphabet.MONO: _pattern(r"mono|monl|courier|consol|menlo|typewriter|code|^(cm|sf|ec|tx|t1x)(i|sl)?tt|^tt-|cursor"),
    Alphabet.SANS: _pattern(r"""sans|sanl|helvet|arial|heros|calibri|roboto|verdana|segoe|biolinum|fira|lato|myriad
        |^(cm|sf|ec)(ss|si|sx|so|br)|^hfbr|goth|kaku|kozgo|meiryo"""),
}
_OWN_LAYOUT = re.compile(r"(?:TeX-)?(math[abx]|esint|vect)\d")
_ITALIC_FLAG = 1 << 6


@dataclass(frozen=True, slots=True)
class Face:
    style: Style
    letters: Style  # a symbol font keeps another alphabet in its letters' places
    layout: str | None = None  # the TeX encoding that its codes follow, where the name tells


def face_named(font_name: str, flags: int = 0, italic_angle: float = 0) -> Face:
    return _face(re.sub(r"^[A-Z]{6}\+|-Identity-[HV]$", "", font_name), flags, italic_angle)


@lru_cache(maxsize=512)
def _face(name: str, flags: int, italic_angle: float) -> Face:
    layouts = (("OMX", _EXTENSION), ("OMS", _SYMBOLS), ("OML", _MATH_ITALIC))
    own_layout = _OWN_LAYOUT.match(name)
    layout = (
        own_layout[1] if own_layout else next((layout for layout, pattern in layouts if pattern.search(name)), None)
    )
    alphabet = next((alphabet for alphabet, pattern in _ALPHABETS.items() if pattern.search(name)), Alphabet.PLAIN)
    special = alphabet in (Alphabet.BLACKBOARD, Alphabet.FRAKTUR, Alphabet.SCRIPT)
    math = bool(layout or special or _MATH.search(name))
    slanted = not math and (abs(italic_angle) > _LEAST_SLANT or bool(flags & _ITALIC_FLAG))
    bold, italic = bool(_BOLD.search(name)), layout == "OML" or bool(_ITALIC.search(name)) or slanted
    if layout == "OMS":
        alphabet = Alphabet.SCRIPT
    elif math and alphabet is Alphabet.SANS:
        alphabet = Alphabet.PLAIN
    others = Alphabet.PLAIN if math else alphabet
    return Face(Style(bold, italic, others, math), Style(bold, italic, alphabet, math), layout)
