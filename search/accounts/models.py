from django.db import models


class Invitation(models.Model):
    """The hash of the token in the link that creates the first admin."""

    digest = models.CharField(max_length=64, primary_key=True)

    def __str__(self) -> str:
        return "Invitation"
