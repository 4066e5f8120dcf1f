from django.db import models
from django.utils import timezone


class Search(models.Model):
    """One asking of the sources for a term. It stores what they listed, and is ranked whenever it is shown.

    Its job keeps putting off `expires_at`, so an unfinished search that has expired was lost.
    """

    class State(models.TextChoices):
        QUEUED = "queued"
        RUNNING = "running"
        ANSWERED = "answered"  # the deadline has passed, and late documents are still being read
        FINISHED = "finished"

    term = models.TextField()
    term_key = models.TextField()
    sources = models.TextField()
    state = models.CharField(max_length=8, choices=State, default=State.QUEUED)
    is_refresh = models.BooleanField(default=False)
    is_thorough = models.BooleanField(default=False)  # documents are read whole before the answer
    created_at = models.DateTimeField(default=timezone.now)
    expires_at = models.DateTimeField()

    class Meta:
        indexes = [models.Index(fields=["term_key", "sources"]), models.Index(fields=["state"])]

    def __str__(self) -> str:
        return self.term

    @property
    def source_names(self) -> list[str]:
        return self.sources.split(",") if self.sources else []

    @property
    def is_lost(self) -> bool:
        return self.state in (self.State.RUNNING, self.State.ANSWERED) and timezone.now() > self.expires_at


class StoredListing(models.Model):
    """What one source gave a search, as the fields of a Listing."""

    search = models.ForeignKey(Search, on_delete=models.CASCADE, related_name="listings")
    source = models.CharField(max_length=32)
    content = models.JSONField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["search", "source"], name="one_listing_a_source")]

    def __str__(self) -> str:
        return self.source
