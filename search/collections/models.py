"""A collection is a threshold on the scores that its profile gives the library's conversions."""

from typing import Any

from django.db import models
from django.db.models import F, Q, QuerySet

from search.library.access import Audience, visible_documents
from search.library.models import Conversion, Document

DEFAULT_THRESHOLD = 0.5


class Collection(models.Model):
    """`key` is the same for all the ways of typing the name."""

    name = models.TextField()
    key = models.TextField(unique=True)
    threshold = models.FloatField(default=DEFAULT_THRESHOLD)
    examples = models.ManyToManyField(Document, related_name="+")
    profile = models.OneToOneField("Profile", on_delete=models.PROTECT, related_name="collection")

    class Meta:
        ordering = ["key"]

    def __str__(self) -> str:
        return self.name

    def members(self, audience: Audience, threshold: float | None = None) -> QuerySet[Any]:
        """Each has a `probability`."""
        documents = visible_documents(audience).filter(
            original__conversion__scores__profile=self.profile_id,
            original__conversion__scores__probability__gte=self.threshold if threshold is None else threshold,
        )
        return documents.annotate(probability=F("original__conversion__scores__probability"))

    def ranked_members(self, audience: Audience) -> QuerySet[Any]:
        """The likeliest first, and then the examples, which are known already."""
        is_example = Q(original__conversion__scores__unaided__isnull=False)
        members: QuerySet[Any] = self.members(audience).alias(is_example=is_example)
        return members.order_by("is_example", "-probability", "url")


class Profile(models.Model):
    """Features and the scores that they give. A change makes a new one, so the old one answers until that is scored.

    The library has one writer at a time, so conversions appear in the order of their ids, and `scored_to` is enough
    to tell which are new.
    """

    bias = models.FloatField()
    learned_bias = models.FloatField(default=0)
    scored_to = models.BigIntegerField(default=0)
    warning = models.TextField(blank=True)
    touched_at = models.DateTimeField(auto_now=True)

    def __str__(self) -> str:
        return f"Profile {self.pk}"


class Feature(models.Model):
    """A word or phrase with the index's `tokens` for it, or a regular expression, which has none.

    What an admin has typed outlasts learning again, a weight of zero too. A learned word that they only left out has
    a weight of zero and is not edited.
    """

    profile = models.ForeignKey(Profile, on_delete=models.CASCADE, related_name="features")
    text = models.TextField()
    tokens = models.TextField(blank=True)
    weight = models.FloatField()
    learned_weight = models.FloatField(default=0)
    is_edited = models.BooleanField(default=False)

    def __str__(self) -> str:
        return self.text if self.tokens else f"/{self.text}/"

    @property
    def identity(self) -> str:
        return self.tokens or str(self)


class Score(models.Model):
    """An example's `probability` is 1, and `unaided` is what its features alone give it."""

    profile = models.ForeignKey(Profile, models.CASCADE, related_name="scores", db_index=False, db_constraint=False)
    # Unchecked keys, since checks would take most of the time of scoring a large library.
    conversion = models.ForeignKey(
        Conversion, models.CASCADE, related_name="scores", db_index=False, db_constraint=False
    )
    probability = models.FloatField()
    unaided = models.FloatField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["conversion", "profile"], name="one_score_a_conversion")]
        indexes = [models.Index(fields=["profile", "probability"])]

    def __str__(self) -> str:
        return f"{self.probability:.2f}"


class CollectionError(Exception):
    """Its message is a sentence for people."""
