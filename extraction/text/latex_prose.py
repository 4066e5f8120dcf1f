"""The prose of a LaTeX document: its words, headings, emphasis and theorems."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import chain

from extraction.boxes import box_kind
from extraction.document import BoxKind
from extraction.tex.expansions import DOUBT
from extraction.tex.prose import TEXT_ACCENTS, TEXT_SYMBOLS, accented
from extraction.tex.tokens import Cursor, is_word_command, join
from extraction.tex.vocabulary import SPACING, UNSEEN_LENGTH, commands
from extraction.text.source import Math, Stash
from extraction.text.transcript import Transcript

_HEADINGS = {
    "\\" + name: level
    for level, names in enumerate(("part chapter", "section", "subsection frametitle", "subsubsection", "paragraph"), 1)
    for name in names.split()
}
_EMPHASES = commands("emph textbf textit textsl underline alert textgt")
_EMPHASIS_SWITCHES = commands("em bf it sl bfseries itshape gt")
_REFERENCES = commands("ref eqref cref Cref autoref")
# Commands, by how many of their arguments are not prose.
_UNPRINTED = {
    **dict.fromkeys(
        commands(
            "label index cite citep citet nocite pageref includegraphics usepackage documentclass vspace hspace color "
            "textcolor colorbox bibliography bibliographystyle pagestyle thispagestyle author date thanks theoremstyle "
            "hypersetup usetheme parbox scalebox raisebox cline stepcounter phantom pagenumbering hyperlink lstset"
        ),
        1,
    ),
    **dict.fromkeys(
        commands("setlength addtolength setcounter addtocounter numberwithin multicolumn rule resizebox"), 2
    ),
    **dict.fromkeys(commands("definecolor addcontentsline"), 3),
}
# Chemistry and quantities, by their number of arguments.
_TYPESET_AS_MATH = {
    command: count
    for count, names in enumerate(("ce si unit ang", "SI qty", "SIrange qtyrange"), 1)
    for command in commands(names)
}
_WITH_LAYOUT = dict.fromkeys(("tabular", "longtable", "minipage", "multicols", "column"), 1) | {
    "tabularx": 2,
    "wrapfigure": 2,
}
_SHORT_KINDS: dict[str, BoxKind] = {
    "lem": "theorem",
    "cor": "theorem",
    "dfn": "definition",
    "rem": "remark",
    "pf": "proof",
}
_LIGATURES = {"---": "—", "--": "–", "``": "“", "''": "”", "`": "‘"}
_LIGATURE = re.compile("|".join(_LIGATURES))
_END_HEADING = "\\ end heading"  # no source can spell this token


@dataclass(slots=True)
class _Scope:
    """A group, or the environment called `name`."""

    emphasised: bool
    name: str = ""


class ProseWriter:
    def __init__(self, transcript: Transcript, stash: Stash, labels: Mapping[str, str]) -> None:
        self.title = ""
        self._transcript, self._stash, self._labels = transcript, stash, labels
        self._cursor = Cursor([])
        self._scopes = [_Scope(False)]
        self._theorems: dict[str, str] = {}
        self._run: list[str] = []
        self._in_preamble = self._in_item = False

    def write(self, tokens: list[str]) -> None:
        self._cursor = Cursor(tokens)
        self._in_preamble = r"\begin{document}" in "".join(tokens)
        while token := self._cursor.take():
            if token == "{":
                self._scopes.append(_Scope(self._scopes[-1].emphasised))
            elif token == "}":
                self._end_group()
            elif token in SPACING or token == "&":
                self._run.append(" ")
            elif len(token) == 1:
                self._run.append(token)
            else:
                self._command(token)
        self._flush()

    def _flush(self) -> None:
        if self._run and not self._in_preamble:
            for part in self._stash.split(_typeset("".join(self._run).replace(DOUBT, ""))):
                self._transcript.add(part, emphasised=self._scopes[-1].emphasised)
        self._run = []

    def _end_paragraph(self) -> None:
        self._flush()
        self._transcript.end_paragraph(is_item=self._in_item)
        self._in_item = False

    def _end_group(self) -> None:
        if len(self._scopes) > 1 and not self._scopes[-1].name:
            if self._scopes[-1].emphasised != self._scopes[-2].emphasised:
                self._flush()
            self._scopes.pop()

    def _command(self, command: str) -> None:
        cursor = self._cursor
        if command in TEXT_ACCENTS:
            self._run.append(accented(command, cursor))
        elif command in TEXT_SYMBOLS or command[1:] in ("%", "$", "&", "#", "_", "{", "}"):
            self._run.append(TEXT_SYMBOLS.get(command, command[1:]))
        elif command in _EMPHASIS_SWITCHES or (command in _EMPHASES and cursor.accept("{")):
            self._flush()
            self._scopes += [_Scope(True)] if command in _EMPHASES else []
            self._scopes[-1].emphasised = True
        elif command in _UNPRINTED:
            self._skip_arguments(_UNPRINTED[command])
        elif command in UNSEEN_LENGTH:
            cursor.dimension()
        elif command in _REFERENCES:
            number = self._labels.get(cursor.word(), "")
            self._run.append(f"({number})" if number and command == r"\eqref" else number)
        elif command == r"\ensuremath":
            self._run.append(self._stash.mark(Math(join(cursor.argument()), False)))
        elif command in _TYPESET_AS_MATH and cursor.peek() in ("{", "["):
            self._optional()
            groups = [["{", *cursor.argument(), "}"] for _ in range(_TYPESET_AS_MATH[command])]
            self._run.append(self._stash.mark(Math(join([command, *chain(*groups)]), False)))
        elif command in ("\\\\", r"\newline", r"\footnote"):
            cursor.row_gap()
            self._run.append(" ")
        else:
            self._structure(command)

    def _structure(self, command: str) -> None:
        cursor = self._cursor
        if command in _HEADINGS:
            self._skip_arguments(0)
            self._heading(_HEADINGS[command])
        elif command == _END_HEADING:
            self._flush()
            self._transcript.end_heading()
        elif command in (r"\par", r"\item"):
            self._end_paragraph()
            self._in_item = command == r"\item"
            if self._in_item and (term := self._optional()):
                cursor.push([r"\textbf", "{", *term, "}", " "])
        elif command == r"\begin":
            self._begin(cursor.word())
        elif command == r"\end":
            cursor.argument()
            self._end()
        elif command == r"\title":
            self._skip_arguments(0)
            self.title = self.title or self._plain(cursor.argument())
        elif command == r"\newtheorem":
            cursor.accept("*")
            name, _ = cursor.word(), cursor.optional()
            self._theorems[name], _ = self._plain(cursor.argument()), cursor.optional()
        elif command in (r"\input", r"\include"):
            name = cursor.word() if cursor.peek() == "{" else "".join(cursor.until(" "))
            self._transcript.warn(f"The document takes in another file, {name[:80]}, which was not read.")
        elif is_word_command(command) and cursor.peek() == "{":
            self._unknown_command()

    def _unknown_command(self) -> None:
        """Its first argument is most often prose, and the others addresses or keys, unless they hold a sentence."""
        cursor = self._cursor
        first = cursor.short_argument()
        second = cursor.short_argument() if first is not None and cursor.pending[-1:] == ["{"] else None
        if second and (" " in second or Stash.OPEN in second):
            cursor.push([" ", "{", *second, "}"])
        if first is not None:
            cursor.push(["{", *first, "}"])

    def _optional(self) -> list[str] | None:
        return self._cursor.short_argument("[", "]")

    def _skip_arguments(self, count: int) -> None:
        self._cursor.accept("*")
        if self._cursor.pending[-1:] == ["<"]:  # the slides of a beamer frame on which it shows
            self._cursor.short_argument("<", ">")
        while self._optional() is not None:
            pass
        for _ in range(count):
            self._cursor.argument()

    def _heading(self, level: int) -> None:
        if (title := self._cursor.short_argument()) is not None:
            self._end_paragraph()
            self._transcript.start_heading(level)
            self._cursor.push(["{", *title, "}", _END_HEADING])

    def _begin(self, name: str) -> None:
        self._end_paragraph()
        self._in_preamble = self._in_preamble and name != "document"
        self._scopes.append(_Scope(False, name or "?"))
        name = name.rstrip("*")
        label = self._theorems.get(name, "")
        kind = box_kind(label) or box_kind(name) or _SHORT_KINDS.get(name)
        if kind or label:
            note = self._optional()
            heading = [*(label or str(kind).title()), *([" ", "(", *note, ")"] if note else [])]
            self._cursor.push([r"\textbf", "{", *heading, "}", ".", " "])
        else:
            self._skip_arguments(_WITH_LAYOUT.get(name, 0))
        if name.endswith("block") and (title := self._cursor.short_argument()):
            kind = box_kind(self._plain(title))
            self._cursor.push([r"\textbf", "{", *title, "}", r"\par"])
        self._transcript.start_box(kind)
        if name == "frame":
            self._heading(_HEADINGS[r"\frametitle"])

    def _end(self) -> None:
        self._end_paragraph()
        while len(self._scopes) > 1:
            if self._scopes.pop().name:
                self._transcript.end_box()
                break

    def _plain(self, tokens: list[str]) -> str:
        """The words of a title, with its formulas as written."""
        cursor, letters = Cursor(tokens), []
        while token := cursor.take():
            if token in TEXT_ACCENTS:
                letters.append(accented(token, cursor))
            elif token in _UNPRINTED or token == r"\footnote":
                cursor.argument()
            elif token in SPACING or token == "\\\\":
                cursor.row_gap()
                letters.append(" ")
            elif token in TEXT_SYMBOLS or not (is_word_command(token) or token in ("{", "}")):
                letters.append(TEXT_SYMBOLS.get(token, token[-1]))
        parts = self._stash.split(_typeset("".join(letters)))
        return "".join(part if isinstance(part, str) else part.tex for part in parts).strip()


def _typeset(text: str) -> str:
    return _LIGATURE.sub(lambda match: _LIGATURES[match[0]], text)
