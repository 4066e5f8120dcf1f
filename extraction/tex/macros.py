"""Learns an author's macros and expands them, under a budget that no runaway definition can exceed."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace

from extraction.tex.tokens import Cursor, join, tokenize, trimmed

# Budgets count the tokens that expansions read and write. Text with no macros costs nothing.
FORMULA_BUDGET = 50_000
DOCUMENT_BUDGET = 3_000_000

NO_VALUE = r"\NoValue"

Expansion = Callable[[Cursor], list[str]]


class MacroBudgetError(Exception):
    """Macros expand without end, or to far more than any formula holds."""


class Final(str):
    """A token that is not expanded again, so that a macro can wrap the command that it replaces."""

    __slots__ = ()


@dataclass(frozen=True, slots=True)
class _Parameter:
    """`kind` is a letter of xparse (m, o or s), or u for an argument that runs up to `tokens`."""

    kind: str = "m"
    tokens: tuple[str, ...] = ()

    def read(self, cursor: Cursor) -> list[str]:
        if self.kind == "m":
            return cursor.argument()
        if self.kind == "s":
            return [r"\BooleanTrue" if cursor.accept("*") else r"\BooleanFalse"]
        if self.kind == "o":
            given = cursor.optional()
            return list(self.tokens) if given is None else given
        argument = cursor.until(self.tokens[0])
        for token in self.tokens[1:]:
            cursor.accept(token)
        return argument


@dataclass(frozen=True, slots=True)
class Macro:
    body: tuple[str, ...]
    parameters: tuple[_Parameter, ...] = ()
    prefix: tuple[str, ...] = ()

    @classmethod
    def of(cls, body: list[str], arguments: int = 0, default: list[str] | None = None) -> "Macro":
        parameters = [_Parameter()] * min(arguments, 9)
        if parameters and default is not None:
            parameters[0] = _Parameter("o", tuple(default))
        return cls(tuple(body), tuple(parameters))

    def __call__(self, cursor: Cursor) -> list[str]:
        for token in self.prefix:
            cursor.accept(token)
        if not self.parameters and "#" not in self.body:
            return list(self.body)
        arguments = {str(number): parameter.read(cursor) for number, parameter in enumerate(self.parameters, 1)}
        arguments["#"] = ["#"]
        tokens: list[str] = []
        body = iter(self.body)
        for token in body:
            if token != "#":
                tokens.append(token)
            elif len(tokens) > DOCUMENT_BUDGET:
                break
            elif number := next(body, ""):
                tokens += arguments.get(number, ["#", number])
        return tokens


class Macros:
    """The macros of one document. `builtins` are commands that hold until the document redefines them."""

    def __init__(self, builtins: Mapping[str, Expansion] | None = None) -> None:
        self._builtins = builtins or {}
        self._defined: dict[str, Expansion] = {}
        self._spent = 0

    def define(self, name: str, body: str, arguments: int = 0, default: str | None = None) -> None:
        """Define \\name. With a `default`, the first of its arguments is optional."""
        given = None if default is None else tokenize(default, spaces=True)
        self._defined["\\" + name] = Macro.of(tokenize(body, spaces=True), arguments, given)

    def expand(self, tex: str) -> str:
        """Learn and remove the definitions in `tex`, and expand every known macro."""
        return join(self.expand_tokens(tokenize(tex, spaces=True)))

    def expand_tokens(self, tokens: list[str]) -> list[str]:
        defined, builtins = self._defined, self._builtins
        present = set(tokens)
        if (
            present.isdisjoint(_STRUCTURAL)
            and defined.keys().isdisjoint(present)
            and builtins.keys().isdisjoint(present)
        ):
            return tokens
        limit = min(self._spent + FORMULA_BUDGET + 4 * len(tokens), DOCUMENT_BUDGET)
        cursor = Cursor(tokens)
        pending = cursor.pending
        output: list[str] = []
        while pending:
            token = name = pending.pop()
            if len(token) == 1 or type(token) is Final:
                output.append(token)
                continue
            if definer := _DEFINERS.get(token):
                definer(self, cursor, token)
                continue
            if token in (r"\begin", r"\end") and cursor.peek() == "{":
                name = f"{token}{{{cursor.word()}}}"
            expansion = defined.get(name) or builtins.get(name)
            if expansion is None:
                output += (token, *tokenize(name[len(token) :], spaces=True)) if name is not token else (token,)
                continue
            before = len(pending)
            replacement = expansion(cursor)
            self._spent += 1 + before - len(pending) + len(replacement)
            if self._spent > limit:
                self._spent = limit
                raise MacroBudgetError(f"The macro {name} expands without end, or to more than can be shown.")
            cursor.push(replacement)
        return output

    def _learn(self, name: str, macro: Macro) -> None:
        """A macro that programs LaTeX's internals stays unknown, since half an expansion would be a wrong formula."""
        if r"\@" not in macro.body:
            self._defined[name] = macro

    def _new_command(self, cursor: Cursor, definer: str) -> None:
        cursor.accept("*")
        name = _command_name(cursor)
        arguments, default = _count(cursor.optional()), cursor.optional()
        macro = Macro.of(cursor.argument(), arguments, default)
        if definer != r"\providecommand" or name not in self._defined:
            self._learn(name, macro)

    def _document_command(self, cursor: Cursor, _: str) -> None:
        name, specification = _command_name(cursor), Cursor(cursor.argument())
        parameters = []
        while specification:
            letter = specification.word() or specification.take()
            if letter in ("m", "s"):
                parameters.append(_Parameter(letter))
            elif letter in ("o", "O"):
                parameters.append(_Parameter("o", tuple(specification.argument() if letter == "O" else [NO_VALUE])))
        self._defined[name] = Macro(tuple(cursor.argument()), tuple(parameters[:9]))

    def _def(self, cursor: Cursor, _: str) -> None:
        name = _command_name(cursor)
        delimiters: list[list[str]] = [[]]
        while (token := cursor.take()) not in ("{", ""):
            if token == "#" and cursor.peek().isdigit():
                cursor.argument()
                delimiters.append([])
            elif token != " ":
                delimiters[-1].append(token)
        parameters = tuple(_Parameter("u" if ends else "m", tuple(ends[:9])) for ends in delimiters[1:10])
        self._learn(name, Macro(tuple(cursor.until("}")), parameters, tuple(delimiters[0][:9])))

    def _let(self, cursor: Cursor, _: str) -> None:
        name = _command_name(cursor)
        cursor.accept("=")
        cursor.skip_spaces()
        if target := cursor.take():
            self._defined[name] = self._defined.get(target) or self._builtins.get(target) or Macro((Final(target),))

    def _operator(self, cursor: Cursor, _: str) -> None:
        star = ("*",) if cursor.accept("*") else ()
        name = _command_name(cursor)
        self._defined[name] = Macro((r"\operatorname", *star, "{", *cursor.argument(), "}"))

    def _paired_delimiter(self, cursor: Cursor, definer: str) -> None:
        name = _command_name(cursor)
        arguments = _count(cursor.optional()) if definer.endswith("X") else 1
        left, right = (trimmed(cursor.argument()) or ["."] for _ in range(2))
        content = cursor.argument() if definer.endswith("X") else ["#", "1"]
        content = [token for token in content if token != r"\delimsize"]
        plain = Macro.of([*left, *content, *right], arguments)
        stretched = replace(plain, body=(r"\left", *left, *content, r"\right", *right))

        def expansion(cursor: Cursor) -> list[str]:
            return (stretched if cursor.accept("*") or cursor.optional() else plain)(cursor)

        self._defined[name] = expansion

    def _environment(self, cursor: Cursor, _: str) -> None:
        cursor.accept("*")
        name = cursor.word()
        arguments, default = _count(cursor.optional()), cursor.optional()
        self._defined[rf"\begin{{{name}}}"] = Macro.of(cursor.argument(), arguments, default)
        self._defined[rf"\end{{{name}}}"] = Macro.of(cursor.argument())

    def _prefix(self, cursor: Cursor, _: str) -> None:
        """\\global and \\long change nothing where every definition lasts to the document's end."""


