"""The subject and kind of the library's documents: the models' verdicts, and an admin's word."""

import math
import sys
import time
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, wait

from django.db import transaction
from django.db.models import Exists, OuterRef

from search.classification import shipped
from search.classification.models import Verdict
from search.classification.shape import MOST_MARKUP
from search.classification.shipped import KINDS, SUBJECTS
from search.library.conversions import original_bytes
from search.library.hits import load_hits
from search.library.models import Conversion, Document, Original
from search.runtime.processes import worker_pool

_BATCH = 16
_IDS_A_QUERY = 500
_BEHIND_EVERY_CONVERSION = sys.maxsize


def classify_missing(document_ids: Iterable[int] | None = None, seconds: float = math.inf) -> None:
    """Classify those of the documents, or of the whole library, that have no verdict or an outdated one.

    The newest go first. It blocks for `seconds` at most, and leaves the rest for the next call.
    """
    until = time.monotonic() + seconds
    for missing in _missing(document_ids):
        for start in range(0, len(missing), _BATCH):
            if time.monotonic() >= until:
                return
            # Asked again, since another thread or host may be at the same documents.
            _classify(_outdated(missing[start : start + _BATCH]), until)


def any_missing(document_ids: Iterable[int]) -> bool:
    return any(_missing(document_ids))


def _missing(document_ids: Iterable[int] | None) -> Iterator[list[int]]:
    if document_ids is None:
        last = sys.maxsize
        while found := list(_outdated(before=last)):
            yield found
            last = found[-1]
    else:
        ids = list(document_ids)
        for start in range(0, len(ids), _IDS_A_QUERY):
            yield list(_outdated(ids[start : start + _IDS_A_QUERY]))


def _outdated(among: list[int] | None = None, before: int = 0) -> dict[int, int]:
    """The id of each one's conversion. Converting again gives a new id, which is what outdates a verdict."""
    current = Verdict.objects.filter(
        document=OuterRef("pk"), conversion=OuterRef("original__conversion"), edition=shipped.edition()
    )
    documents = Document.objects.filter(pk__lt=before) if among is None else Document.objects.filter(pk__in=among)
    documents = documents.filter(~Exists(current), original__conversion__isnull=False).order_by("-pk")
    return dict(documents.values_list("pk", "original__conversion")[:_IDS_A_QUERY])


def _classify(conversions: dict[int, int], until: float) -> None:
    jobs = {pk: job for pk in conversions if (job := _submit(pk))}
    done, late = wait(jobs.values(), None if until == math.inf else max(until - time.monotonic(), 0))
    for job in late:
        job.cancel()
    verdicts = {pk: _verdict(pk, conversions[pk], job) for pk, job in jobs.items() if job in done}
    if verdicts:
        with transaction.atomic():
            kept = Document.objects.filter(pk__in=verdicts).order_by("pk").select_for_update(no_key=True)
            _save([verdicts[pk] for pk in kept.values_list("pk", flat=True)])


def record(document: Document, conversion: Conversion, subject: str, kind: str) -> None:
    """The verdict on a document that was classified as it was read."""
    _save([Verdict(document=document, conversion=conversion.pk, edition=shipped.edition(), subject=subject, kind=kind)])


def _save(verdicts: list[Verdict]) -> None:
    changed = ["conversion", "edition", "subject", "kind", "changed_at"]
    Verdict.objects.bulk_create(verdicts, update_conflicts=True, unique_fields=["document"], update_fields=changed)


def _submit(document_id: int) -> Future[shipped.Classes] | None:
    """None if the document was removed this very moment."""
    for hit in load_hits([document_id]):
        document, markup = hit.reading.document, b""
        if document.format == "html":  # of no other format do the shipped models read the source
            try:
                markup = original_bytes(Document.objects.get(pk=document_id).original_id)[:MOST_MARKUP]
            except (Document.DoesNotExist, Original.DoesNotExist):
                return None
        return worker_pool().submit(shipped.classify, document, hit.url, markup, cost=_BEHIND_EVERY_CONVERSION)
    return None


def _verdict(document_id: int, conversion: int, job: Future[shipped.Classes]) -> Verdict:
    verdict = Verdict(document_id=document_id, conversion=conversion, edition=shipped.edition())
    if job.exception() is None:  # otherwise it stays without either, and is not tried at every search
        verdict.subject, verdict.kind = job.result().subject or "", job.result().kind
    return verdict


def correct(document: Document, subject: str | None, kind: str | None) -> None:
    """None leaves it to the model, and an empty subject means that there is none. Raises ValueError."""
    if (subject and subject not in SUBJECTS) or (kind is not None and kind not in KINDS):
        raise ValueError("Choose a subject and a kind from the lists.")
    Verdict.objects.update_or_create(document=document, defaults={"corrected_subject": subject, "corrected_kind": kind})
