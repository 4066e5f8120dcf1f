"""The source of a LaTeX document as one text: with its files taken in, and its macros expanded."""

import posixpath
import re
from collections.abc import Callable, Iterator

from extraction import limits
from extraction.archive import Opener, inner_path
from extraction.errors import ExtractionError
from extraction.tex.choices import choice
from extraction.tex.expansions import DOUBT, Final, Macro
from extraction.tex.macros import MacroBudgetError, Macros
from extraction.tex.physics import PHYSICS, PHYSICS_ONLY
from extraction.tex.tokens import Cursor, is_word_command, join, tokenize
from extraction.tex.units import UNITS
from extraction.tex.vocabulary import commands
from extraction.tex.yen import with_backslashes
from extraction.text.latex_scopes import ScopedMacros
from extraction.text.source import decoded, tidied, unwrapped

_UNREAD = re.compile(
    r"""
      \\begin\ ?\{(?P<name>(?:[vV]erbatim|lstlisting|minted|comment|alltt|filecontents|(?:tikz|ps|pgf)?picture
                             |thebibliography)\*?)\} .*? (?:\\end\ ?\{(?P=name)\}|\Z)
    | \\(?:verb\*?|lstinline)(?P<mark>[^A-Za-z\s{\[]) [^\n]{0,300}? (?P=mark)
    | \\(?:url|href|lstinline|mintinline\{\w{1,30}\})\{[^{}\n]{0,500}\}
    | (?:\\end\{document\}(?<=\n.{14})|\\endinput(?<=\n.{9})(?=[ \t]*\n|\Z)) .*
    | (?P<kept>\\.)
    | %[^\n]*(?:\n(?![ \t]*\n)[ \t]*)?
    """,
    re.VERBOSE | re.DOTALL,
)
_BLANK_LINES = re.compile(r"\n\s*\n")
_BODY = re.compile(r"\\begin\s*\{document\}")
_THEOREM = re.compile(r"\\newtheorem\*?\{[^{}]{1,99}\}(?:\[\w{1,99}\])?\{[^{}]{1,99}\}")
_GAP = "\ufdd2"  # where something unread stood: it keeps a command apart from the letters after it
_LONGEST_DEFINITION = 5_000  # tokens; a brace that stays open longer is a mistake
_PICTURES = (".pgf", ".tikz", ".pdf_tex", ".eps_tex", ".pdf_t", ".pstex_t", ".bbl")
# A copy of one of these says nothing that is not built in, and says it in TeX's internals.
_BUILT_IN = re.compile(r"ams[a-z]+|mathtools|bm|physics|siunitx|mhchem|cases|empheq|ifthen|etoolbox|IEEEtran[a-z]*")
_OFTEN_OWN = (PHYSICS.keys() | UNITS.keys()) - commands("abs norm")


def expanded(data: bytes, path: str, opener: Opener) -> tuple[str, list[str]]:
    """The text, and warnings. `opener` gives the other files of the project in which the source is at `path`."""
    source = _Source(path, opener)
    text = source.read(_readable(data))
    return text, source.warnings


def _readable(data: bytes) -> str:
    return _UNREAD.sub(lambda match: match["kept"] or _GAP, with_backslashes(tidied(decoded(data))))


