"""Formulas that were copied out of a page and lost their delimiters: from Wikipedia, and from a chat assistant."""

import re
from collections.abc import Iterator

from extraction.tex.known import is_all_known
from extraction.tex.mediawiki import from_mediawiki
from extraction.tex.standalone import UNSURE
from extraction.text.source import Math

_WRAPPER = re.compile(r"(?<!\S)\{\\(?:display|text|script)style ")
_BRACE = re.compile(r"\\.|[{}\n]")
_DELIMITER = re.compile(r"\$|\\[(\[]|\\begin|`|<math")
_WRAPPER_END = re.compile(r"[ \t]*\n[ \t]*\n")
_LINE_END = re.compile(r"[ .,;:]*(?:\n|\Z)")
_SPELLED_OUT = re.compile(r"(?: (?:[^\sA-Za-z]{1,4}|[A-Za-z]|sin|cos|tan|log|ln|exp|lim))+ $")
_LONGEST_SYMBOL = 80

_BARE_DISPLAY = re.compile(
    r"^[ \t>]*(?:#+ )?(?P<whole>\[(?:[ \t]*\n(?P<lines>(?:(?![ \t>]*[\[\]][ \t]*$).*\n){1,60}+)[ \t>]*"
    r"| (?P<line>.{1,2000}) )\])[ \t]*$",
    re.MULTILINE,
)
_BARE_INLINE = re.compile(r"(?<![\w\]\\)}])\(((?:[^()\n]|\((?:[^()\n]|\([^()\n]{0,99}+\)){0,200}+\)){1,300}+)\)")
_COMMAND = re.compile(r"\\[A-Za-z]{2}")
_NOT_WORDS = re.compile(r"\\(?:text[a-z]*|math[a-z]+|operatorname|begin|end)\s*\{[^{}]*+\}|\\[A-Za-z]+|[_^]\{[^{}]*+\}")
_PROSE = re.compile(
    r"[A-Za-z]{3,} +[A-Za-z]{2,}|[A-Za-z]{6}|\b(?:see|for|with|and|the|or|if|in|is|e\.g|i\.e)\b|[\"$\0ぁ-鿿]"
)
# Markdown has eaten the backslash of a thin space or a brace, or made emphasis of two subscripts.
_EATEN = re.compile(r"[^,\s], ?d[a-z]\b|\s[,;]\s|;[=+]|[A-Za-z}]!\\left|[}a-z]\*\{")


def without_spelled_out(text: str) -> str:
    """Wikipedia's text has each formula symbol by symbol, and then as TeX. This leaves the TeX, between delimiters."""
    parts, position = list[str](), 0
    for wrapper in _WRAPPER.finditer(text) if "style " in text else ():
        if wrapper.start() < position or (end := _closing(text, wrapper.start())) is None:
            continue
        before, tex = text[max(position, wrapper.start() - 200_000) : wrapper.start()], text[wrapper.end() : end - 1]
        lines = before.split("\n")
        symbols = _symbol_lines(lines)
        if first := next((line for line in symbols if line.strip()), ""):
            end = gap.end() if (gap := _WRAPPER_END.match(text, end)) else end
            # One blank line stands for each level of the markup; one more, and the formula began a line.
            starts_line = symbols.index(first) >= (len(first) - len(first.lstrip())) // 2
            length, display = len("\n".join(symbols)) + 1, starts_line and _LINE_END.match(text, end) is not None
        elif (spelled := _SPELLED_OUT.search(" " + lines[-1][-300:])) and not _DELIMITER.search(before[-2000:]):
            starts_line = spelled.start() == 0
            length, display = len(spelled[0]) - 1, starts_line and _LINE_END.match(text, end) is not None
        else:
            continue
        tex = from_mediawiki(tex)
        written = f"\n\n$${tex}$$\n" if display else "\n\n" * starts_line + rf" \({tex}\)"
        parts += (text[position : wrapper.start() - length], written)
        position = end
    return "".join(parts) + text[position:]


def _closing(text: str, start: int) -> int | None:
    depth = 0
    for brace in _BRACE.finditer(text, start, start + 5000):
        depth += (brace[0] == "{") - (brace[0] == "}")
        if depth == 0 or brace[0] == "\n":
            return None if depth else brace.end()
    return None


def _symbol_lines(lines: list[str]) -> list[str]:
    """The last lines, as far as they are blank or hold one deeply indented symbol."""
    count = 0
    for line in reversed(lines[1:]):
        if line.strip() and not (line.startswith(" " * 6) and len(line.strip()) < _LONGEST_SYMBOL and "\\" not in line):
            break
        count += 1
    return lines[-count:] if count > 3 and not lines[-1].strip() else []


def chat_spans(prose: str) -> Iterator[tuple[int, int, Math]]:
    """Copied as it was shown, \\[ is a bare bracket on a line of its own and \\( a bare parenthesis."""
    displays = [match for match in _BARE_DISPLAY.finditer(prose) if _is_display(match)]
    for match in displays:
        yield match.start("whole"), match.end("whole"), _mended(match["lines"] or match["line"], True)
    for match in _BARE_INLINE.finditer(prose) if displays or "( \\" in prose or " )" in prose else ():
        tex = match[1]
        is_padded = tex[0] == " " == tex[-1] and not tex.isspace()
        has_tex = _COMMAND.search(tex) is not None
        is_marked = (has_tex or is_padded or re.search(r"\w[_^][\w{]\b", tex)) if displays else has_tex and is_padded
        if is_marked and _is_formula(tex):
            yield match.start(), match.end(), _mended(tex, False)


def _is_display(match: re.Match[str]) -> bool:
    tex = match["lines"] or match["line"]
    if _COMMAND.search(tex) and "=" in tex and is_all_known(tex) and not re.search('["$\0]', tex):
        return True  # though it names its quantities by words
    is_marked = _COMMAND.search(tex) or re.search(r"\^|_\{" if match["line"] else r"\^|_\{|=", tex)
    return bool(is_marked) and _is_formula(tex) and not re.search(r"\w: |'\w+'", _NOT_WORDS.sub("", tex))


def _is_formula(tex: str) -> bool:
    return not _PROSE.search(_NOT_WORDS.sub(" ", tex)) and tex.count("{") == tex.count("}") and is_all_known(tex)


def _mended(tex: str, display: bool) -> Math:
    tex = re.sub(r"^[ \t]*>+ ", "", tex, flags=re.MULTILINE)
    is_sure = not _EATEN.search(tex) and not re.search(r"^#|^-{3,}$", tex, re.MULTILINE)
    tex = re.sub(r"^[ \t]*={3,}[ \t]*$", "=", tex, flags=re.MULTILINE)  # it was taken to underline a heading
    if r"\begin" in tex and "\\\\" not in tex:
        tex = re.sub(r"\\(?=\s|\[\d)", r"\\\\", tex)
    tex = re.sub(r"(\\(?:left|right))([{}])", r"\1\\\2", tex)
    return Math(tex, display, confidence=1.0 if is_sure else UNSURE)
