"""Learns an author's macros and expands them, under a budget that no runaway definition can exceed."""

from collections.abc import Callable, Mapping

from extraction.tex.choices import CHOICES
from extraction.tex.conditionals import CONDITIONALS, Branches
from extraction.tex.definitions import DEFINERS
from extraction.tex.expansions import DOCUMENT_BUDGET, DOUBT, FORMULA_BUDGET, Expansion, Final, Macro, Meaning, Switch
from extraction.tex.tokens import Cursor, join, tokenize

Primitive = Callable[["Macros", Cursor, str], None]

_LOOKED_AT = (r"\begin", r"\end", r"\if")
_DEEPEST = 60  # expansions that wait for the result of another


class MacroBudgetError(Exception):
    """Macros expand without end, or to far more than any formula holds."""


class Macros:
    """The macros of one document. `builtins` are commands that hold until the document redefines them.

    As on a web page, everything is in a formula and a definition outlasts its group.
    """

    primitives: Mapping[str, Primitive] = {**DEFINERS, **CONDITIONALS, **CHOICES}
    followed: frozenset[str] = frozenset()  # the tokens of which `follow` is told
    is_math = True
    is_global = False
    branches: Branches  # made anew for each text that needs expanding
    _spent = _limit = _depth = 0

    def __init__(self, builtins: Mapping[str, Expansion] | None = None) -> None:
        self._builtins = builtins or {}
        self._defined: dict[str, Meaning] = {}
        self._has_environments = bool(builtins)

    def define(self, name: str, body: str, arguments: int = 0, default: str | None = None) -> None:
        """Define \\name. With a `default`, the first of its arguments is optional."""
        given = None if default is None else tokenize(default, spaces=True)
        self._defined["\\" + name] = Macro.of(tokenize(body, spaces=True), arguments, given)

    def meaning(self, name: str) -> Meaning | None:
        return self._defined.get(name) or self._builtins.get(name)

    def learn(self, name: str, meaning: Meaning) -> None:
        """A macro that programs LaTeX's internals stays unknown, since half an expansion would be a wrong formula."""
        if isinstance(meaning, Macro) and r"\@" in meaning.body:
            self._defined.pop(name, None)
        else:
            self._defined[name] = doubted(meaning) if self.branches.is_undecided else meaning
        self._has_environments |= name.startswith(r"\begin{")
        self.is_global = False

    def expand(self, tex: str) -> str:
        """Learn and remove the definitions in `tex`, and expand every known macro."""
        return join(self.expand_tokens(tokenize(tex, spaces=True)))

    def expand_tokens(self, tokens: list[str]) -> list[str]:
        present = set(tokens)
        if (
            present.isdisjoint(_PRIMITIVE)
            and not (self._has_environments and (r"\begin" in present or r"\end" in present))
            and self._defined.keys().isdisjoint(present)
            and self._builtins.keys().isdisjoint(present)
        ):
            return tokens
        self.branches = Branches()
        return self.expand_passage(tokens)

    def expand_passage(self, tokens: list[str]) -> list[str]:
        """With a budget of its own, and within the conditionals that are open."""
        outer, start = self._limit, self._spent
        self._limit = min(start + FORMULA_BUDGET + 4 * len(tokens), DOCUMENT_BUDGET)
        try:
            cursor = Cursor(tokens)
            self.branches.skip(self, cursor)
            return self._run(cursor)
        finally:
            self._limit = min(outer + self._spent - start, DOCUMENT_BUDGET)

    def expanded(self, tokens: list[str]) -> list[str]:
        """Tokens that another command needs expanded, on that command's budget."""
        self._spent += len(tokens)
        outer, self.branches = self.branches, Branches()
        try:
            return self._run(Cursor(tokens))
        finally:
            self.branches = outer

    def _run(self, cursor: Cursor) -> list[str]:
        pending, followed = cursor.pending, self.followed
        defined, builtins, primitives = self._defined, self._builtins, self.primitives
        output: list[str] = []
        while pending:
            token = pending.pop()
            is_plain = len(token) == 1 or not (
                token in defined or token in builtins or token in primitives or token.startswith(_LOOKED_AT)
            )
            if is_plain or not self.step(token, cursor):
                output.append(token)
                if token in followed:
                    self.follow(output, cursor)
        return output

    def follow(self, output: list[str], cursor: Cursor) -> None:
        """The output has just gained one of the `followed` tokens."""

    def step(self, token: str, cursor: Cursor) -> bool:
        """Put what the token stands for before the cursor. False if it stands for itself."""
        if type(token) is Final:
            return False
        meaning = self._defined.get(token)
        if meaning is None and (primitive := self.primitives.get(token)):
            self._perform(primitive, token, cursor)
        elif meaning := meaning or self._builtins.get(token):
            self.apply(meaning, token, cursor)
        elif token in (r"\begin", r"\end") and cursor.peek() == "{":
            self.environment(token, cursor.word(), cursor)
        elif token.startswith(r"\if") and self.branches.is_opener(self, token, cursor):
            self.branches.open(self, None, token, cursor)
        else:
            return False
        return True

    def _perform(self, primitive: Primitive, token: str, cursor: Cursor) -> None:
        self._depth += 1
        try:
            self._spend(1 if self._depth < _DEEPEST else FORMULA_BUDGET * 100, token)
            primitive(self, cursor, token)
        finally:
            self._depth -= 1

    def apply(self, meaning: Meaning, name: str, cursor: Cursor) -> None:
        if isinstance(meaning, Switch):
            self.branches.open(self, meaning.is_on, name, cursor)
            return
        before = len(cursor)
        replacement = meaning(cursor)
        self._spend(1 + before - len(cursor) + len(replacement), name)
        cursor.push(replacement)

    def environment(self, edge: str, name: str, cursor: Cursor) -> None:
        if meaning := self.meaning(f"{edge}{{{name}}}"):
            self.apply(meaning, f"{edge}{{{name}}}", cursor)
        else:
            cursor.push([Final(edge), "{", *(tokenize(name, spaces=True) if "\\" in name else name), "}"])

    def put_back(self, tokens: list[str], name: str, cursor: Cursor) -> None:
        """For a primitive that returns what it read, which could otherwise be read again and again for nothing."""
        self._spend(len(tokens), name)
        cursor.push(tokens)

    def _spend(self, tokens: int, name: str) -> None:
        self._spent += tokens
        if self._spent > self._limit:
            self._spent = self._limit
            raise MacroBudgetError(f"The macro {name} expands without end, or to more than can be shown.")


def doubted(meaning: Meaning) -> Meaning:
    """The meaning of a definition that may not have been in force."""
    if isinstance(meaning, Switch):
        return Switch(None)
    return lambda cursor: [DOUBT, *meaning(cursor)]


_PRIMITIVE = frozenset(Macros.primitives)
