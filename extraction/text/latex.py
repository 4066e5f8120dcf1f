"""LaTeX source. Macros are expanded first, since they may open an equation or a theorem."""

import re
from collections.abc import Iterator

from extraction.document import Document
from extraction.tex.delimiters import split_math
from extraction.tex.macros import MacroBudgetError, Macros
from extraction.tex.tokens import join, tokenize
from extraction.text.latex_numbers import EquationNumbers
from extraction.text.latex_prose import ProseWriter
from extraction.text.source import Math, Stash, decoded, tidied, unwrapped
from extraction.text.transcript import Transcript

_UNREAD = re.compile(
    r"""
      \\begin\ ?\{(?P<name>(?:[vV]erbatim|lstlisting|minted|comment|alltt|filecontents|tikzpicture|pspicture|picture
                             |thebibliography)\*?)\} .*? (?:\\end\ ?\{(?P=name)\}|\Z)
    | \\(?:verb\*?|lstinline)(?P<mark>[^A-Za-z\s{\[]) [^\n]{0,300}? (?P=mark)
    | \\(?:url|href|lstinline|mintinline\{\w{1,30}\})\{[^{}\n]{0,500}\}
    | \\iffalse\b .*? (?:\\fi\b|\\else\b|\Z)
    | \\end\{document\}(?<=\n.{14}) .*
    | (?P<kept>\\.)
    | %[^\n]*(?:\n(?![ \t]*\n)[ \t]*)?
    """,
    re.VERBOSE | re.DOTALL,
)
_BLANK_LINES = re.compile(r"\n\s*\n")
_PAR = r"\par"
_GAP = "\ufdd2"  # where something unread stood: it keeps a command apart from the letters after it
_LONGEST_DEFINITION = 5_000  # tokens; a brace that stays open longer is a mistake


def read_latex(data: bytes) -> Document:
    transcript, stash = Transcript(), Stash()
    source = _expanded(_without_unread(tidied(decoded(data))), transcript)
    numbers = EquationNumbers()
    parts = []
    for part in split_math(source, prices=False):
        if isinstance(part, str):
            numbers.follow(part)
            parts.append(part)
        else:
            parts.append(stash.mark(Math(part.tex, part.display, numbers.count(part.tex))))
    writer = ProseWriter(transcript, stash, numbers.labels)
    writer.write(tokenize("".join(parts).replace("\n\n", _PAR + " "), spaces=True))
    return transcript.document("latex", writer.title)


def _without_unread(source: str) -> str:
    return _UNREAD.sub(lambda match: match["kept"] or _GAP, source)


def _expanded(source: str, transcript: Transcript) -> str:
    """The source with its macros expanded, a paragraph at a time so that one runaway costs only its own."""
    macros, paragraphs = Macros(), []
    for tokens in _paragraphs(source):
        try:
            paragraphs.append(join(macros.expand_tokens(tokens)))
        except MacroBudgetError as error:
            transcript.warn(f"A paragraph was left out. {error}")
    return "\n\n".join(paragraphs)


def _paragraphs(source: str) -> Iterator[list[str]]:
    """Paragraphs as tokens. A blank line inside braces, as in a long definition, does not end one."""
    tokens: list[str] = []
    depth = 0
    for paragraph in _BLANK_LINES.split(source):
        more = [token for token in tokenize(unwrapped(paragraph), spaces=True) if token != _GAP]
        tokens += more
        depth += more.count("{") - more.count("}")
        if depth > 0 and len(tokens) < _LONGEST_DEFINITION:
            tokens.append(_PAR)
        else:
            yield tokens
            tokens, depth = [], 0
    yield tokens
