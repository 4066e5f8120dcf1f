"""Folders as they change: files that are edited, moved or gone."""

import os
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from django.db import connection
from watchfiles import watch

from search.formulas.copies import Sketch
from search.ingest.items import Item, expand, has_vanished, is_web_address, path_of, real_path
from search.ingest.outcomes import Outcome
from search.ingest.projects import is_affected
from search.library.conversions import stored_reading
from search.library.documents import writing
from search.library.models import Document

_CLOSEST = 3
_A_QUERY = 500
_PAUSE_MILLISECONDS = 500
_QUIET_MILLISECONDS = 200  # an editor saves in several steps
# In SQL, as they are asked for each file.
_FILES = "SELECT * FROM library_document WHERE url LIKE 'file:%%' AND url NOT LIKE '%%#%%'"  # without messages
_WITH_BYTES = f"{_FILES} AND original_id = %s ORDER BY id"
_FIRST_TWIN = f"""{_FILES} AND original_id = (SELECT original_id FROM library_document WHERE id = %s)
    AND id < %s AND NOT is_gone ORDER BY id LIMIT 1"""


class Moves:
    """What one run of adding knows of the files that were stored before it."""

    def __init__(self) -> None:
        self._sketches: dict[int, Sketch] = {}
        self._holders = defaultdict[int, list[int]](list)
        self._searched: set[Path | str] = set()

    def former(self, url: str, folder: Path, sha256: str) -> Document | None:
        """The vanished file with these bytes, or else an earlier version that was in `folder` or had this name."""
        for twin in Document.objects.raw(_WITH_BYTES, [sha256]):
            if has_vanished(twin.url):
                return twin
        self._sketch_the_vanished(folder, _name(url))
        if not self._sketches or not (reading := stored_reading(sha256)):
            return None
        sharers = Counter(pk for value in reading.sketch.hashes.tolist() for pk in self._holders.get(value, ()))
        for pk, _ in sharers.most_common(_CLOSEST):
            document = next(iter(Document.objects.raw(f"{_FILES} AND id = %s", [pk])), None)
            if document and has_vanished(document.url) and reading.sketch.is_version_of(self._sketches[pk]):
                return document
        return None

    def _sketch_the_vanished(self, folder: Path, name: str) -> None:
        rows = [] if name in self._searched else self._by_name.get(name, [])
        if folder not in self._searched:
            inside = folder.as_uri().removesuffix("/") + "/"
            rows = rows + [row for named in self._by_name.values() for row in named if row[1].startswith(inside)]
        self._searched |= {folder, name}
        for pk, url, sha256 in rows:
            if pk not in self._sketches and has_vanished(url) and (reading := stored_reading(sha256)):
                self._sketches[pk] = reading.sketch
                for value in reading.sketch.hashes.tolist():
                    self._holders[value].append(pk)

    @cached_property
    def _by_name(self) -> dict[str, list[tuple[int, str, str]]]:
        by_name = defaultdict(list)
        with connection.cursor() as cursor:
            cursor.execute(f"SELECT id, url, original_id FROM ({_FILES}) files", [])
            for row in cursor:
                by_name[_name(row[1])].append(row)
        return by_name


def mark_gone(documents: Iterable[int]) -> list[tuple[int, str]]:
    """Returns their ids and addresses."""
    ids, marked = list(documents), list[tuple[int, str]]()
    for start in range(0, len(ids), _A_QUERY):
        with writing():
            (batch := Document.objects.filter(pk__in=ids[start : start + _A_QUERY])).update(is_gone=True)
            marked += batch.order_by("pk").values_list("pk", "url")
    return marked


def as_repeat(outcome: Outcome) -> Outcome:
    """A copy of a file is reported as the first. It keeps a row of its own, to be edited, hidden or removed."""
    if outcome.document and outcome.url.startswith("file:") and outcome.status != "repeated":
        for first in Document.objects.raw(_FIRST_TWIN, [outcome.document] * 2):
            return replace(outcome, status="repeated", document=first.pk, url=first.url)
    return outcome


def _name(url: str) -> str:
    return url.rpartition("/")[2]


def changing(targets: Sequence[str]) -> Iterator[list[Item]]:
    """All the items once, and from then on those that have changed. Addresses are not watched."""
    local: dict[str, Path] = {}
    for target in targets:
        with suppress(ValueError):  # the first round names it
            if not is_web_address(target):
                local[target] = real_path(path_of(target))
    if not local:
        yield expand(targets)
        return
    paths = list(local.values())
    while True:  # again when a folder itself comes or goes, which its watch does not outlive
        identities = _identities(paths)
        folders = {path for path in paths if path in identities}
        # An editor replaces a file, so its folder is watched.
        parents = {next(filter(os.path.isdir, path.parents)) for path in paths}
        watches = [_changes(each, recursive=each is folders) for each in (folders, parents) if each]
        for number, batches in enumerate(zip(*watches, strict=False)):
            changed = {path for batch in batches for path in batch if _is_within(path, set(paths))}
            if number == 0:  # only now, so that no change falls between this round and the watch
                yield expand(targets)
                targets = list(local)
            elif identities != _identities(paths):
                break
            elif changed:
                yield [
                    item
                    for item in expand(targets)
                    if _is_within(path_of(item.url or item.source), changed) or is_affected(item, changed)
                ]


def _changes(folders: set[Path], *, recursive: bool) -> Iterator[set[Path]]:
    for batch in watch(
        *folders,
        watch_filter=None,
        step=_QUIET_MILLISECONDS,
        rust_timeout=_PAUSE_MILLISECONDS,
        yield_on_timeout=True,
        recursive=recursive,
        ignore_permission_denied=True,
    ):
        yield {Path(path) for _, path in batch}


def _identities(paths: Sequence[Path]) -> dict[Path, tuple[int, int]]:
    """Of those that are folders."""
    identities = {}
    for path in paths:
        with suppress(OSError):
            if path.is_dir():
                identities[path] = (status := path.stat()).st_dev, status.st_ino
    return identities


def _is_within(path: Path, places: set[Path]) -> bool:
    return not places.isdisjoint((path, *path.parents))
