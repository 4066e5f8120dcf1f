"""Draws TeX as SVG, PNG and MathML. The only module that knows the renderers: mathra, resvg and math-core."""

import io
import re
import unicodedata
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import lru_cache
from html import escape, unescape
from typing import NamedTuple
from xml.etree import ElementTree

import math_core
import mathra
import resvg_py
from PIL import Image

from extraction.tex.alphabets import styled_letters
from extraction.tex.expansions import Expansion
from extraction.tex.macros import MacroBudgetError
from extraction.tex.packages import templates
from extraction.tex.plain import nesting, plain_tokens
from extraction.tex.tokens import Cursor, join
from extraction.tex.vocabulary import TEXT_FONTS

MAX_TEX_LENGTH = 20_000
MAX_NESTING = 250
MAX_WIDTH_EM = 400
MAX_HEIGHT_EM = 150
PIXELS_PER_EM = 24

_EM = 1000  # mathra's units
_SVG = "{http://www.w3.org/2000/svg}"
_MISSING_GLYPH = "E-REC-8"
_UNKNOWN = ("E-REC-1", "E-REC-2", "E-REC-6")  # a command, one that starts like an escape such as \n, an environment
_MISSING_BOX_WIDTH = 0.932
_SHAPES = frozenset({"path", "rect", "line", "polyline", "polygon", "circle", "ellipse"})
_GEOMETRY = re.compile(r"d|[cr]?[xy][12]?|r|width|height|points|transform|stroke-(?:width|line\w+|dasharray)")
_AXIS, _RULE_WIDTH = 258, 40
_LINE_DEPTH = 250  # as far as a letter's tail hangs, for which a line of text has room
_MATH_CORE_SHIMS = templates(
    {
        "substack": r"\begin{subarray}{c}#1\end{subarray}",
        "mathnormal smash mathclap mathllap mathrlap clap llap rlap": "{#1}",
        "limits nolimits tiny scriptsize footnotesize small normalsize large Large LARGE huge Huge": "",
    }
)


class RenderError(Exception):
    """A formula cannot be drawn, or an image cannot be read. The message says why."""


class ImageFeatures(NamedTuple):
    """File size in bytes, width and height in pixels, size / (width x height), and width / height."""

    size: int
    width: int
    height: int
    density: float
    aspect: float


@dataclass(frozen=True, slots=True)
class _Drawing:
    """`shapes` has y pointing up from the baseline. `letters` are those that mathra's font lacks, with their places."""

    width: float
    ascent: float
    depth: float
    shapes: str
    letters: tuple[tuple[str, str, str], ...]
    speech: str

    def svg(self, attributes: str, *, depth: float, fonts: bool) -> str:
        """With no `fonts` to rely on, a letter that mathra lacks is an empty box of the same width."""
        letters = "".join(
            f'<text transform="{place} scale(1,-1)" font-size="{_EM}">{escape(letter)}</text>' if fonts else box
            for letter, place, box in self.letters
        )
        height = self.ascent + depth
        return (
            f'<svg {attributes} viewBox="0 {-self.ascent:g} {self.width:g} {height:g}" '
            f'width="{self.width / _EM:.3f}em" height="{height / _EM:.3f}em" '
            f'role="img" aria-label="{escape(self.speech)}">'
            f'<g fill="currentColor" transform="scale(1,-1)">{self.shapes}{letters}</g></svg>'
        )


def to_svg(tex: str, *, display: bool = True) -> str:
    """An SVG file of the formula."""
    drawing = _drawing(tex, display)
    return drawing.svg('xmlns="http://www.w3.org/2000/svg"', depth=drawing.depth, fonts=True)


def to_markup(tex: str, *, display: bool = True) -> str:
    """The formula for an HTML page: no script, style, id or reference, in the colour and size of the text around it."""
    drawing = _drawing(tex, display)
    if display:
        return drawing.svg('overflow="visible"', depth=drawing.depth, fonts=True)
    # A strict content security policy forbids a style attribute, and so vertical-align. The box therefore ends at
    # the baseline, what is below hangs out of it, and an empty MathML space keeps the next line clear.
    strut = f'<math aria-hidden="true"><mspace depth="{drawing.depth / _EM:.3f}em"></mspace></math>'
    return drawing.svg('overflow="visible"', depth=0, fonts=True) + (strut if drawing.depth > _LINE_DEPTH else "")


