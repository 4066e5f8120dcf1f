"""The tests that take their branches as arguments: those of ifthen, etoolbox, xparse, xstring and LaTeX's kernel."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from extraction.tex.conditionals import RELATIONS, identity, is_defined, new_switch
from extraction.tex.expansions import NO_VALUE, Macro, Switch
from extraction.tex.tokens import Cursor, trimmed
from extraction.tex.vocabulary import commands

if TYPE_CHECKING:
    from extraction.tex.macros import Macros, Primitive

    Test = Callable[[Macros, Cursor], bool | None]

UNDECIDED = "\\ undecided"  # no source can spell this token
_COMPARISON = re.compile(r"(-?[0-9]{1,12})([<=>])(-?[0-9]{1,12})")
_LONGEST_CONDITION = 400


def choice(test: Test, branches: str = "TF") -> Primitive:
    """A test, followed by the branches for true and false, or by one of the two."""

    def choose(macros: Macros, cursor: Cursor, name: str) -> None:
        outcome = test(macros, cursor)
        given = {branch: cursor.argument() for branch in branches}
        if outcome is None:
            tokens = [UNDECIDED, *given.get("F", ()), *given.get("T", ()), r"\fi"]
        else:
            tokens = given.get("T" if outcome else "F", [])
        macros.put_back(tokens, name, cursor)

    return choose


def _text(macros: Macros, cursor: Cursor) -> str:
    return "".join(macros.expanded(cursor.argument())).strip()


def _are_equal(macros: Macros, cursor: Cursor) -> bool:
    return _text(macros, cursor) == _text(macros, cursor)


def _switch(macros: Macros, cursor: Cursor) -> bool | None:
    name = cursor.word()
    meaning = macros.meaning(rf"\if{name}")
    known = {"true": True, "false": False, "mmode": macros.is_math}
    return meaning.is_on if isinstance(meaning, Switch) else known.get(name)


def _condition(macros: Macros, cursor: Cursor) -> bool | None:
    tokens = cursor.argument()
    return _clauses(macros, Cursor(tokens)) if len(tokens) < _LONGEST_CONDITION else None


def _clauses(macros: Macros, cursor: Cursor) -> bool | None:
    """ifthen reads \\AND and \\OR from left to right, with no precedence."""
    outcome = _clause(macros, cursor)
    while outcome is not None and (joint := cursor.word().lower()) in (r"\and", r"\or"):
        if (other := _clause(macros, cursor)) is None:
            return None
        outcome = (outcome and other) if joint == r"\and" else (outcome or other)
    return outcome


def _clause(macros: Macros, cursor: Cursor) -> bool | None:
    first = cursor.peek()
    if first.lower() == r"\not" and cursor.accept(first):
        return None if (outcome := _clause(macros, cursor)) is None else not outcome
    if cursor.accept(r"\("):
        return _clauses(macros, Cursor(cursor.until(r"\)", r"\(")))
    if first in _CLAUSES and cursor.accept(first):
        return _CLAUSES[first](macros, cursor)
    tokens = []
    while cursor and cursor.peek().lower() not in (r"\and", r"\or"):
        tokens.append(cursor.take())
    numbers = _COMPARISON.fullmatch("".join(macros.expanded(tokens)).replace(" ", ""))
    return RELATIONS[numbers[2]](int(numbers[1]), int(numbers[3])) if numbers else None


def _is_blank(_: Macros, cursor: Cursor) -> bool:
    return not trimmed(cursor.argument())


def _is_undefined(macros: Macros, cursor: Cursor) -> bool:
    return not is_defined(macros, "\\" + cursor.word().lstrip("\\"))


def _is_next(_: Macros, cursor: Cursor, name: str) -> None:
    sought = "*" if name == r"\@ifstar" else cursor.word()
    present, absent = cursor.argument(), cursor.argument()
    cursor.push(present if (cursor.accept("*") if name == r"\@ifstar" else cursor.peek() == sought) else absent)


def _set(macros: Macros, cursor: Cursor, command: str) -> None:
    name = cursor.word()
    state = command if command.endswith(("true", "false")) else cursor.word().lower()
    macros.learn(rf"\if{name}", Switch(state.endswith("true")))


def _is(token: str, _: Macros, cursor: Cursor) -> bool:
    return trimmed(cursor.argument()) == [token]


def _negated(test: Test) -> Test:
    return lambda macros, cursor: None if (outcome := test(macros, cursor)) is None else not outcome


_CLAUSES: dict[str, Test] = {
    r"\equal": _are_equal,
    r"\isempty": _is_blank,
    r"\isundefined": _is_undefined,
    r"\boolean": _switch,
}
_XPARSE: dict[str, Test] = {
    r"\IfBoolean": partial(_is, r"\BooleanTrue"),
    r"\IfNoValue": partial(_is, NO_VALUE),
    r"\IfValue": _negated(partial(_is, NO_VALUE)),
    r"\IfBlank": _is_blank,
}
_BY_NAMES: dict[str, Test] = {
    "ifthenelse": _condition,
    "ifblank ifstrempty": _is_blank,
    "notblank": _negated(_is_blank),
    "ifstrequal": lambda _, cursor: cursor.word() == cursor.word(),
    "IfStrEq IfEq ifdefstring ifnumequal": _are_equal,
    "iftoggle ifbool": _switch,
    "nottoggle notbool": _negated(_switch),
    "ifundef ifcsundef @ifundefined": _is_undefined,
    "ifdef ifcsdef": _negated(_is_undefined),
    "ifdefempty": lambda macros, cursor: identity(macros, cursor.word()) == Macro(()),
    "TextOrMath": lambda macros, _: not macros.is_math,
}
CHOICES: dict[str, Primitive] = {
    **{command: choice(test) for names, test in _BY_NAMES.items() for command in commands(names)},
    **{name + ends: choice(test, ends) for name, test in _XPARSE.items() for ends in ("TF", "T", "F")},
    **dict.fromkeys(commands("@ifstar @ifnextchar"), _is_next),
    **dict.fromkeys(commands("setboolean settoggle setbool toggletrue togglefalse booltrue boolfalse"), _set),
    **dict.fromkeys(
        commands("newboolean newtoggle newbool"), lambda macros, cursor, _: new_switch(macros, cursor.word())
    ),
    UNDECIDED: lambda macros, cursor, _: macros.branches.open(macros, None, r"\if", cursor),
}
