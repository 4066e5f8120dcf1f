"""What each threshold would give: members, and precision and recall by whatever labels the library has."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from django.db.models import Count, Q, QuerySet
from django.db.models.functions import Lower

from search.classification.models import SUBJECT
from search.classification.shipped import SUBJECTS
from search.classification.verdicts import classify_missing
from search.collections.models import Collection
from search.crawls.models import Page
from search.library.access import Audience, visible_documents
from search.library.models import Document

_THRESHOLDS = (0.1, 0.25, 0.4, 0.5, 0.6, 0.75, 0.9)
_CLASSIFYING_SECONDS = 5


@dataclass(frozen=True, slots=True)
class Row:
    """`examples` is the share of them that pass by their words alone. It flatters, since they were learned from."""

    threshold: float
    members: int
    examples: float | None
    precision: float | None = None
    recall: float | None = None


@dataclass(frozen=True, slots=True)
class Figures:
    """`label` names what precision and recall are measured against, and `holders` is how many documents have it."""

    rows: list[Row]
    label: str = ""
    holders: int = 0

    @property
    def explanation(self) -> str:
        examples = (
            "“Examples found” is the share that pass by their words alone; it flatters, as they were learned from."
        )
        if not self.label:
            return f"{examples} Precision and recall need a crawl label or a subject that most examples share."
        return f"{examples} Precision and recall are for the {self.holders} other documents with {self.label}."


@dataclass(frozen=True, slots=True)
class _Label:
    name: str
    labelled: QuerySet[Document]
    holders: QuerySet[Document]


def figures(collection: Collection) -> Figures:
    """The label is the one that most examples have. They themselves are left out of precision and recall."""
    thresholds = sorted({*_THRESHOLDS, collection.threshold})
    members = collection.members(Audience.STAFF, thresholds[0])
    examples = collection.profile.scores.filter(conversion__original__in=collection.examples.values("original"))
    unaided = [value or 0 for value in examples.values_list("unaided", flat=True)]
    counts = _passing(members, thresholds)
    shown = found = [0] * len(thresholds)
    holders = 0
    if label := _crawl_label(collection) or _subject(collection):
        unseen = ~Q(original__in=collection.examples.values("original"))
        shown = _passing(members.filter(unseen, pk__in=label.labelled.values("pk")), thresholds)
        found = _passing(members.filter(unseen, pk__in=label.holders.values("pk")), thresholds)
        holders = label.holders.filter(unseen).count()
    rows = [
        Row(
            threshold,
            counts[place],
            _share(sum(value >= threshold for value in unaided), len(unaided)),
            _share(found[place], shown[place]),
            _share(found[place], holders),
        )
        for place, threshold in enumerate(thresholds)
    ]
    return Figures(rows, label.name, holders) if label and holders else Figures(rows)


def _crawl_label(collection: Collection) -> _Label | None:
    pages = Page.objects.exclude(crawl__label="").annotate(label=Lower("crawl__label"))
    labels = pages.filter(document__in=collection.examples.all()).values_list("label", "document").distinct()
    if not (label := _of_most(collection, (label for label, _ in labels))):
        return None
    labelled, holders = (
        visible_documents(Audience.STAFF).filter(pk__in=some.values("document"))
        for some in (pages, pages.filter(label=label))
    )
    return _Label(f"the crawl label “{label}”", labelled, holders)


def _subject(collection: Collection) -> _Label | None:
    classify_missing(collection.examples.values_list("pk", flat=True), _CLASSIFYING_SECONDS)
    if not (subject := _of_most(collection, collection.examples.values_list(SUBJECT, flat=True))):
        return None
    classify_missing(seconds=_CLASSIFYING_SECONDS)
    documents = visible_documents(Audience.STAFF).alias(subject=SUBJECT)
    name = f"the subject “{SUBJECTS.get(subject, subject)}”, which is itself a model’s guess unless corrected"
    return _Label(name, documents.filter(subject__in=SUBJECTS), documents.filter(subject=subject))


def _of_most(collection: Collection, labels: Iterable[str | None]) -> str | None:
    half = collection.examples.count() / 2
    return next((label for label, count in Counter(labels).most_common() if label and count > half), None)


def _passing(members: QuerySet[Document], thresholds: list[float]) -> list[int]:
    counts = {f"at{place}": Count("pk", filter=Q(probability__gte=each)) for place, each in enumerate(thresholds)}
    totals = members.aggregate(**counts)
    return [totals[name] for name in counts]


def _share(part: int, whole: int) -> float | None:
    return part / whole if whole else None
