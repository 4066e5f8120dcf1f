"""Which symbols a piece of TeX names, and where a formula uses them."""

import re
import unicodedata
from collections.abc import Iterable
from functools import cached_property, lru_cache

from extraction.tex.normal import normal_form
from extraction.tex.vocabulary import ACCENTS, GREEK, commands

_LONGEST_MENTION = 70
_BRACES = commands("underbrace overbrace underbracket overbracket cancel")
_GREEK_NAMES = "|".join(sorted(name[1:] for name in GREEK))
_DRESSES = "|".join(sorted(name[1:] for name in ACCENTS - _BRACES)) + "|mathbf|boldsymbol|mathbb|mathcal|mathfrak"
_GROUP = r"\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*\}"
_LETTER = rf"(?:[A-Za-z]|\\(?:{_GREEK_NAMES}|ell|hbar|nabla|odot|otimes|oplus|circ)(?![A-Za-z]))"
_BASE = rf"(?:{_LETTER}|\\(?:{_DRESSES}){_GROUP})"
_SCRIPTED = rf"(?:\\(?:Delta|delta) ?)?{_BASE}(?:_{_GROUP})?(?:\^{_GROUP})?"
_SYMBOL = re.compile(rf"{_SCRIPTED}(?:\([^()=]{{1,40}}\)|\[[^][=]{{1,12}}\])?")
# "m > 0", "x \in R^n", "f : A \to B" and "g = 9.8" all speak of their first symbol.
_CONDITION = re.compile(
    r"\\(?:in|approx|equiv|triangleq|coloneqq|subset|subseteq)(?![a-z])|[∈≈≡]|:?=|(?:>|\\geq?|\\gt|\\neq?) ?[01]\W*$"
    r"|(?::|\\colon)(?=.*\\(?:to|rightarrow))"
)
# Spares the parser most expressions.
_NO_SYMBOL = re.compile(
    r"\\(?:[dt]?frac|sum|prod|int|sqrt|begin|partial|leq?|[lc]?dots)(?![a-z])|^[^{(\[^]*[-+<]|^[\d(\[]"
)
_ANOTHER_STATEMENT = re.compile(r"(?:\\\\|\\q?quad)(?![\s&]*=)[^=]*=")
_CALL = re.compile(rf"({_SCRIPTED})\((?:{_BASE}|\\cdot)(?:,(?:{_BASE}|\\cdot))*\)")
_WORD = re.compile(r"\\(?:text(?:rm|it|bf|sf|tt)?|mbox|mathrm|operatorname\*?|mathit) ?\{[^{}]*[A-Za-z]{2}[^{}]*\}")
_SCRIPT_OR_WORD = re.compile(rf"_\s*(?:{_GROUP}|{_WORD.pattern})|({_WORD.pattern})")
_PIECE = re.compile(rf"\\(?:begin|end)\{{\w+\}}|_(?!\{{[^{{}}]*=){_GROUP}|\\(?:{_DRESSES}){_GROUP}|\\[A-Za-z]+|.")
_NAMED_BY_SCRIPT = re.compile(r"_|\^\{(?:\\prime|\*|\\ast|\\star|\()")
_ONE_SYMBOL = re.compile(rf"(?:\\Delta ?)?{_BASE}(?:_{_GROUP})?(?:\^\{{(?:\\prime|\*|\\ast|\\star)\}})?")
# What every reader knows: π, operators, number sets, the e of a power, and probability and expectation.
_CONVENTIONAL = re.compile(r"\\(?:pi|nabla|odot|otimes|oplus|circ|mathbb)(?![a-z])|e\^|[PE](?:\\left)?[(\[]")
_LETTER_NAME = re.compile(rf"\\(?:var)?({_GREEK_NAMES}) ?")
_FONT = re.compile(r"\\(?:mathbf|boldsymbol|mathcal|vec)\{([^{}]*)\}")
_TIMES = re.compile(r"\\times ?")
_SUBSCRIPT = re.compile(r"_\{([0-9aeijkmnt]{1,2})\}")
_LOWERED = str.maketrans("0123456789aeijkmnt", "₀₁₂₃₄₅₆₇₈₉ₐₑᵢⱼₖₘₙₜ")
_PLAIN = re.compile(r"[^\\{}_^=<>]{1,9}")


