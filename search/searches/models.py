from django.db import models
from django.utils import timezone

from search.runtime.heartbeats import is_under_way


class Search(models.Model):
    """One asking of the sources for a term. It stores what they listed, and is ranked whenever it is shown.

    A queued search expires if no job takes it up, and a finished one when it is too old to be reused.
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
    def work(self) -> str:
        """The name of its job's heartbeat."""
        return f"search {self.pk}"

    @property
    def is_lost(self) -> bool:
        """Its job began, and died."""
        begun = (self.State.RUNNING, self.State.ANSWERED)
        if self.state not in begun or is_under_way(self.work):
            return False
        return Search.objects.filter(pk=self.pk, state__in=begun).exists()  # or it has finished this moment

    @property
    def is_current(self) -> bool:
        if self.state in (self.State.QUEUED, self.State.FINISHED):
            return timezone.now() < self.expires_at
        return not self.is_lost


class StoredListing(models.Model):
    """What one source gave a search, as the fields of a Listing."""

    search = models.ForeignKey(Search, on_delete=models.CASCADE, related_name="listings")
    source = models.CharField(max_length=32)
    content = models.JSONField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["search", "source"], name="one_listing_a_source")]

    def __str__(self) -> str:
        return self.source
