"""A grade or a correction of a formula under a term, and its history."""

from typing import Any

from django.db import models
from django.utils import timezone

from extraction import READER_VERSION
from search.formulas.keys import formula_key, picture_key
from search.language.terms import Term


class Grade(models.IntegerChoices):
    RIGHT = 2
    RELATED = 1
    WRONG = 0


class Label(models.Model):
    """How well a formula answers a term. One with no grade only corrects the formula's TeX.

    The keys are derived from the texts. The fields from `url` to `text_after` say where the formula was seen.
    """

    class Maker(models.TextChoices):
        PERSON = "person"
        MODEL = "model"

    term = models.TextField()
    tex = models.TextField("TeX as read", blank=True)
    image_url = models.TextField("image address", blank=True, help_text="For a formula that is only an image.")
    grade = models.PositiveSmallIntegerField(choices=Grade, null=True, blank=True)
    corrected_tex = models.TextField("corrected TeX", blank=True)

    made_by = models.CharField(max_length=8, choices=Maker, default=Maker.PERSON)
    author = models.TextField(blank=True)
    labelled_at = models.DateTimeField(default=timezone.now)
    is_sample = models.BooleanField("sample", default=False)

    url = models.TextField("document address", blank=True)
    page = models.PositiveIntegerField(null=True, blank=True)
    box = models.JSONField(null=True, blank=True)
    text_before = models.TextField(blank=True)
    text_after = models.TextField(blank=True)

    term_key = models.TextField(editable=False)
    formula_key = models.CharField(max_length=20, editable=False)
    corrected_key = models.CharField(max_length=20, editable=False, blank=True)
    reader_version = models.PositiveIntegerField(editable=False)

    class Meta:
        db_table = "evaluation_label"
        constraints = [
            models.UniqueConstraint(fields=["term_key", "formula_key", "is_sample"], name="one_label_a_formula")
        ]
        indexes = [models.Index(fields=["formula_key"], name="label_formula")]

    def __str__(self) -> str:
        return f"{self.term}: {self.shown_tex or self.image_url}"

    def save(self, *args: Any, **kwargs: Any) -> None:
        self.derive_keys()
        super().save(*args, **kwargs)

    def derive_keys(self, known: tuple[str, str] | None = None) -> None:
        """A caller that has the term's key and the formula's passes them: a normal form is slow to work out."""
        self.term_key, self.formula_key = known or (
            Term(self.term).key,
            formula_key(self.tex) if self.tex else picture_key(self.image_url),
        )
        self.corrected_key = formula_key(self.corrected_tex) if self.corrected_tex else ""
        self.reader_version = READER_VERSION

    @property
    def shown_tex(self) -> str:
        return self.corrected_tex or self.tex


class Change(models.Model):
    """A step in a label's history: its fields `before` and `after`, each null where there was no label."""

    term_key = models.TextField()
    formula_key = models.CharField(max_length=20)
    before = models.JSONField(null=True)
    after = models.JSONField(null=True)
    author = models.TextField(blank=True)
    made_at = models.DateTimeField(default=timezone.now)
    undone_at = models.DateTimeField(null=True)
    undone_by = models.TextField(blank=True)
    is_import = models.BooleanField(default=False)

    class Meta:
        db_table = "evaluation_change"
        indexes = [models.Index(fields=["term_key", "formula_key"], name="evaluation__term_ke_181ce3_idx")]

    def __str__(self) -> str:
        return str((self.after or self.before or {}).get("term", ""))
