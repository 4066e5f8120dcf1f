"""Reads TeX into atoms, dropping whatever does not change what the formula says."""

import re
from operator import attrgetter
from string import ascii_letters, digits

from extraction.tex import vocabulary as words
from extraction.tex.atoms import Atom, Line, Table, grouped, rows_written, statements, unpunctuated, written
from extraction.tex.spellings import respelled
from extraction.tex.tokens import Cursor, tokenize

MAX_DEPTH = 80

_FONTS = words.MATH_FONTS | words.TEXT_FONTS
_ARGUMENTS = dict.fromkeys(words.ACCENTS, 1) | dict.fromkeys(words.commands("frac binom overset underset"), 2)
_WITH_OPTION = words.commands("sqrt xrightarrow xleftarrow xRightarrow xLeftarrow xleftrightarrow xmapsto")
_INFIXES = {r"\over": r"\frac", r"\choose": r"\binom", r"\atop": r"\substack"}
_OPERATORS = words.FUNCTIONS | words.commands("sum prod int bigcup bigcap")
_IGNORED = words.STYLE_SWITCHES | {" ", "$", r"\(", r"\)", r"\[", r"\]"}
_ENDS = frozenset({"}", r"\end", "&", "\\\\", ""})
_ANGLES = {"<": r"\langle", ">": r"\rangle"}
_FUNCTION = re.compile("|".join(sorted((name[1:] for name in words.FUNCTIONS), key=len, reverse=True)))
_LETTERS = words.GREEK | {r"\ell"}
_PLAIN = _LETTERS | words.SYMBOLS | words.RELATIONS | words.FUNCTIONS | {*ascii_letters, *digits, *"+-*/()[]|!:;,."}
_BRACKETED = {r"\pmod": (tuple("(mod"), ")"), r"\bra": ((r"\langle",), "|"), r"\ket": (("|",), r"\rangle")}
_PRIME = r"\prime"
_IS_UPRIGHT = attrgetter("is_upright")


class TooDeepError(Exception):
    """The formula nests deeper than MAX_DEPTH."""


class Parser:
    """`font` is a value of the vocabulary's font tables. Upright letters matter only where they spell a function."""

    def __init__(self, tex: str) -> None:
        self._cursor = Cursor(respelled(tokenize(tex, spaces=True)))
        self._depth = 0

    def formula(self) -> Table:
        return self._table(words.ITALIC, "")

    def _table(self, font: str, closer: str) -> Table:
        table: Table = [[[]]]
        while True:
            table[-1][-1] += self._line(font)
            token = self._cursor.take()
            if token == r"\end":
                self._cursor.word()
            if token in (closer, ""):
                return [[_with_functions(cell) for cell in row] for row in table]
            if token == "&":
                table[-1].append([])
            elif token == "\\\\":
                self._cursor.row_gap()
                table.append([[]])

    def _group(self, font: str) -> Line:
        line = self._line(font)
        while (token := self._cursor.take()) not in ("}", ""):
            if token == r"\end":
                self._cursor.push([token])
                break
            line += self._line(font)
        return line

    def _argument(self, font: str) -> Line:
        token = self._cursor.peek()
        if token in _ENDS:
            return []
        self._cursor.accept(token)
        if not font and token in _PLAIN and self._depth < MAX_DEPTH:
            return [Atom((token,))]
        line: Line = []
        self._descend()
        self._add(line, token, font)
        self._depth -= 1
        return line

    def _finished(self, font: str) -> Line:
        return _with_functions(self._argument(font))

    def _descend(self) -> None:
        self._depth += 1
        if self._depth > MAX_DEPTH:
            raise TooDeepError

    def _line(self, font: str, closer: str = "") -> Line:
        self._descend()
        line: Line = []
        pending = self._cursor.pending
        while pending and (token := pending[-1]) not in _ENDS and token != closer:
            pending.pop()
            if not font and token in _PLAIN:  # most tokens
                line.append(Atom((token,)))
            elif not font and token == " ":
                continue
            elif token in words.FONT_SWITCHES:
                font = words.FONT_SWITCHES[token]
            elif token in _INFIXES:
                above, below = _with_functions(line), _with_functions(self._line(font, closer))
                stacked = _stack([[above], [below]]) if token == r"\atop" else None
                line = stacked if stacked is not None else [Atom((_INFIXES[token], *grouped(above), *grouped(below)))]
            else:
                self._add(line, token, font)
        self._depth -= 1
        return line

    def _add(self, line: Line, token: str, font: str) -> None:
        if token in _IGNORED:
            if token == " " and font == words.UPRIGHT and line and self._cursor.peek().isalpha():
                line.append(Atom())  # parts two words
        elif token == "{":
            line += self._group(font) or self._script_carrier()
        elif token in ("^", "_"):
            _attach(line, token, self._finished(font))
        elif token == "'":
            _attach(line, "^", [Atom((_PRIME,))])
        elif token in words.SPACING:
            line += [Atom()] if line or self._script_carrier() else []
        elif len(token) == 1 or token in _LETTERS:
            line.append(_symbol(token, font))
        else:
            line += self._command(token, font)

    def _script_carrier(self) -> Line:
        return [Atom()] if self._cursor.peek() in ("^", "_") else []

    def _command(self, command: str, font: str) -> Line:
        cursor = self._cursor
        if command in _FONTS:
            return self._in_font(command, font)
        if command in _ARGUMENTS:
            return _construction(command, [self._finished(font) for _ in range(_ARGUMENTS[command])])
        if command in words.DELIMITER_SIZES:
            delimiter = cursor.peek()
            if (delimiter == "." or delimiter in _ANGLES) and cursor.accept(delimiter):
                return [Atom((_ANGLES[delimiter],))] if delimiter in _ANGLES else []
        elif command in _WITH_OPTION:
            return self._with_option(command, font)
        elif command == r"\begin":
            return self._environment(font)
        elif command == r"\substack":
            return _stack(self._table(font, "}")) if cursor.accept("{") else []
        elif command in _BRACKETED:
            left, right = _BRACKETED[command]
            return [*(Atom((token,)) for token in left), *self._finished(font), Atom((right,))]
        elif command in words.WRAPPERS:
            for _ in range(words.WRAPPERS[command]):
                cursor.argument()
            return self._argument(font)
        elif command in words.UNSEEN_ARGUMENT:
            cursor.accept("*")
            cursor.argument()
            return self._script_carrier()
        elif command in words.UNSEEN_LENGTH:
            cursor.dimension()
        else:
            return [Atom((command,))]
        return []

    def _in_font(self, command: str, font: str) -> Line:
        chosen = _FONTS[command]
        if command == r"\operatorname":
            self._cursor.accept("*")
        keeps_bold = font == words.BOLD and command in words.MATH_FONTS and chosen in (words.UPRIGHT, words.ITALIC)
        line = self._argument(font if keeps_bold else chosen)
        # A word is whole in its group, though converters also give it a letter at a time.
        return _with_functions(line) if len(line) > 1 else line

    def _with_option(self, command: str, font: str) -> Line:
        option: list[str] = []
        if self._cursor.accept("["):
            option = written(_with_functions(self._line(font, "]")))
            self._cursor.accept("]")
        option = ["{", *option, "}"] if "]" in option else option
        return [Atom((command, *(("[", *option, "]") if option else ()), *grouped(self._finished(font))))]

    def _environment(self, font: str) -> Line:
        cursor = self._cursor
        name = cursor.word().rstrip("*")
        if cursor.pending[-3:] in (["]", position, "["] for position in "tbclr"):
            cursor.optional()
        if name in words.COUNTED_COLUMNS:
            cursor.argument()
        table = [row for row in self._table(font, r"\end") if any(map(_shows, row))]
        left, right = (
            [Atom((token,)) for token in respelled([fence]) if token not in "{}"]
            for fence in words.FENCES.get(name, ("", ""))
        )
        if name == "subarray":
            return _stack(table)
        if name in words.ALIGNED | words.GATHERED | words.TRANSPARENT or (name == "array" and _is_alignment(table)):
            table = [[line] for line in statements(table)]
        if len(table) == 1 and not any(map(_shows, table[0][1:])):
            return [*left, *table[0][0], *right]
        return [*left, *([Atom(rows=table)] if table else []), *right]


