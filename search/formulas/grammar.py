"""Reads a normal form into a tree. Any text has one, in time and depth that are bounded.

Apart from constants and the names of functions, no rule asks which letter it has met: other letters give one shape.
"""

import re
from dataclasses import dataclass
from functools import lru_cache

from extraction.tex.tokens import tokenize
from extraction.tex.vocabulary import ACCENTS
from search.formulas import notation, wildcards
from search.formulas.precedence import Item, expression
from search.formulas.tree import FRACTION, NOTHING, PRODUCT, Node, Role

MOST_TOKENS = 1200
MAX_DEPTH = 24
_ONE_ARGUMENT = ACCENTS | notation.LETTER_STYLES | {r"\substack"}
_BARS = ("|", "||")
_SCRIPT_MARKS = ("_", "^")
_PLAIN_LETTERS = {letter: Node(letter, role=Role.LETTER) for letter in notation.LETTERS - notation.CONSTANTS - {"d"}}
_OPERATORS = frozenset({*notation.LEVEL_OF, *notation.SIGNS, *notation.TIMES, *notation.OVER, *notation.PREFIXES, "!"})
_WORDS = sorted(
    (name[1:] for name in notation.PREFIXES - notation.INTEGRALS if len(name) > 3), key=lambda word: (-len(word), word)
)
_SPELLED_OUT = re.compile(rf"\\(?:begin|end)\{{\w*|\\[A-Za-z]+|\((mod)([^()]*)\)|(mod|{'|'.join(_WORDS)})")
_MAY_BE_SPELLED_OUT = re.compile(rf"(?<!\\)(?:mod|{'|'.join(_WORDS)})")


def parse(normal: str) -> Node:
    """What lies past MOST_TOKENS is left out, and what is nested past MAX_DEPTH is read as if it were not."""
    tex = normal[: 10 * MOST_TOKENS]
    if _MAY_BE_SPELLED_OUT.search(tex):
        tex = _SPELLED_OUT.sub(_as_command, tex)
    return _Reader(tokenize(tex)[:MOST_TOKENS]).group("")


def _as_command(match: re.Match[str]) -> str:
    """A function typed without its backslash is still that function."""
    word = match[1] or match[3]
    return f"\\{word} {match[2] or ''}" if word else match[0]


@dataclass(slots=True)
class _Bracket:
    opener: str
    items: list[Item]


