from django.db import models
from django.db.models.functions import Coalesce

from search.library.models import Document


class Verdict(models.Model):
    """What the shipped models make of a document, and what an admin says instead.

    It holds for one conversion and one edition of the models. An empty subject means none; a null correction means
    that the model's word stands.
    """

    document = models.OneToOneField(Document, on_delete=models.CASCADE, primary_key=True, related_name="verdict")
    conversion = models.BigIntegerField(default=0)
    edition = models.BigIntegerField(default=0)
    subject = models.CharField(max_length=32, blank=True)
    kind = models.CharField(max_length=32, blank=True)
    corrected_subject = models.CharField(max_length=32, blank=True, null=True)  # noqa: DJ001
    corrected_kind = models.CharField(max_length=32, blank=True, null=True)  # noqa: DJ001
    changed_at = models.DateTimeField(auto_now=True, db_index=True)

    def __str__(self) -> str:
        return f"{self.subject or 'no subject'}, {self.kind}"

    @property
    def is_corrected(self) -> bool:
        return self.corrected_subject is not None or self.corrected_kind is not None


# For queries on Document.
SUBJECT = Coalesce("verdict__corrected_subject", "verdict__subject")
KIND = Coalesce("verdict__corrected_kind", "verdict__kind")
