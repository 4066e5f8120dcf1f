"""Plain typing, such as sqrt(x) or lim x->0, as TeX. TeX passes through as it is."""

import re
from collections.abc import Callable

from extraction.tex.vocabulary import FUNCTIONS, GREEK, commands
from search.formulas.characters import as_ascii, spelled_in_tex

_OTHER_COMMANDS = commands("sqrt sum prod int iint oint nabla hbar infty partial")
_COMMANDS = {name[1:]: name for name in FUNCTIONS | GREEK | _OTHER_COMMANDS} | {
    **dict.fromkeys(("infinity", "oo"), r"\infty"),
    **{f"a{name}": rf"\arc{name}" for name in ("sin", "cos", "tan")},
}
# What stands for the opening and the closing bracket of a call.
_CALLS = {
    "abs": (r"\left|", r"\right|"),
    "norm": (r"\left\|", r"\right\|"),
    "floor": (r"\lfloor ", r"\rfloor "),
    "ceil": (r"\lceil ", r"\rceil "),
    "ceiling": (r"\lceil ", r"\rceil "),
    "sqrt": (r"\sqrt{", "}"),
    "cbrt": (r"\sqrt[3]{", "}"),
    "conj": (r"\overline{", "}"),
    "binom": (r"\binom{", "}"),
    "choose": (r"\binom{", "}"),
    "^": ("^{", "}"),
    "_": ("_{", "}"),
}
TYPED_NAMES = frozenset(filter(str.isalpha, _COMMANDS | _CALLS))
_CALL_PART = re.compile(rf"(?:(?:\\|(?<![A-Za-z]))({'|'.join(filter(str.isalpha, _CALLS))})|([\^_]))\s*\(|[(),]", re.I)
_NAME = re.compile(r"[\\?]?[A-Za-z]+")

_ARROWS_AND_RELATIONS = {
    "<=>": r"\Leftrightarrow ",
    "<->": r"\leftrightarrow ",
    "-->": r"\to ",
    "->": r"\to ",
    "=>": r"\Rightarrow ",
    "<=": r"\leq ",
    ">=": r"\geq ",
}
# In TeX these mean something else.
_PLAIN_SIGNS = {"!=": r"\neq ", "+-": r"\pm ", "+/-": r"\pm ", "**": "^", "==": "=", "~=": r"\approx ", "~": r"\sim "}
_ANGLE_BRACKETS = r"<(?:\w|[^<>=]{1,20}[,|][^<>=]{1,20})>"
_ARROW_OR_RELATION = re.compile("|".join((_ANGLE_BRACKETS, *_ARROWS_AND_RELATIONS)))
_PLAIN_SIGN = re.compile(r"(?<=\s)!=|(?<=[A-Za-z])!=(?=\s*[A-Za-z0]\s*$)|\+/?-|(?<=[\w)}]) ?\*\* ?(?=[\w(-])|==|~=?")

_BOUND = r"[-+]?(?:[\w∞/]|\.(?=\d)(?<=\d\.)|\\(?=[A-Za-z])){1,12}(?:[-+]\d+)?"
_UP_TO = r"(?:\s+to\s+|\s*(?:\.{2,3}|-?->|→)\s*)"
_TENDS = rf"(?P<variable>[^\W\d_]+)\s*(?:-?->|→|\s(?:to|approaches|goes to|tends to)\s)\s*(?P<target>{_BOUND})"
# An operator with its bounds written out, as in "lim x->0", "sum(i=1..n)" and "int from a to b of".
BOUNDED_OPERATOR = re.compile(
    rf"(?<![A-Za-z])(?:\\?lim(?:it)?(?:\s+as\s+|\s*_?(?P<opener>[(\[{{])\s*|[\s_]+){_TENDS}"
    r"(?:\^?(?P<side>[-+])(?=[\s)\]}]))?(?(opener)\s*[)\]}])"
    rf"|(?:(?P<series>\\?(?:sum|prod)|[∑Σ∏Π])|\\?int|∫)(?:\s+from\s+|\s*(?P<bracket>[(\[])\s*|\s+|(?<=[∑Σ∏Π∫]))"
    rf"(?P<low>(?(series)[A-Za-z]\s*=\s*){_BOUND})(?:{_UP_TO}|(?(bracket)\s*,\s*|(?!)))(?P<high>{_BOUND})"
    r"(?(bracket)\s*[)\]]))(?:\s+of\b|\s*[,:])?",
    re.IGNORECASE,
)
# The same with the bounds last, as in "sum(k^2, k=1..n)" and "lim sin(x)/x as x->0".
BOUNDS_LAST = re.compile(
    r"(?<![A-Za-z])(?P<name>sum|prod|int|lim)(?:(?P<bracket>\()|\s(?!of\b))"
    rf"(?P<operand>(?>(?:{'|'.join(sorted(TYPED_NAMES))}|[A-Za-z]{{1,2}})(?![A-Za-z])|[^A-Za-z,=]){{1,80}}?)"
    rf"(?(bracket),\s*|\s(?:as|from|for)\s)(?P<bounds>(?:[A-Za-z]\s*=\s*)?{_BOUND}{_UP_TO}{_BOUND})(?(bracket)\))"
)
_OPERAND = r"\b\w+|\([^()]*\)"
_CHOOSE = re.compile(rf"\(([^()]+?) choose ([^()]+)\)|({_OPERAND}) choose ({_OPERAND})")

