"""A page's lines as headings, paragraphs and displays."""

import re
from dataclasses import dataclass, field
from itertools import pairwise

from extraction.boxes import box_kind
from extraction.document import BoxKind, Rectangle
from extraction.pdf.columns import split_columns
from extraction.pdf.displays import Display, find_displays
from extraction.pdf.habits import Habits
from extraction.pdf.lines import Line, Stretch, read_line
from extraction.pdf.margins import without_margins
from extraction.pdf.model import Marks, Node, Role, bounds
from extraction.pdf.structures import build_rows
from extraction.pdf.writing import Writer

# Tolerances, in em.
_PARAGRAPH_PITCH = 1.25  # times the column's usual distance between baselines
_PARAGRAPH_INDENT = 0.7
_SHORT_LINE = 4.0
_HEADING_RATIO = 1.12
_LONGEST_HEADING = 16  # words

_SECTION_NUMBER = re.compile(
    r"(?:§ ?)?((?:\d+|[A-Z](?=\.\d))(?:\.\d+)*)\.? +\S|(?:Chapter|Part|Appendix|Lecture|第) ?\w"
)
_BOX_TITLE = re.compile(r"[\[【]?[^\W\d]+ ?(?:[A-Z]?[\d.]*\d|[.:(（：】]|$)")
_PROOF_END = ("□", "■", "∎")
_KEPT_HYPHEN = re.compile(r"(?:\b(?:non|self|well|semi|quasi|half|two|one|first|second|cross)|-\w+|[A-Z]{2})-$")


@dataclass(frozen=True, slots=True)
class Prose:
    text: str
    emphasised: bool = False


@dataclass(frozen=True, slots=True)
class Math:
    tex: str
    display: bool
    bbox: Rectangle
    confidence: float
    number: str | None = None


@dataclass(slots=True)
class Block:
    """A heading, a paragraph or a display. A block that `runs_on` continues the paragraph before it."""

    page: int
    pieces: list[Prose | Math]
    size: float
    top: float
    level: int | None = None
    box: BoxKind | None = None
    runs_on: bool = False
    set_apart: bool = False  # by more space than parts the paragraphs of a box
    ends_proof: bool = False
    key: str = field(init=False)

    def __post_init__(self) -> None:
        self.key = "".join("".join(p.text if isinstance(p, Prose) else p.tex for p in self.pieces).split())


def read_blocks(marks: Marks, page: int) -> list[Block]:
    rows, rules = build_rows(marks)
    habits = Habits.of(rows)
    lines = without_margins([read_line(row, habits) for row in rows], marks, habits)
    blocks: list[Block] = []
    for column in split_columns(lines):
        blocks += _column_blocks(column, find_displays(column, marks, rules), page, habits, marks)
    return blocks


