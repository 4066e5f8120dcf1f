"""What a command stands for: a macro's parameters and body, or the state of a switch."""

from collections.abc import Callable
from dataclasses import dataclass

from extraction.tex.tokens import Cursor

# Budgets count the tokens that expansions read and write. Text with no macros costs nothing.
FORMULA_BUDGET = 50_000
DOCUMENT_BUDGET = 3_000_000

NO_VALUE = r"\NoValue"
DOUBT = "\ufdd3"  # travels with the expansion of a macro whose meaning is a guess

Expansion = Callable[[Cursor], list[str]]


class Final(str):
    """A token that is not expanded again, so that a macro can wrap the command that it replaces."""

    __slots__ = ()


@dataclass(frozen=True, slots=True)
class Parameter:
    """`kind` is a letter of xparse (m, o, s, g or d), or u for an argument that runs up to `tokens`."""

    kind: str = "m"
    tokens: tuple[str, ...] = ()

    def read(self, cursor: Cursor) -> list[str]:
        if self.kind == "m":
            return cursor.argument()
        if self.kind == "s":
            return [r"\BooleanTrue" if cursor.accept("".join(self.tokens) or "*") else r"\BooleanFalse"]
        if self.kind == "g":
            return cursor.argument() if cursor.peek() == "{" else list(self.tokens)
        if self.kind == "d":
            opener, closer, *default = self.tokens
            return cursor.until(closer, opener) if cursor.accept(opener) else default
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
    parameters: tuple[Parameter, ...] = ()
    prefix: tuple[str, ...] = ()

    @classmethod
    def of(cls, body: list[str], arguments: int = 0, default: list[str] | None = None) -> "Macro":
        parameters = [Parameter()] * min(arguments, 9)
        if parameters and default is not None:
            parameters[0] = Parameter("o", tuple(default))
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


@dataclass(frozen=True, slots=True)
class Switch:
    """A conditional that holds its own answer, as \\newif makes. None where that cannot be known."""

    is_on: bool | None


Meaning = Expansion | Switch
