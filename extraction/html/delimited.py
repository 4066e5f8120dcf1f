"""Formulas typed into a page's text between delimiters, and the damage that Markdown does to them."""

import re
from collections.abc import Iterator

from extraction.html import pieces
from extraction.html.asciimath import read_asciimath
from extraction.html.config import Config, Delimiter
from extraction.html.mathml import UnreadableMathError, to_tex
from extraction.html.pieces import REBUILT, Found, Piece, Skipped, unmarked
from extraction.tex.delimiters import split_math

# The short codes of blog and forum software, left in the text for a script or never expanded.
_SHORT_CODES = (
    Delimiter("$latex ", "$", display=False),
    Delimiter("[tex:", "]", display=False),
    *(Delimiter(f"[{name}]", f"[/{name}]", display=False) for name in ("latex", "math", "katex", "itex", "tex")),
)
_SHORT_CODE_OPTIONS = re.compile(r"(?:&(?:s|bg|fg)=-?\w+)+\s*$")
_STRESS = re.compile(f"[{pieces.STRESS}{pieces.STRESS_END}]")
_SUBSCRIPT = re.compile(r"[{\\]|[A-Za-z0-9](?![a-z]{2})")
_SIGN_OF_TEX = re.compile(r"[\\^_{=<>+|()≤≥]")
_PROSE = re.compile(r"[A-Za-z]{2,}\s+[A-Za-z]{2,}|[A-Za-z]{4}|[ぁ-ヿ]|^\s|\s$|[-/,]$")
_SWALLOWED_ROW_END = re.compile(r"(?<!\\)\\(?=[ \t]*\n)")
_HAS_ROWS = re.compile(r"\\begin\{(?:align|eqnarray|split|gather|cases|array|[pbBvV]?matrix)")
_TYPOGRAPHY = str.maketrans({"’": "'", "‘": "'", "”": "''", "\xa0": " ", pieces.MATH: "", pieces.MATH_END: ""})
_DAMAGED = "TeX that Markdown or an editor has damaged"


def split_text(text: str, config: Config) -> Iterator[Piece]:
    """Marked text as prose and formulas."""
    if not (config.delimiters or config.reads_asciimath or "$" in text or "\\" in text or "[" in text):
        yield text
        return
    delimiters = [each for each in (*config.delimiters, *_SHORT_CODES) if each.opener in text and each.closer in text]
    for part in _split_custom(text, sorted(delimiters, key=lambda each: -len(each.opener))):
        if not isinstance(part, str):
            yield part
            continue
        for span in split_math(part):
            if isinstance(span, str):
                yield from _asciimath(span) if config.reads_asciimath else [span.replace(r"\$", "$")]
            elif part[span.start] == "$" and not (span.display or config.declares_dollars or _is_tex(span.tex)):
                yield part[span.start : span.end]
            else:
                yield restored(span.tex, span.display)


def _split_custom(text: str, delimiters: list[Delimiter]) -> Iterator[Piece]:
    by_opener = {delimiter.opener: delimiter for delimiter in delimiters}
    position = 0
    for opener in re.finditer("|".join(map(re.escape, by_opener)), text) if by_opener else ():
        if opener.start() < position or opener[0] not in by_opener:
            continue
        delimiter = by_opener[opener[0]]
        end = text.find(delimiter.closer, opener.end())
        while end > 0 and delimiter.closer == "]" and text[end - 1] == "\\":
            end = text.find("]", end + 1)
        if end < 0:
            del by_opener[opener[0]]
            continue
        yield text[position : opener.start()]
        tex = _SHORT_CODE_OPTIONS.sub("", text[opener.end() : end])
        yield restored(re.sub(r"(?<!\\)\\([][])", r"\1", tex) if delimiter.closer == "]" else tex, delimiter.display)
        position = end + len(delimiter.closer)
    yield text[position:]


def _asciimath(text: str) -> Iterator[Piece]:
    for index, part in enumerate(re.split(r"`([^`]+)`", text)):
        try:
            yield (
                Found(to_tex(read_asciimath(unmarked(part)))[0], confidence=REBUILT, is_authored=False)
                if index % 2
                else part
            )
        except UnreadableMathError:
            yield part


def _is_tex(tex: str) -> bool:
    """On a page that never says that it uses dollars, what lies between two must look like a formula."""
    tex = unmarked(tex)
    return "\\" in tex or not _PROSE.search(tex) or bool(_SIGN_OF_TEX.search(tex) and tex == tex.strip())


def restored(marked: str, display: bool) -> Found | Skipped:
    """The TeX that the author typed, before Markdown made emphasis of its _ and * or halved its \\\\."""
    tex, confidence = marked.replace(pieces.BREAK + "\n", "\n").replace(pieces.BREAK, "\n"), 1.0
    if not tex.isascii():
        tex = tex.translate(_TYPOGRAPHY)
        tex = tex if r"\text" in tex else tex.replace("–", "-")
        if pieces.MARK.search(tex):
            tex, confidence = _STRESS.sub(_emphasis_sign, tex), pieces.INFERRED
            tex = tex.replace(pieces.SUP, "^").replace(pieces.SUP_END, "") if _is_one_superscript(tex) else tex
            if pieces.MARK.search(tex):
                return Skipped(_DAMAGED)
    if _HAS_ROWS.search(tex) and "\\\\" not in tex and _SWALLOWED_ROW_END.search(tex):
        tex, confidence = _SWALLOWED_ROW_END.sub(r"\\\\", tex), pieces.INFERRED
    return Found(tex, display, confidence=confidence)


def _is_one_superscript(tex: str) -> bool:
    """Whether Markdown's own ^ made each superscript, as it does of x^2."""
    return pieces.SUP in tex and not re.search(f"{pieces.SUP}(?![{{\\\\]|.{pieces.SUP_END})", tex)


def _emphasis_sign(mark: re.Match[str]) -> str:
    """The sign that stood where emphasis now starts or ends; the mark itself if that cannot be told."""
    before, after = mark.string[max(mark.start() - 12, 0) : mark.start()], mark.string[mark.end() : mark.end() + 3]
    if before.endswith(("^", "^{")) or after.startswith("}"):
        return "*"
    follows_base = before[-1:].isalpha() or before.endswith(("}", ")", "]", "|", "'"))
    return "_" if after.startswith("{") or (follows_base and _SUBSCRIPT.match(after)) else mark[0]
