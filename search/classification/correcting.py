"""An admin's word on a document's subject and kind, which outlasts new content and new models."""

from search.classification.models import Verdict
from search.classification.shipped import KINDS, SUBJECTS
from search.library.models import Document


def correct(document: Document, subject: str | None, kind: str | None) -> None:
    """None leaves it to the model, and an empty subject means that there is none. Raises ValueError."""
    if (subject and subject not in SUBJECTS) or (kind is not None and kind not in KINDS):
        raise ValueError("Choose a subject and a kind from the lists.")
    Verdict.objects.update_or_create(document=document, defaults={"corrected_subject": subject, "corrected_kind": kind})