@lru_cache(maxsize=20_000)
def named_symbols(tex: str, normal: str = "") -> tuple[str, ...]:
    """The normal forms of the symbols that a formula speaks of; none if it is an expression.

    Its own `normal` form, if that is at hand, spares the parser.
    """
    condition = _CONDITION.search(tex)
    subject = tex[: condition.start()] if condition else tex
    if len(subject) > _LONGEST_MENTION or subject.count("{") != subject.count("}") or _NO_SYMBOL.search(subject):
        return ()
    form, position, names = normal if normal and not condition else normal_form(subject), 0, []
    while symbol := _SYMBOL.match(form, position):
        names.append(symbol[0])
        if symbol.end() == len(form):
            return tuple(names)
        if form[symbol.end()] != ",":
            break
        position = symbol.end() + 1
    return ()


def defined_symbol(tex: str) -> str | None:
    """The symbol that stands alone on the left of a formula's one equation."""
    left, equals, right = tex.partition("=")
    if not equals or _ANOTHER_STATEMENT.search(right):
        return None
    names = named_symbols(left.removeprefix(r"\begin{aligned}").rstrip(" &:\n"))
    return names[0] if len(names) == 1 and not _CONDITION.search(left) else None


def has_condition(tex: str) -> bool:
    return _CONDITION.search(tex) is not None


def function_name(symbol: str) -> str | None:
    """The f of f(x), where the arguments are only placeholders."""
    call = _CALL.fullmatch(symbol)
    return call[1] if call else None


@lru_cache(maxsize=20_000)
def as_plain_text(tex: str) -> str | None:
    """A formula that reads well with no typesetting, such as f(x) or θ₁."""
    if len(tex) > _LONGEST_MENTION:
        return None
    text = _FONT.sub(r"\1", _LETTER_NAME.sub(_greek_letter, normal_form(tex)))
    text = _TIMES.sub("×", text)
    text = _SUBSCRIPT.sub(lambda script: script[1].translate(_LOWERED), text)
    return text if _PLAIN.fullmatch(text) else None


def _greek_letter(command: re.Match[str]) -> str:
    name = command[1].removeprefix("var")
    size = "CAPITAL" if name[0].isupper() else "SMALL"
    return unicodedata.lookup(f"GREEK {size} LETTER {name.upper().replace('LAMBDA', 'LAMDA')}")


class UsedSymbols:
    """The symbols of a formula. A letter in a word or a subscript, or under an accent, is not one."""

    def __init__(self, tex: str, normal: str = "") -> None:
        wordless = _SCRIPT_OR_WORD.sub(lambda match: r"\square " if match[1] else match[0], tex)
        self._form = normal if normal and wordless == tex else normal_form(wordless)

    @cached_property
    def _starts(self) -> set[int]:
        return {piece.start() for piece in _PIECE.finditer(self._form)}

    def may_have(self, symbol: str) -> bool:
        """A quick test, which passes all that `place_of` finds."""
        return symbol.partition("(")[0] in self._form

    def position(self, symbol: str, followed_by: str = "") -> int | None:
        start = self._form.find(symbol + followed_by)
        while start >= 0:
            end = start + len(symbol)
            is_whole = start in self._starts and (end in self._starts or end == len(self._form))
            if is_whole and not _NAMED_BY_SCRIPT.match(self._form, end):
                return start
            start = self._form.find(symbol + followed_by, start + 1)
        return None

    def place_of(self, symbol: str) -> int | None:
        """Also of a function that is named without its arguments, or with other ones."""
        place, name = self.position(symbol), function_name(symbol)
        return self.position(name, followed_by="(") if place is None and name else place

    def symbols(self) -> dict[str, int]:
        """Those that call for a meaning, each with its first place. An index or a differential's d does not."""
        has_calculus = re.search(r"\\o?i+nt|\\frac\{d", self._form)
        passed_over = {*re.findall(r"_\{([a-z])=", self._form), *("d" if has_calculus else "")}
        found: dict[str, int] = {}
        end = 0
        for start in sorted(self._starts):
            if start >= end and (symbol := _ONE_SYMBOL.match(self._form, start)):
                end = symbol.end()
                if symbol[0] not in passed_over and not _CONVENTIONAL.match(self._form, start):
                    found.setdefault(symbol[0], start)
        return found

    def explained(self, named: Iterable[str]) -> list[str]:
        """Those of `symbols` that one of the names stands for."""
        named = set(named)
        places = {self.place_of(name) for name in named}
        return [symbol for symbol, place in self.symbols().items() if symbol in named or place in places]
