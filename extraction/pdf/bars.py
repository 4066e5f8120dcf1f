"""What a horizontal rule makes: a root, a fraction, a frame, or a line over or under something."""

from itertools import pairwise

from extraction.pdf.model import LETTER_ROLES, Kind, Node, Row, Rule
from extraction.pdf.rows import one_row, split_rows
from extraction.pdf.sheet import Sheet

_OVERHANG = 0.25  # em of a numerator past the end of its bar
_FRACTION_GAP = 0.95  # em
_OFF_CENTRE = 0.3  # em
_SPARE_BAR = 0.8  # em by which a bar may be longer than what it covers
_LINE_GAP = 0.33  # em
_TABLE_GAP = 1.3  # em
_LONG_BAR = 18  # em; as under a running head
_TALLEST_ROW = 70  # points
_NEAR_REACH = 6  # points searched first, which is nearly always enough
_REACH = 24  # points searched above and below a bar
_RADICAL_JOINT = 0.3  # em between a radical's tip and its bar
_INK_OVERLAP = 0.1  # em by which a glyph may cross its bar
_SPARE_LINE = 0.5  # em by which an overline may be longer than what it covers
_SHORTEST_HEADING = 2.5  # em
_WORD_SPACE = 0.4  # em
_LONGEST_LINE = 20  # em, of an overline or an underline
_SHORTEST_WORD = 3  # letters
_INDEX_CLEARANCE = 0.1  # share of the radical's width, left free to the right of an index
_INDEX_RISE = 0.4  # em over the radical
_INDEX_FLOOR = 0.3  # share of the radical's height, left free under an index
_INDEX_RATIO = 0.75  # share of the radicand's size
_INDEX_TUCK = 0.2  # share of the radical's width, that an index reaches into it


def build_on_bar(sheet: Sheet, bar: Rule, radicals: list[Node]) -> bool:
    """Whether the bar turned out to be part of a formula."""
    for radical in radicals:
        near = _RADICAL_JOINT * radical.size
        if abs(radical.right - bar.left) < near and abs(radical.top - bar.top) < near and radical in sheet:
            return _root(sheet, bar, radical)
    over, under = nearest_row(sheet, bar, -1), nearest_row(sheet, bar, 1)
    if under and _runs_on(sheet, under, bar):
        under = None
    if over and under and _is_fraction(sheet, bar, over, under):
        fraction = sheet.collapse(Kind.FRACTION, "", (over, under), [bar], over)
        fraction.y, fraction.centred, fraction.size = bar.y, True, max(over.size, under.size)
        return True
    if under and _covers(bar, under) and under.top - bar.bottom < _LINE_GAP * under.size:
        sheet.collapse(Kind.MARKED, r"\overline", (under,), [bar], under)
        return True
    if over and _covers(bar, over) and bar.top - over.bottom < _LINE_GAP * over.size and _is_symbolic(over):
        sheet.collapse(Kind.MARKED, r"\underline", (over,), [bar], over)
        return True
    return False


def nearest_row(sheet: Sheet, span: Rule, side: int) -> Row | None:
    """The row just under (side 1) or just over (side -1) a span, and no wider than it."""
    left, right, y = span.left, span.right, span.y

    def distance(item: Node | Row) -> float:
        return item.top - y if side > 0 else y - item.bottom

    def belongs(node: Node) -> bool:
        slack = _OVERHANG * node.size
        return (
            node.left > left - slack
            and node.right < right + slack
            and left < node.middle < right
            and -_INK_OVERLAP * node.size < distance(node) < _TALLEST_ROW
        )

    for reach in (_NEAR_REACH, _REACH):
        top, bottom = (y, y + reach) if side > 0 else (y - reach, y)
        if near := list(filter(belongs, sheet.within(left, top, right, bottom))):
            seed = min(near, key=distance)
            return next(row for row in split_rows(sheet.run_around(seed, belongs)) if seed in row.nodes)
    return None


def _is_fraction(sheet: Sheet, bar: Rule, over: Row, under: Row) -> bool:
    size, middle = max(over.size, under.size), (bar.left + bar.right) / 2
    return (
        max(bar.y - over.bottom, under.top - bar.y) < _FRACTION_GAP * size
        and max(abs(over.middle - middle), abs(under.middle - middle)) < _OFF_CENTRE * size
        and bar.width - max(over.width, under.width) < _SPARE_BAR * size
        and sheet.are_consecutive(over.nodes + under.nodes)
        and not sheet.is_barred(middle, over.bottom, bar.top)
        and not (_has_cells(over) and _has_cells(under))
        and not (bar.width > _LONG_BAR * size and (_has_cells(over) or _has_cells(under)))
    )


def _runs_on(sheet: Sheet, row: Row, bar: Rule) -> bool:
    """Under an underlined heading, the text carries on past the end of the rule."""
    following = next(sheet.onwards(row.nodes[-1], 1), None)
    if following is None or following.y != row.y or following.role not in LETTER_ROLES:
        return False
    return bar.width > _SHORTEST_HEADING * row.size and abs(following.left - row.right) < _WORD_SPACE * row.size


def _covers(bar: Rule, row: Row) -> bool:
    return (
        bar.width - row.width < _SPARE_LINE * row.size and bar.width < _LONGEST_LINE * row.size and not _has_cells(row)
    )


def _has_cells(row: Row) -> bool:
    return any(second.left - first.right > _TABLE_GAP * row.size for first, second in pairwise(row.nodes))


def _is_symbolic(row: Row) -> bool:
    """False for underlined words."""
    letters = [node for node in row.nodes if node.role in LETTER_ROLES and not node.style.math]
    return (any(node.style.math for node in row.nodes) and len(letters) < _SHORTEST_WORD) or len(row.nodes) == len(
        letters
    ) == 1


def _root(sheet: Sheet, bar: Rule, radical: Node) -> bool:
    inside = [
        node
        for node in sheet.within(bar.left, bar.bottom, bar.right, radical.bottom)
        if node is not radical and bar.left < node.middle < bar.right
        if bar.y < (node.top + node.bottom) / 2 < radical.bottom
    ]
    if not inside:
        return False
    radicand = one_row(inside)

    def is_index(node: Node) -> bool:
        tucked_in = (
            radical.left - radicand.size < node.left and node.right < radical.right - _INDEX_CLEARANCE * radical.width
        )
        raised = (
            radical.top - _INDEX_RISE * radicand.size < node.bottom < radical.bottom - _INDEX_FLOOR * radical.height
        )
        return tucked_in and raised and node.size < _INDEX_RATIO * radicand.size

    corner = sheet.within(radical.left - radicand.size, radical.top - radicand.size, radical.right, radical.bottom)
    index = [node for node in corner if node is not radical and is_index(node)]
    index = [
        node for node in index if abs(node.y - index[-1].y) < _INK_OVERLAP * radicand.size
    ]  # not a power before it
    index = index if sheet.are_consecutive([*index, radical, *inside]) else []
    if any(node.right > radical.left + _INDEX_TUCK * radical.width for node in index):
        sheet.collapse(Kind.ROOT, "", (radicand, one_row(index)), [bar, radical], radicand)
    else:
        sheet.collapse(Kind.ROOT, "", (radicand,), [bar, radical], radicand)
    return True
