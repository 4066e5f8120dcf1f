"""What is known of a formula's symbols, and what that settles about how it is read."""

import re
from collections.abc import Iterable
from dataclasses import replace
from string import ascii_letters

from extraction.tex.atoms import Atom, Line
from extraction.tex.vocabulary import GREEK, commands
from search.calculation.notation import head, key, read_rows, unspaced, word
from search.language.concepts import Symbol

LETTERS = frozenset({*ascii_letters, *GREEK, r"\ell", r"\hbar"})
DRESSES = commands("hat tilde bar dot ddot dddot check breve mathcal mathbb mathfrak mathbf boldsymbol vec text")
# Letters that are so often functions that only a meaning can make a product of f(x + 1).
USUAL_FUNCTIONS = frozenset({*"fghuyEFGHV", *commands("phi varphi psi Psi Phi delta sigma zeta Gamma Theta")})

_LONGEST_SYMBOL = 16
_QUALIFIER = re.compile(r" (?:of|between|in|on|along|at|for|from|to|that|with|per|by|under) .*|[,(;:].*")
_NOT_SCALAR = re.compile(
    r"\b(?:vectors?|matrix|matrices|tensors?|operators?|sets?|subsets?|events?|propositions?|statements?|groups?"
    r"|subgroups?|graphs?|strings?|(?:sub)?spaces?|quaternions?|forms?|boolean \w+|truth values?)$"
    r"|(?:ベクトル|行列|テンソル|演算子|作用素|集合)$"
)
_FUNCTION = re.compile(
    r"\b(?:functions?|signals?|polynomials?|density|distribution|transform|kernel|map|solution|antiderivative"
    r"|derivative|input|output|response|policy|cdf|pdf)$|(?:関数|信号|多項式)$"
)
_VECTOR = re.compile(r"\\(?:mathbf|boldsymbol|vec)\b")


class Glossary:
    """It `is_complete` if every letter that it lacks has its usual sense, as in the handbook."""

    def __init__(self, symbols: Iterable[Symbol] = (), *, is_complete: bool = False) -> None:
        self.is_complete = is_complete
        self._symbols: dict[str, Symbol] = {}
        for symbol in symbols:
            for row in read_rows(symbol.tex):
                self._symbols.setdefault(key(row), symbol)
        self._longest = min(_LONGEST_SYMBOL, max((name.count(" ") + 1 for name in self._symbols), default=1))

    def get(self, line: Line) -> Symbol | None:
        return self._symbols.get(key(line))

    def of_letter(self, letter: str) -> Symbol | None:
        return self._symbols.get(letter)

    def has_superscript(self, letter: str) -> bool:
        """Whether a symbol such as u_j^n is declared, which shows that the letter's superscripts are indexes."""
        pattern = rf"{re.escape(letter)} (?:_ {{[^}}]*}} )?\^ {{ [i-nt] "
        return any(re.match(pattern, name) for name in self._symbols)

    def longest_at(self, line: Line, start: int) -> int:
        """How many atoms from `start` make a declared symbol, its power aside. One, if none do."""
        for length in range(min(self._longest, len(line) - start), 1, -1):
            *first, last = line[start : start + length]
            if unspaced([last]) and (self.get([*first, last]) or self.get([*first, replace(last, above=None)])):
                return length
        return 1

    def inherited(self, atom: Atom) -> Symbol | None:
        """What x says of x_1, x', or the mean of x."""
        bare = replace(atom, above=None)
        candidates = [bare, Atom(atom.tokens)]
        if head(atom) in (r"\bar", r"\tilde", r"\vec", r"\mathbf", r"\boldsymbol"):
            candidates.append(Atom(atom.tokens[2:-1]))
        return next(filter(None, (self.get([candidate]) for candidate in candidates)), None)


def is_letter(atom: Atom) -> bool:
    return head(atom) in LETTERS or head(atom) in DRESSES or bool(word(head(atom)))


def means(symbol: Symbol | None, pattern: str) -> bool:
    return symbol is not None and re.search(pattern, symbol.meaning, re.IGNORECASE) is not None


def _noun(symbol: Symbol | None) -> str:
    """The eigenvalue of a matrix is no matrix."""
    return _QUALIFIER.sub("", symbol.meaning.lower()).strip() if symbol else ""


def is_function(symbol: Symbol | None) -> bool:
    return _FUNCTION.search(_noun(symbol)) is not None


def is_scalar(tex: str, symbol: Symbol | None) -> bool:
    is_length = tex.startswith(("|", r"\|"))
    return is_length or (not _VECTOR.search(tex) and not _NOT_SCALAR.search(_noun(symbol)))
