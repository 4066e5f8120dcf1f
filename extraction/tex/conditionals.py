"""TeX's \\if ... \\else ... \\fi. One that cannot be decided stays in the text, so that its formula is not sure."""

from __future__ import annotations

import operator
import re
from collections.abc import Callable
from typing import TYPE_CHECKING

from extraction.tex.definitions import Named
from extraction.tex.expansions import Final, Macro, Switch
from extraction.tex.known import is_known
from extraction.tex.tokens import Cursor
from extraction.tex.vocabulary import commands

if TYPE_CHECKING:
    from extraction.tex.macros import Macros, Primitive

RELATIONS = {"<": operator.lt, "=": operator.eq, ">": operator.gt}
_UNDEFINED = "undefined"
_ELSE, _OR, _FI = r"\else", r"\or", r"\fi"


class Branches:
    """The open conditionals. A branch that is not taken may run on through several paragraphs."""

    def __init__(self) -> None:
        self._open: list[bool] = []  # whether each was decided
        self._undecided = self._nesting = 0
        self._cases: int | None = None  # while skipping: the \or still to pass; 0 up to \else; -1 up to \fi

    @property
    def is_undecided(self) -> bool:
        return self._undecided > 0

    @property
    def is_skipping(self) -> bool:
        return self._cases is not None

    def inner(self) -> Branches:
        """For a file that is taken in here, which closes its own conditionals."""
        inner = Branches()
        inner._undecided = self._undecided
        return inner

    @staticmethod
    def is_opener(macros: Macros, token: str, cursor: Cursor) -> bool:
        """A package's own switch is known only by its name, and by taking no argument."""
        if meaning := macros.meaning(token):
            return isinstance(meaning, Switch)
        is_named_so = token.startswith(r"\if") and token != r"\iff" and token not in macros.primitives
        return token in _TESTS or token == r"\ifcase" or (is_named_so and cursor.peek() != "{")

    def open(self, macros: Macros, outcome: bool | None, name: str, cursor: Cursor, cases: int = 0) -> None:
        self._open.append(outcome is not None)
        if outcome is None:
            self._undecided += 1
            cursor.push([Final(name)])
        elif outcome:
            cursor.skip_spaces()
        else:
            self._cases = cases
            self.skip(macros, cursor)

    def close(self, macros: Macros, cursor: Cursor, token: str) -> None:
        """The branch that was being read has ended."""
        if not (self._open and self._open[-1]):
            cursor.push([Final(token)])
        elif token != _FI:
            self._cases = -1
            self.skip(macros, cursor)
            return
        if token == _FI and self._open:
            self._undecided -= not self._open.pop()

    def skip(self, macros: Macros, cursor: Cursor) -> None:
        while self._cases is not None and (token := cursor.take()):
            if len(token) == 1:
                continue
            if token == r"\newif":
                cursor.argument()
            elif token == _FI and self._nesting:
                self._nesting -= 1
            elif token == _FI:
                self._cases = None
                self._open.pop()
            elif self.is_opener(macros, token, cursor):
                self._nesting += 1
            elif not self._nesting and token == _OR and self._cases > 0:
                self._cases = self._cases - 1 or None
            elif not self._nesting and token == _ELSE and self._cases >= 0:
                self._cases = None


def _next(cursor: Cursor) -> str:
    cursor.skip_spaces()
    return cursor.take()


def identity(macros: Macros, token: str) -> object:
    """What \\ifx compares."""
    meaning = macros.meaning(token)
    if isinstance(meaning, Macro) and len(meaning.body) == 1 and type(meaning.body[0]) is Final:  # made by \let
        token, meaning = meaning.body[0], None
    if meaning:
        return meaning
    if token in (r"\empty", r"\@empty"):
        return Macro(())
    if len(token) == 1 or token in macros.primitives or is_known(token):
        return token
    return r"\relax" if isinstance(token, Named) else _UNDEFINED


def is_defined(macros: Macros, name: str) -> bool:
    return identity(macros, name) != _UNDEFINED


def _unexpandable(macros: Macros, cursor: Cursor) -> str:
    while token := _next(cursor):
        if token == r"\detokenize":
            cursor.push(["?"] * bool(cursor.argument()))  # only whether it is empty is ever asked
        elif len(token) == 1 or not macros.step(token, cursor):
            break
    return token


def _same_character(macros: Macros, cursor: Cursor) -> bool:
    first, second = _unexpandable(macros, cursor), _unexpandable(macros, cursor)
    return first == second or (len(first) > 1 and len(second) > 1)


def _number(macros: Macros, cursor: Cursor) -> int | None:
    digits = _unexpandable(macros, cursor)
    while len(digits) < 12 and cursor.pending and cursor.pending[-1].isdigit():
        digits += cursor.take()
    return int(digits) if re.fullmatch("-?[0-9]{1,12}", digits) else None


def _comparison(macros: Macros, cursor: Cursor) -> bool | None:
    if (left := _number(macros, cursor)) is None or (relation := RELATIONS.get(_next(cursor))) is None:
        return None
    return None if (right := _number(macros, cursor)) is None else relation(left, right)


def _is_odd(macros: Macros, cursor: Cursor) -> bool | None:
    return None if (number := _number(macros, cursor)) is None else number % 2 == 1


def _is_named(macros: Macros, cursor: Cursor) -> bool:
    return is_defined(macros, "\\" + "".join(macros.expanded(cursor.until(r"\endcsname"))).strip())


_TESTS: dict[str, Callable[[Macros, Cursor], bool | None]] = {
    **dict.fromkeys((r"\iftrue", r"\ifpdf"), lambda macros, cursor: True),
    r"\iffalse": lambda macros, cursor: False,
    r"\ifmmode": lambda macros, cursor: macros.is_math,
    r"\ifx": lambda macros, cursor: identity(macros, _next(cursor)) == identity(macros, _next(cursor)),
    r"\ifdefined": lambda macros, cursor: is_defined(macros, _next(cursor)),
    r"\ifcsname": _is_named,
    r"\if": _same_character,
    r"\ifnum": _comparison,
    r"\ifodd": _is_odd,
}


def _test(macros: Macros, cursor: Cursor, name: str) -> None:
    macros.branches.open(macros, _TESTS[name](macros, cursor), name, cursor)


def _unless(macros: Macros, cursor: Cursor, _: str) -> None:
    name = _next(cursor)
    switch = macros.meaning(name)
    outcome = switch.is_on if isinstance(switch, Switch) else _TESTS[name](macros, cursor) if name in _TESTS else None
    macros.branches.open(macros, None if outcome is None else not outcome, name or r"\unless", cursor)


def _case(macros: Macros, cursor: Cursor, name: str) -> None:
    number = _number(macros, cursor)
    macros.branches.open(macros, None if number is None else number == 0, name, cursor, max(number or 0, 0))


def new_switch(macros: Macros, name: str) -> None:
    """\\ifname, which is false, and the commands that set it."""
    macros.learn(rf"\if{name}", Switch(False))
    for state in ("true", "false"):
        macros.learn(f"\\{name}{state}", Macro((r"\let", rf"\if{name}", rf"\if{state}")))


CONDITIONALS: dict[str, Primitive] = {
    **dict.fromkeys(_TESTS, _test),
    **dict.fromkeys(commands("else or fi"), lambda macros, cursor, name: macros.branches.close(macros, cursor, name)),
    r"\unless": _unless,
    r"\ifcase": _case,
    r"\newif": lambda macros, cursor, _: new_switch(macros, cursor.word().removeprefix(r"\if")),
}
