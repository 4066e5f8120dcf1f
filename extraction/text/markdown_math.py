"""Takes the formulas out of Markdown before it is parsed, in the spellings of all the common dialects."""

import re

from extraction.tex.delimiters import MathSpan, split_math
from extraction.text.source import Math, Stash

# Spellings that hide inside what would otherwise be code or an escape.
_DIALECTS = re.compile(
    r"""
      \$`(?P<github>[^`\n]{1,2000})`\$
    | (?:\{math\}|:math:)`(?P<role>[^`]{1,2000})`
    | (?<!\\)\\\\\((?P<inline>(?:(?!\\\\\().){1,2000}?)\\\\\)
    | (?<!\\)\\\\\[(?P<display>(?:(?!\\\\\[(?![\d.-])).){1,5000}?)\\\\\]
    """,
    re.VERBOSE | re.DOTALL,
)
_DEFINITION = re.compile(
    r"^[ \t-]*(\\(?:(?:re)?newcommand|providecommand|def|DeclareMathOperator)\b.*\})[ \t]*$", re.MULTILINE
)
_BLOCK_START = re.compile(r"(?<=\n)[ \t>]*(?:[-*|]|#+|\d+\.)(?= )")
_LABEL = re.compile(r"[ \t]*(?:\{#[^{}\n]{1,99}\}|\([A-Za-z][\w:-]{2,99}\)(?=[ \t]*$))", re.MULTILINE)
_QUOTE_MARKS = re.compile(r"[ \t]*(?:>[ \t]*)+")
_ESCAPE = re.compile(r"\\([\\_*])")
_TEX_SIGN = re.compile(r"[\\^_=<>+]")


def stashed(text: str, visible: str, stash: Stash, *, markdown: bool = False, kramdown: bool = False) -> str:
    """`text` with a mark for each formula. `visible` is the same text with its code hidden."""
    found = _dialect_spans(text, visible) if markdown else []
    visible = _replaced(visible, [(start, end, "\0" * (end - start)) for start, end, _ in found])
    if markdown:  # an inline formula ends with its list item, heading or table row
        visible = _BLOCK_START.sub(lambda start: "\n" + start[0][1:], visible)
    position = 0
    for part in split_math(visible):
        if isinstance(part, str):
            lines = _DEFINITION.finditer(part)
            found += [(position + line.start(1), position + line.end(1), Math(line[1], False)) for line in lines]
            position += len(part)
            continue
        position = part.end
        if math := _math(text, part, markdown, kramdown):
            label = _LABEL.match(visible, part.end) if math.display and markdown else None
            found.append((part.start, label.end() if label and "$" not in label[0] else part.end, math))
    found.sort(key=lambda span: span[0])
    return _replaced(text, [(start, end, stash.mark(math)) for start, end, math in found])


def _replaced(text: str, replacements: list[tuple[int, int, str]]) -> str:
    parts: list[str] = []
    position = 0
    for start, end, replacement in replacements:
        if start >= position:
            parts += (text[position:start], replacement)
            position = end
    return "".join(parts) + text[position:]


def _dialect_spans(text: str, visible: str) -> list[tuple[int, int, Math]]:
    spans = []
    for match in _DIALECTS.finditer(text):
        if visible[match.start()] != "\0" and match.lastgroup:
            tex = match[match.lastgroup]
            if match.lastgroup in ("inline", "display"):  # written to survive Markdown's own escaping
                tex = _ESCAPE.sub(r"\1", tex) if re.search(r"\\\\[^\s\[]", tex) else tex.replace(r"\_", "_")
            spans.append((match.start(), match.end(), Math(tex, match.lastgroup == "display")))
    return spans


def _math(text: str, span: MathSpan, markdown: bool, kramdown: bool) -> Math | None:
    delimiter = (span.end - span.start - len(span.tex)) // 2
    tex = text[span.start + delimiter : span.end - delimiter]
    before = text[max(span.start - 200, 0) : span.start].rpartition("\n")[2]
    after = text[span.end : span.end + 200].partition("\n")[0]
    in_sentence = any(character.isalpha() for character in before + after)
    if markdown and text.startswith(r"\[", span.start) and in_sentence and not _TEX_SIGN.search(tex):
        return None  # Markdown's way to write a plain bracket
    if quote := _QUOTE_MARKS.match(before):
        tex = re.sub(rf"\n(?:[ \t]*>){{1,{quote[0].count('>')}}}", "\n", tex)
    return Math(tex, span.display and not (kramdown and in_sentence and text[span.start] == "$"))
