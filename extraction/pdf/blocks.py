"""A page's lines as headings, paragraphs and displays."""

import re
from dataclasses import dataclass, field
from itertools import pairwise

from extraction.boxes import box_kind
from extraction.document import SURE_CONFIDENCE, BoxKind
from extraction.pdf.displays import Display
from extraction.pdf.habits import Habits
from extraction.pdf.lines import Line, read_line
from extraction.pdf.model import LETTER_ROLES, MOST_STRAYS, Marks, Node, Role
from extraction.pdf.pieces import Math, Prose, Setting, formula, paragraph_pieces
from extraction.pdf.tears import second_reading

_PARAGRAPH_PITCH = 1.25  # times the column's usual distance between baselines
_PARAGRAPH_INDENT = 0.7  # em
_SHORT_LINE = 4.0  # em
_HEADING_RATIO = 1.12  # em
_LONGEST_HEADING = 16  # words

_PITCH_QUANTILE = 1 / 3  # of the distances between full lines, which is the usual one
_MARGIN_QUANTILE = 0.9  # of the ends of the lines, which is the right margin
_FULL_LINE = 3  # words
_WIDEST_PITCH = 1.9  # em between baselines
_USUAL_PITCH = 1.3  # em between baselines
_BOX_SKIP = 0.75  # pitches of blank space that end a box
_DISPLAY_SKIP = 0.6  # pitches more, under a display
_FLUSH = 0.1  # em
_PARAGRAPH_GAP = 0.55  # em of blank space
_LONGEST_RUN_IN = 8  # words in a bold line that is a title
_SLANT_LINES = 3  # lines by which a paragraph is judged italic
_SLANT_WORDS = 3  # words; no more than this are too few to judge by
_SQUARE_OFF_BASELINE = 0.2  # em
_SMALLEST_SQUARE = 0.4  # em
_LARGEST_SQUARE = 0.8  # em
_TALLEST_HEADING = 3  # lines
_SLIDE_TITLE_ZONE = 0.13  # share of the page's height
_SLIDE_TITLE_RATIO = 0.98  # share of the text's size
_BOLD_HEADING_RATIO = 0.95  # share of the text's size
_LONGEST_ACRONYM = 5  # letters
_SLIDE_HEADING_ZONE = 0.25  # share of the page's height
_DEEPEST_HEADING = 5  # levels
_CHAPTER_RATIO = 1.6  # share of the text's size
_SECTION_RATIO = 1.3  # share of the text's size

_PROOF_END = ("□", "■", "∎")
_SECTION_NUMBER = re.compile(
    r"(?:§ ?)?((?:\d+|[A-Z](?=\.\d))(?:\.\d+)*)\.? +\S|(?:Chapter|Part|Appendix|Lecture|第) ?\w"
)
_BOX_TITLE = re.compile(r"[\[【]?[^\W\d]+ ?(?:[A-Z]?[\d.]*\d|[.:(（：】]|$)")


@dataclass(slots=True)
class Block:
    """A heading, a paragraph or a display. A block that `runs_on` continues the paragraph before it."""

    page: int
    pieces: list[Prose | Math]
    size: float
    level: int | None = None
    box: BoxKind | None = None
    runs_on: bool = False
    set_apart: bool = False  # by more space than parts the paragraphs of a box
    ends_proof: bool = False
    italic: bool | None = None  # None where there are too few letters to tell
    key: str = field(init=False)

    def __post_init__(self) -> None:
        self.key = "".join(
            "".join(p.text if isinstance(p, Prose) else p.tex or str(p.bbox) for p in self.pieces).split()
        )


def column_blocks(
    column: list[Line], items: list[Line | Display], page: int, marks: Marks, setting: Setting
) -> list[Block]:
    habits = setting.habits
    pitches = sorted(b.row.y - a.row.y for a, b in pairwise(column) if a.words > _FULL_LINE and b.words > 1)
    pitch = (
        min(pitches[int(len(pitches) * _PITCH_QUANTILE)], _WIDEST_PITCH * habits.size)
        if pitches
        else _USUAL_PITCH * habits.size
    )
    right = sorted(line.right for line in column)[int(len(column) * _MARGIN_QUANTILE)]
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
            blocks.append(_display_block(group, page, setting))
        else:
            first = group[0]
            block = Block(page, paragraph_pieces(group, setting), first.row.size, box=_box_opened(first, habits))
            block.level = None if block.box else _heading_level(group, habits, marks)
            block.ends_proof = _ends_proof(group[-1], marks)
            block.italic = _is_italic(group)
            lower_case = first.text[:1].islower() and not first.label_length
            block.runs_on = not (block.level or block.box) and lower_case and not isinstance(previous, list)
            if previous is not None:
                above = (previous.lines if isinstance(previous, Display) else previous)[-1].row
                block.set_apart = (
                    first.row.top - above.bottom > (_BOX_SKIP + _DISPLAY_SKIP * isinstance(previous, Display)) * pitch
                    and not block.runs_on
                )
            blocks.append(block)
        previous = group
    return blocks


