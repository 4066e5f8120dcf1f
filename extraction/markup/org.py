"""Org, whose outline comes from orgparse. Its formulas are between TeX's own delimiters."""

import re

import orgparse

from extraction.boxes import box_kind
from extraction.document import Document
from extraction.errors import ExtractionError
from extraction.text.fences import hidden
from extraction.text.markdown_math import stashed
from extraction.text.plain import write_paragraphs
from extraction.text.source import Math, Stash, decoded, tidied
from extraction.text.transcript import Transcript

_FLAGS = re.MULTILINE | re.IGNORECASE
_UNREAD = re.compile(
    r"^[ \t]*+(?:#\+begin_(src|example|comment|export(?= html))\b(?s:.*?)(?:^[ \t]*+#\+end_\1.*|\Z)|[#:](?: .*)?$)",
    _FLAGS,
)
_KEYWORD = re.compile(r"^[ \t]*+#\+(\w+):[ \t]*(.*)\n?", _FLAGS)
_BLOCK = re.compile(r"^[ \t]*+#\+(begin|end)_(\w+).*", _FLAGS)
_CODE = re.compile(r"(?<![^\s(])([=~])[^\s=~\\][^\n=~]{0,200}(?<!\s)\1(?![^\s.,;:)])")
_LINK = re.compile(r"\[\[(?:[^\[\]\n]{1,500}\]\[)?([^\[\]\n]{1,500})\]\]")
_EMPHASIS = re.compile(r"(?<![^\s(])([*/=~])(?!\s)([^\n*/=~]{1,200})(?<!\s)\1(?![^\s.,;:)])")


def read_org(data: bytes) -> Document:
    transcript, stash, title = Transcript(), Stash(), ""
    source = _UNREAD.sub("", tidied(decoded(data)))
    for keyword, value in _KEYWORD.findall(source):
        if keyword.lower().startswith("latex_header") and re.match(r"\\(?:new|renew|def|Declare|provide|let)", value):
            transcript.formula(Math(value, False))
        elif keyword.lower() in ("include", "setupfile"):
            transcript.warn(f"The document takes in another file, {value[:80]}, which was not read.")
        elif keyword.lower() == "title":
            title = title or value
    source = _KEYWORD.sub("", source)
    source = stashed(source, _CODE.sub(_hidden_code, source), stash)
    try:
        outline = orgparse.loads(source)
    except ValueError as error:
        raise ExtractionError(f"The Org file has a date or a time that is not sound: {error}.") from error
    _write(outline.get_body(format="raw"), stash, transcript)
    for node in outline[1:]:
        transcript.start_heading(min(node.level, 6))
        _write(node.get_heading(format="raw"), stash, transcript)
        transcript.end_heading()
        _write(node.get_body(format="raw"), stash, transcript)
    return transcript.document("org", title)


def _hidden_code(code: re.Match[str]) -> str:
    """From the = of one formula to that of the next is no code."""
    return code[0] if code[1] == "=" and re.search(r"\$\s|\s\$|\\[)(]", code[0]) else hidden(code[0])


def _write(text: str, stash: Stash, transcript: Transcript) -> None:
    first, *rest = _BLOCK.split(_EMPHASIS.sub(r"\2", _LINK.sub(r"\1", text)))
    write_paragraphs(first, stash, transcript)
    for edge, name, body in zip(rest[::3], rest[1::3], rest[2::3], strict=True):
        if edge.lower() == "begin":
            transcript.start_box(box_kind(name))
        else:
            transcript.end_box()
        write_paragraphs(body, stash, transcript)
