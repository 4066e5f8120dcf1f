"""The handbook's concepts, and the reader of its TOML files."""

import re
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

DEFINITION = "definition"
_CONCEPT_KEYS = ("en", "ja", "short", "about", "asked", "symbols", "formulas", "support", "ranges", "checks")
_FORMULA_KEYS = ("tex", "role", "when", "when_ja", "identity", "ranges")


class HandbookError(ValueError):
    """A handbook file is not in the format. The message names the concept and the key."""


@dataclass(frozen=True, slots=True)
class Symbol:
    tex: str
    meaning: str = ""
    meaning_ja: str = ""
    unit: str | None = None

    def is_in(self, tex: str) -> bool:
        """A letter does not count where it is only a part of a command or of an upright word."""
        if len(self.tex) > 1:
            return self.tex.replace(" ", "") in tex.replace(" ", "")
        return self.tex in re.sub(r"\\(?:operatorname|text|mathrm|begin|end)\{[^}]*\}|\\[A-Za-z]+", " ", tex)


@dataclass(frozen=True, slots=True)
class Range:
    """Where the checks draw a symbol's values from."""

    low: float
    high: float
    is_integer: bool = False


@dataclass(frozen=True, slots=True)
class Support:
    """The values that a distribution's variable takes. Each end is TeX."""

    variable: str
    low: str
    high: str
    is_integer: bool = False


@dataclass(frozen=True, slots=True)
class Formula:
    """`rows` has one piece of TeX, or each equation of a named set in order."""

    rows: tuple[str, ...]
    role: str = DEFINITION
    when: str = ""
    when_ja: str = ""
    is_identity: bool = False
    ranges: Mapping[str, Range] = field(default_factory=dict, hash=False)

    @property
    def tex(self) -> str:
        rows = r" \\ ".join(self.rows)
        return rows if len(self.rows) == 1 else rf"\begin{{gathered}} {rows} \end{{gathered}}"


@dataclass(frozen=True, slots=True)
class Concept:
    id: str
    en: tuple[str, ...]
    formulas: tuple[Formula, ...]
    ja: tuple[str, ...] = ()
    short: tuple[str, ...] = ()
    about: str = ""
    about_ja: str = ""
    asked: tuple[str, ...] = ()
    subject: str = ""
    subject_ja: str = ""
    symbols: tuple[Symbol, ...] = ()
    support: Support | None = None
    ranges: Mapping[str, Range] = field(default_factory=dict, hash=False)
    checks: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Role:
    """A property that is asked for as "the ROLE of a concept"."""

    id: str
    en: tuple[str, ...]
    ja: tuple[str, ...] = ()


def read_roles(text: str) -> list[Role]:
    return [
        Role(name, *(_texts(table.get(key, []), key) for key in ("en", "ja")))
        for name, table in tomllib.loads(text).items()
    ]


def read_concepts(text: str) -> list[Concept]:
    subject, tables = read_tables(text)
    return [concept_of(name, table, subject) for name, table in tables.items()]


def read_tables(text: str) -> tuple[tuple[str, str], dict[str, Any]]:
    """A file's subject, and each concept as it is written."""
    try:
        tables = tomllib.loads(text.removeprefix("\ufeff"))
    except tomllib.TOMLDecodeError as error:
        raise HandbookError(f"This is not TOML: {error}") from None
    return _pair(tables.pop("subject", []), "subject"), tables


def concept_of(name: str, table: Any, subject: tuple[str, str]) -> Concept:
    try:
        return _concept(name, table, subject)
    except HandbookError as error:
        raise HandbookError(f"[{name}] {error}") from None


def _concept(name: str, table: Any, subject: tuple[str, str]) -> Concept:
    _expect_table(table, _CONCEPT_KEYS, "a concept")
    en, ja = _texts(table.get("en", []), "en"), _texts(table.get("ja", []), "ja")
    formulas = tuple(map(_formula, _list(table.get("formulas", []), "formulas")))
    if not en:
        raise HandbookError("en: give at least one name")
    if not formulas:
        raise HandbookError("formulas: give at least one")
    about, about_ja = _pair(table.get("about", []), "about")
    return Concept(
        id=name,
        en=en,
        ja=ja,
        formulas=formulas,
        short=_texts(table.get("short", []), "short"),
        about=about,
        asked=_texts(table.get("asked", []), "asked"),
        about_ja=about_ja,
        subject=subject[0],
        subject_ja=subject[1],
        symbols=tuple(map(_symbol, _list(table.get("symbols", []), "symbols"))),
        support=_support(table["support"]) if "support" in table else None,
        ranges=_ranges(table.get("ranges", {})),
        checks=_texts(table.get("checks", []), "checks"),
    )


def _expect_table(table: Any, keys: tuple[str, ...], what: str) -> None:
    if not isinstance(table, dict):
        raise HandbookError(f"{what} must be a table")
    for key in table:
        if key not in keys:
            raise HandbookError(f"{key}: {what} has no such key; it takes {', '.join(keys)}")


def _list(value: Any, key: str) -> list[Any]:
    if not isinstance(value, list):
        raise HandbookError(f"{key}: must be a list")
    return value


def _texts(value: Any, key: str) -> tuple[str, ...]:
    texts = tuple(_list(value, key) if not isinstance(value, str) else [value])
    if not all(isinstance(text, str) and text.strip() for text in texts):
        raise HandbookError(f"{key}: must hold only text, none of it empty")
    if any(character in text for text in texts for character in "\b\t\f\r"):
        raise HandbookError(f"{key}: holds a control character; write TeX between single quotes")
    return texts


def _pair(value: Any, key: str) -> tuple[str, str]:
    texts = _texts(value, key)
    if len(texts) > 2:
        raise HandbookError(f"{key}: must be [English, Japanese]")
    english, japanese, *_ = *texts, "", ""
    return english, japanese


def _symbol(value: Any) -> Symbol:
    if not isinstance(value, list) or not 2 <= len(value) <= 4:
        raise HandbookError(f"symbols: {value!r} must be [TeX, meaning, Japanese meaning], and perhaps a unit")
    return Symbol(*_texts(value, "symbols"))


def _formula(table: Any) -> Formula:
    _expect_table(table, _FORMULA_KEYS, "each of formulas")
    if not (rows := _texts(table.get("tex", []), "tex")):
        raise HandbookError("tex: each formula needs it")
    if not isinstance(is_identity := table.get("identity", False), bool):
        raise HandbookError("identity: must be true or false")
    words = {key: table[key] for key in ("role", "when", "when_ja") if key in table}
    for key, text in words.items():
        _texts([text], key)
    return Formula(rows, is_identity=is_identity, ranges=_ranges(table.get("ranges", {})), **words)


def _ranges(table: Any) -> dict[str, Range]:
    if not isinstance(table, dict):
        raise HandbookError("ranges: must be a table")
    ranges = {}
    for symbol, value in table.items():
        match value:
            case [int() | float() as low, int() | float() as high, *rest] if low <= high and rest in ([], ["integer"]):
                ranges[symbol] = Range(low, high, bool(rest))
            case _:
                raise HandbookError(f'ranges: {symbol} must be [low, high] or [low, high, "integer"]')
    return ranges


def _support(value: Any) -> Support:
    match value:
        case [str(variable), int() | float() | str() as low, int() | float() | str() as high, *rest]:
            if rest in ([], ["integer"]):
                ends = ({"inf": r"\infty", "-inf": r"-\infty"}.get(str(end), str(end)) for end in (low, high))
                return Support(variable, next(ends), next(ends), bool(rest))
    raise HandbookError('support: must be [variable, low, high] or [variable, low, high, "integer"]')
