from django.db import models


class Heartbeat(models.Model):
    """A sign of life from one piece of work in one process, by the database's clock."""

    work = models.TextField()
    place = models.TextField()
    beat_at = models.DateTimeField()

    def __str__(self) -> str:
        return f"{self.work} on {self.place}"
