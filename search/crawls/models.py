"""What a crawl has met so far."""

from django.db import models

from search.library.models import Document
from search.runtime.database import OrderedJSONField
from search.runtime.models import Heartbeat


class Crawl(models.Model):
    """`depth` and `limit` are those of its latest start. `ending` says how it was left.

    `brought` holds those of its documents that were not in the library before.
    """

    start = models.TextField()
    label = models.TextField(blank=True)
    depth = models.PositiveIntegerField(default=0)
    limit = models.PositiveIntegerField(default=0)
    stays_in_folder = models.BooleanField(default=False)
    brought = models.ManyToManyField(Document, related_name="+")
    is_with_workers = models.BooleanField(default=False)
    ending = models.TextField(blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["start", "label"], name="one_crawl_a_start_and_label")]

    def __str__(self) -> str:
        return self.start


class Page(models.Model):
    """An address in a crawl's frontier. `links` maps each address that it leads to, to the depth that this costs.

    `is_passing` says of its `error` that a later try may succeed.
    """

    class State(models.TextChoices):
        QUEUED = "queued"
        STORED = "stored"
        PASSED = "passed"
        FAILED = "failed"

    crawl = models.ForeignKey(Crawl, on_delete=models.CASCADE, related_name="pages")
    url = models.TextField()
    is_sitemap = models.BooleanField(default=False)
    depth = models.PositiveIntegerField()
    state = models.CharField(max_length=8, choices=State, default=State.QUEUED)
    sha256 = models.CharField(max_length=64, blank=True)
    document = models.ForeignKey(Document, on_delete=models.SET_NULL, null=True, related_name="crawled_as")
    links = OrderedJSONField(default=dict)
    error = models.TextField(blank=True)
    is_passing = models.BooleanField(default=False)
    claimed_by = models.ForeignKey(Heartbeat, on_delete=models.SET_NULL, null=True, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["crawl", "url"], name="one_page_an_address")]
        indexes = [models.Index(fields=["crawl", "state", "is_sitemap"]), models.Index(fields=["crawl", "sha256"])]

    def __str__(self) -> str:
        return self.url
