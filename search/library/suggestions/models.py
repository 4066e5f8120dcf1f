from django.db import models

from search.library.models import Conversion


class Entry(models.Model):
    """A document's phrase, filed under one of its words.

    `onward` is the folded phrase from that word on, and `backward` is the word reversed. They are bytes, which every
    database sorts alike, so a prefix is a range of a plain index whatever the collation.
    """

    conversion = models.ForeignKey(Conversion, on_delete=models.CASCADE, related_name="+")
    phrase = models.TextField()
    onward = models.BinaryField(db_index=True)
    backward = models.BinaryField(db_index=True)

    class Meta:
        verbose_name_plural = "entries"

    def __str__(self) -> str:
        return self.phrase
