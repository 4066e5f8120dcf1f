"""Takes the formulas out of Markdown before it is parsed, in the spellings of all the common dialects."""

import re
from collections.abc import Sequence

from extraction.tex.delimiters import MathSpan, split_math
from extraction.text.markdown_dialects import dialect_spans, julia_spans
from extraction.text.markdown_escapes import unescaped
from extraction.text.pasted import chat_spans
from extraction.text.source import Math, Stash

_DEFINITION = re.compile(
    r"^[ \t-]*(\\(?:(?:re)?newcommand|providecommand|def|DeclareMathOperator)\b.*\})[ \t]*$", re.MULTILINE
)
_BLOCK_START = re.compile(r"(?<=\n)[ \t>]*(?:[-*|]|#+|\d+\.)(?= )")
_LABEL = re.compile(r"[ \t]*(?:\{#[^{}\n]{1,99}\}|\([A-Za-z][\w:-]{2,99}\)(?=[ \t]*$))", re.MULTILINE)
_QUOTE_MARKS = re.compile(r"[ \t]*(?:>[ \t]*)+")
_TABLE_RULE = re.compile(r"^(?=.*\|)[ >|:]*+-[ |:-]*+$", re.MULTILINE)
_TABLE_ROW = re.compile(r".*\|.*")
_TEX_SIGN = re.compile(r"[\\^_=<>+]")


def stashed(text: str, visible: str, stash: Stash, *, blocks: str | None = None, kramdown: bool = False) -> str:
    """`text` with a mark for each formula.

    `visible` is the same text with its code hidden. For Markdown, `blocks` has only the blocks of code hidden.
    """
    markdown, found = blocks is not None, []
    if blocks is not None:
        found = sorted([*dialect_spans(text, visible), *julia_spans(text, blocks)], key=_start)
        visible = _hidden(visible, found)
    if "[" in visible or " )" in visible:
        typed = [(each.start, each.end, None) for each in split_math(visible) if isinstance(each, MathSpan)]
        pasted = sorted(
            chat_spans(_hidden(visible, [each for each in typed if visible[each[0] + 1] != "b"])), key=_start
        )
        found, visible = found + pasted, _hidden(visible, pasted)
    if markdown:  # an inline formula ends with its list item, heading or table row
        visible = _BLOCK_START.sub(lambda start: "\n" + start[0][1:], visible)
    position, rows = 0, _table_rows(text) if markdown else set()
    for part in split_math(visible):
        if isinstance(part, str):
            lines = _DEFINITION.finditer(part)
            found += [(position + line.start(1), position + line.end(1), Math(line[1], False)) for line in lines]
            position += len(part)
            continue
        position = part.end
        if math := _math(text, part, markdown, kramdown):
            label = _LABEL.match(visible, part.end) if math.display and markdown else None
            if markdown:
                math = unescaped(math, in_table=bool(rows) and text.rfind("\n", 0, part.start) + 1 in rows)
            found.append((part.start, label.end() if label and "$" not in label[0] else part.end, math))
    found.sort(key=_start)
    return _replaced(text, [(start, end, stash.mark(math)) for start, end, math in found])


def _start(span: tuple[int, int, object]) -> int:
    return span[0]


def _hidden(visible: str, spans: Sequence[tuple[int, int, object]]) -> str:
    return _replaced(visible, [(start, end, "\0" * (end - start)) for start, end, _ in spans])


def _replaced(text: str, replacements: list[tuple[int, int, str]]) -> str:
    parts: list[str] = []
    position = 0
    for start, end, replacement in replacements:
        if start >= position:
            parts += (text[position:start], replacement)
            position = end
    return "".join(parts) + text[position:]


def _table_rows(text: str) -> set[int]:
    """Where the lines of tables start."""
    starts = set()
    for rule in _TABLE_RULE.finditer(text) if r"\|" in text else ():
        starts.add(text.rfind("\n", 0, max(rule.start() - 1, 0)) + 1)
        position = rule.end() + 1
        while position not in starts and (row := _TABLE_ROW.match(text, position)):
            starts.add(position)
            position = row.end() + 1
    return starts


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
