"""Typst, through pandoc. What a file takes from packages and other files is stood in for, or left out."""

import re
import time

from extraction.document import Document
from extraction.markup.pandoc import UNKNOWN, PandocError, Tree, parsed, write_tree
from extraction.text.source import Stash, decoded, tidied
from extraction.text.transcript import Transcript

_IMPORT = re.compile(r'^[ \t]*#(?:import|include) +"([^"\n]*)"(?:[^\n(]*\([^()]*\)|.*)', re.MULTILINE)
_UNDEFINED = re.compile(r'Identifier "([\w-]+)" not found')
_PLACE = re.compile(r"\(line (\d+), column (\d+)\)")
_CODE_OR_MATH = re.compile(r"\\.|```.*?```|`[^`]*`|//[^\n]*|(?P<math>\$(?:\\.|[^$\\])*+\$)", re.DOTALL)
_BRACKET = re.compile(r'\\.|"(?:\\.|[^"\\\n])*"|[(){}\[\]\n]')
_MOST_RUNS = 60


def read_typst(data: bytes) -> Document:
    transcript, source = Transcript(), tidied(decoded(data))
    for name in _IMPORT.findall(source):
        transcript.warn(f"The document takes in {name[:80]}, which was not read.")
    tree = _parsed(_IMPORT.sub("", source), transcript)
    return transcript.document("typst", write_tree(tree, transcript, Stash()))


def _parsed(source: str, transcript: Transcript) -> Tree:
    """Pandoc stops at the first thing that it cannot evaluate, so each is mended in turn."""
    started, stand_ins = time.monotonic(), dict[str, str]()
    for _ in range(_MOST_RUNS):
        try:
            return parsed("".join(stand_ins.values()) + "\n" + source, "typst", started)
        except PandocError as error:
            name, place = _UNDEFINED.search(error.report), _PLACE.search(error.report)
            if name and name[1] not in stand_ins:
                stand_ins[name[1]] = _stand_in(name[1], source)
                continue
            # The stand-ins take up the first line.
            if place is None or (mended := _without(source, int(place[1]) - 1, int(place[2]))) == source:
                raise
            transcript.warn("Left out the formulas and the code that pandoc cannot evaluate.")
            source = mended
    raise PandocError(f"Pandoc cannot evaluate the file: more than {_MOST_RUNS} things in it are unknown.")


def _stand_in(name: str, source: str) -> str:
    """In a formula, a mark by which it is left out; elsewhere, a function that shows the content that it is given."""
    maths = " ".join(match["math"] or "" for match in _CODE_OR_MATH.finditer(source))
    if re.search(rf"(?<![A-Za-z]){re.escape(name)}(?![A-Za-z])", maths):
        return f'#let {name} = [#"{UNKNOWN}"];'
    return f'#let {name}(..given) = [#"{UNKNOWN}"#given.pos().filter(each => type(each) == content).join()];'


def _without(source: str, line: int, column: int) -> str:
    """Without the formula or the piece of code at a place."""
    lines = source.split("\n")
    place = sum(len(each) + 1 for each in lines[: max(line - 1, 0)]) + column - 1
    for match in _CODE_OR_MATH.finditer(source):
        if match["math"] and match.start() <= place < match.end():
            return f"{source[: match.start()]}[…]{source[match.end() :]}"
    if line < 1 or (start := source.rfind("#", 0, place + 1)) < 0:
        return source
    depth = 0
    for bracket in _BRACKET.finditer(source + "\n", start):
        depth += (bracket[0] in ("(", "{", "[")) - (bracket[0] in (")", "}", "]"))
        if depth < 0 or (depth == 0 and bracket[0] == "\n"):
            return source[:start] + source[bracket.start() :]
    return source
