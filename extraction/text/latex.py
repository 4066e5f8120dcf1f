"""LaTeX source. Macros are expanded first, since they may open an equation or a theorem."""

from extraction.archive import Opener, no_files
from extraction.document import Document
from extraction.tex.delimiters import split_math
from extraction.tex.expansions import DOUBT
from extraction.tex.tokens import tokenize
from extraction.text.latex_numbers import EquationNumbers
from extraction.text.latex_prose import ProseWriter
from extraction.text.latex_source import expanded
from extraction.text.source import Math, Stash
from extraction.text.transcript import Transcript


def read_latex(data: bytes, path: str = "", opener: Opener = no_files) -> Document:
    """`opener` gives the other files of the project in which the source is at `path`."""
    transcript, stash = Transcript(), Stash()
    source, warnings = expanded(data, path, opener)
    for warning in warnings:
        transcript.warn(warning)
    numbers = EquationNumbers()
    parts = []
    for part in split_math(source, prices=False):
        if isinstance(part, str):
            numbers.follow(part)
            parts.append(part)
        else:
            parts.append(stash.mark(Math(part.tex, part.display, numbers.count(part.tex))))
    writer = ProseWriter(transcript, stash, numbers.labels)
    writer.write(tokenize("".join(parts).replace("\n\n", r"\par "), spaces=True))
    return transcript.document("latex", writer.title.replace(DOUBT, ""))
