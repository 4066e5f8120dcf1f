"""The spellings of a formula that hide inside what Markdown takes for code, an escape, a tag or a picture."""

import html
import re
from collections.abc import Iterator

from extraction.html import mathml
from extraction.html.finishing import whole_span
from extraction.html.images import read_image
from extraction.tex.known import is_all_known
from extraction.text.markdown_escapes import unescaped
from extraction.text.source import Math

Located = tuple[int, int, Math]

_NAME = r"(?:katex|mathjax|math|latex|tex|equation|eq)(?:[./_-]?(?:inline|block|display))?"
_DIALECTS = re.compile(
    rf"""
      \$`(?P<github>[^`\n]{{1,2000}})`\$
    | (?:\{{math\}}|:math:)`(?P<role>[^`]{{1,2000}})`
    | (?<!\\)\\\\\((?P<inline>(?:(?!\\\\\().){{1,2000}}?)\\\\\)
    | (?<!\\)\\\\\[(?P<display>(?:(?!\\\\\[(?![\d.-])).){{1,5000}}?)\\\\\]
    | [\\@]f(?:[$(]|(?P<doxygen_display>\[)|\{{(?P<environment>[a-z]{{1,20}}\*?)\}}\{{?)
      (?P<doxygen>(?:(?![\\@]f[$()\[\]{{}}]).){{1,5000}}+) [\\@]f[$)\]}}]
    | \{{(?:\{{[<%]|%-?)\ *(?P<code_name>{_NAME})(?P<options>(?:\ [^\n{{}}]{{0,99}}?)?)-?[>%]\}}\}}?
      (?P<shortcode>(?:(?!\{{\{{[<%]|\{{%).){{1,5000}}+) \{{(?:\{{[<%]\ */|%-?\ *end)\ *(?P=code_name)\ *-?[>%]\}}\}}?
    | \[(?P<bracket_name>latex|tex|math|katex)\](?P<bracketed>(?:(?!\[/?(?P=bracket_name)\]).){{1,2000}}+)
      \[/(?P=bracket_name)\]
    | \$latex\ (?P<wordpress>[^$\n]{{1,2000}}?)(?:&(?:s|bg|fg)=-?\w+)*\$
    | \[tex:(?P<hatena>(?:\\.|[^\]\\]){{1,2000}}+)\]
    | <(?P<tag>math|d-math)(?P<attributes>(?:\s[^<>]{{0,300}})?)>(?P<element>(?:(?!</?(?P=tag)\b).){{1,50000}}+)
      </(?P=tag)>
    | !\[(?P<alt>[^\[\]\n]{{0,1000}}+)\]
      \(\ *(?P<image>(?:[^()\n]|\((?:[^()\n]|\([^()\n]{{0,999}}+\))*+\)){{1,5000}}+)\)
    | <img\s(?P<img>(?:"[^"]{{0,5000}}+"|[^<>"]){{1,2000}}+)>
    """,
    re.VERBOSE | re.DOTALL,
)
_ATTRIBUTE = re.compile(r"""(?<![\w-])([\w-]++)\s*=\s*(?:"([^"]*)"|'([^']*)')""")
_DISPLAY = re.compile(r"(?:display|block)(?!\w*[=:] ?[\"']?(?:false|inline))", re.IGNORECASE)
_ESCAPE = re.compile(r"\\([\\_*])")
_JULIA_MATH = re.compile(r"(?<![`\\])``(?!`)([^`]{1,1000}+)``(?!`)")
_DOCUMENTER = re.compile(r"^[ \t]*```+ ?(?:@[a-z]+|jldoctest)|\]\(@(?:ref|id)\b", re.MULTILINE)
_MATH_FENCE = re.compile(r"^[ \t]*```+ ?(?:math|julia)", re.MULTILINE)
_COMMAND = re.compile(r"\\[A-Za-z]{2}")


def dialect_spans(text: str, visible: str) -> Iterator[Located]:
    """`visible` is the text with its code hidden."""
    for match in _DIALECTS.finditer(text):
        if visible[match.start()] != "\0" and (math := _math(match)):
            yield match.start(), match.end(), math


def _math(match: re.Match[str]) -> Math | None:
    kind = match.lastgroup or ""
    tex = match[kind]
    match kind:
        case "inline" | "display":  # written to survive Markdown's own escaping
            tex = _ESCAPE.sub(r"\1", tex) if re.search(r"\\\\[^\s\[]", tex) else tex.replace(r"\_", "_")
            return unescaped(Math(tex, kind == "display"))
        case "doxygen":
            if name := match["environment"]:
                return Math(rf"\begin{{{name}}}{tex}\end{{{name}}}", True)
            return Math(tex, bool(match["doxygen_display"]))
        case "shortcode" | "bracketed":
            if span := whole_span(tex.strip()):
                return Math(span.tex, span.display)
            is_display = _DISPLAY.search(f"{match['code_name']} {match['options']}") or tex.startswith("\n")
            return None if "$" in tex and r"\text" not in tex else Math(tex, bool(is_display))
        case "hatena":
            return unescaped(Math(tex, False))
        case "element":
            return _element(match[0], tex, bool(_DISPLAY.search(match["attributes"])))
        case "image":
            address = re.sub(r"""\s+["'].*["']\s*$""", "", tex[:2000]) if tex[-1] in "\"'" else tex
            return from_image({"src": address.strip("<> "), "alt": match["alt"]})
        case "img":
            return from_image({name: html.unescape(one or other) for name, one, other in _ATTRIBUTE.findall(tex)})
    return Math(tex, False)


def _element(markup: str, content: str, display: bool) -> Math | None:
    if "</" not in content:
        return Math(html.unescape(content), display)
    try:
        tex, number = mathml.to_tex(mathml.parse(markup))
    except mathml.UnreadableMathError:
        return None
    return Math(tex, display, number)


def from_image(attributes: dict[str, str]) -> Math | None:
    """A picture whose address or alt text is TeX. GitHub shows one of a pair, by the colour of the page."""
    address, _, mode = attributes.get("src", "").partition("#gh-")
    found = read_image({**attributes, "src": address}, in_math=False, is_link=False, lead="")
    if found is None or not found.tex:
        return None
    span = whole_span(found.tex)
    return Math("" if mode.startswith("dark") else span.tex if span else found.tex, bool(span and span.display))


def julia_spans(text: str, blocks: str) -> Iterator[Located]:
    """Julia sets mathematics between double backticks, which are code elsewhere. `blocks` hides only code blocks."""
    spans = list(_JULIA_MATH.finditer(blocks)) if "``" in text else []
    with_tex = [span[1] for span in spans if _COMMAND.search(span[1]) and is_all_known(span[1])]
    is_julia = _DOCUMENTER.search(text) or any(re.search(r" [=<>+] |\w[_^=][\w{]", tex) for tex in with_tex)
    if spans and (is_julia or (_MATH_FENCE.search(text) and (with_tex or any("^" in span[1] for span in spans)))):
        yield from ((span.start(), span.end(), Math(span[1], False)) for span in spans)
