"""The page numbers that are printed on the sheets. A number in a margin is one if it keeps step with the sheets."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from itertools import pairwise
from typing import NamedTuple

_FOLIO = r"(?P<folio>\d{1,4}|[ivxlc]{1,7})(?: ?(?:/|of) ?(?P<total>\d{1,4}))?"
PAGE_NUMBER = re.compile(rf"[-–— (]*(?:page |p\. ?)?{_FOLIO}[-–— )]*", re.IGNORECASE)
_AT_EITHER_END = (re.compile(rf"{_FOLIO}(?= )"), re.compile(rf".* {_FOLIO}$"))
_ROMAN = {"i": 1, "v": 5, "x": 10, "l": 50, "c": 100}


class Folio(NamedTuple):
    text: str
    is_alone: bool  # on its line
    has_total: bool  # as in "3 / 20", which slides repeat for each step

    def lead(self, sheet: int) -> tuple[bool, int]:
        """Its kind of numeral, and how far it is ahead of its sheet."""
        if self.text.isdigit():
            return False, int(self.text) - sheet
        digits = [_ROMAN[letter] for letter in self.text.lower()]
        return True, sum(-own if own < following else own for own, following in pairwise([*digits, 0])) - sheet


def folios_in(margin: Iterable[str]) -> list[Folio]:
    """What may be the page number, in the lines of a page's margins."""
    found = []
    for text in margin:
        whole = PAGE_NUMBER.fullmatch(text)
        for match in [whole] if whole else filter(None, (end.match(text) for end in _AT_EITHER_END)):
            folio, total = match.group("folio", "total")
            if folio.isascii():
                found.append(Folio(folio, bool(whole), bool(total) and folio.isdigit() and int(folio) <= int(total)))
    return found


def page_labels(folios: Mapping[int, list[Folio]], declared: Mapping[int, str]) -> dict[int, str]:
    """For each sheet that was read, its folio, or else the label that the file declares."""
    support = Counter(lead for sheet, found in folios.items() for lead in {folio.lead(sheet) for folio in found})
    labels = {}
    for sheet, found in folios.items():
        likely = [
            (support[folio.lead(sheet)], folio.is_alone, folio.text)
            for folio in found
            if support[folio.lead(sheet)] > 1
            or folio.has_total
            or folio.text == declared.get(sheet)
            or (folio.is_alone and (len(folios) == 1 or folio.text == str(sheet)))
        ]
        if label := max(likely)[-1] if likely else declared.get(sheet):
            labels[sheet] = label
    return labels
