"""Reads the named things in a line: symbols, constants, and quantities such as P(A | B)."""

import re
from dataclasses import dataclass, replace

from extraction.tex.atoms import Atom, Line, written
from extraction.tex.vocabulary import RELATIONS
from search.calculation import notation
from search.calculation.glossary import LETTERS, USUAL_FUNCTIONS, Glossary, is_function, is_letter, means
from search.calculation.notation import closing, head, key, shown, split, unspaced, word
from search.calculation.terms import EULER, IMAGINARY, PI, CalculationError, Cause, Kind, Term
from search.language.concepts import Symbol

_NAME_MARKS = {r"\prime", "*", r"\star", r"\circ", r"\ominus", r"\ddagger"}
_ARGUMENT_MARKS = RELATIONS | {",", ";", notation.GIVEN, notation.NORM, r"\cap", r"\cup", r"\setminus", ":"}
GIVEN = "given number"
_ABBREVIATIONS = {"KE", "PE", "SE", "SD", "SS", "MS", "FV", "TP", "TN", "FP", "FN", "IQ", "pH"}
_POINT = r"^(?:\w+ )?(?:point|vertex|centre|center|midpoint|foot)\b"
_STEP = r"\b(?:index|superscript)\b|^(?:the )?(?:time )?(?:step|iteration|layer|level)(?: number)?$"


@dataclass(frozen=True, slots=True)
class Scope:
    """`whole` is the key of the whole formula, and `bound` has the variables of the sums and integrals around."""

    glossary: Glossary
    whole: str
    bound: frozenset[str] = frozenset()
    is_exponent: bool = False
    is_integrand: bool = False

    def binding(self, variable: Term) -> "Scope":
        return replace(self, bound=self.bound | {variable.text})


def ambiguous(line: Line, question: str) -> CalculationError:
    return CalculationError(f"{shown(line)} is ambiguous: {question}", Cause.AMBIGUOUS)


def quantity(line: Line, scope: Scope, like: Symbol | None = None, *dimension: Term) -> Term:
    """The atoms as one symbol, which has the meaning and unit of `like` unless it is declared."""
    declared = scope.glossary.get(line)
    tex = declared.tex if declared else re.sub(r"(?<=[_^])\{(\w)\}(?!\w)", r"\1", shown(line))
    first, *rest = line
    named = [*(first.below or ()), *(first.above or ()), *rest] if is_letter(first) else line
    mentions = frozenset(token for token in written(named) if token in LETTERS)
    return Term(Kind.SYMBOL, tex, dimension, mentions, declared or (replace(like, tex=tex) if like else None))


def name_and_power(line: Line, scope: Scope) -> tuple[Line, Line]:
    """Parts the superscript of the last atom into what names a symbol and what raises it."""
    *first, last = line
    above, bare = unspaced(last.above or []), [*first, replace(last, above=None)]
    if not above:
        return line, []
    glossary, tokens = scope.glossary, [head(atom) for atom in above]
    if glossary.get(line):
        # A declared variance, σ², is still the square of a σ that the formula uses too.
        is_square = tokens[0].isdigit() and _count(key(bare), scope) > _count(key(line), scope)
        return (bare, above) if is_square else (line, [])
    marks = next((place for place, token in enumerate(tokens) if token not in _NAME_MARKS), len(tokens))
    if marks:
        return [*first, replace(last, above=above[:marks])], above[marks:]
    is_label = tokens[-1] in ("+", "-") or tokens in ([r"\max"], [r"\min"])
    is_label |= len(above) == 1 and len(word(tokens[0])) > 1 and not glossary.get(above)
    if tokens[0] == "(" and closing(above, 0) == len(above) - 1 and not above[-1].above:
        if re.fullmatch(r"\( (?:\d|\\ell|[i-nt](?: [-+] \d)?) \)", key(above)):
            return line, []
        if re.fullmatch(r"\( \S+ \)", key(above)) and head(last) != "e":
            return line, []
    if is_label or (len(above) == 1 and tokens[0] in ("c", r"\complement") and not glossary.get(above)):
        return line, []
    if tokens == ["0"] or (tokens == ["o"] and not glossary.get(above)):
        return line, []
    if re.fullmatch(r"(?:[i-nt]|\\(?:mu|nu|ell))(?: [-+] \d| [i-n]| \\nu)?", key(above)) and head(last) != "e":
        exponent = glossary.of_letter(tokens[0])
        is_step = means(exponent, _STEP) and tokens[0] not in scope.bound
        if glossary.has_superscript(head(last)) or (is_step and (last.below or _is_stepped(key(bare), scope))):
            return line, []
        is_known = exponent or glossary.is_complete or tokens[0] in scope.bound
        if not is_known and (last.below or tokens[0][0] == "\\" or _is_stepped(key(bare), scope)):
            raise ambiguous(line, "is the superscript a power or an index?")
    return bare, above