class _Reader:
    def __init__(self, tokens: list[str]) -> None:
        self._pending = tokens[::-1]
        self._depth = 0
        self._has_integral = not notation.INTEGRALS.isdisjoint(tokens)

    def group(self, closer: str) -> Node:
        if self._depth >= MAX_DEPTH:
            return NOTHING
        self._depth += 1
        brackets = [_Bracket("", [])]
        pending = self._pending
        while pending and (token := pending.pop()) != closer:
            if token in _PLAIN_LETTERS:  # half of all tokens
                item = Item(_PLAIN_LETTERS[token])
                brackets[-1].items.append(
                    self._with_scripts(item) if pending and pending[-1] in _SCRIPT_MARKS else item
                )
                continue
            if token == "|" and self._accept("|"):
                token = "||"
            if token in notation.CLOSING or (token in _BARS and self._closes_bar(token, brackets[-1])):
                self._close(brackets, token)
            elif (token in notation.OPENING or self._opens_bar(token, brackets[-1])) and self._depth < MAX_DEPTH:
                brackets.append(_Bracket(token, []))
                self._depth += 1
            elif token not in ("}", "?"):
                brackets[-1].items.append(self._item(token[0] if token in _BARS else token))
        while len(brackets) > 1:
            self._close(brackets, "")
        self._depth -= 1
        return expression(brackets[0].items)

    def _accept(self, token: str) -> bool:
        if self._pending and self._pending[-1] == token:
            self._pending.pop()
            return True
        return False

    @staticmethod
    def _closes_bar(token: str, bracket: _Bracket) -> bool:
        return bracket.opener == token and bool(bracket.items) and bool(bracket.items[-1].node)

    def _opens_bar(self, token: str, bracket: _Bracket) -> bool:
        """After an operand, a bar with no partner in the same bracket means "given" or "divides"."""
        if token not in _BARS:
            return False
        if not bracket.items or not bracket.items[-1].node:
            return True
        depth = 0
        for ahead in self._pending[:-60:-1]:
            depth += (ahead in notation.OPENING or ahead == "{") - (ahead in notation.CLOSING or ahead == "}")
            if depth < 0 or (depth == 0 and ahead in ("|", "=")):
                return ahead == "|"
        return False

    def _close(self, brackets: list[_Bracket], closer: str) -> None:
        if len(brackets) == 1:
            brackets[0].items.append(self._with_scripts(Item(Node(closer, role=Role.SYMBOL))))
            return
        bracket = brackets.pop()
        self._depth -= 1
        content, fence = expression(bracket.items), bracket.opener + closer
        only_groups = fence in ("()", "[]")
        if content.label == "," or not only_groups:
            content = Node(fence, content.children if content.label == "," else [content])
        brackets[-1].items.append(self._with_scripts(Item(content, is_bracketed=only_groups)))

    def _item(self, token: str) -> Item:
        if (token == ":" and self._accept("=")) or (token == "=" and self._accept(":")):
            token = "="
        token = notation.SYNONYMS.get(token, token)
        if token in _OPERATORS:
            return self._with_scripts(Item(None, token))
        return self._with_scripts(Item(self._operand(token)))

    def _with_scripts(self, item: Item) -> Item:
        if not self._pending or self._pending[-1] not in _SCRIPT_MARKS:
            return item
        if self._accept("_"):
            item.below = self._argument()
        if self._accept("^"):
            item.above = self._argument()
        return item

    def _argument(self) -> Node:
        pending = self._pending
        if len(pending) > 2 and pending[-1] == "{" and pending[-3] == "}" and pending[-2].isalnum():
            only = pending[-2]
            del pending[-3:]
            return _PLAIN_LETTERS.get(only) or (_numeral(only) if only.isdigit() else self._operand(only))
        return self.group("}") if self._accept("{") else NOTHING

    def _word(self) -> str:
        letters = []
        if self._accept("{"):
            while self._pending and (token := self._pending.pop()) != "}":
                letters.append(token)
        return "".join(letters)

    def _operand(self, token: str) -> Node:
        if token.isdigit():
            return self._number(token)
        if token.isalpha() or token in notation.LETTERS:
            is_differential = token == "d" and self._has_integral
            return _letter(token, is_constant=is_differential)
        if token == "{":
            return self.group("}")
        if token in notation.TWO_ARGUMENTS:
            operands = [self._argument(), self._argument()]
            return Node(FRACTION, _with_differentials(operands)) if token == r"\frac" else Node(token, operands)
        if token == r"\sqrt":
            degree = [self.group("]")] if self._accept("[") else []
            return Node(token, [self._argument(), *degree])
        if token in _ONE_ARGUMENT:
            argument = self._argument()
            if token in notation.LETTER_STYLES and argument.is_letter:
                return _letter(f"{token} {argument.label}")
            return Node(token, [argument])
        if token == r"\begin":
            name, content = self._word(), self.group(r"\end")
            self._word()
            return content if name == "gathered" else Node(name, [content])
        if token.startswith(wildcards.COMMAND):
            return Node("?" + token.removeprefix(wildcards.COMMAND), role=Role.WILDCARD)
        return Node(self._word() if token == r"\text" else token, role=Role.SYMBOL)

    def _number(self, digits: str) -> Node:
        pending = self._pending
        while pending and (pending[-1].isdigit() or (pending[-1] == "." and "".join(pending[-2:-1]).isdigit())):
            digits += pending.pop()
        return _numeral(digits)


@lru_cache(maxsize=1000)
def _numeral(digits: str) -> Node:
    """Leaves are shared, and so are their digests."""
    return Node(digits, role=Role.NUMBER)


def _letter(name: str, *, is_constant: bool = False) -> Node:
    return Node(name, role=Role.CONSTANT if is_constant or name in notation.CONSTANTS else Role.LETTER)


def _with_differentials(operands: list[Node]) -> list[Node]:
    """The d that begins the denominator of a derivative is no variable."""
    above, below = operands
    leading = next(node for node in above.walk() if not node.children)
    if below.label == PRODUCT and below.children and leading.label == below.children[0].label == "d":
        return [above, Node(PRODUCT, [_letter("d", is_constant=True), *below.children[1:]])]
    return operands