class _Source:
    def __init__(self, path: str, opener: Opener) -> None:
        self.warnings: list[str] = []
        self._opener = opener
        self._reading = [path]
        self._bases = [posixpath.dirname(path)]  # the folders from which names are sought
        self._packages: set[str] = set()
        self._options: list[str] = []
        self._class_options: list[str] = []
        self._files = self._size = 0
        self._has_class = self._at_is_letter = False
        self._macros = ScopedMacros()
        actions: dict[str, Callable[[Cursor, str], list[str]]] = {
            "input include subfile subfileinclude InputIfFileExists": self._input,
            "import subimport inputfrom subinputfrom includefrom subincludefrom": self._input,
            "usepackage RequirePackage RequirePackageWithOptions LoadClass LoadClassWithOptions": self._use,
            "documentclass": self._start,
            "pdfstringdefDisableCommands": lambda cursor, _: cursor.argument()[:0],  # only for bookmarks
            "DeclareOption": self._option,
            "ExecuteOptions ProcessOptions": self._process_options,
            "AtBeginDocument AtEndOfPackage AtEndOfClass AtEndPreamble": lambda cursor, _: cursor.argument(),
        }
        by_name = {name: action for names, action in actions.items() for name in commands(names)}

        def act(macros: Macros, cursor: Cursor, name: str) -> None:
            macros.put_back(by_name[name](cursor, name), name, cursor)

        self._macros.primitives = {
            **self._macros.primitives,
            **dict.fromkeys(by_name, act),
            r"\IfFileExists": choice(lambda _, cursor: self._find(self._name(cursor), ("", ".tex")) and True),
            r"\@ifpackageloaded": choice(lambda _, cursor: cursor.word() in self._packages),
        }

    def read(self, source: str) -> str:
        """A paragraph at a time, so that a runaway macro costs only its own."""
        macros, paragraphs = self._macros, []
        outer, macros.branches = macros.branches, macros.branches.inner()
        for tokens in _paragraphs(source):
            try:
                paragraphs.append(join(macros.expand_passage(self._with_internal_names(tokens))))
            except MacroBudgetError as error:
                macros.branches = outer.inner()
                self._warn(f"A paragraph was left out. {error}")
            macros.end_paragraph()
        if macros.branches.is_skipping:
            self._warn("The text after a conditional was left out, as no \\fi ends it.")
        macros.branches = outer
        return "\n\n".join(paragraphs)

    def _warn(self, message: str) -> None:
        if not self._macros.in_style:
            self.warnings.append(message)

    def _with_internal_names(self, tokens: list[str]) -> list[str]:
        """After \\makeatletter, and in a style file, @ is a letter of a command's name."""
        if not self._at_is_letter and r"\makeatletter" not in tokens:
            return tokens
        cursor, named = Cursor(tokens), list[str]()
        while token := cursor.take():
            if token in (r"\makeatletter", r"\makeatother"):
                self._at_is_letter = token == r"\makeatletter" or self._macros.in_style
            elif self._at_is_letter and (token == r"\@" or (is_word_command(token) and cursor.pending[-1:] == ["@"])):
                while cursor and len(token) < 99 and re.fullmatch("[A-Za-z@]", cursor.pending[-1]):
                    token += cursor.take()
                cursor.skip_spaces()
                named += (token, " ")
                continue
            named.append(token)
        return named

    def _name(self, cursor: Cursor) -> str:
        if cursor.peek() == "{":
            tokens = cursor.argument()
        else:
            cursor.skip_spaces()
            tokens = []
            while cursor and cursor.pending[-1] not in (" ", "}") and not (tokens and len(cursor.pending[-1]) > 1):
                tokens.append(cursor.take())
        name = "".join(self._macros.expanded(tokens)).replace(DOUBT, "")
        return re.sub(r'["{}]', "", name.replace(r"\_", "_")).strip()

    def _find(self, name: str, suffixes: tuple[str, ...]) -> tuple[str, bytes] | None:
        """Like TeX, it opens no hidden file."""
        for base in dict.fromkeys((*self._bases[::-1], posixpath.dirname(self._reading[-1]))):
            for suffix in suffixes:
                path = None if "\\" in name else inner_path(base, name + suffix)
                if path and "/." not in "/" + path and (data := self._opener(path)) is not None:
                    return path, data
        return None

    def _take(self, path: str, data: bytes, *, as_style: bool = False) -> str:
        self._files, self._size = self._files + 1, self._size + len(data)
        limits.INPUT_FILES.check(self._files)
        limits.INPUT_DEPTH.check(len(self._reading))
        limits.TEXT_BYTES.check(self._size)
        try:
            source = _readable(data)
        except ExtractionError as error:
            if not as_style:
                raise ExtractionError(f"In {path}: {error}") from error
            source = _readable(data.decode("ascii", "ignore").encode())  # the stray bytes are in its authors' names
        self._reading.append(path)
        try:
            head, *body = _BODY.split(source, maxsplit=1)
            if as_style:
                return self._read_style(head)
            if body and self._has_class:  # a part that can also be typeset alone
                return self._read_style(head) + self.read(body[0])
            return self.read(source)
        finally:
            self._reading.pop()

    def _read_style(self, source: str) -> str:
        """Only its definitions count, and its kinds of theorem."""
        macros = self._macros
        outer, depth = (macros.in_style, self._at_is_letter), macros.depth
        macros.in_style = self._at_is_letter = True
        text = self.read(source)
        macros.in_style, self._at_is_letter = outer
        macros.leave_open(depth)
        return "".join(_THEOREM.findall(text))

    def _input(self, cursor: Cursor, command: str) -> list[str]:
        folder = self._name(cursor) if command.endswith(("import", "from")) else ""
        name = posixpath.join(folder, self._name(cursor))
        if name.endswith(_PICTURES):
            return []
        found = self._find(name, ("",) if name.endswith(".tex") else (".tex", ""))
        if command == r"\InputIfFileExists":
            present, absent = cursor.argument(), cursor.argument()
            return [*present, r"\input", "{", *name, "}"] if found else absent
        if found is None or found[0] in self._reading:
            self._doubt_built_ins()
            return [Final(r"\input"), "{", *name, "}"]
        self._bases += [posixpath.dirname(found[0])] * (command not in (r"\input", r"\include"))
        try:
            text = self._take(*found, as_style=found[0].endswith((".sty", ".cls")))
        finally:
            if command not in (r"\input", r"\include"):
                self._bases.pop()
        gap = " " if command == r"\input" else "\n\n"
        return [Final(f"{gap}{text}{gap}")]

    def _doubt_built_ins(self) -> None:
        """A file that is missing may have given these names a meaning of its own."""
        if self._macros.in_preamble and self._packages.isdisjoint(("physics", "siunitx")):
            for name in _OFTEN_OWN:
                if not self._macros.meaning(name):
                    self._macros.learn(name, Macro((DOUBT, Final(name))))

    def _start(self, cursor: Cursor, command: str) -> list[str]:
        options, name = _listed(cursor.optional()), cursor.word()
        if self._has_class:
            return []
        self._has_class = self._macros.in_preamble = True
        self._class_options = options
        theorems = ""
        if name != "subfiles":
            theorems = self._load(name, ".cls", options)
        elif options and (main := self._find(options[0], ("", ".tex"))):
            self._bases.append(posixpath.dirname(main[0]))
            self._has_class = False
            theorems = self._take(*main, as_style=True)
            self._has_class = True
        return [Final(command), "{", "}", Final(" " + theorems)]

    def _use(self, cursor: Cursor, command: str) -> list[str]:
        options = self._options if command.endswith("Options") else _listed(cursor.optional())
        names = _listed(self._macros.expanded(cursor.argument()))
        suffix = ".cls" if "Class" in command else ".sty"
        return [Final(" " + "".join(self._load(name, suffix, options) for name in names))]

    def _load(self, name: str, suffix: str, options: list[str]) -> str:
        if name + suffix in self._packages:
            return ""
        self._packages |= {name, name + suffix}
        for command, expansion in PHYSICS_ONLY.items() if name == "physics" else ():
            self._macros.learn(command, expansion)
        if _BUILT_IN.fullmatch(name) or (found := self._find(name, (suffix,))) is None:
            return ""
        outer, self._options = self._options, options
        try:
            return self._take(*found, as_style=True)
        finally:
            self._options = outer

    def _option(self, cursor: Cursor, _: str) -> list[str]:
        name = cursor.word()
        self._macros.learn(f"\\option {self._reading[-1]} {name}", Macro(tuple(cursor.argument())))
        return []

    def _process_options(self, cursor: Cursor, command: str) -> list[str]:
        names = _listed(cursor.argument()) if command == r"\ExecuteOptions" else self._class_options + self._options
        tokens = (f"\\option {self._reading[-1]} {name}" for name in dict.fromkeys(names))
        return [token for token in tokens if self._macros.meaning(token)]


def _listed(tokens: list[str] | None) -> list[str]:
    return [name.strip() for name in "".join(tokens or ()).split(",") if name.strip()]


def _paragraphs(source: str) -> Iterator[list[str]]:
    """Paragraphs as tokens. A blank line inside braces, as in a long definition, does not end one."""
    tokens: list[str] = []
    depth = 0
    for paragraph in _BLANK_LINES.split(source):
        more = [token for token in tokenize(unwrapped(paragraph), spaces=True) if token != _GAP]
        tokens += more
        depth += more.count("{") - more.count("}")
        if depth > 0 and len(tokens) < _LONGEST_DEFINITION:
            tokens.append(r"\par")
        else:
            yield tokens
            tokens, depth = [], 0
    if tokens:
        yield tokens
