from django.contrib.auth.models import User
from django.db import models
from django.utils import timezone


class Invitation(models.Model):
    """The hash of the token in the link that creates the first admin."""

    digest = models.CharField(max_length=64, primary_key=True)

    def __str__(self) -> str:
        return "Invitation"


class Token(models.Model):
    """The hash of a secret with which a program acts as a staff member."""

    user = models.ForeignKey(User, on_delete=models.CASCADE, related_name="api_tokens")
    name = models.TextField(blank=True)
    digest = models.CharField(max_length=64, unique=True)
    created_at = models.DateTimeField(default=timezone.now)
    used_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return self.name or f"Token {self.pk}"


class SignInAttempt(models.Model):
    """One that has not succeeded. The name is hashed, as people type their password into the wrong box."""

    visitor = models.TextField(db_index=True)
    name = models.CharField(max_length=64, db_index=True)
    made_at = models.DateTimeField(default=timezone.now, db_index=True)

    def __str__(self) -> str:
        return self.visitor
