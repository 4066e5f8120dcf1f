"""Tells the images of formulas from figures and logos, and finds their TeX in the alt text or the address."""

import html
import re
from collections.abc import Mapping
from urllib.parse import unquote, unquote_plus

from extraction.html.finishing import whole_span
from extraction.html.pieces import DOUBTFUL, INFERRED, Found
from extraction.tex.mediawiki import from_mediawiki

Attributes = Mapping[str, str | None]

_TEX_CLASS = re.compile(
    r"(?<![a-z])(?:la)?tex(?![a-z])|(?:^|\s)math(?:\s|$)|formula(?:Dsp|Inl)|ql-img|mwe-math|ltx_Math|equation_image"
    r"|texrender|mathcode"
)
_DISPLAY_CLASS = re.compile(r"display(?!-?inline|:)|formulaDsp|latexcenter|numberedequation")
_FORMULA_NAME = re.compile(
    r"(?<![a-z])(?:(?:numbered|inline|display)?(?:equations?|formulas?|formulae)|eqn?s?|equ|latex|tex|maths?"
    r"|mathimg|ltximg|s[hy]?iki|数式)(?![a-z])",
    re.IGNORECASE,
)
_FIGURE_NAME = re.compile(
    r"(?<![a-z])(?:logo|icon|favicon|badge|banner|button|avatar|emoji|smiley|thumb|spacer|bullet|arrow|cover|photo"
    r"|screenshot|fig|figure|graph|plot|chart|diagram|header|next|prev|previous|up|home)s?(?![a-z])",
    re.IGNORECASE,
)
# Services that draw the TeX in an address: by a named parameter, or as the whole query.
_TEX_PARAMETER = re.compile(r"[?&](latex|tex|chl|math|formula|eq|from)=([^&]+)")
_TEX_SERVICE = re.compile(r"latex|tex\b|math|equation|cht=tx", re.IGNORECASE)
_TEX_QUERY = re.compile(r"(?:\.latex|/(?:png|svg|gif)\.image|(?:mime|math)tex(?:\.cgi|\.exe)?)\?(.+)", re.DOTALL)
_SERVICE_OPTIONS = re.compile(
    r"\\(?:dpi|bg|fg)\{\w*\}|\\(?:bg|fn|fg)_[a-z]+|\\(?:inline|tiny|small|large|Large|LARGE|huge|Huge)(?![A-Za-z])"
)
_TEX_SIGN = re.compile(r"(?<![A-Z]:)\\[A-Za-z]{2}|[\^_]\{")
_FILE_NAME = re.compile(r"\.(?:png|gif|svg|jpe?g|bmp|webp)\b", re.IGNORECASE)
_PLACEHOLDER = re.compile(r"\[?(?:equation|formula|math|latex|image|公式|数式)\]?|rendered by .*", re.IGNORECASE)
_TEX4HT_PICTURE = re.compile(r"\d+x\.(?:png|gif|svg)$")  # its alt text is a drawing in characters
_CUT_SHORT = re.compile(r"\.\.\.\s*\n\s*\.\.\.")  # latex2html drops the middle of a long alt text
_ANNOUNCEMENT = re.compile(
    r"(?:(?:formula|equation)(?: is)?|(?:given|defined|expressed|written|calculated|computed) (?:by|as))"
    r"(?: follows)?[\s:,]*$|(?:次の?式|以下の式|下の?式|(?:次|以下)のように定義)[^。]{0,16}。?$",
    re.IGNORECASE,
)
_SERIAL_NAME = re.compile(
    r"(?:image|img|object|_m)_?[0-9a-f]+\.(?:gif|png)$", re.IGNORECASE
)  # as word processors export
_SET_IN_LINE = re.compile("middle|bottom|vertical-align", re.IGNORECASE)
_ICON_SIZE, _TALLEST_FORMULA, _TALLEST_LINE = 8, 260, 90


