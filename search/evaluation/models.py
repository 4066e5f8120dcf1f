from django.db import models
from django.utils import timezone

from search.runtime.database import OrderedJSONField


class Run(models.Model):
    """An evaluation. `outcome` holds what each ranker returned and the grades of that day, so it never changes."""

    class State(models.TextChoices):
        QUEUED = "queued"
        RUNNING = "running"
        FINISHED = "finished"
        FAILED = "failed"

    name = models.CharField(max_length=100, blank=True)
    author = models.TextField(blank=True)
    created_at = models.DateTimeField(default=timezone.now)
    state = models.CharField(max_length=8, choices=State, default=State.QUEUED)
    plan = models.JSONField(default=dict)
    terms_done = models.PositiveIntegerField(default=0)
    terms_in_all = models.PositiveIntegerField(default=0)
    error = models.TextField(blank=True)
    summary = OrderedJSONField(default=dict)
    outcome = OrderedJSONField(default=dict)

    def __str__(self) -> str:
        return f"Run {self.pk}: {self.name}" if self.name else f"Run {self.pk}"