def _shows(line: Line) -> bool:
    return any(atom.tokens or atom.rows or atom.below or atom.above for atom in line)


def _is_alignment(table: Table) -> bool:
    """Whether an array lines up equations: a later cell of each row begins with a relation."""
    return all(any(cell and cell[0].symbol in words.RELATIONS for cell in row[1:]) for row in table)


def _stack(table: Table) -> Line:
    lines = [line for row in table if (line := unpunctuated([atom for cell in row for atom in cell]))]
    if len(lines) < 2:
        return lines[0] if lines else []
    return [Atom((r"\substack", "{", *rows_written([[line] for line in lines]), "}"))]


def _symbol(token: str, font: str) -> Atom:
    if not token.isascii():
        return Atom((r"\text", "{", token, "}") if token.isalpha() or token >= "\u3000" else (token,))
    if font in (words.ITALIC, words.UPRIGHT):
        return Atom((token,), is_upright=font == words.UPRIGHT and token.isalpha())
    if token in _LETTERS:
        return Atom((r"\boldsymbol", "{", token, "}") if font == words.BOLD else (token,))
    return Atom((font, "{", token, "}") if token.isalnum() else (token,))


def _construction(command: str, arguments: list[Line]) -> Line:
    if command in (r"\overset", r"\underset"):
        script, base = arguments[0], [atom for atom in arguments[1] if _shows([atom])]
        if base and all(atom.symbol in _OPERATORS for atom in base):
            _attach(base, "^" if command == r"\overset" else "_", script)
            return base
    return [Atom((command, *(token for argument in arguments for token in grouped(argument))))]


def _attach(line: Line, mark: str, script: Line) -> None:
    """Give the script to the last atom, or to an empty one if that has such a script already."""
    if not _shows(script):
        return
    if mark == "^" and not script[0].tokens and not script[0].rows and not script[0].below:
        script = [*(script[0].above or ()), *script[1:]]  # a prime or a degree sign is raised only once
    last = line[-1] if line else None
    if last and mark == "^" and last.above and all(atom.symbol == _PRIME for atom in last.above[-1:]):
        last.above += script
        return
    if not last or (last.above if mark == "^" else last.below):
        line.append(last := Atom())
    if mark == "^":
        last.above = script
    else:
        last.below = script


def _with_functions(line: Line) -> Line:
    """Each upright word that spells functions, such as "sin" or "argmax", becomes their commands."""
    if not any(map(_IS_UPRIGHT, line)):
        return line
    result: Line = []
    word: Line = []
    for atom in (*line, Atom()):
        if atom.is_upright:
            word.append(atom)
            if not atom.below and not atom.above:
                continue
        letters = "".join(letter.tokens[0] for letter in word)
        names = _FUNCTION.findall(letters)
        if word and "".join(names) == letters:
            result += (Atom(("\\" + name,)) for name in names)
            result[-1].below, result[-1].above = word[-1].below, word[-1].above
        else:
            result += (Atom(letter.tokens, letter.below, letter.above) for letter in word)
        result += () if atom.is_upright else (atom,)
        word = []
    return result[:-1]
