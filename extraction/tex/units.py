"""The siunitx package: numbers with powers of ten, and units spelled out as commands."""

import re

from extraction.tex.expansions import Expansion
from extraction.tex.physics import quantity, with_argument
from extraction.tex.tokens import Cursor, join, tokenize


def _table(pairs: str) -> dict[str, str]:
    return {"\\" + name: symbol for name, symbol in (pair.split("=") for pair in pairs.split())}


_PREFIXES = _table(
    r"yocto=y zepto=z atto=a femto=f pico=p nano=n micro=\mu{} milli=m centi=c deci=d deca=da deka=da hecto=h kilo=k "
    r"mega=M giga=G tera=T peta=P exa=E zetta=Z yotta=Y kibi=Ki mebi=Mi gibi=Gi tebi=Ti"
)
_SHORT = (
    "m km dm cm mm nm pm um s ms us ns ps fs g kg mg ug K N kN mN MN J kJ mJ W kW MW GW mW uW kWh V kV mV uV A kA mA "
    "uA nA pA Hz kHz MHz GHz THz mHz eV meV keV MeV GeV TeV mol mmol umol kmol Pa kPa MPa GPa L mL uL l ml ul F mF "
    "uF nF pF H mH uH C mC uC nC T mT uT dB"
)
_UNITS = _table(
    r"metre=m meter=m second=s gram=g kilogram=kg ampere=A kelvin=K mole=mol candela=cd hertz=Hz newton=N pascal=Pa "
    r"joule=J watt=W coulomb=C volt=V farad=F ohm=\Omega siemens=S weber=Wb tesla=T henry=H lumen=lm lux=lx "
    r"becquerel=Bq gray=Gy sievert=Sv radian=rad steradian=sr litre=L liter=L minute=min hour=h day=d bar=bar "
    r"electronvolt=eV decibel=dB percent=\% degree={}^\circ degreeCelsius={}^\circ{}C celsius={}^\circ{}C "
    r"katal=kat tonne=t hectare=ha dalton=Da astronomicalunit=au neper=Np bel=B barn=b knot=kn mmHg=mmHg bit=bit "
    r"byte=B angstrom=\text{Å} arcminute={}' arcsecond={}'' kohm=k\Omega Mohm=M\Omega mohm=m\Omega atomicmassunit=u"
) | {"\\" + name: re.sub("^u", r"\\mu{}", name) for name in _SHORT.split()}
_POWERS_BEFORE = {r"\square": "2", r"\cubic": "3"}
_POWERS_AFTER = {r"\squared": "2", r"\cubed": "3"}
_TO = tokenize(r"\text{ to }", spaces=True)
_EXPONENT = re.compile(r"(?<![A-Za-z])[eEdD] *\+?(-?\d+)")


def _number(cursor: Cursor) -> list[str]:
    cursor.optional()
    written = join(cursor.argument()).strip().replace("+-", r"\pm ").replace("-+", r"\mp ")
    written = re.sub(r"(?<=\d) *x *(?=\d)", r"\\times ", re.sub(r"(?<=\d),(?=\d)", ".", written))
    if (power := _EXPONENT.search(written)) and r"\pm" in written[1 : power.start()]:  # it is of the error too
        written = f"({written[: power.start()]}){written[power.start() :]}"
    return tokenize(re.sub(r"^([-+]?)\\times", r"\1", _EXPONENT.sub(r"\\times10^{\1}", written)))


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
        elif token == r"\raiseto":
            power = written.word()
        elif token in _POWERS_AFTER or token == r"\tothe":  # of a unit that is typed out
            parts.append(f"^{{{_POWERS_AFTER.get(token) or written.word()}}}")
        elif token in ("^", "_", r"\of"):
            parts.append(f"{'^' if token == '^' else '_'}{{{join(written.argument())}}}")
        elif token in _PREFIXES:
            parts += (gap, _PREFIXES[token])
            gap = ""
        elif token in _UNITS or (token.isalpha() and sign + power != "1"):
            symbol = _UNITS.get(token, token)
            while token not in _UNITS and written.pending and written.pending[-1].isalpha():
                symbol += written.take()
            if written.peek() in _POWERS_AFTER:
                power = _POWERS_AFTER[written.word()]
            elif written.accept(r"\tothe"):
                power = written.word()
            parts += (gap, symbol, "" if sign + power == "1" else f"^{{{sign}{power}}}")
            sign, power, gap = "", "1", r"\,"
        elif token != " ":
            parts.append(r"\," if token in ".~" else gap * token.isalpha() + token + " ")
            gap = ""
    return [r"\mathrm", "{", *tokenize("".join(parts)), "}"]


def _measure(cursor: Cursor) -> list[str]:
    return [*_number(cursor), r"\,", *_unit(cursor)]


def _measure_or_brackets(cursor: Cursor) -> list[str]:
    """\\qty{number}{unit} is siunitx's; with anything else it is the physics package's."""
    if (options := cursor.short_argument("[", "]")) is not None and not _are_options(options, cursor):
        cursor.push(["[", *options, "]"])
    if cursor.peek() != "{":
        return quantity(cursor)
    first = cursor.argument()
    has_unit = cursor.peek() == "{"
    cursor.push(["{", *first, "}"])
    return _measure(cursor) if has_unit else quantity(cursor)


def _are_options(tokens: list[str], cursor: Cursor) -> bool:
    return cursor.peek() == "{" and re.match(r" *[a-z]+(?:-[a-z]+)+|mode|color", "".join(tokens)) is not None


def _angle(cursor: Cursor) -> list[str]:
    cursor.optional()
    parts = zip(join(cursor.argument()).split(";"), (r"^\circ", "'", "''"), strict=False)
    return tokenize("".join(number + mark for number, mark in parts if number.strip()))


def _numbers(cursor: Cursor) -> list[str]:
    return [*_number(cursor), *_TO, *_number(cursor)]


def _measures(cursor: Cursor) -> list[str]:
    low, high, unit = _number(cursor), _number(cursor), _unit(cursor)
    return [*low, r"\,", *unit, *_TO, *high, r"\,", *unit]


UNITS: dict[str, Expansion] = {
    command: with_argument(command, expansion)
    for command, expansion in {
        r"\num": _number,
        r"\si": _unit,
        r"\unit": _unit,
        r"\SI": _measure,
        r"\ang": _angle,
        r"\numrange": _numbers,
        r"\SIrange": _measures,
        r"\qtyrange": _measures,
    }.items()
} | {r"\qty": _measure_or_brackets}
