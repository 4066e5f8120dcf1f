"""A term as a formula that Excel, LibreOffice Calc and Google Sheets share."""

from collections.abc import Mapping

from search.calculation.terms import EULER, CalculationError, Cause, Kind, Term

_SAME = "sin cos tan cot sec csc asin acos atan sinh cosh tanh asinh acosh atanh exp ln log sqrt"
_SAME += " abs max min sign gcd lcm erf erfc"
_FUNCTIONS = {name: f"{name.upper()}({{all}})" for name in _SAME.split()} | {
    "cot": "(1/TAN({0}))",
    "sec": "(1/COS({0}))",
    "csc": "(1/SIN({0}))",
    "coth": "(1/TANH({0}))",
    "sech": "(1/COSH({0}))",
    "csch": "(1/SINH({0}))",
    "atan2": "ATAN2({1},{0})",
    "floor": "INT({0})",
    "ceiling": "(-INT(-({0})))",
    "factorial": "FACT({0})",
    "factorial2": "FACTDOUBLE({0})",
    "binomial": "COMBIN({0},{1})",
    "gamma": "GAMMA({0})",
    "beta": "EXP(GAMMALN({0})+GAMMALN({1})-GAMMALN(({0})+({1})))",
    "normal": "NORMSDIST({0})",
    "root": "(IF(MOD({1},2)=1,SIGN({0})*ABS({0})^(1/({1})),({0})^(1/({1}))))",
}
_CONSTANTS = {"pi": "PI()", "e": "EXP(1)", "degree": "RADIANS(1)"}
_SIGNS = {r"\leq": "<=", r"\geq": ">=", r"\neq": "<>"}
_LOOSE = frozenset({Kind.ADD, Kind.NEGATIVE})
_COMPOUND = _LOOSE | {Kind.MULTIPLY, Kind.DIVIDE, Kind.POWER}


def cell_formula(term: Term, cells: Mapping[str, str]) -> str:
    def enclosed(part: Term, kinds: frozenset[Kind] = _LOOSE) -> str:
        return f"({written(part)})" if part.kind in kinds else written(part)

    def written(part: Term) -> str:
        operands = part.operands
        match part.kind:
            case Kind.NUMBER:
                return part.text
            case Kind.SYMBOL:
                return cells[part.text]
            case Kind.CONSTANT if part.text in _CONSTANTS:
                return _CONSTANTS[part.text]
            case Kind.ADD:
                rest = (
                    f"-{enclosed(one.operands[0])}" if one.kind is Kind.NEGATIVE else f"+{enclosed(one)}"
                    for one in operands[1:]
                )
                return written(operands[0]) + "".join(rest)
            case Kind.NEGATIVE:
                return f"-{enclosed(operands[0], _COMPOUND)}"  # in a spreadsheet, -x^2 is (-x)^2
            case Kind.MULTIPLY:
                return "*".join(map(enclosed, operands))
            case Kind.DIVIDE:
                return f"{enclosed(operands[0])}/{enclosed(operands[1], _COMPOUND - {Kind.POWER})}"
            case Kind.POWER if operands[0] == EULER:
                return f"EXP({written(operands[1])})"
            case Kind.POWER:
                return "^".join(enclosed(operand, _COMPOUND) for operand in operands)
            case Kind.FUNCTION if part.text in _FUNCTIONS:
                arguments = list(map(written, operands))
                return _FUNCTIONS[part.text].format(*arguments, all=",".join(arguments))
            case Kind.CASES:
                text = "NA()"
                for result, test in reversed(list(zip(operands[::2], operands[1::2], strict=True))):
                    text = f"IF({written(test)},{written(result)},{text})" if test.operands else written(result)
                return text
            case Kind.ALL:
                return f"AND({','.join(map(written, operands))})"
            case Kind.RELATION:
                return _SIGNS.get(part.text, part.text).join(map(written, operands))
        raise CalculationError(f"A spreadsheet has no formula for this {part.kind}.", Cause.UNSUPPORTED)

    return "=" + written(term)
