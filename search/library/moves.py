"""Files that have left their places, and which new file is one of them under another name."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path

from django.db.models import QuerySet

from search.library.conversions import stored_reading
from search.library.models import Document
from search.library.targets import has_vanished
from search.library.writing import writing
from search.ranking.copies import Sketch

_CLOSEST = 3
_A_QUERY = 500


class Moves:
    """What one run of adding knows of the files that were stored before it."""

    def __init__(self) -> None:
        self._sketches: dict[int, Sketch] = {}
        self._holders = defaultdict[int, list[int]](list)
        self._searched: set[Path | str] = set()

    def former(self, url: str, folder: Path, sha256: str) -> Document | None:
        """The vanished file with these bytes, or else an earlier version that was in `folder` or had this name."""
        for twin in _files().filter(original=sha256).order_by("pk"):
            if has_vanished(twin.url):
                return twin
        self._sketch_the_vanished(folder, _name(url))
        if not self._sketches or not (reading := stored_reading(sha256)):
            return None
        sharers = Counter(pk for value in reading.sketch.hashes.tolist() for pk in self._holders.get(value, ()))
        for pk, _ in sharers.most_common(_CLOSEST):
            document = _files().filter(pk=pk).first()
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
        for row in _files().values_list("pk", "url", "original"):
            by_name[_name(row[1])].append(row)
        return by_name


def mark_gone(documents: Iterable[int]) -> None:
    ids = list(documents)
    for start in range(0, len(ids), _A_QUERY):
        with writing():
            Document.objects.filter(pk__in=ids[start : start + _A_QUERY]).update(is_gone=True)


def earlier_copy(document: int) -> Document | None:
    """The first file still in its place that has the same bytes as this one."""
    twins = _files().filter(original__documents=document, pk__lt=document, is_gone=False)
    return twins.order_by("pk").first()


def _files() -> QuerySet[Document]:
    """Without the messages of archives."""
    return Document.objects.filter(url__startswith="file:").exclude(url__contains="#")


def _name(url: str) -> str:
    return url.rpartition("/")[2]