def read_image(attributes: Attributes, *, in_math: bool, is_link: bool, lead: str, source: str = "") -> Found | None:
    """The formula that an image shows, if it shows one.

    `in_math` says that its parent is marked as mathematics, `lead` is the prose before it, and `source` is TeX
    that was given beside it.
    """
    address = _address(attributes)
    classes, alt = attributes.get("class") or "", html.unescape(attributes.get("alt") or "").strip()
    display = bool(_DISPLAY_CLASS.search(classes))
    is_marked = in_math or bool(_TEX_CLASS.search(classes))
    path = "" if address.startswith("data:") else address.partition("?")[0]
    name = "/".join(path.split("/")[-2:])
    if tex := source or _address_tex(address) or _alt_tex(alt, name, is_marked):
        return Found(from_mediawiki(tex) if "mwe-math" in classes else tex, display)
    width, height = _pixels(attributes, "width"), _pixels(attributes, "height")
    if not address or (height and not _ICON_SIZE < height < _TALLEST_FORMULA):
        return None
    if is_marked or _FORMULA_NAME.search(classes):
        return Found(None, display, image_url=address)
    if _FIGURE_NAME.search(name) or _FIGURE_NAME.search(f"{classes} {alt}") or (width and width <= height):
        return None
    if _is_named_as_formula(name) or _PLACEHOLDER.fullmatch(alt.replace("image", "")) or _is_equation(alt):
        return Found(None, display, confidence=INFERRED, image_url=address)
    is_line_shaped = 0 < 2 * height <= width and height <= _TALLEST_LINE and not is_link
    is_announced = _ANNOUNCEMENT.search(lead) and height <= 2 * _TALLEST_LINE and not name.endswith((".jpg", ".jpeg"))
    is_set_in_line = lead and _SET_IN_LINE.search(f"{attributes.get('align')} {attributes.get('style')}")
    if (not alt or _FILE_NAME.search(alt)) and (
        is_announced or (is_line_shaped and (is_set_in_line or _SERIAL_NAME.search(name)))
    ):
        return Found(None, display, confidence=DOUBTFUL, image_url=address)
    return None


def _address(attributes: Attributes) -> str:
    """Pages that load images late keep the true address beside a stand-in."""
    names = ("data-src", "data-lazy-src", "data-original", "src", "data")
    return next(filter(None, map(attributes.get, names)), "").strip()


def _address_tex(address: str) -> str:
    if address.startswith("data:"):
        return ""
    if query := _TEX_QUERY.search(address):
        tex = unquote(query[1]).replace("&space;", " ").replace("&plus;", "+").replace("&hash;", "#")
    elif (parameter := _TEX_PARAMETER.search(address)) and _TEX_SERVICE.search(address.replace(parameter[0], "")):
        # A space written as %20 shows that + means plus.
        tex = unquote(parameter[2]) if "%20" in parameter[2] or " " in parameter[2] else unquote_plus(parameter[2])
        if parameter[1] == "from" and not _TEX_SIGN.search(tex):
            return ""
    else:
        return ""
    return _SERVICE_OPTIONS.sub("", tex).strip()


def _alt_tex(alt: str, name: str, is_marked: bool) -> str:
    if _CUT_SHORT.search(alt) or _TEX4HT_PICTURE.search(name) or _FILE_NAME.search(alt) or _PLACEHOLDER.fullmatch(alt):
        return ""
    if is_marked or whole_span(alt):
        return alt
    is_caption = "$" in alt or r"\(" in alt or re.search(r"(?<![\\\w{])[A-Za-z]{3,} [A-Za-z]{2,} [A-Za-z]{3,}", alt)
    return alt if _TEX_SIGN.search(alt) and not is_caption else ""


def _is_named_as_formula(name: str) -> bool:
    """A folder called "math" holds the figures of a subject as often as its formulas."""
    folder, _, file = name.rpartition("/")
    is_digest = re.fullmatch(r"[0-9a-f]{16,}\.\w+", file)
    is_in_folder = _FORMULA_NAME.fullmatch(folder) and (is_digest or not folder.startswith(("math", "tex")))
    return bool(is_in_folder or _FORMULA_NAME.fullmatch(re.sub(r"^.*?[-_](?=eq)|[-_\d.]*[a-z]?\.\w+$", "", file)))


def _is_equation(alt: str) -> bool:
    return bool(re.match(r"[^=]{1,30}=.", alt)) and not re.search(r"[A-Za-z]{4,} [A-Za-z]{2,}|[ぁ-ヿ]", alt)


def _pixels(attributes: Attributes, side: str) -> int:
    styled = re.search(rf"(?<![-\w]){side}: *(\d{{1,5}})(?:\.\d+)?p[xt]", attributes.get("style") or "")
    size = styled or re.fullmatch(r"(\d{1,5})(?:px)?", attributes.get(side) or "")
    return int(size[1]) if size else 0
