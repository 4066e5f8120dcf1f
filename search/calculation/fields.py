"""An equation's symbols as things to fill in, and the names by which people call them."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from extraction.tex.vocabulary import GREEK
from search.calculation.constants import offered
from search.calculation.equations import Equation, read_equation
from search.calculation.names import GIVEN
from search.calculation.notation import key, read_rows
from search.calculation.terms import CalculationError, Cause, Kind, Term
from search.formulas.typed import as_tex
from search.language.concepts import Symbol

_FORMULA = re.compile(r"[=＝≈≡≔←<>≤≥\\$^{]|^\s*$")
_GREEK = re.compile(
    rf"(?<![\\A-Za-z])({'|'.join(sorted((name[1:] for name in GREEK), key=len, reverse=True))})(?![a-z])"
)


@dataclass(frozen=True, slots=True)
class Field:
    """`name` is what to call it by in an address or a command. `offered` is a constant's value, in `unit`."""

    tex: str
    name: str
    meaning: str
    meaning_ja: str
    unit: str | None
    is_list: bool
    offered: str | None


def fields(equation: Equation) -> list[Field]:
    found = []
    names = [plain_name(tex) for tex in equation.symbols]
    for name, (tex, term) in zip(names, equation.symbols.items(), strict=True):
        known = term.declared if term.declared and term.declared.meaning != GIVEN else Symbol(tex)
        name = name if names.count(name) == 1 else tex
        found.append(
            Field(tex, name, known.meaning, known.meaning_ja, known.unit, term.kind is Kind.ITEM, offered(term))
        )
    return found


def plain_name(tex: str) -> str:
    """sigma for \\sigma or σ, and v_max for v_{\\text{max}}."""
    text = " ".join(map(key, read_rows(tex)))
    text = re.sub(r"\\frac { ([^{}]*) } { ([^{}]*) }", r"\1/\2", text.replace(r"^ { \prime }", "'"))
    return re.sub(r"[\\{} ]", "", text)


def named(equation: Equation, name: str) -> Term:
    symbols = equation.symbols
    plain = plain_name(name)
    matches = (
        [symbols[name]]
        if name in symbols
        else [term for tex, term in symbols.items() if plain_name(tex) in (name, plain)]
    )
    if len(matches) != 1:
        raise CalculationError(f"The formula has no symbol {name}. It has {', '.join(symbols)}.")
    return matches[0]


def is_typed(query: str) -> bool:
    """A formula, and not a term or a key."""
    return _FORMULA.search(query) is not None


def read_typed(typed: str, names: Iterable[str]) -> Equation:
    """A formula with no known meanings. A name that is given a value is a number, which settles PV, i and k(x - a)."""
    tex, names = re.sub(r"^\$+|\$+$", "", typed.strip()), list(names)
    if "\\" not in tex:
        tex = as_tex(_GREEK.sub(lambda match: match[0] + " ", tex) if "{" not in tex else tex, is_delimited=True)
    try:
        equation = read_equation(tex)
        for name in names:
            named(equation, name)
    except CalculationError as error:
        if error.cause not in (Cause.AMBIGUOUS, Cause.VALUES, Cause.NOT_SCALAR):
            raise
        spelled = (re.sub(r"_(\w\w+)$", r"_{\1}", _GREEK.sub(r"\\\1 ", name)).strip() for name in names)
        equation = read_equation(tex, [Symbol(name, GIVEN) for name in spelled])
    return _with_named_left(equation, {named(equation, name).text for name in names})


def _with_named_left(equation: Equation, given: set[str]) -> Equation:
    """If neither letter of FV is given or on the right, FV is what is asked for, be it a name or a product."""
    left = equation.left
    is_word = left.kind is Kind.MULTIPLY and all(
        part.kind is Kind.SYMBOL and len(part.text) == 1 for part in left.operands
    )
    if not is_word or left.symbols().keys() & (given | equation.right.symbols().keys()):
        return equation
    word = Term(Kind.SYMBOL, "".join(part.text for part in left.operands))
    tests = tuple(test for test in equation.conditions if not test.symbols().keys() & left.symbols().keys())
    return Equation(word, equation.right, equation.is_approximate, tests)
