"""The terms that a document's title and headings name."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from operator import attrgetter

from extraction import Document, Heading
from search.formulas.phrases import as_name
from search.language.folding import CJK, fold

MOST_PHRASES = 300
_LONGEST_TITLE = 200
_SEPARATOR = re.compile(
    r"[:：|｜()（）\[\]【】「」,、，;/]|\s[-–—·]\s|\. |\s(?:and|&)\s"
    r"|(?<=[^ぁ-ん])(?:と|による|における)(?=[^ぁ-ん])|とは|について|の(?:定義|例|基礎|性質|導出|証明)$"
)
# A chapter's number; and the "Kinetic" of "Kinetic and potential energy", which is half a term.
_LEFT_OUT = re.compile(
    r"^\s*(?:第\s*\w{1,3}?\s*[章節回講部]|[\d.０-９．]+(?=[^\x00-\x7f]))|^[\d.\s]*\S+ and (?=\S+ \S)"
)
_OF_THE_PAGE = re.compile(
    r"(?i)\b(?:contents|exercises?|problems|questions?|examples?|lectures?|notes|chapter|section|appendix|references"
    r"|overview|objectives|review|homework|documentation|wikipedia)\b|目次|演習|練習|参考|講義|解答|結論"
)
# A Japanese word starts after hiragana, as 固有値 does in 行列の固有値.
_WORD_START = re.compile(f"(?<![^ ])(?!(?:of|the) )[^ ]|(?<=[ぁ-ん])(?![ぁ-ん])[{CJK}]")


def phrases_of(document: Document) -> list[str]:
    """Only titles with a formula under them count, since a suggestion should lead to one."""
    titles = [document.title] if document.formulas else []
    titles += (document.text[heading.start : heading.end] for heading in _headings_over_formulas(document))
    pieces = (piece for title in titles for piece in _SEPARATOR.split(_LEFT_OUT.sub("", title[:_LONGEST_TITLE])))
    names = {
        plain(name): name for name in map(as_name, dict.fromkeys(pieces)) if name and not _OF_THE_PAGE.search(name)
    }
    return list(names.values())[:MOST_PHRASES]


def plain(text: str) -> str:
    """Folded, with single spaces between words and no punctuation."""
    return " ".join(re.findall(r"[^\W_]+", fold(text).replace("'", "")))


def tails(folded: str) -> list[str]:
    """The text from each of its words on."""
    return [folded[start.start() :] for start in _WORD_START.finditer(folded)]


def _headings_over_formulas(document: Document) -> Iterator[Heading]:
    section_ends: dict[int, int] = {}
    found = []
    for heading in reversed(document.headings):
        end = min(
            (start for level, start in section_ends.items() if level <= heading.level), default=len(document.text)
        )
        section_ends[heading.level] = heading.start
        first = bisect_left(document.formulas, heading.end, key=attrgetter("offset"))
        if first < len(document.formulas) and document.formulas[first].offset < end:
            found.append(heading)
    return reversed(found)
