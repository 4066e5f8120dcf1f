"""Plain text, with formulas between TeX's delimiters."""

import re

from extraction.document import Document
from extraction.tex.yen import with_backslashes
from extraction.text.fences import without_code
from extraction.text.markdown_math import stashed
from extraction.text.pasted import without_spelled_out
from extraction.text.source import Stash, decoded, tidied
from extraction.text.transcript import Transcript

_UNDERLINED = re.compile(r"^(?:[=~-]{3,}\n)?(\S[^\n]{0,119})\n([=~-])\2{2,}[ \t]*$", re.MULTILINE)
_BLANK_LINES = re.compile(r"\n\s*\n")
_TITLE = re.compile(r"\s*([^\n$\\]{0,99}[^\s$\\.,:;。、])[ \t]*\n[ \t]*\n")


def read_plain(data: bytes) -> Document:
    """The title is a short first line that stands alone, or else the first underlined heading."""
    text = tidied(decoded(data)).lstrip()
    transcript = Transcript()
    write_plain(text, transcript)
    title = _TITLE.match(text)
    return transcript.document("text", title[1] if title else "")


def write_plain(text: str, transcript: Transcript) -> None:
    stash, text = Stash(), without_spelled_out(with_backslashes(text))
    first, *rest = _UNDERLINED.split(stashed(text, without_code(text, tex_quotes=True), stash))
    write_paragraphs(first, stash, transcript)
    for heading, underline, body in zip(rest[::3], rest[1::3], rest[2::3], strict=True):
        transcript.start_heading(1 + "=-~".index(underline))
        write_paragraphs(heading, stash, transcript)
        transcript.end_heading()
        write_paragraphs(body, stash, transcript)


def write_paragraphs(text: str, stash: Stash, transcript: Transcript) -> None:
    for paragraph in _BLANK_LINES.split(text):
        for part in stash.split(paragraph):
            transcript.add(part)
        transcript.end_paragraph()
