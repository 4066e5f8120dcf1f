"""The starter library: notes that ship with Termula, so that a first search works offline."""

import hashlib
from pathlib import Path

from django.db import transaction

from search.classification.verdicts import classify_missing
from search.ingest.documents import Entry, add_document
from search.labels.files import read_rows
from search.labels.models import Label
from search.library.documents import remove
from search.library.models import Document
from search.runtime.tasks import Tasks
from search.sources.base import Fetched

FOLDER = Path(__file__).parents[1] / "samples"


def install_samples() -> None:
    """Make the stored samples those of this release. With nothing to change, this only compares hashes."""
    notes = {f"sample:{path.name}": path.read_bytes() for path in sorted((FOLDER / "notes").iterdir())}
    samples = Document.objects.filter(origin=Document.Origin.SAMPLE)
    stored = dict(samples.values_list("url", "original"))
    if withdrawn := stored.keys() - notes.keys():
        remove(list(samples.filter(url__in=withdrawn).values_list("pk", flat=True)))
    tasks = Tasks()
    for url, data in notes.items():
        if stored.get(url) != hashlib.sha256(data).hexdigest():
            tasks.start(add_document(Entry(url, Document.Origin.SAMPLE, publish=True), Fetched(url, data, "")))
    tasks.finish()
    classify_missing(samples.values_list("pk", flat=True))


def install_sample_labels() -> None:
    wanted = {}
    for row in read_rows((FOLDER / "labels.jsonl").read_bytes(), notes=[]):
        label = Label(**row.fields, made_by=Label.Maker.MODEL, is_sample=True)
        label.derive_keys()
        wanted[label.term_key, label.formula_key, label.grade] = label
    samples = Label.objects.filter(is_sample=True)
    if set(samples.values_list("term_key", "formula_key", "grade")) != wanted.keys():
        with transaction.atomic():
            samples.delete()
            Label.objects.bulk_create(wanted.values(), ignore_conflicts=True)


def remove_sample_labels() -> None:
    if (samples := Label.objects.filter(is_sample=True)).exists():
        samples.delete()
