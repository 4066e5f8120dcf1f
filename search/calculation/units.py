"""Values as people type them, and their units, by Pint."""

import re
import unicodedata
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from tokenize import TokenError
from typing import Any

from mpmath import mp

from search.calculation.dimensions import Dimension, base_unit
from search.calculation.glossary import Glossary, means
from search.calculation.numeric import refuse_without_value, value
from search.calculation.statements import read_statements
from search.calculation.terms import CalculationError, Number, Term, UndefinedError
from search.formulas.typed import as_tex

MAX_VALUE_LENGTH = 200
MAX_LIST_LENGTH = 10_000
_RAISED = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻", "0123456789+-")
_DECIMAL = r"[-+]?(?:\d{1,3}(?:[, ]\d{3})+(?!\d)|\d+\.?|(?=\.\d))(?:\.?(?<=\.)\d+)?"
_MEASURE = re.compile(
    rf"({_DECIMAL})(?:[eE]([-+]?\d{{1,4}})|\s*(?:[x×*·]|\\times)\s*10\s*(?:\^|\*\*)[({{]?([-+]?\d{{1,4}})[)}}]?)?"
    r"\s*((?!pi\b|π|sqrt)(?:[^\W\d]|[°%‰]|1?/\s*(?!pi\b|π|sqrt)[^\W\d]).*)?"
)
# Pint evaluates the arithmetic in a unit, so a digit may only be a small exponent.
_UNIT = re.compile(r"1|1?(?:[^\W\d]|[°%‰/*· ()]|(?<=[^\W\d]|\))\^(?:-?\d\d?(?:\.\d+)?|\(-?\d(?:/\d)?\))(?!\^|\*\*))+")
_DIFFERENCE = "difference|change|rise|drop|elevation|depression|increase|decrease"
_NAMED_UNITS = ("N", "J", "W", "Pa", "C", "V", "ohm", "F", "T", "H", "Wb")


@dataclass(frozen=True, slots=True)
class Measure:
    """One number, or a list of them, and the unit typed after it."""

    numbers: tuple[Number, ...]
    unit: str = ""


@cache
def _registry() -> Any:
    import pint  # a third of a second, which plain numbers need not pay

    return pint.UnitRegistry()


@cache
def _unit(text: str) -> Any:
    from pint import PintError

    spelled = re.sub(r"(?<=[^\W\d])(-?\d)\b", r"^\1", text.replace("**", "^"))
    spelled = re.sub(r"/\s*(\w+(?:\s*[· ]\s*\w+)+)$", r"/(\1)", spelled) if "(" not in spelled else spelled
    try:
        if _UNIT.fullmatch(spelled):
            unit = _registry().parse_units("1" + spelled if spelled[0] == "/" else spelled)
            _registry().get_dimensionality(unit)
            return unit
    except (PintError, ValueError, TypeError, AssertionError, AttributeError, TokenError, ZeroDivisionError):
        pass
    raise CalculationError(f'"{text}" is not a unit that is known. Try one such as m/s^2, kg, kPa or degC.')


def dimension_of(unit: str) -> Dimension:
    powers = _unit(unit).dimensionality.items() if unit not in ("", "1") else ()
    return {base: Fraction(power).limit_denominator(1000) for base, power in powers}


def unit_of(dimension: Dimension) -> str:
    """The SI unit, by its name if it has one."""
    return next((name for name in _NAMED_UNITS if dimension_of(name) == dimension), base_unit(dimension))


def is_degrees(unit: str | None) -> bool:
    return unit in ("deg", "degree", "degrees", "°")


def read_measure(typed: str, *, is_list: bool = False) -> Measure:
    """Such as 100 km/h, 6.02e23, 3×10^8 m/s, 1/3 or pi/2; a list is 1, 2, 3 cm."""
    text = re.sub("[⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻]+", lambda run: "^" + run[0].translate(_RAISED), typed)
    text = unicodedata.normalize("NFKC", re.sub("(?<=\\d)(?=[¼-¾⅐-⅞])", "+", text))
    text = text.translate(str.maketrans("−–⁄⋅・、", "--/··,")).strip()
    if not is_list:
        return _measure(text)
    items = text.strip("[]() ,").split(",") if "," in text else re.split(r"[;\s]+(?=[-+.\d])", text.strip("[]() "))
    if len(items) > MAX_LIST_LENGTH:
        raise CalculationError(f"A list may have at most {MAX_LIST_LENGTH:,} values.")
    if ", " in text and re.search(r"\d,\d", text):
        raise CalculationError("A comma parts the values of a list, so write each number without one.")
    measures = [_measure(item.strip()) for item in items]
    if {measure.unit for measure in measures[:-1]} not in (set(), {""}, {measures[-1].unit}):
        raise CalculationError("The values of a list must have one unit.")
    return Measure(tuple(measure.numbers[0] for measure in measures), measures[-1].unit)