def _column_blocks(
    column: list[Line], items: list[Line | Display], page: int, habits: Habits, marks: Marks
) -> list[Block]:
    pitches = sorted(b.row.y - a.row.y for a, b in pairwise(column) if a.words > 3 and b.words > 1)
    pitch = min(pitches[len(pitches) // 3], 1.9 * habits.size) if pitches else 1.3 * habits.size
    right = sorted(line.right for line in column)[len(column) * 9 // 10]
    groups: list[list[Line] | Display] = []
    for item in items:
        last = groups[-1] if groups else None
        if isinstance(item, Line) and isinstance(last, list) and _same_paragraph(last, item, pitch, right, habits):
            last.append(item)
        else:
            groups.append([item] if isinstance(item, Line) else item)
    blocks: list[Block] = []
    previous: list[Line] | Display | None = None
    for group in groups:
        if isinstance(group, Display):
            blocks.append(_display_block(group, page, habits))
        else:
            first = group[0]
            block = Block(page, _pieces(group, habits), first.row.size, first.row.top, box=_box_opened(first))
            block.level = None if block.box else _heading_level(group, habits, marks)
            block.ends_proof = group[-1].nodes[-1].text in _PROOF_END
            lower_case = first.text[:1].islower() and not first.label_length
            block.runs_on = not (block.level or block.box) and lower_case and not isinstance(previous, list)
            if previous is not None:
                above = (previous.lines if isinstance(previous, Display) else previous)[-1].row
                block.set_apart = (
                    first.row.top - above.bottom > (0.75 + 0.6 * isinstance(previous, Display)) * pitch
                    and not block.runs_on
                )
            blocks.append(block)
        previous = group
    return blocks


def _same_paragraph(lines: list[Line], line: Line, pitch: float, right: float, habits: Habits) -> bool:
    last = lines[-1]
    size = last.row.size
    if (
        line.label_length and not (last.right > right - size and abs(line.left - last.text_left) < 0.1 * size)
    ) or _box_opened(line):
        return False
    if max(size, line.row.size) > _HEADING_RATIO * min(size, line.row.size) and not (
        line.row.centred or last.row.centred
    ):
        return False
    usual = pitch * max(size / habits.size, 1)
    if line.row.y - last.row.y > _PARAGRAPH_PITCH * usual and line.row.top - last.row.bottom > 0.55 * size:
        return False
    short = last.right < right - _SHORT_LINE * size - (line.stretches[0].nodes[-1].right - line.left)
    if _is_bold(last) and (short or (len(lines) == 1 and last.words < 8)) and not _is_bold(line):
        return False
    if size > _HEADING_RATIO * habits.size or line.text[:1].islower() or last.nodes[-1].role is Role.RELATION:
        return True
    indented = line.left - last.text_left > _PARAGRAPH_INDENT * size and last.text[-1:] in ".。．:?!"
    return not (short or indented)


def _is_bold(line: Line) -> bool:
    letters = [n for s in line.stretches if not s.is_math for n in s.nodes if n.role in (Role.LETTER, Role.CJK)]
    return len(letters) > 1 and all(node.style.bold for node in letters)


def _box_opened(line: Line) -> BoxKind | None:
    text = line.text
    kind = box_kind(text) if not text[:1].islower() else None
    if kind is None:
        return None
    style = next((node.style for node in line.nodes if node.role in (Role.LETTER, Role.CJK)), line.nodes[0].style)
    title = _BOX_TITLE.match(text)
    if title and (style.bold or style.italic):
        return kind
    # In plain type, "Theorem 2 shows" is a sentence and "Theorem 2." a title.
    return kind if title and (title[0][-1] in ".:(（：】" or text[title.end() :].lstrip()[:1] in ".:(（：") else None


def _heading_level(lines: list[Line], habits: Habits, marks: Marks) -> int | None:
    first = lines[0]
    letters = sum(node.role in (Role.LETTER, Role.CJK) for node in first.nodes)
    if len(lines) > 3 or sum(line.words for line in lines) > _LONGEST_HEADING or letters < 2 or not first.words:
        return None
    ratio, numbered = first.row.size / habits.size, _SECTION_NUMBER.match(first.text)
    slide_title = (
        marks.width > marks.height and first.row.top < 0.13 * marks.height and ratio > 0.98 and len(lines) == 1
    )
    sentence = lines[-1].text[-1:] in ".,;。、，．" or first.text[:1].islower()
    bold = all(map(_is_bold, lines)) and ratio > 0.95 and (not first.label_length or bool(numbered))
    capitals = first.text.isupper() and letters > 5 and not first.math_share
    if not (ratio > _HEADING_RATIO or ((bold or slide_title or (capitals and numbered)) and not sentence)):
        return None
    if numbered:
        return min(numbered[1].count(".") + 2, 5) if numbered[1] else 1
    return 1 if ratio > 1.6 else 2 if ratio > 1.3 or slide_title else 3 if ratio > _HEADING_RATIO else 4


def _display_block(display: Display, page: int, habits: Habits) -> Block:
    writer = Writer(habits)
    rows = [line.nodes for line in display.lines]
    ends_proof = (
        len(rows[-1]) > 1 and rows[-1][-1].text in _PROOF_END and rows[-1][-1].left - rows[-1][-2].right > habits.size
    )
    rows[-1] = rows[-1][: len(rows[-1]) - ends_proof]
    tex = writer.rows(rows)
    box = _rounded(bounds(node for nodes in rows for node in nodes))
    math = Math(tex, True, box, writer.confidence, display.number)
    return Block(page, [math], habits.size, box[1], runs_on=True, ends_proof=ends_proof)


def _pieces(lines: list[Line], habits: Habits) -> list[Prose | Math]:
    pieces: list[Prose | Math] = []
    last: Stretch | None = None
    for line in lines:
        for index, stretch in enumerate(line.stretches):
            spaced = stretch.spaced if index else last is not None and _break_is_space(pieces, last, stretch)
            if (
                last
                and last.nodes[-1].role is Role.CJK
                and stretch.nodes[0].role is Role.CJK
                and stretch.nodes[0].left - last.nodes[-1].right < 0.9 * line.row.size
            ):
                spaced = False
            if not stretch.is_math:
                _add_prose(pieces, " " * spaced + stretch.text, stretch.nodes[0])
            elif index == 0 and last and last.is_math and last.nodes[-1].role in (Role.RELATION, Role.BINARY):
                pieces.append(_rejoined(pieces.pop(), _inline(stretch.nodes, habits)))
            else:
                pieces += [Prose(" ")] * spaced + [_inline(stretch.nodes, habits)]
            last = stretch
    return pieces


def _break_is_space(pieces: list[Prose | Math], last: Stretch, first: Stretch) -> bool:
    """Also takes the hyphen out of a word that the line end broke."""
    end = pieces[-1]
    if isinstance(end, Prose) and end.text.endswith(("-", "‐", "\xad", "–", "—")) and not last.spaced:
        if (
            end.text[-1] not in "–—"
            and end.text[-2:-1].isalpha()
            and first.text[:1].islower()
            and not _KEPT_HYPHEN.search(end.text[-30:])
        ):
            pieces[-1] = Prose(end.text[:-1], end.emphasised)
        return False
    return Role.CJK not in (last.nodes[-1].role, first.nodes[0].role)


def _add_prose(pieces: list[Prose | Math], text: str, node: Node) -> None:
    last = pieces[-1] if pieces else None
    emphasised = (node.style.bold or node.style.italic) and not (node.style.math and node.role is Role.SIGN)
    text = text.replace("\ufffd", "")
    if isinstance(last, Prose) and last.emphasised == emphasised:
        pieces[-1] = Prose(last.text + text, emphasised)
    else:
        pieces.append(Prose(text, emphasised))


def _inline(nodes: list[Node], habits: Habits) -> Math:
    writer = Writer(habits)
    tex = writer.nodes(nodes)
    return Math(tex, False, _rounded(bounds(nodes)), writer.confidence)


def _rejoined(head: Prose | Math, tail: Math) -> Math:
    """A formula that the line end broke after an operator."""
    assert isinstance(head, Math)
    box = (min(head.bbox[0], tail.bbox[0]), head.bbox[1], max(head.bbox[2], tail.bbox[2]), tail.bbox[3])
    return Math(f"{head.tex} {tail.tex}", False, box, min(head.confidence, tail.confidence))


def _rounded(box: Rectangle) -> Rectangle:
    return round(box[0], 2), round(box[1], 2), round(box[2], 2), round(box[3], 2)
