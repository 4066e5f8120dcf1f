"""Narrow documents down to a subject, a kind or a collection, and count how some documents divide among those."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from django.db.models import Count, F, Max, QuerySet
from django.utils.text import slugify

from search.classification.models import KIND, SUBJECT, Verdict
from search.classification.shipped import KINDS, SUBJECTS
from search.classification.verdicts import classify_missing
from search.collections import store
from search.collections.models import Collection, Score
from search.collections.scores import catch_up
from search.library.access import Audience
from search.library.models import Document

# A page does not wait for a whole library, or behind a book that is being read. The newest documents go first.
_CLASSIFYING_SECONDS = 5


@dataclass(frozen=True, slots=True)
class Filters:
    """`subject` and `kind` are keys of SUBJECTS and KINDS, and `collection` is a name."""

    subject: str | None = None
    kind: str | None = None
    collection: str | None = None

    def __bool__(self) -> bool:
        return bool(self.subject or self.kind or self.collection)

    def narrow(self, documents: QuerySet[Document]) -> QuerySet[Document]:
        self._bring_up_to_date()
        if self.subject:
            documents = documents.alias(subject=SUBJECT).filter(subject=self.subject)
        if self.kind:
            documents = documents.alias(kind=KIND).filter(kind=self.kind)
        if self.collection:
            members = _memberships().filter(profile__collection__key=store.key_of(self.collection))
            documents = documents.filter(original__conversion__in=members.values("conversion"))
        return documents

    def stamp(self) -> str:
        """Changes whenever a verdict, a correction or the collection's membership does."""
        self._bring_up_to_date()
        parts: list[object] = []
        if self.subject or self.kind:
            parts.append(Verdict.objects.aggregate(latest=Max("changed_at"))["latest"])
        if self.collection and (collection := store.find(self.collection, Audience.STAFF)):
            parts += (collection.profile_id, collection.profile.touched_at, collection.threshold)
        return " ".join(map(str, parts))

    def _bring_up_to_date(self) -> None:
        if self.subject or self.kind:
            classify_missing(seconds=_CLASSIFYING_SECONDS)
        if self.collection:
            catch_up()


def read_filters(given: Mapping[str, object], audience: Audience) -> Filters:
    """From parameters as people type them. Raises ValueError."""
    subject, kind, name = (str(given.get(field) or "").strip() for field in ("subject", "kind", "collection"))
    collection = store.find(name, audience) if name else None
    if name and collection is None:
        raise ValueError(f"There is no collection “{name[: store.LONGEST_NAME]}”.")
    return Filters(
        _key("subject", subject, SUBJECTS), _key("kind", kind, KINDS), collection.name if collection else None
    )


def facet_counts(document_ids: Sequence[int]) -> dict[str, Counter[str]]:
    """For each field of Filters, how many of the documents have each value."""
    verdicts = Document.objects.filter(pk__in=document_ids).values_list(SUBJECT, KIND)
    counts = {
        "subject": Counter(subject for subject, _ in verdicts if subject in SUBJECTS),
        "kind": Counter(kind for _, kind in verdicts if kind in KINDS),
        "collection": Counter[str](),
    }
    if Collection.objects.exists():
        catch_up()
        members = _memberships().filter(conversion__original__documents__in=document_ids)
        counts["collection"].update(dict(members.values_list("profile__collection__name").annotate(Count("pk"))))
    return counts


def _memberships() -> QuerySet[Score]:
    return Score.objects.filter(probability__gte=F("profile__collection__threshold"))


def _key(field: str, given: str, names: Mapping[str, str]) -> str | None:
    if not given:
        return None
    for key, name in names.items():
        if slugify(given.replace("_", " ")) in (key, slugify(name)):
            return key
    raise ValueError(f"“{field}” must be one of {', '.join(names)}.")