def _same_paragraph(lines: list[Line], line: Line, pitch: float, right: float, habits: Habits) -> bool:
    last = lines[-1]
    size = last.row.size
    if (
        line.label_length and not (last.right > right - size and abs(line.left - last.text_left) < _FLUSH * size)
    ) or _box_opened(line, habits):
        return False
    if max(size, line.row.size) > _HEADING_RATIO * min(size, line.row.size) and not (
        line.row.centred or last.row.centred
    ):
        return False
    usual = pitch * max(size / habits.size, 1)
    if line.row.y - last.row.y > _PARAGRAPH_PITCH * usual and line.row.top - last.row.bottom > _PARAGRAPH_GAP * size:
        return False
    short = last.right < right - _SHORT_LINE * size - (line.stretches[0].nodes[-1].right - line.left)
    if (
        _is_bold(last, habits)
        and (short or (len(lines) == 1 and last.words < _LONGEST_RUN_IN))
        and not _is_bold(line, habits)
    ):
        return False
    if size > _HEADING_RATIO * habits.size or line.text[:1].islower() or last.nodes[-1].role is Role.RELATION:
        return True
    indented = line.left - last.text_left > _PARAGRAPH_INDENT * size and last.text[-1:] in ".。．:?!"
    return not (short or indented)


def _is_bold(line: Line, habits: Habits) -> bool:
    letters = 0
    for stretch in line.stretches:
        for node in () if stretch.is_math else stretch.nodes:
            if node.role in LETTER_ROLES:
                if not habits.is_bold(node):
                    return False
                letters += 1
    return letters > 1


def _is_italic(lines: list[Line]) -> bool | None:
    slants = [
        s.nodes[0].style.italic
        for line in lines[:_SLANT_LINES]
        for s in line.stretches
        if len(s.text) > 1 and not s.is_math
    ]
    return 2 * sum(slants) > len(slants) if len(slants) > _SLANT_WORDS else None


def _ends_proof(line: Line, marks: Marks) -> bool:
    """The square at the end of a proof is a glyph, or is made of rules."""
    row = line.row
    return line.nodes[-1].text in _PROOF_END or any(
        rule.left > row.right
        and abs(rule.bottom - row.y) < _SQUARE_OFF_BASELINE * row.size
        and _SMALLEST_SQUARE < (rule.bottom - rule.top) / row.size < _LARGEST_SQUARE
        for rule in marks.uprights[:MOST_STRAYS]
    )


def _box_opened(line: Line, habits: Habits) -> BoxKind | None:
    text = line.text[len(line.stretches[0].text) :].lstrip() if line.label_length else line.text
    kind = box_kind(text) if not text[:1].islower() else None
    title = _BOX_TITLE.match(text) if kind else None
    if title is None:
        return None
    letter = next((n for n in line.nodes[line.label_length :] if n.role in LETTER_ROLES), line.nodes[0])
    # In plain type, "Theorem 2 shows" is a sentence and "Theorem 2." a title.
    closed = title[0][-1] in ".:(（：】" or text[title.end() :].lstrip()[:1] in ".:(（："
    return kind if habits.is_bold(letter) or letter.style.italic or closed else None


def _heading_level(lines: list[Line], habits: Habits, marks: Marks) -> int | None:
    first = lines[0]
    if len(lines) > _TALLEST_HEADING or sum(line.words for line in lines) > _LONGEST_HEADING or not first.words:
        return None
    ratio, numbered = first.row.size / habits.size, _SECTION_NUMBER.match(first.text)
    slide_title = (
        marks.is_landscape
        and first.row.top < _SLIDE_TITLE_ZONE * marks.height
        and ratio > _SLIDE_TITLE_RATIO
        and len(lines) == 1
    )
    sentence = lines[-1].text[-1:] in ".,;。、，．" or first.text[:1].islower()
    bold = (
        all(_is_bold(line, habits) for line in lines)
        and ratio > _BOLD_HEADING_RATIO
        and (not first.label_length or bool(numbered))
    )
    capitals = first.text.isupper() and _letters_in(first) > _LONGEST_ACRONYM and not first.math_share
    stands_out = ratio > _HEADING_RATIO or ((bold or slide_title or (capitals and numbered)) and not sentence)
    if not stands_out or _letters_in(first) < 2:
        return None
    if marks.is_landscape and first.row.top > _SLIDE_HEADING_ZONE * marks.height and not (bold or numbered):
        return None  # slides set their text in many sizes
    if numbered:
        return min(numbered[1].count(".") + 2, _DEEPEST_HEADING) if numbered[1] else 1
    return (
        1
        if ratio > _CHAPTER_RATIO
        else 2
        if ratio > _SECTION_RATIO or slide_title
        else 3
        if ratio > _HEADING_RATIO
        else 4
    )


def _letters_in(line: Line) -> int:
    return sum(node.role in LETTER_ROLES for node in line.nodes)


def _display_block(display: Display, page: int, setting: Setting) -> Block:
    *rows, last = (line.nodes for line in display.lines)
    size = setting.habits.size
    ends_proof = len(last) > 1 and last[-1].text in _PROOF_END and last[-1].left - last[-2].right > size
    math = formula([*rows, last[:-1] if ends_proof else last], setting, display=True, number=display.number)
    if math.tex and math.confidence < SURE_CONFIDENCE and not ends_proof:
        rows = [_read_by_place(line, setting) for line in display.lines]
        other = formula(rows, setting, display=True, number=display.number)
        math = other if other.confidence >= SURE_CONFIDENCE else math
    return Block(page, [math], size, runs_on=True, ends_proof=ends_proof)


def _read_by_place(line: Line, setting: Setting) -> list[Node]:
    """A row that was torn from another stays as it is, since reading it again would only forget that."""
    is_whole = line.row in setting.layout.untorn
    row = second_reading(setting.layout, [line.row], setting.habits) if is_whole else None
    return read_line(row, setting.habits).nodes if row else line.nodes
