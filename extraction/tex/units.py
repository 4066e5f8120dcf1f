"""The siunitx package: numbers with powers of ten, and units spelled out as commands."""

import re

from extraction.tex.macros import Expansion
from extraction.tex.physics import quantity, with_argument
from extraction.tex.tokens import Cursor, join, tokenize


def _table(pairs: str) -> dict[str, str]:
    return {"\\" + name: symbol for name, symbol in (pair.split("=") for pair in pairs.split())}


_PREFIXES = _table(r"femto=f pico=p nano=n micro=\mu{} milli=m centi=c deci=d hecto=h kilo=k mega=M giga=G tera=T")
_UNITS = _table(
    r"metre=m meter=m second=s gram=g kilogram=kg ampere=A kelvin=K mole=mol candela=cd hertz=Hz newton=N pascal=Pa "
    r"joule=J watt=W coulomb=C volt=V farad=F ohm=\Omega siemens=S weber=Wb tesla=T henry=H lumen=lm lux=lx "
    r"becquerel=Bq gray=Gy sievert=Sv radian=rad steradian=sr litre=L liter=L minute=min hour=h day=d bar=bar "
    r"electronvolt=eV decibel=dB percent=\% degree={}^\circ degreeCelsius={}^\circ{}C celsius={}^\circ{}C "
    r"m=m km=km cm=cm mm=mm nm=nm s=s ms=ms g=g kg=kg K=K N=N J=J W=W V=V A=A Hz=Hz eV=eV mol=mol"
)
_POWERS_BEFORE = {r"\square": "2", r"\cubic": "3"}
_POWERS_AFTER = {r"\squared": "2", r"\cubed": "3"}
_EXPONENT = re.compile(r"(?<![A-Za-z])[eE]\+?(-?\d+)")


def _number(cursor: Cursor) -> list[str]:
    cursor.optional()
    written = join(cursor.argument()).replace("+-", r"\pm ")
    number = _EXPONENT.sub(r"\\times10^{\1}", written).removeprefix(r"\times")
    return tokenize(number)


def _unit(cursor: Cursor) -> list[str]:
    cursor.optional()
    written = Cursor(cursor.argument())
    parts: list[str] = []
    sign, power, gap = "", "1", ""
    while written:
        token = written.take()
        if token == r"\per":
            sign = "-"
        elif token in _POWERS_BEFORE:
            power = _POWERS_BEFORE[token]
        elif token in _PREFIXES:
            parts += (gap, _PREFIXES[token])
            gap = ""
        elif token in _UNITS:
            if written.peek() in _POWERS_AFTER:
                power = _POWERS_AFTER[written.word()]
            elif written.accept(r"\tothe"):
                power = written.word()
            parts += (gap, _UNITS[token], "" if sign + power == "1" else f"^{{{sign}{power}}}")
            sign, power, gap = "", "1", r"\,"
        else:
            parts.append(r"\," if token in ".~" else token + " ")
    return [r"\mathrm", "{", *tokenize("".join(parts)), "}"]


def _measure(cursor: Cursor) -> list[str]:
    return [*_number(cursor), r"\,", *_unit(cursor)]


def _measure_or_brackets(cursor: Cursor) -> list[str]:
    """\\qty{number}{unit} is siunitx's; with anything else it is the physics package's."""
    if cursor.peek() != "{":
        return quantity(cursor)
    first = cursor.argument()
    has_unit = cursor.peek() == "{"
    cursor.push(["{", *first, "}"])
    return _measure(cursor) if has_unit else quantity(cursor)


def _angle(cursor: Cursor) -> list[str]:
    return [*_number(cursor), "^", r"\circ"]


UNITS: dict[str, Expansion] = {
    command: with_argument(command, expansion)
    for command, expansion in {
        r"\num": _number,
        r"\si": _unit,
        r"\unit": _unit,
        r"\SI": _measure,
        r"\ang": _angle,
    }.items()
} | {r"\qty": _measure_or_brackets}