# Patterns and what replaces each, in order.
Rules = tuple[tuple[str, str | Callable[[re.Match[str]], str]], ...]
_BEFORE_NAMES: Rules = (
    (r"(?<![A-Za-z])inf\b(?=\s*(?:$|[\^)}\],]))|(?:(?<=[-^])|(?<=\\to ))\s*inf\b", "infty"),
    (r"\bintegral(?=_)", "int"),
    (r"(?<![A-Za-z])log(2|10)(?=\s*\()", r"log_{\1}"),
    (r"(?<![A-Za-z])(Sin|Cos|Tan|Log|Ln|Exp|Lim|Sum|Sqrt)(?=[ (_^])", lambda match: match[0].lower()),
)
_LONG_SCRIPTS: Rules = (
    (r"(\\sqrt(?:\[\d\])?|[\^_])\s*(\d+\.\d+|\d\d+|-?\\(?!sqrt|left)[A-Za-z]+|-(?:\d+|[A-Za-z]))", r"\1{\2}"),
)
# Between dollars, and in a calculation, letters that touch may be one name, and a script is one character.
_OUTSIDE_DOLLARS: Rules = (
    (r"(?<![A-Za-z\\])([a-z]?)pi([a-z]?)(?![A-Za-z])", r"\1 pi \2"),
    (r"(?<![A-Za-z\\])([a-z]?)(ln|sin|cos|tan)([xyzt])(?![A-Za-z])", r"\1 \2 \3"),
    (r"(?<![A-Za-z\\])([A-Za-z]?e)\^(-?\d*[A-Za-ce-z]{1,2}(?:\^\d)?)(?![A-Za-z(_])", r"\1^{\2}"),
    (r"\^(\w)\^(\w)(?!\w)", r"^{\1^\2}"),
    (r"_([a-z]{3,}|[ijk]{2})(?![\w(])", r"_{\1}"),
    (r"(?<![^\W\d])Σ(?=\s*[\w(]|_[({]?\w=)(?!_[^({])", r"\\sum "),
)
_FLATTENED_SCRIPT = re.compile(r"([A-Za-z])(?<!\d[eE])([0-3])(?!\.?\d)")


def as_tex(typed: str, *, is_delimited: bool = False) -> str:
    """Where the text has a command, its author knows TeX, and x^23 keeps TeX's meaning."""
    tex = as_ascii(typed)
    is_plain = "\\" not in tex
    has_groups = "{" in tex
    tex = BOUNDS_LAST.sub(r"\g<name> \g<bounds> \g<operand>", spelled_in_tex(tex))
    tex = BOUNDED_OPERATOR.sub(_with_bounds, tex)
    tex = _ARROW_OR_RELATION.sub(lambda match: _ARROWS_AND_RELATIONS.get(match[0], match[0]), tex)
    if is_plain:
        tex = _PLAIN_SIGN.sub(lambda match: _PLAIN_SIGNS[match[0].strip()], tex)
        tex = _CHOOSE.sub(lambda match: r"\binom{{{}}}{{{}}}".format(*filter(None, match.groups())), tex)
    if is_plain and not is_delimited:
        tex = _rewritten(tex, _OUTSIDE_DOLLARS)
    tex = _with_calls(tex)
    if is_plain and not (is_delimited and has_groups):
        tex = _rewritten(_with_commands(_rewritten(tex, _BEFORE_NAMES)), _LONG_SCRIPTS)
    if is_plain and not is_delimited:
        tex = _with_flattened_scripts(tex)
    return tex.strip()


def _rewritten(tex: str, rules: Rules) -> str:
    for pattern, replacement in rules:
        tex = re.sub(pattern, replacement, tex)
    return tex


def _with_commands(tex: str) -> str:
    return _NAME.sub(lambda match: _COMMANDS[match[0]] + " " if match[0] in _COMMANDS else match[0], tex)


def _with_bounds(match: re.Match[str]) -> str:
    def bound(name: str) -> str:
        return _with_commands(re.sub(r"(?i)\binf(?:inity)?\b", "infty", match[name]))

    if match["variable"]:
        side = f"^{match['side']}" if match["side"] else ""
        return rf"\lim_{{{bound('variable')}\to {bound('target')}{side}}} "
    name = "int" if not match["series"] else "sum" if match["series"][-1] in "mM∑Σ" else "prod"
    return rf"\{name}_{{{bound('low')}}}^{{{bound('high')}}} "


def _with_calls(tex: str) -> str:
    """abs(x) has bars, and the brackets of sqrt(x) and e^(x) only group. One that is never closed stays as typed."""
    replaced: dict[int, str] = {}
    opened: list[tuple[int, str, list[int]]] = []
    for part in _CALL_PART.finditer(tex):
        if part[0].endswith("("):
            opened.append((part.start(), (part[1] or part[2] or "").lower(), []))
        elif opened and part[0] == ",":
            opened[-1][2].append(part.start())
        elif opened:
            start, name, commas = opened.pop()
            takes_two = name in ("binom", "choose")
            if name and (not takes_two or len(commas) == 1):
                replaced[start], replaced[part.start()] = _CALLS[name]
                replaced |= dict.fromkeys(commas if takes_two else (), "}{")
    return _CALL_PART.sub(lambda part: replaced.get(part.start(), part[0]), tex)


def _with_flattened_scripts(tex: str) -> str:
    """The 2 of mc2 is a power, but that of m1 + m2 is an index."""
    indexed = {letter for letter, digit in _FLATTENED_SCRIPT.findall(tex) if digit in "01"}
    has_powers = "^" in tex
    return _FLATTENED_SCRIPT.sub(
        lambda match: ("_" if has_powers or match[1] in indexed else "^").join(match.groups()), tex
    )
