"""A term as TeX that leaves nothing to custom: every product has its dot, and every argument its brackets."""

from search.calculation.equations import Equation
from search.calculation.terms import Kind, Term

_CONSTANTS = {"pi": r"\pi", "e": r"\mathrm{e}", "i": r"\mathrm{i}", "infinity": r"\infty", "degree": r"1^{\circ}"}
_FUNCTIONS = {
    "sqrt": r"\sqrt{{{0}}}",
    "root": r"\sqrt[{{{1}}}]{{{0}}}",
    "abs": r"\left|{0}\right|",
    "floor": r"\left\lfloor {0}\right\rfloor",
    "ceiling": r"\left\lceil {0}\right\rceil",
    "binomial": r"\binom{{{0}}}{{{1}}}",
    "log": r"\log_{{{1}}}\left({0}\right)",
}
_NAMES = {"gamma": r"\Gamma", "beta": r"\mathrm{B}", "normal": r"\Phi", "digamma": r"\psi", "zeta": r"\zeta"}
_SIGNS = {Kind.NEGATIVE: "-", Kind.EITHER_SIGN: r"\pm "}
_OPEN_ENDED = {Kind.ADD, Kind.SUM, Kind.PRODUCT, Kind.CASES, *_SIGNS}


def understood(equation: Equation) -> str:
    sign = r"\approx" if equation.is_approximate else "="
    return r", \quad ".join(
        [f"{as_tex(equation.left)} {sign} {as_tex(equation.right)}", *map(as_tex, equation.conditions)]
    )


def _enclosed(term: Term, kinds: set[Kind] = _OPEN_ENDED) -> str:
    return rf"\left({as_tex(term)}\right)" if term.kind in kinds else as_tex(term)


def _base(term: Term) -> str:
    is_bare = term.kind in (Kind.NUMBER, Kind.CONSTANT, Kind.SYMBOL, Kind.ITEM) and not {"^", "'", " "} & set(term.text)
    return (
        as_tex(term) if is_bare and not term.text.startswith((r"\frac", "degree")) else rf"\left({as_tex(term)}\right)"
    )


def as_tex(term: Term) -> str:
    operands = term.operands
    match term.kind:
        case Kind.CONSTANT:
            return _CONSTANTS[term.text]
        case Kind.ADD:
            parts = [_enclosed(part, {Kind.ADD, Kind.CASES}) for part in operands]
            signed = (
                part if part.startswith(r"\pm ") else f"- {part[1:]}" if part[0] == "-" else f"+ {part}"
                for part in parts[1:]
            )
            return " ".join([parts[0], *signed])
        case Kind.NEGATIVE | Kind.EITHER_SIGN:
            return _SIGNS[term.kind] + _enclosed(operands[0])
        case Kind.MULTIPLY:
            return r" \cdot ".join(map(_enclosed, operands))
        case Kind.DIVIDE:
            return rf"\frac{{{as_tex(operands[0])}}}{{{as_tex(operands[1])}}}"
        case Kind.POWER:
            return f"{_base(operands[0])}^{{{as_tex(operands[1])}}}"
        case Kind.FUNCTION if term.text.startswith("factorial"):
            return _base(operands[0]) + ("!!" if term.text.endswith("2") else "!")
        case Kind.FUNCTION if term.text in _FUNCTIONS:
            return _FUNCTIONS[term.text].format(*map(as_tex, operands))
        case Kind.FUNCTION:
            spelled = "arc" + term.text[1:] if term.text[0] == "a" and term.text != "atan2" else term.text
            name = _NAMES.get(term.text, rf"\operatorname{{{spelled}}}")
            return rf"{name}\left({', '.join(map(as_tex, operands))}\right)"
        case Kind.SUM | Kind.PRODUCT:
            index, *limits = map(as_tex, operands[1:])
            scripts = f"_{{{index} = {limits[0]}}}^{{{limits[1]}}}" if limits else f"_{{{index.rstrip(',')}}}"
            sign = r"\sum" if term.kind is Kind.SUM else r"\prod"
            return f"{sign}{scripts} {_enclosed(operands[0], _OPEN_ENDED | {Kind.MULTIPLY})}"
        case Kind.INTEGRAL:
            variable, low, high = map(as_tex, operands[1:])
            return rf"\int_{{{low}}}^{{{high}}} {_enclosed(operands[0])} \, \mathrm{{d}}{variable}"
        case Kind.CASES:
            rows = (f"{as_tex(one)} & {as_tex(test)}" for one, test in zip(operands[::2], operands[1::2], strict=True))
            return r"\begin{cases} " + r" \\ ".join(rows) + r" \end{cases}"
        case Kind.ALL if operands:
            return as_tex(operands[0].operands[0]) + "".join(
                f" {test.text} {as_tex(test.operands[1])}" for test in operands
            )
        case Kind.ALL:
            return r"\text{otherwise}"
        case Kind.RELATION:
            return f" {term.text} ".join(map(as_tex, operands))
    return term.text
