"""Matrices, tensors and convolutions that are written as if they were numbers."""

import re

from search.calculation.names import GIVEN, Scope
from search.calculation.terms import CalculationError, Cause, Kind, Term

# How matrices are written when nothing says that they are: Ax = b, A = QR, A - λI, Tv = λv, a transpose.
_LINEAR_ALGEBRA = re.compile(
    r"^A (?:[B-Zuvwxyz] )(?:=|[A-Z])|^[AXM] = [A-Z] (?:[A-Z]|\\Sigma|\\Lambda)|= A [xv](?: |$)"
    r"|\\lambda [IE](?: |$)|(?:=|\() I [-+] [A-Z]"
    r"|^[A-Z] (\S+) = \\lambda \1"
    r"|[A-Z] \^ { - (?:1 / 2|\\frac)|(?<!e )\^ { (?:T|\\top) }|^\\pi = \\pi|= \\pi$(?<=P = \\pi)"
    r"|= Q R$|T r [(\[]"
)
_CAPITAL = re.compile(r"(?:\\(?:tilde|hat){)?(?:[A-Z]|\\Sigma|\\Lambda)}?(?:_\w)?(?:\^{(?:\*|\\star)})?")
_TENSOR = re.compile(
    r"[_^] { \\mu \\nu|_ { [i-n] ([i-n]) (?:[i-n] )*} \S+ _ { (?:[i-n] )*\1 |_ { i j k l } \S+ _"
    r"|_ { i j } [^=+-]* _ { i } [^=+-]* _ { j }|_ { k k } \\delta"
)
_DOT_PRODUCT = re.compile(r"(\S+) \\cdot (\S+) = .*\1 _ .*\2 _ ")
# Weights with features, or two feature vectors.
_INNER_PRODUCT = re.compile(r"(?<!\S)(?:\\theta|w) \\cdot x(?! _)|(\\[Pp]hi) \( \S+ \) \\cdot \1 \(")
_CONVOLUTION = re.compile(r"(?<!\S)f (?:_ { \S+ } )?\* [fg](?!\S)")


class CapitalsError(CalculationError):
    """A person can settle this, by saying that the `capitals` are numbers."""

    capitals: tuple[str, ...] = ()


def refuse_disguised(term: Term, scope: Scope) -> None:
    symbols, whole = term.symbols().values(), scope.whole
    is_given = any(symbol.declared and symbol.declared.meaning == GIVEN for symbol in symbols)
    has_unknown_capital = any(not symbol.declared and re.match("[A-Z]", symbol.text) for symbol in symbols)
    has_matrices = has_unknown_capital and not is_given and _LINEAR_ALGEBRA.search(whole)
    has_vectors = not any(symbol.declared for symbol in symbols) and _INNER_PRODUCT.search(whole)
    if has_matrices or has_vectors or _DOT_PRODUCT.match(whole) or (r"\sum" not in whole and _TENSOR.search(whole)):
        raise CalculationError("The formula looks like one about vectors, matrices or tensors.", Cause.NOT_SCALAR)
    if _CONVOLUTION.search(whole) and not scope.glossary.of_letter("f"):
        raise CalculationError(r"The * is ambiguous: is it a convolution? For a product, write \cdot.", Cause.AMBIGUOUS)
    # PA = LU, and also V = IR until one of its symbols has a meaning or a value.
    is_all_capitals = symbols and all(not symbol.declared and _CAPITAL.fullmatch(symbol.text) for symbol in symbols)
    if is_all_capitals and not any(part.kind in (Kind.DIVIDE, Kind.FUNCTION) for part in term.walk()):
        error = CapitalsError("Nothing says whether these capitals are numbers or matrices.", Cause.AMBIGUOUS)
        error.capitals = tuple(term.symbols())
        raise error
