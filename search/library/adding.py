"""Add the user's own files, folders and addresses."""

import hashlib
import math
import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from extraction import READER_VERSION, ExtractionError
from extraction.formats import SUFFIXES
from search.library import intake, pictures
from search.library.models import Conversion, Document, Formula
from search.library.steps import Steps, Tasks
from search.library.workers import worker_pool
from search.sources.base import FetchError, Hit

_READ_AHEAD = 3  # documents in hand for each worker; more would only fill memory


@dataclass(frozen=True, slots=True)
class Item:
    """A file or an address. `folder` bounds where a file's images may be read from."""

    source: str
    folder: Path | None = None


@dataclass(frozen=True, slots=True)
class Outcome:
    source: str
    status: Literal["added", "updated", "unchanged", "failed"]
    formulas: int = 0
    warnings: tuple[str, ...] = ()
    error: str = ""


def expand(targets: Iterable[str]) -> list[Item]:
    """A folder stands for the documents in it, at any depth, hidden ones apart."""
    items: list[Item] = []
    for target in targets:
        path = Path(target).expanduser()
        if target.lower().startswith(("http://", "https://")):
            items.append(Item(target))
        elif os.path.isdir(path):  # noqa: PTH112 - Path.is_dir raises for a name that is too long
            items += (Item(str(file), path.resolve()) for file in _documents_in(path))
        else:
            items.append(Item(str(path), path.resolve().parent))
    return list(dict.fromkeys(items))


def add(items: Iterable[Item]) -> Iterator[Outcome]:
    """One outcome an item, as each finishes."""
    tasks, outcomes = Tasks(), list[Outcome]()
    for item in items:
        tasks.start(_add_one(item, tasks, outcomes))
        while len(tasks) >= _READ_AHEAD * worker_pool().size:
            tasks.step()
        yield from _drain(outcomes)
    while tasks:
        tasks.step()
        yield from _drain(outcomes)


def reread_outdated() -> None:
    """Bring what an earlier release stored up to today's readers, one document at a time."""
    tasks = Tasks()
    for sha256 in list(Conversion.objects.exclude(reader_version=READER_VERSION).values_list("original", flat=True)):
        tasks.start(intake.reread(sha256))
        tasks.finish()


def _documents_in(folder: Path) -> list[Path]:
    files = (file for file in folder.rglob("*") if file.suffix.lower() in SUFFIXES and file.is_file())
    return sorted(file for file in files if not any(part.startswith(".") for part in file.relative_to(folder).parts))


def _drain(outcomes: list[Outcome]) -> Iterator[Outcome]:
    while outcomes:
        yield outcomes.pop(0)


def _add_one(item: Item, tasks: Tasks, outcomes: list[Outcome]) -> Steps[None]:
    url = Path(item.source).resolve().as_uri() if item.folder else item.source
    entry = intake.Entry(url, Document.Origin.OWN)
    earlier = Document.objects.filter(url=url).first()
    try:
        if item.folder is None:
            document = yield from intake.download(entry, Hit(url), math.inf)
        else:
            data = Path(item.source).read_bytes()
            document = earlier if earlier and _is_current(earlier, data) else (yield from intake.admit(entry, data))
    except (ExtractionError, FetchError) as error:
        outcomes.append(Outcome(item.source, "failed", error=str(error)))
        return
    except OSError as error:
        outcomes.append(Outcome(item.source, "failed", error=f"{error.strerror}."))
        return
    pictures.start_copying(tasks, document, pictures.all_missing(document), math.inf, item.folder)
    outcomes.append(
        Outcome(
            item.source,
            "added" if not earlier else "unchanged" if earlier.original_id == document.original_id else "updated",
            Formula.objects.filter(conversion__original=document.original_id).count(),
            tuple(Conversion.objects.values_list("warnings", flat=True).get(original=document.original_id)),
        )
    )


def _is_current(document: Document, data: bytes) -> bool:
    conversions = Conversion.objects.filter(original=document.original_id, reader_version=READER_VERSION)
    return hashlib.sha256(data).hexdigest() == document.original_id and conversions.exists()
