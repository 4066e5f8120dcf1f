"""The formula model at work: on the crops of stored documents, on those that `extract` finds, and on screenshots.

The database says what is left to do, so a process that dies loses at most the crop at hand.
"""

import logging
import threading
from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

from django.conf import settings
from django.db.models import Exists, F, OuterRef, Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from extraction import Document, ExtractionError
from extraction.ocr.model import FormulaModel, Transcriber, has_libraries
from extraction.reading import read_file
from search.labels.models import Label
from search.library import models
from search.library.conversions import load_readings, original_bytes, replace_conversion
from search.library.documents import writing
from search.library.names import names_of_original, with_names
from search.library.segments import prepared
from search.runtime.processes import WorkerPool, background_pool

SECONDS, MEMORY_BYTES = 240, 6 * 1024**3
_NICENESS = 5
_MOST_ATTEMPTS = 3  # the system may kill the model for its memory every time
_BATCH = 10  # storing a document anew costs as much for one transcription as for many
_TRANSCRIBE_CROP = "extraction.ocr.transcription:transcribe_crop"
_creation_lock = threading.Lock()
logger = logging.getLogger(__name__)


def stored_model() -> FormulaModel:
    return FormulaModel(settings.TERMULA.home / "formula-model")


def transcriber() -> Transcriber | None:
    model = stored_model()
    return model if model.folder.is_dir() and has_libraries() else None


def how_to_get_it() -> str:
    return _("Install the extra with “pip install '.[ocr]'”, and run “termula ocr fetch”.")


def model_pool() -> WorkerPool:
    """One process, since each would hold the weights."""
    with _creation_lock:
        return _pool()


@cache
def _pool() -> WorkerPool:
    return WorkerPool(1, SECONDS, _NICENESS, MEMORY_BYTES)


def with_transcriptions(report: dict[str, Any]) -> dict[str, Any]:
    """`report` is what `extract` says of a file."""
    crops = [each for each in report.get("formulas", ()) if each["tex"] is None and each["bbox"]]
    if crops and (model := transcriber()):
        try:
            data = read_file(Path(report["source"]))
            for crop in crops:
                job = model_pool().submit(_TRANSCRIBE_CROP, data, crop["page"], tuple(crop["bbox"]), model)
                crop["tex"], crop["confidence"] = job.result()
        except (ExtractionError, OSError) as error:
            report["warnings"].append(_("Not every picture of a formula was transcribed. %s") % error)
    return report


def note_shown(results: Iterable[Mapping[str, Any]]) -> None:
    """These crops go to the head of the line."""
    if not (keys := [each["key"] for each in results if each["tex"] is None and each.get("bbox")]):
        return
    unnoted = models.Transcription.objects.filter(pk__in=keys, shown_at=None)
    if unnoted.exists():  # a search that writes would queue behind imports
        unnoted.update(shown_at=timezone.now())


def waiting() -> QuerySet[models.Transcription]:
    """In turn. A web document's crop waits until it has been a result: most never are."""
    kept = models.Document.objects.filter(original=OuterRef("original")).exclude(origin=models.Document.Origin.WEB)
    rows = _still_crops().filter(Q(shown_at__isnull=False) | Exists(kept), tex=None, attempts__lt=_MOST_ATTEMPTS)
    return rows.order_by(F("shown_at").desc(nulls_last=True), "original", "pk")


def unfiled() -> list[str]:
    """The originals whose conversions lack a transcription, as they do after being read again."""
    return list(_still_crops().filter(tex__gt="").values_list("original", flat=True).distinct())


def has_work() -> bool:
    return bool(unfiled() or (transcriber() and waiting().exists()))


def transcribe_some() -> None:
    """A crop that was a result is filed at once, and others a few at a time."""
    if model := transcriber():
        for _turn in range(_BATCH):
            if not (row := waiting().first()):
                break
            _transcribe(row, model)
            if row.shown_at:
                break
    for sha256 in unfiled():
        _file(sha256)


def _still_crops() -> QuerySet[models.Transcription]:
    """One that a person has corrected is left to them."""
    stated = models.Formula.objects.filter(key=OuterRef("key"), conversion__pages__isnull=True)
    corrected = Label.objects.exclude(corrected_tex="").values("formula_key")
    return models.Transcription.objects.filter(Exists(stated)).exclude(key__in=corrected)


def _transcribe(row: models.Transcription, model: Transcriber) -> None:
    this = models.Transcription.objects.filter(pk=row.pk)
    this.update(attempts=F("attempts") + 1)
    name = models.Conversion.objects.filter(original=row.original_id).values_list("original", "pk")
    for reading in load_readings(list(name)).values():
        for index in reading.table.find([row.key])[:1]:
            crop, data = reading.table[index], original_bytes(row.original_id)
            try:
                job = model_pool().submit(_TRANSCRIBE_CROP, data, crop.page, crop.bbox, model, cost=1)
                tex, confidence = job.result()
            except ExtractionError as error:
                logger.warning("A formula could not be transcribed. %s", error)
            else:
                this.update(tex=tex or "", confidence=confidence)


def _file(sha256: str) -> None:
    """A label finds the formula again by its box and the words beside it."""
    done = {row.key: row for row in _still_crops().filter(original=sha256, tex__gt="")}
    conversion = models.Conversion.objects.filter(original=sha256)
    for (_sha256, pk), reading in load_readings(list(conversion.values_list("original", "pk"))).items():
        formulas = tuple(
            replace(each, tex=row.tex, confidence=row.confidence, image_url=None) if (row := done.get(key)) else each
            for each, key in zip(reading.table, reading.keys, strict=True)
        )
        document: Document = replace(reading.document, formulas=formulas)
        name = conversion.values_list("original__name", flat=True).first() or ""
        segment = background_pool().submit(prepared, document, name).result()
        with writing():
            if conversion.filter(pk=pk).exists():
                replace_conversion(sha256, with_names(segment, names_of_original(sha256)))
