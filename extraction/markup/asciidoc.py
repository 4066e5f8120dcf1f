"""AsciiDoc. Pandoc reads its prose, but takes AsciiMath for TeX, so the formulas are set aside first."""

import re
import time
from dataclasses import replace

from extraction.document import Document
from extraction.html.asciimath import read_asciimath
from extraction.html.finishing import whole_span
from extraction.html.mathml import UnreadableMathError, to_tex
from extraction.html.pieces import REBUILT
from extraction.markup.pandoc import PandocError, parsed, write_tree
from extraction.text.plain import write_paragraphs
from extraction.text.source import Math, Stash, decoded, tidied
from extraction.text.transcript import Transcript

_PART = re.compile(
    r"""
      ^(?P<fence>-{4,}|\.{4,}|/{4,}|```)\w*[ \t]*\n .*? (?:^(?P=fence)[ \t]*$|\Z)
    | ^//[^\n]*\n
    | ^include::(?P<included>[^\[\n]*)\[[^\n]*
    | ^:stem:[ \t]*(?P<notation>\w*)[ \t]*\n
    | ^\[(?P<style>stem|latexmath|asciimath)(?:[\#.,%][^\n]*)?\][ \t]*\n (?:(?:\.[^\s.]|\[)[^\n]*\n){0,3}
      (?:(?P<rule>\+{4,}|--)[ \t]*\n(?P<block>.*?)(?:^(?P=rule)[ \t]*$|\Z) | (?P<paragraph>(?:[^\n]+\n?)+))
    | (?<![\\A-Za-z])(?P<macro>stem|latexmath|asciimath):[a-z,]{0,30}\[(?P<inline>(?:\\\]|[^\]]){0,5000}+)\]
    | `\+[^\n]{1,300}?\+`
    """,
    re.VERBOSE | re.DOTALL | re.MULTILINE,
)
_TITLE = re.compile(r"^= +(.*)", re.MULTILINE)
_TEX_COMMAND = re.compile(r"\\[A-Za-z]{2}|[_^]\{")


def read_asciidoc(data: bytes) -> Document:
    transcript, stash = Transcript(), Stash()
    source = _stashed(tidied(decoded(data)), stash, transcript)
    try:
        title = write_tree(parsed(source, "asciidoc", time.monotonic()), transcript, stash)
    except PandocError as error:
        transcript.warn(f"The formulas were read, but the prose only as plain text. {error}")
        write_paragraphs(source, stash, transcript)
        title = heading[1] if (heading := _TITLE.search(source)) and Stash.OPEN not in heading[1] else ""
    return transcript.document("asciidoc", title)


def _stashed(source: str, stash: Stash, transcript: Transcript) -> str:
    stem = ""

    def replacement(match: re.Match[str]) -> str:
        nonlocal stem
        if match["notation"] is not None:
            stem = "latexmath" if match["notation"] in ("latexmath", "latex", "tex") else "asciimath"
        elif match["included"]:
            transcript.warn(f"The document takes in another file, {match['included'][:80]}, which was not read.")
        elif name := match["style"] or match["macro"]:
            written = match["block"] or match["paragraph"] or (match["inline"] or "").replace(r"\]", "]")
            # A chapter leaves the notation to the file that includes it.
            notation = name if name != "stem" else stem or ("latexmath" if _TEX_COMMAND.search(written) else "")
            math = _math(written.strip(), notation, transcript)
            mark = stash.mark(replace(math, display=math.display or bool(match["style"]))) if math else "…"
            return f"\n{mark}\n" if match["style"] else mark
        return match[0] if match[0].startswith("`+") else ""

    return _PART.sub(replacement, source)


def _math(written: str, notation: str, transcript: Transcript) -> Math | None:
    if notation == "latexmath" or (_TEX_COMMAND.search(written) and "\\" in written):
        return Math(span.tex, span.display) if (span := whole_span(written)) else Math(written, False)
    try:
        rows = [to_tex(read_asciimath(row))[0] for row in re.split(r"\n\s*\n| \\\n", written)]
    except UnreadableMathError as error:
        transcript.warn(f"Left out a formula with {error}.")
        return None
    return Math(r" \\ ".join(rows), False, confidence=REBUILT)