def to_png(tex: str, *, display: bool = True) -> bytes:
    """Black on white, and the same bytes on every machine, since no installed font is used."""
    drawing = _drawing(tex, display)
    svg = drawing.svg('xmlns="http://www.w3.org/2000/svg" color="black"', depth=drawing.depth, fonts=False)
    try:
        return bytes(
            resvg_py.svg_to_bytes(svg_string=svg, font_size=PIXELS_PER_EM, background="white", skip_system_fonts=True)
        )
    except ValueError as error:
        raise RenderError(f"The formula cannot be made into an image: {error}") from error


def to_mathml(tex: str) -> str:
    """The formula as a <math> element, for copying into other programs."""
    source = join(_checked(tex, _MATH_CORE_SHIMS)).replace("⊤", r"\top ").replace("⊥", r"\perp ")
    # A converter keeps state, so threads must not share one.
    converter = math_core.LatexToMathML(xml_namespace=True, allow_unreliable_rendering=True, fancy_error=False)
    try:
        mathml = converter.convert_with_local_state(source, displaystyle=True)
    except math_core.LatexError as error:
        raise RenderError(f"The formula cannot be written as MathML: {error}") from error
    # XML knows only a few of HTML's named entities.
    return re.sub(r"&[A-Za-z]+;", lambda entity: escape(unescape(entity[0])), mathml)


def can_render(tex: str) -> bool:
    try:
        _drawing(tex, True)
    except RenderError:
        return False
    return True


def knows(command: str) -> bool:
    """Whether a command, or the \\begin{name} of an environment, means anything to the renderer."""
    end = command.replace(r"\begin", r"\end") if command.startswith(r"\begin{") else ""
    try:
        warnings = mathra.render(join(plain_tokens(command + "{c}" * 3 + end, {})))["warnings"]
    except ValueError:  # its arguments are of another kind
        return True
    return not any(warning["rule"] in _UNKNOWN for warning in warnings)


def image_features(image: bytes) -> ImageFeatures:
    """What the paper's SVM sees of a PNG, GIF or JPEG. Only the header is decoded."""
    try:
        with Image.open(io.BytesIO(image), formats=("PNG", "GIF", "JPEG")) as opened:
            width, height = opened.size
    except (OSError, ValueError, Image.DecompressionBombError) as error:
        raise RenderError("The image is not a PNG, GIF or JPEG that can be read.") from error
    return ImageFeatures(len(image), width, height, len(image) / (width * height), width / height)


def _checked(tex: str, shims: Mapping[str, Expansion]) -> list[str]:
    """Tokens with no macro left and of bounded depth: either can make math-core kill the process."""
    if len(tex) > MAX_TEX_LENGTH:
        raise RenderError(f"The formula is longer than {MAX_TEX_LENGTH:,} characters.")
    try:
        tokens = plain_tokens(tex, shims)
    except MacroBudgetError as error:
        raise RenderError(str(error)) from error
    if not tokens:
        raise RenderError("The formula shows nothing.")
    if len(tokens) > MAX_TEX_LENGTH or nesting(tokens) > MAX_NESTING:
        raise RenderError("The formula is too large or too deeply nested to draw.")
    return tokens


def _typeset(tokens: list[str], display: bool) -> mathra.Result:
    try:
        result = mathra.render(join(tokens), display=display)
    except ValueError as error:
        raise RenderError(f"The formula cannot be drawn: {error}") from error
    for warning in result["warnings"]:
        if warning["rule"] != _MISSING_GLYPH:
            raise RenderError(f"The formula cannot be drawn: {warning['description']}")
    return result