def _command_name(cursor: Cursor) -> str:
    name = cursor.word()
    if name in (r"\csname", r"\expandafter"):
        return "\\" + "".join(cursor.until(r"\endcsname")).strip()
    # Internal names such as \my@box are several tokens here. Under the whole name they hide no real command.
    while cursor.pending[-1:] == ["@"] or (
        "@" in name and cursor.pending and cursor.pending[-1].isalpha() and len(name) < 99
    ):
        name = name[:99] + cursor.take()
    return name if name.startswith("\\") else "\\" + name


def _count(tokens: list[str] | None) -> int:
    digits = "".join(tokens or ()).strip()
    return int(digits) if len(digits) == 1 and digits in "123456789" else 0


_DEFINERS: dict[str, Callable[[Macros, Cursor, str], None]] = {
    "\\" + name: definer
    for names, definer in {
        "newcommand renewcommand providecommand DeclareRobustCommand": Macros._new_command,
        "NewDocumentCommand RenewDocumentCommand DeclareDocumentCommand": Macros._document_command,
        "def gdef edef xdef": Macros._def,
        "let": Macros._let,
        "DeclareMathOperator": Macros._operator,
        "DeclarePairedDelimiter DeclarePairedDelimiters DeclarePairedDelimiterX": Macros._paired_delimiter,
        "newenvironment renewenvironment": Macros._environment,
        "global long": Macros._prefix,
    }.items()
    for name in names.split()
}
_STRUCTURAL = frozenset({r"\begin", r"\end", *_DEFINERS})
