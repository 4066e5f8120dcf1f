"""Whether a formula states the property that was asked for, as Var(X) = λ does the variance of a distribution."""

import re
from collections.abc import Sequence

from search.formulas.query import parse_query
from search.language.concepts import Role

_RELATION = re.compile(r"=|\\(?:approx|equiv|triangleq)\b")
_DERIVATIVE = r"\\frac\{(?:d|\\partial)|\\prime|\\nabla|^D"
_TRANSFORM = r"^\\math(?:cal|scr)\{%s\}|^[A-Z](?:_\{.+\})?\(%s\)"
# What stands before the equals sign, in normal form.
_HEADS = {
    role: re.compile(head)
    for role, head in {
        "mean": r"^(?:\\math\w+\{E\}|E)(?:_\{[^}]+\})?[\[(]?(?:\\?\w+|\\\w+\{\w\})(?:_\{\w\})?[\])]?$"
        r"|^\\mu|^\\langle \w+\\rangle$",
        "variance": r"^(?:[Vv]ar|V\b|V[\[(]|\\math\w+\{V\})|^\\sigma(?:_\{.+\})?\^\{2\}$",
        "standard deviation": r"^\\sigma(?:_\{.+\})?$|^(?:SD|sd)",
        "covariance": r"^[Cc]ov|^\\Sigma",
        "entropy": r"^(?:\\math\w+\{H\}|[HhS])(?![a-z])",
        "distribution function": r"^(?:F|\\Phi)(?:_\{.+\})?\(|^(?:P|\\Pr)[\[(].+\\leq",
        "density": r"^[fp](?:_\{.+\})?\(",
        "mass function": r"^(?:[fpP]|\\Pr)(?:_\{.+\})?[\[(]",
        "moment generating function": r"^[Mm](?:_\{.+\})?\(|e\^\{t ?X\}",
        "characteristic function": r"^\\(?:var)?phi(?:_\{.+\})?\(|e\^\{it ?X\}",
        "maximum likelihood estimate": r"^\\hat|ML",
        "derivative": _DERIVATIVE,
        "second derivative": r"\\frac\{(?:d|\\partial)\^\{2\}|\\prime ?\\prime",
        "gradient": _DERIVATIVE,
        "integral": r"^\\int",
        "Laplace transform": _TRANSFORM % ("L", "s"),
        "Fourier transform": _TRANSFORM % ("F", r".*(?:\\omega|\\xi|k|f).*") + r"|^\\hat",
        "z-transform": _TRANSFORM % ("Z", "z"),
        "inverse": r"\^\{-1\}",
        "determinant": r"\\det|^\|",
        "area": r"^[AS]\b",
        "surface area": r"^[AS]",
        "volume": r"^V",
        "period": r"^T",
        "energy": r"^[EUW]",
        "moment of inertia": r"^[IJ]",
        "partition function": r"^[ZQ]",
    }.items()
}
# How a property of a function F of x is written. ?r is any right side.
_STATEMENTS = {
    "derivative": (r"\frac{d}{dx} F = ?r", r"(F)' = ?r"),
    "integral": (r"\int F dx = ?r",),
    "Taylor series": (r"F = \sum ?r",),
    "Laplace transform": (r"\mathcal{L}\{F\} = ?r", r"\mathcal{L}[F] = ?r"),
}
_FUNCTION = re.compile(r"((?:arc)?(?:sin|cos|tan|sec|csc|cot)h?|ln|log|exp) ?(?:x|\(x\))?")
_EXPRESSION = re.compile(r"[a-z0-9](?:[\^/+\-()]+[a-z0-9]{1,3})+\)?")


def head_fit(role: Role, normal: str) -> int:
    """1 if the left side is that property's, -1 if it is not, and 0 if the property has no usual notation."""
    if role.id not in _HEADS:
        return 0
    *left_sides, _ = _RELATION.split(re.sub(r"\\begin\{\w+\}|&", "", normal), maxsplit=2)
    return 1 if any(_HEADS[role.id].search(side.strip()) for side in left_sides) else -1


def statement_patterns(role: Role, names: Sequence[str]) -> list[str]:
    """Formula queries for the property of a function, which documents write in symbols rather than name."""
    for name in names if role.id in _STATEMENTS else ():
        if function := _FUNCTION.fullmatch(name):
            return [each.replace("F", rf"\{function[1]} x") for each in _STATEMENTS[role.id]]
        if _EXPRESSION.fullmatch(name) and (tex := parse_query(f"${name}$").tex):
            return [each.replace("F", tex) for each in _STATEMENTS[role.id]]
    return []
