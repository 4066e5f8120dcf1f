"""Reads a line of atoms as arithmetic. What has two readings is refused, with the question that it raises."""

import re
from dataclasses import replace

from extraction.tex.atoms import Atom, Line
from extraction.tex.vocabulary import FUNCTIONS, commands
from search.calculation import functions, names, notation, operators
from search.calculation.glossary import USUAL_FUNCTIONS, is_letter, is_scalar
from search.calculation.names import Scope, ambiguous, quantity
from search.calculation.notation import GAP, OPENERS, WIDE_GAP, closing, head, key, shown, unspaced, word
from search.calculation.terms import (
    DEGREE,
    INFINITY,
    CalculationError,
    Cause,
    Kind,
    Term,
    function,
    number,
    operation,
)
from search.language.concepts import Symbol

_SIGNS = {"+": (), "-": (Kind.NEGATIVE,), r"\pm": (Kind.EITHER_SIGN,), r"\mp": (Kind.EITHER_SIGN, Kind.NEGATIVE)}
_TIMES, _OVER = {r"\cdot", r"\times", "*"}, {"/", r"\div"}
_FENCES = {"|": "abs", notation.LEFT_BAR: "abs", r"\lfloor": "floor", r"\lceil": "ceiling"}
_NOT_NUMBERS = commands(
    "cup cap bigcup bigcap setminus wedge vee neg oplus otimes odot circ forall exists emptyset in subset subseteq "
    "langle dagger rightleftharpoons"
) | {notation.TRANSPOSED}
_NUMBER = re.compile(r"\d{1,3}(?: \d{3})+(?!\d)(?:\.\d+)?|\d*\.\d+(?: \d{3}(?!\d))*|\d+")
_UNIT = re.compile(r"[kcmMG]?(?:m|g|s|J|N|W|V|Hz|Pa|eV|L)|K|mol|rad|dB|bits?|.*[/^].*|const\.?|constant")


