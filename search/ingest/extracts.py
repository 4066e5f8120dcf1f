"""Read files in the worker processes without storing them."""

from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import Future
from pathlib import Path
from typing import Any

from extraction import ExtractionError
from search.ingest.transcriptions import with_transcriptions
from search.runtime.processes import worker_pool

_READ_AHEAD = 8  # for each worker: enough that a book at the head of the line leaves no core idle


def extract_files(paths: Sequence[str], overlays: Path | None = None) -> Iterator[dict[str, Any]]:
    """A report a file, in the order given. With `overlays`, each PDF's marked pages are written under that folder."""
    pool, pending = worker_pool(), deque[tuple[str, Future[dict[str, Any]]]]()
    for path, name in zip(paths, _distinct_names(paths), strict=True):
        pending.append((path, pool.submit("search.ingest.readers:extract_file", path, overlays and overlays / name)))
        if len(pending) > _READ_AHEAD * pool.size:
            yield _report(*pending.popleft())
    while pending:
        yield _report(*pending.popleft())


def _distinct_names(paths: Sequence[str]) -> Iterator[str]:
    counts: dict[str, int] = {}
    for stem in (Path(path).stem for path in paths):
        counts[stem] = counts.get(stem, 0) + 1
        yield stem if counts[stem] == 1 else f"{stem}~{counts[stem]}"


def _report(path: str, future: Future[dict[str, Any]]) -> dict[str, Any]:
    try:
        return with_transcriptions({"source": path, **future.result()})
    except ExtractionError as error:
        return {"source": path, "error": str(error)}