def _count(name: str, scope: Scope) -> int:
    return len(re.findall(rf"(?<!\S){re.escape(name)}(?!\S)(?! _)", scope.whole))


def _is_stepped(name: str, scope: Scope) -> bool:
    """As in u^{n+1} = u^n + ..."""
    return re.match(rf"{re.escape(name)} \^ {{ \S+ (?:\+ 1 )?}} =", scope.whole) is not None


def constant(name: Line, power: Line, scope: Scope) -> Term | None:
    letter = name[0].symbol if len(name) == 1 else ""
    if letter not in ("e", "i", "j", r"\pi") or letter in scope.bound:
        return None
    declared, is_complete = scope.glossary.of_letter(letter), scope.glossary.is_complete
    if letter == r"\pi":
        return PI if not declared or means(declared, r"circle|circumference|\bpi\b|3\.14|円周率") else None
    if letter == "e":
        has_exponent = any(not (head(atom).isdigit() or head(atom) in "-.") for atom in power)
        if means(declared, "euler|napier|natural log|2\\.718|自然対数|ネイピア"):
            return EULER
        if declared and has_exponent and not means(declared, "charge|eccentricity"):
            raise ambiguous([replace(name[0], above=power)], r"is this e Euler's number? If so, write \exp.")
        return EULER if has_exponent or (is_complete and not declared) else None
    if means(declared, "imaginary|虚数") or (is_complete and not declared):
        return IMAGINARY
    if not declared:
        raise ambiguous(name, "is it the imaginary unit, an index or a quantity?")
    return None


def is_call(name: Line, brackets: Line, scope: Scope) -> bool:
    """Whether the name is a function of what the brackets hold, and not a factor."""
    inside, letter, text = unspaced(brackets[1:-1]), head(name[-1]), key(name)
    declared = scope.glossary.get(name) or scope.glossary.inherited(name[-1])
    is_raised, content = bool(brackets[-1].above), key(inside)
    if head(brackets[0]) == r"\{" and not (declared and (declared.unit or means(declared, "number"))):
        if letter in (r"\mathcal", r"\mathbb", *"EFLPZ") or word(letter):
            return True
        raise ambiguous([*name, *brackets], r"is it a transform or a product? For a product, write \cdot.")
    if not inside or split(inside, _ARGUMENT_MARKS)[1] or len(split(inside, {"|"})[1]) % 2:
        return True
    if shown(name) in scope.bound or content in (f"1 - {text}", f"1 + {text}", f"{text} - 1", f"{text} + 1"):
        return False
    is_single = scope.glossary.longest_at(inside, 0) == len(inside) and is_letter(inside[0]) and not inside[0].above
    if is_single or (re.fullmatch(r"(?:- )?[\d. ]+", content) and not is_raised):
        return True
    escaped = rf"(?<!\S){re.escape(text)}"
    is_primed = any(atom.symbol == r"\prime" for atom in name[-1].above or ())
    if re.search(rf"{escaped} (?:\^ {{ \\prime }} )?[(\[] [^\s()]+ (?:_ {{[^}}]*}} )?[,;|)\]]", scope.whole):
        if not re.search(rf"{escaped}(?!\S)(?! [_(^])", content):
            return True
        raise ambiguous([*name, *brackets], r"is it a function, as elsewhere, or a factor? For a product, write \cdot.")
    if letter in (r"\mathbb", r"\mathcal") and not (declared and declared.unit):
        return True
    if is_function(declared) and not (declared and declared.unit):
        return True
    is_sum = bool(split(inside[1:], {"+", "-"})[1])
    is_needless = not is_sum and not is_raised and head(inside[0]) != r"\frac"
    if is_needless and letter not in (r"\pi", "i") and not means(declared, "number"):
        return True  # a product would not have these brackets: H(jω)
    is_usual = letter in USUAL_FUNCTIONS or is_primed
    if declared:
        if declared.unit and letter in {*"fuxy", r"\psi"} and re.search(r"(?<!\S)t(?!\S)", content):
            raise ambiguous([*name, *brackets], r"is it a function of time or a product? For a product, write \cdot.")
        if declared.unit or not is_usual or means(declared, "number|constant|coefficient|parameter|rate|size|length"):
            return False
    elif letter in (r"\pi", "i") or (letter == "j" and scope.glossary.is_complete):
        return False
    elif scope.glossary.is_complete or word(letter):
        return True
    if letter not in ("f", "g", "F", "E") and re.search(rf"{escaped}(?!\S)(?! [_(])", content):
        return False  # p(1 - p)
    if not is_usual:
        is_bare = re.search(
            rf"(?<!_ {{ )(?<!d )(?<!\\partial ){escaped}(?!\S)(?! [_(\[])(?! \^ {{ \\prime)", scope.whole
        )
        if is_raised or is_bare or (content.startswith(("1 +", "1 -")) and letter != "p"):
            return False
    raise ambiguous([*name, *brackets], rf"is {shown(name)} a function or a factor? For a product, write \cdot.")


