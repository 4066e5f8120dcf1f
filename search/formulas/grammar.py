"""Reads a normal form into a tree. Any text has one, in time and depth that are bounded.

Apart from constants and the names of functions, no rule asks which letter it has met: other letters give one shape.
"""

import re

from extraction.tex.tokens import tokenize
from extraction.tex.vocabulary import ACCENTS
from search.formulas import notation, wildcards
from search.formulas.precedence import Item, called, expression
from search.formulas.tree import FRACTION, NOTHING, PRODUCT, Node, Role, leaf

MOST_TOKENS = 1200
MAX_DEPTH = 24
_ONE_ARGUMENT = ACCENTS | notation.LETTER_STYLES | {r"\substack"}
_BARS = ("|", "||")
_SCRIPT_MARKS = ("_", "^")
_PLAIN_LETTERS = {letter: leaf(letter, Role.LETTER) for letter in notation.LETTERS - notation.CONSTANTS - {"d"}}
_DIGITS = {digit: leaf(digit, Role.NUMBER) for digit in "0123456789"}
_SINGLES = _PLAIN_LETTERS | _DIGITS
_OPERATORS = frozenset({*notation.LEVEL_OF, *notation.SIGNS, *notation.TIMES, *notation.OVER, *notation.PREFIXES, "!"})
# Most tokens are read by looking them up here, unless what follows may belong to them.
_BARE = {token: Item(node) for token, node in _SINGLES.items()} | {
    token: Item(None, token) for token in _OPERATORS - {"|", ":", *notation.SYNONYMS}
}
_MAY_CONTINUE = frozenset({*_SCRIPT_MARKS, ":"})
_FENCES = frozenset({*notation.OPENING, *notation.CLOSING, "|"})
_WORDS = sorted(
    (name[1:] for name in notation.PREFIXES - notation.INTEGRALS if len(name) > 3), key=lambda word: (-len(word), word)
)
_SPELLED_OUT = re.compile(rf"\\(?:begin|end)\{{\w*|\\[A-Za-z]+|\((mod)([^()]*)\)|(mod|{'|'.join(_WORDS)})")
_MAY_BE_SPELLED_OUT = re.compile("|".join(rf"{word}(?<!\\{word})" for word in ("mod", *_WORDS)))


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