def plain_number(typed: str) -> float:
    if (measure := read_measure(typed)).unit:
        raise CalculationError(f'Give "{typed}" with no unit.')
    return float(measure.numbers[0])


def _measure(text: str) -> Measure:
    if len(text) > MAX_VALUE_LENGTH:
        raise CalculationError(f"A value may have at most {MAX_VALUE_LENGTH} characters.")
    if (match := _MEASURE.fullmatch(text)) and not re.match(r"[-+]?0[, ]", match[1]):
        digits = re.sub("[, ]", "", match[1])
        return Measure((mp.mpf(f"{digits}e{match[2] or match[3] or 0}"),), (match[4] or "").strip())
    if re.search(r"\d,\d", text):
        raise CalculationError(f'"{text}" is not one number. Write a decimal point as a full stop.')
    arithmetic, _, unit = text.rpartition(" ")
    for tex, rest in ((text, ""), (arithmetic, unit)):
        try:
            [statement] = read_statements(as_tex(tex, is_delimited=True), Glossary(is_complete=True))
            term = statement.read(statement.sides[0])
            refuse_without_value(term)
            if (
                not term.symbols()
                and not statement.signs
                and not statement.remarks
                and not re.search("[°±]|pm|mp|\\+/?-", tex)
            ):
                return Measure((value(term, {}, is_real=True),), rest)
        except (CalculationError, UndefinedError, ValueError):
            continue
    raise CalculationError(f'"{text}" is not a number. Write one such as 2.5, 3e8, 1/3, pi/2 or 100 km/h.')


def converted(measure: Measure, symbol: Term, unit: str) -> tuple[Number, ...]:
    """The numbers in `unit`, for the symbol whose value they are."""
    if measure.unit in ("", unit):
        return measure.numbers
    if is_degrees(measure.unit) and unit in ("1", "rad"):
        return tuple(number * mp.degree for number in measure.numbers)
    given, wanted = dimension_of(measure.unit), dimension_of(unit)
    if given != wanted:
        actual = f"in {base_unit(given)}" if given else "a pure number"
        needed = "a pure number" if unit == "1" else f"in {unit}, or a unit like it"
        raise CalculationError(f"{symbol.text} must be {needed}, but {measure.unit} is {actual}.")
    source, target, quantity = _unit(measure.unit), _unit(unit), _registry().Quantity
    # Pint takes a radian for 1, and so would make 60 rpm 6.28 Hz.
    turns = [dict(quantity(1, each).to_root_units().unit_items()).get("radian", 0) for each in (source, target)]
    is_angular = turns[1] or symbol.text.startswith((r"\omega", r"\Omega"))
    is_frequency = "hertz" in str(source)
    if given and ((turns[0] and not is_angular) or (is_frequency and is_angular)):
        raise CalculationError(
            f"{measure.unit} for {symbol.text} could be meant with or without 2π. "
            "Use Hz for a frequency, and rad/s for an angular one."
        )
    zero, one, two = (quantity(number, source).to(target).magnitude for number in (0.0, 1.0, 2.0))
    if abs(two - 2 * one + zero) > 1e-9 * abs(two):
        raise CalculationError(f"{measure.unit} is logarithmic, so it is not converted. Give {symbol.text} in {unit}.")
    if not zero:
        return tuple(number * mp.mpf(f"{one:.15g}") for number in measure.numbers)
    above, below = Fraction(one - zero).limit_denominator(1000).as_integer_ratio()
    scale = mp.mpf(above) / below
    is_difference = symbol.text.startswith((r"\Delta", "d")) or means(
        symbol.declared, rf"^(?:\w+ ){{0,2}}(?:{_DIFFERENCE})"
    )
    offset = 0 if is_difference else mp.nint(mp.mpf(zero) * 900) / 900  # exact for every pair of temperature scales
    return tuple(number * scale + offset for number in measure.numbers)


def constant(name: str, unit: str | None) -> str | None:
    """One of Pint's constants as a value to type: in that unit if it can be, or with its SI unit if none is asked."""
    quantity = _registry().Quantity(1, name)
    if unit is None:
        spelled = base_unit(dimension_of(name))
        return f"{constant(name, spelled)} {spelled}"
    return f"{quantity.to(_unit(unit)).magnitude:.12g}" if quantity.is_compatible_with(_unit(unit)) else None
