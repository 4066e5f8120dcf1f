"""Macros as LaTeX keeps them: a definition ends with its group, and text is not mathematics."""

import re
from dataclasses import dataclass, field
from itertools import pairwise

from extraction.tex import vocabulary as words
from extraction.tex.conditionals import Branches
from extraction.tex.definitions import DEFINERS
from extraction.tex.delimiters import ENVIRONMENTS
from extraction.tex.expansions import DOUBT, Final, Macro, Meaning
from extraction.tex.known import STANDARD
from extraction.tex.macros import Macros, doubted
from extraction.tex.tokens import Cursor, is_word_command

_END = "\\ end of environment"  # no source can spell this token
_MATH_ENVIRONMENT = re.compile(rf"(?:{ENVIRONMENTS})\*?")
_OPENERS = {"}": "{", r"\egroup": "{", r"\endgroup": r"\begingroup", r"\)": r"\(", r"\]": r"\["}
_TEXT = words.TEXT_FONTS.keys() | words.commands("intertext shortintertext fbox tag")
# The reader knows what these mean. A class's own version says only how they look.
_STRUCTURE = re.compile(
    r"\\(?:part|chapter|(?:sub)*(?:section|paragraph)|title|maketitle|author|date|thanks|and|item|label|(?:eq|page)?ref"
    r"|cite[a-z]*|footnote|caption|emph|em|par|appendix|newtheorem|nonumber|notag|tag|IEEE\w+|[][()\\]|text[a-z]{2}"
    r"|input|include|usepackage|RequirePackage|(?:re)?newcommand|begin|end|(?:end)?(?:equation|eqnarray)|bibliography"
    rf"|(?:begin|end)\{{(?:{ENVIRONMENTS}|document|abstract|proof|figure|table|frame|itemize|enumerate|subequations)\*?\}})"
)
_LOOKS = words.STYLE_SWITCHES | words.SPACING | words.FONT_SWITCHES.keys()
_DEEPEST_STRAY = 8


@dataclass(slots=True)
class _Group:
    """`replaced` has what each name meant outside. Braces that may only hold an argument are `is_doubtful`."""

    opener: str
    is_math: bool
    is_doubtful: bool = False
    replaced: dict[str, Meaning | None] = field(default_factory=dict)


class ScopedMacros(Macros):
    followed = frozenset({"$", r"\bgroup", *_OPENERS, *_OPENERS.values()})

    def __init__(self) -> None:
        super().__init__()
        self.primitives = {**self.primitives, _END: lambda *_: self._close(r"\begin")}
        self.branches = Branches()
        self.in_style = self.in_preamble = False
        self._groups = [_Group("", False)]
        self._saving: dict[str, list[_Group]] = {}

    def learn(self, name: str, meaning: Meaning) -> None:
        internals = _internals(meaning)
        if (self.in_style or internals) and (name in _LOOKS or _STRUCTURE.fullmatch(name)):
            self.is_global = False
            return
        group = self._groups[-1]
        if self.is_global:
            for each in self._saving.pop(name, ()):
                each.replaced.pop(name, None)
        elif group.is_doubtful:
            meaning = doubted(meaning)
        elif group.opener and name not in group.replaced:
            group.replaced[name] = self._defined.get(name)
            self._saving.setdefault(name, []).append(group)
        super().learn(name, meaning)

    def apply(self, meaning: Meaning, name: str, cursor: Cursor) -> None:
        """A macro that rests on LaTeX's internals is left as it is, since half an expansion would be wrong."""
        if all(self.meaning(each) or each in self.primitives for each in _internals(meaning)):
            super().apply(meaning, name, cursor)
        else:
            cursor.push([Final(name)] if name in STANDARD else [DOUBT, Final(name)])

    def environment(self, edge: str, name: str, cursor: Cursor) -> None:
        if name == "document":
            self.in_preamble = False
        elif edge == r"\begin":
            self._open(edge, self.is_math or _MATH_ENVIRONMENT.fullmatch(name) is not None)
        else:
            cursor.push([_END])
        super().environment(edge, name, cursor)

    def follow(self, output: list[str], cursor: Cursor) -> None:
        token = output[-1]
        if token == "$":
            if self._groups[-1].opener != "$" and cursor.pending[-1:] == ["$"]:
                output.append(cursor.take())
                token = "$$"
            if self._groups[-1].opener == token:
                self._close(token)
            else:
                self._open(token, True)
        elif token in _OPENERS:
            self._close(_OPENERS[token])
        elif token in ("{", r"\bgroup"):
            before = next((each for each in output[-2:-4:-1] if each != " "), "")
            is_math = before == r"\ensuremath" or (self.is_math and before not in _TEXT)
            is_argument = is_word_command(before) or before in ("}", "]", ">")
            self._open("{", is_math, is_doubtful=is_argument and (self.in_preamble or self.in_style))
        else:
            self._open(token, self.is_math or token != r"\begingroup")

    def end_paragraph(self) -> None:
        """No formula outlasts it, whatever a stray dollar sign says."""
        while self._groups[-1].opener == "$":
            self._close("$")

    @property
    def depth(self) -> int:
        return len(self._groups)

    def leave_open(self, depth: int) -> None:
        """Forget the groups that a style file seemed not to close, and keep what it defined in them."""
        del self._groups[depth:]
        self.is_math = self._groups[-1].is_math

    def _open(self, opener: str, is_math: bool, *, is_doubtful: bool = False) -> None:
        self._groups.append(_Group(opener, is_math, is_doubtful))
        self.is_math = is_math

    def _close(self, opener: str) -> None:
        if all(group.opener != opener for group in self._groups[-_DEEPEST_STRAY:]):
            return
        while True:
            group = self._groups.pop()
            for name, meaning in group.replaced.items():
                if meaning is None:
                    self._defined.pop(name, None)
                else:
                    self._defined[name] = meaning
            if group.opener == opener:
                break
        self.is_math = self._groups[-1].is_math


def _internals(meaning: Meaning) -> list[str]:
    """The commands with an @ that a macro uses and does not define for itself."""
    if not isinstance(meaning, Macro) or "@" not in "".join(meaning.body):
        return []
    own = {token for before, token in pairwise(meaning.body) if before in DEFINERS} | {r"\@empty", r"\@undefined"}
    return [token for token in meaning.body if len(token) > 1 and "@" in token and token not in own]
