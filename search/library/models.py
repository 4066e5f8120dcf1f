"""An address leads to an original, which is converted once for each reader version."""

from django.db import models

from search.library.databases.packing import PackedBytes, PackedText


class Original(models.Model):
    """A document's bytes, kept so that a better reader can go over them again."""

    sha256 = models.CharField(max_length=64, primary_key=True)
    compressed = models.BinaryField()
    name = models.TextField()
    content_type = models.TextField()

    def __str__(self) -> str:
        return self.name


class Conversion(models.Model):
    """What a reader made of an original. `outline` has the size of its pages, their offsets and their labels.

    A search reads in haste: it may convert only some `pages`, and leaves the formulas to be filed in their index later.
    """

    original = models.OneToOneField(Original, on_delete=models.CASCADE)
    reader_version = models.PositiveIntegerField(db_index=True)
    format = models.CharField(max_length=16)
    title = models.TextField(blank=True)
    page_count = models.PositiveIntegerField(null=True)
    warnings = models.JSONField(default=list)
    pages = models.JSONField(null=True)
    is_filed = models.BooleanField(default=True)
    text_length = models.PositiveIntegerField()
    formula_count = models.IntegerField(default=0)
    # Only whole readings need the rest, which comes last: SQLite reads through a row to reach a column.
    outline = models.JSONField(default=dict)
    formula_rows = PackedBytes()
    formula_texts = PackedText(blank=True)
    text = PackedText(blank=True)
    is_japanese = models.BooleanField(default=False)
    spans = PackedBytes()
    sketch = models.BinaryField()

    class Meta:
        indexes = [models.Index("id", condition=models.Q(is_filed=False), name="library_unfiled")]

    def __str__(self) -> str:
        return self.title


class Formula(models.Model):
    """That a document states a formula, however often. `key` identifies the normal form.

    It has the first `number` and the least `confidence` of the statements. An `image_url` means no TeX.
    """

    conversion = models.ForeignKey(Conversion, on_delete=models.CASCADE, related_name="formulas")
    key = models.CharField(max_length=20, db_index=True)
    display = models.BooleanField()
    number = models.TextField(blank=True)
    confidence = models.FloatField()
    image_url = models.TextField(blank=True)

    def __str__(self) -> str:
        return self.key


class DistinctFormula(models.Model):
    """A formula however often it is stated, with the terms that it is found by. It goes with its last statement.

    On SQLite the `terms` only pass through on their way into the index.
    """

    key = models.CharField(max_length=20, unique=True)
    size = models.PositiveIntegerField()
    normal = models.TextField()
    terms = models.TextField()

    def __str__(self) -> str:
        return self.normal


class Document(models.Model):
    """`url` is where people are sent; `base_url` is where the bytes came from, after redirects.

    A file that is gone from its folder is kept until it is removed, but is not searched.
    `is_switched` says that a person chose `is_public`, which otherwise follows `is_from_open_web`.
    """

    class Origin(models.TextChoices):
        WEB = "web"
        OWN = "own"
        SAMPLE = "sample"

    url = models.TextField(unique=True)
    base_url = models.TextField()
    original = models.ForeignKey(Original, on_delete=models.PROTECT, related_name="documents")
    origin = models.CharField(max_length=8, choices=Origin, db_index=True)
    title = models.TextField()
    credit = models.TextField(blank=True)
    may_show_pages = models.BooleanField(default=True)
    read_at = models.DateTimeField(db_index=True)
    is_public = models.BooleanField(default=False)
    is_gone = models.BooleanField(default=False)
    is_added_by_hand = models.BooleanField(default=False)  # then it outlasts a crawl that also brought it
    is_switched = models.BooleanField(default=False)
    is_from_open_web = models.BooleanField(default=False)

    class Meta:
        indexes = [models.Index(fields=["is_public", "is_gone", "id"], name="library_visibility")]

    def __str__(self) -> str:
        return self.title


class Succession(models.Model):
    """An edit of the document put the formula `successor` in the place of `key`."""

    document = models.ForeignKey(Document, on_delete=models.CASCADE, related_name="successions")
    key = models.CharField(max_length=20, db_index=True)
    successor = models.CharField(max_length=20)

    def __str__(self) -> str:
        return self.key


class Picture(models.Model):
    """Our own copy of a formula image that carries no TeX, with the measurements of the file as it came."""

    document = models.ForeignKey(Document, on_delete=models.CASCADE, related_name="pictures")
    key = models.CharField(max_length=20)
    features = models.JSONField()
    png = models.BinaryField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["document", "key"], name="one_picture_a_formula")]

    def __str__(self) -> str:
        return self.key


class Transcription(models.Model):
    """A crop of an original, and what the formula model made of it. It outlasts the original's conversions.

    `key` is the crop's. `tex` is null until it has been read, and empty if no formula was found in it.
    """

    key = models.CharField(max_length=20, primary_key=True)
    original = models.ForeignKey(Original, on_delete=models.CASCADE, related_name="transcriptions")
    tex = models.TextField(null=True)  # noqa: DJ001
    confidence = models.FloatField(default=0)
    attempts = models.PositiveSmallIntegerField(default=0)
    shown_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return self.tex or self.key


class MessageKey(models.Model):
    """A digest of a stored message's Message-ID or of its words, by which a repeat is known in any later archive."""

    digest = models.CharField(max_length=64, primary_key=True)
    document = models.ForeignKey(Document, on_delete=models.CASCADE, related_name="message_keys")

    class Meta:
        db_table = "crawling_messagekey"

    def __str__(self) -> str:
        return self.digest


class Name(models.Model):
    """Another name of a document, such as a redirect to an article."""

    document = models.ForeignKey(Document, on_delete=models.CASCADE, related_name="names")
    text = models.TextField()

    def __str__(self) -> str:
        return self.text


class Archive(models.Model):
    """A Kiwix archive, in the edition that was added last. Its entries before `next_entry` are read or in a `Part`."""

    name = models.TextField(unique=True)
    uuid = models.CharField(max_length=36)
    date = models.TextField(blank=True)
    path = models.TextField()
    entries = models.BigIntegerField()
    next_entry = models.BigIntegerField(default=0)
    is_public = models.BooleanField(default=False)
    is_damaged = models.BooleanField(default=False)
    is_with_workers = models.BooleanField(default=False)

    def __str__(self) -> str:
        return self.name


class Part(models.Model):
    """A run of an archive's entries that some process has begun to read."""

    archive = models.ForeignKey(Archive, on_delete=models.CASCADE, related_name="parts")
    start = models.BigIntegerField()
    stop = models.BigIntegerField()

    def __str__(self) -> str:
        return f"{self.start} to {self.stop}"


class Article(models.Model):
    """That the edition `uuid` of an archive holds a document. Several archives may hold the same."""

    archive = models.ForeignKey(Archive, on_delete=models.CASCADE, related_name="articles", db_index=False)
    document = models.ForeignKey(Document, on_delete=models.CASCADE, related_name="articles")
    uuid = models.CharField(max_length=36)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["archive", "document"], name="one_article_a_document")]

    def __str__(self) -> str:
        return f"{self.document_id} in {self.archive_id}"
