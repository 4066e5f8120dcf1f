from django.db import models
from django.utils import timezone

from search.runtime.database import OrderedJSONField


class Training(models.Model):
    """One training on this site. Its models stay, so that an admin can go back to them."""

    class State(models.TextChoices):
        RUNNING = "running"
        FINISHED = "finished"
        FAILED = "failed"

    created_at = models.DateTimeField(default=timezone.now)
    is_waiting = models.BooleanField(default=True)  # no process has taken it yet
    started_by = models.TextField(blank=True)
    state = models.CharField(max_length=8, choices=State, default=State.RUNNING)
    message = models.TextField(blank=True)
    is_active = models.BooleanField(default=False)
    report = OrderedJSONField(default=dict)
    files = OrderedJSONField(default=dict)

    def __str__(self) -> str:
        return f"Training {self.pk}"
