"""Documents of several files. The main file is stored with those that it needs, which are no documents themselves."""

from __future__ import annotations

import hashlib
import os
from collections.abc import Collection, Iterable, Iterator
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import replace
from io import BytesIO
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import quote

from extraction import Bundle, ExtractionError, bundle
from extraction.formats import SUFFIXES
from extraction.limits import TEXT_BYTES
from extraction.project import LooseFiles, folder_opener, holds_latex, is_whole_document, may_need_others
from search.library.models import Document
from search.runtime.processes import worker_pool

if TYPE_CHECKING:
    from search.ingest.items import Item

_SUPPORT = (".sty", ".cls", ".clo", ".def", ".cfg", ".bib", ".bst", ".bbl", ".yml")
_NO_DOCUMENT = "It is part of a project, and no document. Upload it together with its main file."


def as_projects(items: Iterable[Item]) -> list[Item]:
    """Each main file opens as its bundle, and the files that it takes in are left out."""
    items = list(items)
    uploads = _uploaded_texts(items)
    sources = [item for item in items if item.open and not item.problem and _format(item) == "latex"]
    mains = {_key(item) for item in sources if is_whole_document(_content(item) or b"")}
    bundles: dict[str, Bundle] = {}
    taken: set[str] = set()
    for are_mains in (True, False):
        # A chapter that borrows its main file's preamble does not stand for that file.
        borrowed = set() if are_mains else mains
        turn = [item for item in sources if (_key(item) in mains) == are_mains and _key(item) not in taken]
        for item, job in [(item, _bundling(item, uploads)) for item in turn]:
            with suppress(ExtractionError):  # reading it will say what is wrong
                if job and (made := job.result()).taken and _key(item) not in taken:
                    bundles[item.url] = made
                    taken |= {_key_of(path, item) for path in made.taken} - borrowed
    for item in items:
        if item.open and not item.problem and _format(item) in ("markdown", "notebook"):
            bundles |= _with_site(item, uploads)
    return [each for item in items for each in _final(item, bundles, taken)]


def is_project_archive(path: Path) -> bool:
    """An archive that merely lies in a folder is a document only if it holds LaTeX."""
    try:
        return worker_pool().submit(holds_latex, path).result()
    except ExtractionError:
        return False


def is_affected(item: Item, changed: Collection[Path]) -> bool:
    """Whether the item may be a part of the same project as one of the changed files."""
    if item.folder is None or (format := _format(item)) not in ("latex", "markdown", "notebook"):
        return False
    suffixes = {path.suffix.lower() for path in changed if path.is_relative_to(item.folder)}
    if format == "latex":
        return any(suffix in _SUPPORT or SUFFIXES.get(suffix) == "latex" for suffix in suffixes)
    return ".yml" in suffixes


def _suffix(item: Item) -> str:
    return Path(item.source).suffix.lower()


def _format(item: Item) -> str | None:
    return SUFFIXES.get(_suffix(item))


def _is_upload(item: Item) -> bool:
    return item.url.startswith("upload:")


def _key(item: Item) -> str:
    return item.source if _is_upload(item) else item.url


def _key_of(path: str, main: Item) -> str:
    return Path(os.path.realpath(main.folder / path)).as_uri() if main.folder else path.rpartition("/")[2]


def _content(item: Item) -> bytes | None:
    """None where adding the item as it is will say what is wrong."""
    with suppress(OSError):
        if item.open and (_is_upload(item) or Path(item.source).is_file()):  # a pipe can be read only once
            with item.open() as stream:
                data = stream.read(TEXT_BYTES.most + 1)
                stream.seek(0)
            return data if len(data) <= TEXT_BYTES.most else None
    return None


def _uploaded_texts(items: list[Item]) -> dict[str, bytes]:
    """By name. Two uploads of one name cannot be told apart, so neither is taken in."""
    parts = [item for item in items if _is_upload(item) and (_format(item) == "latex" or _suffix(item) in _SUPPORT)]
    names = [item.source for item in parts]
    return {item.source: data for item in parts if names.count(item.source) == 1 and (data := _content(item))}


def _place(item: Item) -> str | None:
    """The item's path within its project, which a link that leads out has not."""
    if item.folder is None:
        return item.source if _is_upload(item) else None
    path = Path(os.path.realpath(item.source))
    return path.relative_to(item.folder).as_posix() if path.is_relative_to(item.folder) else None


def _bundling(item: Item, uploads: dict[str, bytes]) -> Future[Bundle] | None:
    """In a worker, under its limits, since it expands the document's macros."""
    if (place := _place(item)) is None or not (data := _content(item)) or not may_need_others(data):
        return None
    return worker_pool().submit(bundle, place, data, folder_opener(item.folder) if item.folder else LooseFiles(uploads))


def _with_site(item: Item, uploads: dict[str, bytes]) -> dict[str, Bundle]:
    from extraction.text.site_macros import site_configuration  # slow to import

    opener = folder_opener(item.folder) if item.folder else uploads.get
    with suppress(ExtractionError):
        if (place := _place(item)) and site_configuration(place, opener) and (data := _content(item)):
            return {item.url: bundle(place, data, opener)}
    return {}


def _final(item: Item, bundles: dict[str, Bundle], taken: set[str]) -> Iterator[Item]:
    if item.open and _key(item) in taken:
        if stored := tuple(Document.objects.filter(url=item.url, is_gone=False).values_list("pk", flat=True)):
            yield replace(item, gone=stored)  # its formulas would be shown twice
    elif item.open and (made := bundles.get(item.url)):
        digest = hashlib.sha256(made.data).hexdigest()[:12]
        url = f"upload:{digest}/{quote(item.source)}" if _is_upload(item) else item.url
        yield replace(item, url=url, open=lambda: BytesIO(made.data))
    elif _is_upload(item) and _suffix(item) in _SUPPORT:
        yield from [] if bundles else [replace(item, problem=_NO_DOCUMENT)]
    else:
        yield item