@lru_cache(maxsize=256)
def _drawing(tex: str, display: bool) -> _Drawing:
    tokens = styled_letters(_checked(tex, {}))
    result = _typeset(tokens, display)
    speech = unicodedata.normalize("NFKC", result["speech"])
    codes = re.findall(r"U\+([0-9A-F]+)", " ".join(warning["description"] for warning in result["warnings"]))
    if codes:
        result = _typeset(_marked(tokens, {chr(int(code, 16)) for code in codes}), display)
    try:
        svg = ElementTree.fromstring(re.sub(r"<(metadata|title|text)\b.*?</\1>", "", result["svg"], flags=re.DOTALL))
    except ElementTree.ParseError as error:
        raise RenderError(f"The formula cannot be drawn: {error}") from error
    _, top, width, height = map(float, svg.attrib["viewBox"].split())
    if width > MAX_WIDTH_EM * _EM or height > MAX_HEIGHT_EM * _EM:
        raise RenderError("The formula is too large to draw.")
    if r"\begin" in tokens and "|" in tokens:
        _mend_column_rules(list(svg.iterfind(f"{_SVG}g//*")))
    shapes, letters = _shapes(svg)
    if width <= 0 or not (shapes or letters):
        raise RenderError("The formula shows nothing.")
    return _Drawing(width, max(-top, _EM / 10), max(height + top, 0), shapes, letters, speech)


def _marked(tokens: list[str], missing: Collection[str]) -> list[str]:
    """mathra draws one box for every letter that its font lacks. Its colour is made to say which letter it is."""

    def mark(letter: str) -> list[str]:
        gap = f"{1 - _MISSING_BOX_WIDTH:.3f}em"
        return [
            "{",
            r"\textcolor",
            f"{{#{ord(letter):06x}}}",
            "{",
            r"\text",
            "{",
            letter,
            "}",
            r"\kern",
            *gap,
            "}",
            "}",
        ]

    cursor = Cursor(tokens)
    marked: list[str] = []
    while token := cursor.take():
        if token in TEXT_FONTS and cursor.peek() == "{":
            marked += ("{", token, "{")
            for letter in cursor.argument():
                marked += ("}", *mark(letter), token, "{") if letter in missing else (letter,)
            marked += ("}", "}")
        else:
            marked += mark(token) if token in missing else (token,)
    return marked


def _mend_column_rules(elements: list[ElementTree.Element]) -> None:
    """mathra hangs an array's vertical rule from the baseline, in pieces a row apart. Join them about the axis."""
    box_floor = column = None
    base = length = 0.0
    for element in elements:
        if element.tag != f"{_SVG}rect":
            continue
        x, y, width, height = (float(element.attrib[name]) for name in ("x", "y", "width", "height"))
        if width > height:
            box_floor = y
        elif y != box_floor and width <= _RULE_WIDTH:
            if column is not None and x == float(column.attrib["x"]) and abs(base - 2 * length - height - y) < 1:
                element.set("height", "0")
            else:
                column, base, length = element, y + height, 0.0
            length += height
            column.attrib |= {"y": f"{base + _AXIS * width / _RULE_WIDTH - length / 2:g}", "height": f"{length:g}"}


def _shapes(svg: ElementTree.Element) -> tuple[str, tuple[tuple[str, str, str], ...]]:
    """The drawing written afresh from its geometry alone, each glyph in its place rather than referred to by id."""
    outlines = {f"#{path.get('id')}": path.get("d", "") for path in svg.iterfind(f"{_SVG}defs/{_SVG}path")}
    shapes, letters = [], []
    for element in svg.iterfind(f"{_SVG}g//*"):
        tag, given = element.tag.removeprefix(_SVG), element.attrib
        if tag == "use":
            place = escape(given.get("transform") or f"translate({given['x']} {given['y']})")
            shape = f'<path transform="{place}" d="{escape(outlines.get(given["href"], ""))}"/>'
            if re.fullmatch("#[01][0-9a-f]{5}", colour := given.get("fill", "")):
                letters.append((chr(int(colour[1:], 16)), place, shape))
            else:
                shapes.append(shape)
        elif tag in _SHAPES:
            kept = {name: value for name, value in given.items() if _GEOMETRY.fullmatch(name)}
            kept |= {
                name: "none" if given[name] == "none" else "currentColor"
                for name in ("fill", "stroke")
                if name in given
            }
            shapes.append(f"<{tag} " + " ".join(f'{name}="{escape(value)}"' for name, value in kept.items()) + "/>")
    return "".join(shapes), tuple(letters)
