"""The starter library: notes that ship with Termula, so that a first search works offline."""

import hashlib
from pathlib import Path

from search.classification.filing import classify_missing
from search.library import intake
from search.library.models import Document
from search.library.steps import Steps, Tasks

FOLDER = Path(__file__).parents[1] / "samples"


def install_samples() -> None:
    """Make the stored samples those of this release. With nothing to change, this only compares hashes."""
    notes = {f"sample:{path.name}": path.read_bytes() for path in sorted((FOLDER / "notes").iterdir())}
    samples = Document.objects.filter(origin=Document.Origin.SAMPLE)
    stored = dict(samples.values_list("url", "original"))
    if withdrawn := stored.keys() - notes.keys():
        intake.remove(list(samples.filter(url__in=withdrawn).values_list("pk", flat=True)))
    tasks = Tasks()
    for url, data in notes.items():
        if stored.get(url) != hashlib.sha256(data).hexdigest():
            tasks.start(_install(url, data))
    tasks.finish()
    classify_missing(samples.values_list("pk", flat=True))


def _install(url: str, data: bytes) -> Steps[None]:
    yield from intake.admit(intake.Entry(url, Document.Origin.SAMPLE, publish=True), data)