class Expression:
    """A cursor on one line. Brackets and scripts each get one of their own."""

    def __init__(self, line: Line, scope: Scope) -> None:
        self.scope, self.place = scope, 0
        self.line: Line = []
        self.spaced: set[int] = set()
        for atom in line:
            if atom.symbol in (GAP, WIDE_GAP) or atom == Atom():
                self.spaced.add(len(self.line))
            else:
                self.line.append(atom)

    def read(self, line: Line, scope: Scope | None = None) -> Term:
        return Expression(line, scope or self.scope).whole()

    def between(self, start: int, end: int) -> Line:
        """With its spaces."""
        gap = Atom((GAP,))
        return [atom for at in range(start, end) for atom in ([gap] * (at in self.spaced) + [self.line[at]])]

    def next(self, ahead: int = 0) -> str:
        place = self.place + ahead
        return (head(self.line[place]) or " ") if place < len(self.line) else ""

    def take(self, count: int = 1) -> Line:
        self.place += count
        return self.line[self.place - count : self.place]

    @property
    def is_adjacent(self) -> bool:
        """Whether a factor follows, with no space or sign before it."""
        return self.place not in self.spaced and self.next() not in {"", "!", *_SIGNS, *_TIMES, *_OVER}

    def whole(self) -> Term:
        terms = [self._signed()]
        while self.next():
            terms.append(self._signed())
        return operation(Kind.ADD, *terms)

    def _signed(self) -> Term:
        if self.next() not in _SIGNS:
            return self.product()
        if not self.line[self.place].symbol:
            raise self.unreadable()
        kinds = _SIGNS[head(self.take()[0])]
        term = self._signed()
        for kind in kinds:
            term = operation(kind, term)
        return term

    def product(self, stop: frozenset[str] = frozenset()) -> Term:
        """It ends before any of `stop`, and before a sign that multiplies or divides by one."""
        start, factors = self.place, [self.factor()]
        while (token := self.next()) and token not in _SIGNS:
            is_sign = token in _TIMES or token in _OVER
            if self.next(is_sign) in stop:
                break
            if is_sign and not self.take()[0].symbol:
                raise self.unreadable(-1)
            if token in _OVER:
                factors = [self._quotient(factors, start)]
            elif token in _TIMES and self.next() == "-":
                self.take()
                factors.append(operation(Kind.NEGATIVE, self.factor()))
            else:
                if not is_sign:
                    self._refuse_neighbours(factors[-1], start)
                factors.append(self.factor())
        return operation(Kind.MULTIPLY, *factors)

    def _refuse_neighbours(self, previous: Term, start: int) -> None:
        atom, seen = self.line[self.place], self.line[start : self.place + 1]
        if head(atom).isdigit() and head(self.line[self.place - 1]) not in (")", r"\frac"):
            ahead = next((other for other in self.line[self.place :] if not other.symbol.isdigit()), atom)
            if previous.kind is Kind.NUMBER or not (
                self.place in self.spaced or (ahead.above and head(ahead).isdigit())
            ):
                raise ambiguous(seen, r"is the number a factor, an index or a power? For a product, write \cdot.")
        if previous.kind is Kind.NUMBER and re.fullmatch(r"\\frac { [\d ]+} { [\d ]+}", key([atom])):
            raise ambiguous(seen, r"is it a mixed number or a product? Write + or \cdot.")

    def _quotient(self, factors: list[Term], start: int) -> Term:
        below = [self.factor()]
        if derivative := operators.slashed(self, factors, below, start):
            return derivative
        is_numeric = below[0].kind is Kind.NUMBER and factors[-1].kind is Kind.NUMBER
        while self.next() not in {"", *_SIGNS, *_TIMES, *_OVER}:
            # Only in an exponent, as in -E/kT, is it settled that the slash covers all that follows.
            if is_numeric or not self.scope.is_exponent or not self.is_adjacent:
                raise ambiguous(self.line[start : self.place + 1], r"how far does the slash reach? Write \frac.")
            below.append(self.factor())
        return operation(Kind.DIVIDE, operation(Kind.MULTIPLY, *factors), operation(Kind.MULTIPLY, *below))

    def factor(self) -> Term:
        term = self._primary()
        while self.next() == "!":
            is_double = self.next(1) == "!"
            term = self.raised(function("factorial2" if is_double else "factorial", term), self.take(1 + is_double)[-1])
        return term

    def _primary(self) -> Term:
        token = self.next()
        if not token:
            raise CalculationError("A part of the formula is empty, or ends in a sign.", Cause.UNSUPPORTED)
        atom, glossary = self.line[self.place], self.scope.glossary
        if token.isdigit() or token == ".":
            return self._number()
        if token == r"\{" and self.next(1) and self.line[self.place + 1].rows:
            return operators.cases(self)
        if glossary.longest_at(self.line, self.place) > 1 and not operators.is_differential(self, certainly=True):
            return self._named()
        if not is_letter(atom) and token != r"\nabla" and glossary.get([atom]):
            return self._named()
        if token in OPENERS or token in ("|", notation.NORM):
            return self._bracketed()
        if token in FUNCTIONS or functions.is_named(self):
            return functions.call(self)
        if (term := operators.operator(self)) is not None:
            return term
        if is_letter(atom):
            return self._named()
        if token in (r"\angle", r"\triangle"):
            return self._figure()
        return self.raised(self._construction(atom), self.take()[0])

    def _figure(self) -> Term:
        """An angle or a triangle, named by its points."""
        name = self.take()
        while self.is_adjacent and len(name) < 4 and self.line[self.place].symbol.isupper() and len(self.next()) == 1:
            name += self.take()
        if len(name) not in (2, 4):
            raise self.unreadable(-len(name))
        return quantity(name, self.scope)

    def _construction(self, atom: Atom) -> Term:
        token = head(atom)
        if token in (r"\frac", r"\binom", r"\sqrt"):
            parts = [self.read(part) for part in notation.arguments(atom)]
            if token == r"\frac":
                return operation(Kind.DIVIDE, *parts)
            return (
                function("binomial", *parts)
                if token == r"\binom"
                else function(("sqrt", "root")[len(parts) - 1], *parts[::-1])
            )
        if token == r"\infty":
            return INFINITY
        if token == r"\%":
            return number("0.01")
        raise self.unreadable()

    def unreadable(self, ahead: int = 0) -> CalculationError:
        atom = self.line[self.place + ahead]
        if atom.rows or head(atom) in _NOT_NUMBERS:
            return CalculationError("The formula is about vectors, matrices, sets or logic.", Cause.NOT_SCALAR)
        if head(atom) == r"\dots":
            return CalculationError(
                "The dots leave terms out, so there is nothing exact to compute.", Cause.UNSUPPORTED
            )
        return CalculationError(f"{shown([atom])} cannot be calculated with.", Cause.UNSUPPORTED)

    def _number(self) -> Term:
        text = ""
        for place in range(self.place, len(self.line)):
            atom = self.line[place]
            if not (head(atom).isdigit() or head(atom) == "."):
                break
            text += " " * (place in self.spaced and bool(text)) + head(atom)
            if not atom.symbol:
                break
        if not (match := _NUMBER.match(text)):
            raise self.unreadable()
        digits = match[0].replace(" ", "")
        return self.raised(number(digits), self.take(len(digits))[-1])

    def raised(self, base: Term, atom: Atom) -> Term:
        """With the atom's superscript as its power."""
        if atom.below:
            raise CalculationError(f"The subscript of {shown([atom])} cannot be read.", Cause.UNSUPPORTED)
        return self.power(base, atom.above or [])

    def power(self, base: Term, exponent: Line) -> Term:
        if not exponent:
            return base
        text, glossary = key(exponent), self.scope.glossary
        if text == r"\circ":
            return operation(Kind.MULTIPLY, base, DEGREE)
        is_unknown = base.kind is not Kind.CONSTANT and (not glossary.get(exponent) or word(head(exponent[0])))
        is_capital = any(re.fullmatch(r"[A-Z](?:_.*)?|\\Sigma", name) for name in base.symbols())
        is_inverse = text == "- 1" and is_capital and not any(part.declared for part in base.symbols().values())
        if (text in ("T", "H", "- T") and is_unknown) or is_inverse:
            raise CalculationError(f"The superscript {shown(exponent)} suggests a matrix.", Cause.NOT_SCALAR)
        return operation(Kind.POWER, base, self.read(exponent, replace(self.scope, is_exponent=True)))

    def brackets(self) -> Line:
        """Takes the next bracket with all that it holds."""
        start, self.place = self.place, closing(self.line, self.place) + 1
        if not self.line[start].symbol:
            raise self.unreadable(start - self.place)
        return unspaced(self.line[start : start + 1]) + self.between(start + 1, self.place)

    def _bracketed(self) -> Term:
        first, *inside, last = brackets = self.brackets()
        opener, content = head(first), unspaced(inside)
        is_species = opener == "[" and content and all(is_letter(atom) for atom in content) and len(content) == 1
        is_mean = opener == r"\langle" and not notation.split(content, {",", "|", notation.GIVEN})[1]
        if is_species or is_mean or (last.below and opener == "(" and key(content).startswith(r"\frac { \partial")):
            name, power = names.name_and_power(brackets, self.scope)
            return self.power(quantity(name, self.scope, None, *([] if is_species else [self.read(inside)])), power)
        if opener == notation.NORM or (
            opener == "|"
            and content
            and head(content[0]) == "|" == head(content[-1])
            and closing(content, 0) == len(content) - 1
        ):
            return self._length(brackets, self.read(inside))
        if opener == r"\langle" or notation.split(content, {","})[1]:
            raise CalculationError("The formula is about vectors, matrices, sets or logic.", Cause.NOT_SCALAR)
        term = self.read(inside)
        is_needless = len(self.line) == len(unspaced(brackets)) or term.kind is Kind.DIVIDE
        if opener == "[" and is_needless and not last.above:
            raise ambiguous(brackets, r"do the brackets round the number? Write \lfloor and \rfloor, or ( and ).")
        if re.fullmatch(r"\S+ \* \S+", key(content)) and self.next() in ("(", "["):
            raise ambiguous(brackets, r"is it a convolution? For a product, write \cdot.")
        if _FENCES.get(opener) == "abs" and not all(
            is_scalar(tex, each.declared) for tex, each in term.symbols().items()
        ):
            return self._length(brackets, term)
        return self.raised(function(_FENCES[opener], term) if opener in _FENCES else term, last)

    def _length(self, brackets: Line, inside: Term) -> Term:
        """A norm, or the size of a vector or a set, is given as one number."""
        *first, last = brackets
        return self.power(quantity([*first, replace(last, above=None)], self.scope, None, inside), last.above or [])

    def _named(self) -> Term:
        scope, glossary, start = self.scope, self.scope.glossary, self.place
        length = glossary.longest_at(self.line, start)
        is_prefix = self.line[start].symbol in (r"\Delta", r"\delta") and not glossary.of_letter(self.next())
        if length == 1 and is_prefix and self.next(1) and is_letter(self.line[start + 1]):
            if self.next() == r"\delta" and not glossary.is_complete:
                raise ambiguous(
                    self.line[start : start + 2], r"is it one symbol or a product? For a product, write \cdot."
                )
            length = 2
        elif length == 1 and names.is_segment(self.line[start : start + 2], scope):
            length = 2
        elif length == 1:
            names.refuse_word(self.line, start, scope)
        name, power = names.name_and_power(self.take(length), scope)
        like = glossary.inherited(name[-1]) if length == 1 or is_prefix else None
        if self.next() in ("(", "[", r"\{") and self.is_adjacent and not self._is_concentration():
            resume = self.place
            brackets = self.brackets()
            is_inverse = key(power) == "- 1" and head(name[-1]) in USUAL_FUNCTIONS and not (like and like.unit)
            is_factor = power and not is_inverse and head(name[-1]) not in ("f", "g") and len(unspaced(brackets)) > 3
            if (
                not is_factor
                and not (power and name[0].symbol == "e")
                and (is_inverse or names.is_call(name, brackets, scope))
            ):
                return self._call(self.line[start:resume], brackets, glossary.get(name) or like)
            self.place = resume
        if (term := names.constant(name, power, scope)) is None:
            self._refuse_undeclared(name, like)
            if self.next() not in {"", "!", *_SIGNS, *_TIMES, *_OVER} and not operators.is_differential(
                self, certainly=True
            ):
                names.refuse_operator(name, self.line[self.place], scope)
            is_derivative = any(atom.symbol == r"\prime" for atom in name[-1].above or ())
            term = quantity(name, scope, None if is_derivative else like, *operators.dotted(self, name))
        return self.power(term, power)

    def _is_concentration(self) -> bool:
        """The brackets of k[A] with a declared [A]."""
        return self.next() == "[" and self.scope.glossary.longest_at(self.line, self.place) > 1

    def _call(self, name: Line, brackets: Line, like: Symbol | None) -> Term:
        if key(name) in ("O", "o", r"\mathcal { O }", r"\Theta", r"\Omega") and not like:
            raise CalculationError("An order of growth has no value.", Cause.NOT_AN_EQUATION)
        if term := functions.special(self, name, brackets):
            return term
        whole, power = names.name_and_power([*name, *brackets], self.scope)
        return self.power(quantity(whole, self.scope, None if name[-1].above else like), power)

    def _refuse_undeclared(self, name: Line, like: Symbol | None) -> None:
        if like or self.scope.glossary.get(name):
            return
        if head(name[0]) == r"\mathbb":
            raise CalculationError(f"{shown(name)} is not a number.", Cause.NOT_SCALAR)
        if text := word(head(name[0])):
            is_after_number = self.place > 1 and head(self.line[self.place - 2]).isdigit()
            if _UNIT.fullmatch(text) and (is_after_number or text.startswith("const")):
                raise CalculationError(f'"{text}" is a unit or a word, not a symbol.', Cause.UNSUPPORTED)