def refuse_word(line: Line, start: int, scope: Scope) -> None:
    """Italic letters that spell a word are no product."""
    end = start
    while end < len(line) and len(head(line[end])) == 1 and head(line[end]).isalpha():
        end += 1
        if not line[end - 1].symbol:
            break
    run = line[start:end]
    if not scope.glossary.is_complete and (found := re.search("sin|cos|tan|exp|log|ln", "".join(map(head, run)))):
        raise ambiguous(run, rf"is {found[0]} a function or a product? Write \{found[0]}.")
    letters = "".join(map(head, run))
    is_short = len(run) < 3 and letters not in _ABBREVIATIONS
    if is_short or scope.glossary.is_complete or all(scope.glossary.inherited(atom) for atom in run[1:]):
        return
    is_called = end < len(line) and head(line[end]) in ("(", "[") and re.search("[aeiou]", letters[1:].lower())
    if (
        is_called
        or len(run) < 3
        or re.search(r"[A-Z]{3}|[A-Za-z][aeou][a-z]{2}|[a-z]{2}[aeou][a-z]|[a-z]{5}|[A-Z][aeiou][a-z]", letters)
    ):
        raise ambiguous(run, rf"is it one name or a product? Write \mathrm{{{letters}}}, or put \cdot between.")


def is_segment(line: Line, scope: Scope) -> bool:
    """Two points, as in AB."""
    letters = [head(atom) for atom in line]
    if len(line) != 2 or not line[0].symbol or not all(len(letter) == 1 and letter.isupper() for letter in letters):
        return False
    points = [scope.glossary.inherited(atom) for atom in line]
    return all(means(point, _POINT) if point else scope.glossary.is_complete for point in points)


def refuse_operator(name: Line, following: Atom, scope: Scope) -> None:
    """What stands right before its operand may be applied to it, as in tr A, EX or Σx."""
    declared, letter = scope.glossary.get(name) or scope.glossary.inherited(name[-1]), head(name[0])
    text = word(letter)
    if declared and (declared.unit or declared.meaning == GIVEN):
        return
    is_word = len(text) > 1 and (not declared or text.islower())
    is_mean = key(name) == "E" and not declared and head(following) in ("X", "Y", "e")
    is_derivative = letter == "D" and not declared and head(following) in ("f", "g")
    if is_word or is_mean or is_derivative or letter == r"\mathcal" or (letter in (r"\Sigma", r"\Pi") and not declared):
        raise ambiguous([*name, following], rf"is {shown(name)} an operator or a factor? For a product, write \cdot.")


def variable(line: Line, scope: Scope) -> Term:
    """That of a sum, an integral, a derivative or a limit."""
    line = unspaced(line)
    if not line or (not (len(line) == 1 and is_letter(line[0]) and head(line[0])) and not scope.glossary.get(line)):
        raise CalculationError(f"{shown(line) or 'Nothing'} is not a variable.", Cause.UNSUPPORTED)
    return quantity(line, scope, scope.glossary.get([Atom(("d",)), *line]) or scope.glossary.inherited(line[0]))
