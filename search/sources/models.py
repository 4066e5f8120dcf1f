"""What all processes must know about outside services. Times are seconds since the epoch."""

from django.db import models


class PaceState(models.Model):
    """When a service, one of its methods or a site may next be called."""

    name = models.TextField(primary_key=True)
    next_call_at = models.FloatField(default=0)
    busy_until = models.FloatField(default=0)
    recent_calls = models.JSONField(default=list)
    resting_until = models.FloatField(default=0)
    rest_reason = models.TextField(default="")

    def __str__(self) -> str:
        return self.name


class Download(models.Model):
    """One that is under way. Only PostgreSQL has these rows: on SQLite each process counts its own."""

    host = models.TextField()
    counted_until = models.FloatField()

    def __str__(self) -> str:
        return self.host


class CachedReply(models.Model):
    """A reply that its service asks us not to request again soon."""

    key = models.CharField(primary_key=True, max_length=64)
    body = models.BinaryField()
    is_from_open_web = models.BooleanField(default=False)
    expires_at = models.FloatField(db_index=True)

    def __str__(self) -> str:
        return self.key


class Contact(models.Model):
    """The operator's e-mail or web address, from first-run set-up. There is one row at most."""

    id = models.IntegerField(primary_key=True)
    address = models.TextField()

    def __str__(self) -> str:
        return self.address
