from django.db import models
from django.utils import timezone


class Search(models.Model):
    """One asking of the sources for a term. It stores what they listed, and is ranked whenever it is shown."""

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
    created_at = models.DateTimeField(default=timezone.now)
    expires_at = models.DateTimeField()

    class Meta:
        indexes = [models.Index(fields=["term_key", "sources"])]

    def __str__(self) -> str:
        return self.term

    @property
    def source_names(self) -> list[str]:
        return self.sources.split(",")


class StoredListing(models.Model):
    """What one source gave a search, as the fields of a Listing."""

    search = models.ForeignKey(Search, on_delete=models.CASCADE, related_name="listings")
    source = models.CharField(max_length=32)
    content = models.JSONField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["search", "source"], name="one_listing_a_source")]

    def __str__(self) -> str:
        return self.source