class _Reader:
    """`_pending` is the tokens in reverse, over an empty one that ends every group and is never taken."""

    def __init__(self, tokens: list[str]) -> None:
        self._pending = ["", *tokens[::-1]]
        self._depth = 0
        self._has_integral = not notation.INTEGRALS.isdisjoint(tokens)

    def group(self, closer: str) -> Node:
        if self._depth >= MAX_DEPTH:
            return NOTHING
        self._depth += 1
        pending = self._pending
        opener = ""
        items: list[Item] = []
        outer: list[tuple[str, list[Item]]] = []
        while pending[-1] and (token := pending.pop()) != closer:
            if token in _BARE and pending[-1] not in _MAY_CONTINUE and not (token in _DIGITS and self._is_in_number()):
                items.append(_BARE[token])
            elif token in _PLAIN_LETTERS:
                items.append(self._scripted(_PLAIN_LETTERS[token]))
            elif token in _FENCES:
                token = "||" if token == "|" and self._accept("|") else token
                follows_operand = bool(items and items[-1].node)
                if token in notation.CLOSING or (token == opener and token in _BARS and follows_operand):
                    if outer:
                        opener, items = self._close(opener + token, items, outer)
                    else:
                        items.append(self._scripted(leaf(token, Role.SYMBOL)))
                elif self._depth < MAX_DEPTH and not (token in _BARS and follows_operand and self._is_lone_bar()):
                    outer.append((opener, items))
                    opener, items = token, []
                    self._depth += 1
                else:
                    items.append(self._item(token[0] if token in _BARS else token))
            elif token not in ("}", "?"):
                items.append(self._item(token))
        while outer:
            opener, items = self._close(opener, items, outer)
        self._depth -= 1
        return expression(items)

    def _accept(self, token: str) -> bool:
        if self._pending[-1] == token:
            self._pending.pop()
            return True
        return False

    def _is_lone_bar(self) -> bool:
        """After an operand, a bar with no partner in the same bracket means "given" or "divides"."""
        depth = 0
        for ahead in self._pending[:-60:-1]:
            depth += (ahead in notation.OPENING or ahead == "{") - (ahead in notation.CLOSING or ahead == "}")
            if depth < 0 or (depth == 0 and ahead in ("|", "=")):
                return ahead != "|"
        return True

    def _close(self, fence: str, inside: list[Item], outer: list[tuple[str, list[Item]]]) -> tuple[str, list[Item]]:
        """Gives the opener and the items of the bracket around it, which now end with it."""
        self._depth -= 1
        content, items = expression(inside), outer[-1][1]
        only_groups = fence in ("()", "[]")
        if content.label == "," or not only_groups:
            content = Node(fence, content.children if content.label == "," else (content,))
        if only_groups and items and (call := called(items[-1], content)):
            items[-1] = self._scripted(call)
        else:
            items.append(self._scripted(content, is_bracketed=only_groups))
        return outer.pop()

    def _item(self, token: str) -> Item:
        if (token == ":" and self._accept("=")) or (token == "=" and self._accept(":")):
            token = "="
        token = notation.SYNONYMS.get(token, token)
        return self._scripted(None, token) if token in _OPERATORS else self._scripted(self._operand(token))

    def _scripted(self, node: Node | None, operator: str = "", is_bracketed: bool = False) -> Item:
        pending, below, above = self._pending, None, None
        if pending[-1] == "_":
            pending.pop()
            below = self._argument()
        if pending[-1] == "^":
            pending.pop()
            above = self._argument()
        return Item(node, operator, below, above, is_bracketed)

    def _argument(self) -> Node:
        pending = self._pending
        if pending[-1] != "{":
            return NOTHING
        if len(pending) > 3 and pending[-3] == "}" and (only := pending[-2]).isalnum():
            del pending[-3:]
            return _SINGLES.get(only) or (leaf(only, Role.NUMBER) if only.isdigit() else self._operand(only))
        pending.pop()
        return self.group("}")

    def _word(self) -> str:
        letters = []
        if self._accept("{"):
            while self._pending[-1] and (token := self._pending.pop()) != "}":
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
            operands = self._argument(), self._argument()
            return Node(FRACTION, _with_differentials(*operands)) if token == r"\frac" else Node(token, operands)
        if token == r"\sqrt":
            degree = [self.group("]")] if self._accept("[") else []
            return Node(token, (self._argument(), *degree))
        if token in _ONE_ARGUMENT:
            argument = self._argument()
            if token in notation.LETTER_STYLES and argument.is_letter:
                return _letter(f"{token} {argument.label}")
            return Node(token, (argument,))
        if token == r"\begin":
            name, content = self._word(), self.group(r"\end")
            self._word()
            return content if name == "gathered" else Node(name, (content,))
        if token.startswith(wildcards.COMMAND):
            return leaf("?" + token.removeprefix(wildcards.COMMAND), Role.WILDCARD)
        return leaf(self._word() if token == r"\text" else token, Role.SYMBOL)

    def _is_in_number(self) -> bool:
        pending = self._pending
        return pending[-1].isdigit() or (pending[-1] == "." and pending[-2].isdigit())

    def _number(self, digits: str) -> Node:
        while self._is_in_number():
            digits += self._pending.pop()
        return leaf(digits, Role.NUMBER)


def _letter(name: str, *, is_constant: bool = False) -> Node:
    return leaf(name, Role.CONSTANT if is_constant or name in notation.CONSTANTS else Role.LETTER)


def _with_differentials(above: Node, below: Node) -> tuple[Node, Node]:
    """The d that begins the denominator of a derivative is no variable."""
    is_over_d = below.label == PRODUCT and below.children and below.children[0].label == "d"
    if is_over_d and next(node for node in above.walk() if not node.children).label == "d":
        return above, Node(PRODUCT, (_letter("d", is_constant=True), *below.children[1:]))
    return above, below
