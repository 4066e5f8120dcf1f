"""What a formula became when its document was edited."""

from collections import defaultdict

from django.db.models import F, QuerySet
from rapidfuzz import fuzz, process

from search.formulas.readings import Reading
from search.library.models import Document, Succession

_LEAD_IN = 40  # characters of prose
_LEAST_LIKENESS = 75
_MOST_PAIRS = 1_000_000  # past this the document was replaced, not edited


def successor(key: str, documents: QuerySet[Document]) -> str | None:
    """The key of the formula that has taken this one's place in one of `documents`."""
    stated = F("document__original__conversion__formulas__key")
    successions = Succession.objects.filter(key=key, document__in=documents.values("pk"), successor=stated)
    return successions.order_by("-pk").values_list("successor", flat=True).first()


def record_edit(document: Document, old: Reading, new: Reading) -> None:
    """The caller holds a transaction."""
    edits, stated = _edits(old, new), set(new.keys)
    earlier = dict(document.successions.values_list("key", "successor"))
    latest = {key: edits.get(next_key, next_key) for key, next_key in earlier.items()} | edits
    document.successions.all().delete()
    Succession.objects.bulk_create(
        Succession(document=document, key=key, successor=next_key)
        for key, next_key in latest.items()
        if key not in stated and next_key in stated
    )


def _edits(old: Reading, new: Reading) -> dict[str, str]:
    """A lost formula and a new one are a pair if they alone follow the same words, or each is the other's closest."""
    before, after = old.table.normals(), new.table.normals()
    lost = {key: normal for key, normal in before.items() if key not in after}
    gained = {key: normal for key, normal in after.items() if key not in before}
    if not (lost and gained):
        return {}
    lost_after, gained_after = _by_lead_in(old, lost), _by_lead_in(new, gained)
    edits = {key: gained_after[words] for words, key in lost_after.items() if words in gained_after}
    taken = set(edits.values())
    rows, columns = [key for key in lost if key not in edits], [key for key in gained if key not in taken]
    if 0 < len(rows) * len(columns) <= _MOST_PAIRS:
        likeness = process.cdist([lost[key] for key in rows], [gained[key] for key in columns], scorer=fuzz.ratio)
        closest_row = likeness.argmax(axis=0)
        for row, column in enumerate(likeness.argmax(axis=1)):
            if closest_row[column] == row and likeness[row, column] >= _LEAST_LIKENESS:
                edits[rows[row]] = columns[column]
    return edits


def _by_lead_in(reading: Reading, wanted: dict[str, str]) -> dict[str, str]:
    """Words that lead to several formulas, such as "and", tell nothing."""
    led = defaultdict[str, set[str]](set)
    for key, offset in zip(reading.keys, reading.offsets, strict=True):
        led[reading.document.text[max(offset - _LEAD_IN, 0) : offset].strip()].add(key)
    return {words: key for words, (key, *others) in led.items() if words and not others and key in wanted}
