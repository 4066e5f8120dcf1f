"""A ranking as the site's own labels amend it. Evaluation never comes this way."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from search.formulas.readings import Candidate, Hit
from search.labels.models import Grade, Label
from search.library.access import Audience, visible_documents
from search.library.hits import Stored
from search.ranking.evidence import Ranked

# Right answers among this many results keep the ranker's order, however many results are asked for.
_ORDERED_BY_RANKER = 10


@dataclass(frozen=True, slots=True)
class Shown:
    """`ranked` is None for a formula that was picked out without being scored."""

    candidate: Candidate
    ranked: Ranked | None = None
    label: Label | None = None


def amend(
    ranking: Iterator[Ranked], hits: Sequence[Hit], known: Mapping[str, Label], top: int
) -> tuple[list[Shown], list[Shown]]:
    """The results, right ones first, and the wrong ones that would have stood among them."""
    kept: list[Shown] = []
    hidden: list[Shown] = []
    for shown in _once_a_label(Shown(each.candidate, each, known.get(each.candidate.key)) for each in ranking):
        (hidden if _has_grade(shown, Grade.WRONG) else kept).append(shown)
        if len(kept) == (max(top, _ORDERED_BY_RANKER) if known else top):
            break
    scored = {shown.label: shown for shown in kept if shown.label}
    right_keys = {key for key, label in known.items() if label.grade == Grade.RIGHT}
    leading = [shown for shown in kept[:_ORDERED_BY_RANKER] if _has_grade(shown, Grade.RIGHT)]
    found = (scored.get(known[each.key]) or Shown(each, None, known[each.key]) for each in locate(right_keys, hits))
    return list(_once_a_label([*leading, *found, *kept]))[:top], hidden


def locate(keys: set[str], hits: Sequence[Hit]) -> Iterator[Candidate]:
    """Wherever these formulas stand, even those too short to be ranked."""
    for hit in hits if keys else ():
        yield from (Candidate(hit, index) for index in hit.reading.table.find(keys) if hit.can_show(index))


def unlisted_documents(labels: Iterable[Label], listed: Sequence[Stored | Hit]) -> list[int]:
    """The stored documents in which these labels were made, and which the sources no longer list."""
    urls = {label.url for label in labels} - {each.url for each in listed} - {""}
    if not urls:
        return []
    return list(visible_documents(Audience.STAFF).filter(url__in=urls).order_by("pk").values_list("pk", flat=True))


def _has_grade(shown: Shown, grade: Grade) -> bool:
    return shown.label is not None and shown.label.grade == grade


def _once_a_label(results: Iterable[Shown]) -> Iterator[Shown]:
    """A misread formula and its correction are one formula."""
    seen = set()
    for shown in results:
        if shown.label is None or shown.label not in seen:
            seen.add(shown.label)
            yield shown
