"""What a person names or hands over, as items to add: files, folders, addresses and uploads."""

import hashlib
import os
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any, cast
from urllib.parse import quote, unquote_to_bytes, urlsplit
from urllib.request import url2pathname

from django.core.files.uploadedfile import UploadedFile
from django.db.models import QuerySet

from extraction.formats import ARCHIVE_SUFFIXES, SUFFIXES, is_mailbox
from search.ingest.projects import is_project_archive
from search.library.models import Document
from search.sources.addresses import origin_of
from search.sources.client import normal_url

HEAD_BYTES = 65_536
# Someone who adds a folder expects these to be read, so they are named and not passed over.
_OTHER_DOCUMENTS = (".doc", ".rtf", ".ppt", ".djvu", ".dvi", ".ps")


@dataclass(frozen=True, slots=True)
class Item:
    """`source` names it for the person, and `url` in the library. With no `open`, it is downloaded from `source`.

    `folder` bounds where a file's images may be read from. An item with a `problem` can only be reported.
    `gone` has the documents of a file that is no longer there.
    """

    source: str
    url: str = ""
    open: Callable[[], AbstractContextManager[IO[bytes]]] | None = None
    folder: Path | None = None
    problem: str = ""
    is_from_open_web: bool = False
    gone: tuple[int, ...] = ()


def expand(targets: Iterable[str]) -> list[Item]:
    """A folder stands for the documents in it, at any depth, hidden ones apart, and for those that have left it."""
    items: dict[str, Item] = {}
    for target in targets:
        for item in _items_of(target):
            items.setdefault(item.url or item.source, item)
    return list(items.values())


def is_web_address(target: str) -> bool:
    return target.strip().lower().startswith(("http://", "https://"))


def is_archive(target: str) -> bool:
    """Of a Kiwix archive in pieces, the first stands for all."""
    return target.lower().endswith((".zim", ".zimaa")) and not is_web_address(target)


def web_item(address: str) -> Item:
    """Never a file of this machine, whatever `address` is."""
    address = address.strip()
    try:
        url = normal_url(address)
    except ValueError:
        return Item(address, problem="It is not a well-formed address that begins with http:// or https://.")
    # A password in the address is for the download alone.
    return Item(address, f"{origin_of(url)}/{url.split('/', 3)[3]}")


def uploaded_item(upload: "UploadedFile[Any]") -> Item:
    """Its address holds a digest of its content, so that another file of the same name cannot replace it."""
    name, digest = upload.name or "upload", hashlib.sha256()
    for chunk in upload.chunks():
        digest.update(chunk)
    upload.seek(0)
    url = f"upload:{digest.hexdigest()[:12]}/{quote(name)}"
    return Item(name, url, lambda: nullcontext(cast("IO[bytes]", upload)), problem=_unsupported(Path(name)))


def namesakes(url: str) -> QuerySet[Document]:
    """The other uploads that have the file name of the one at `url`. A message of an archive has none."""
    if not url.startswith("upload:") or "#" in url:
        return Document.objects.none()
    return Document.objects.filter(url__startswith="upload:", url__endswith=url[url.index("/") :]).exclude(url=url)


def path_of(target: str) -> Path:
    """Of a path or a file:// address. Raises ValueError."""
    if not target.strip():
        raise ValueError("The path is empty.")
    if not target.lower().startswith("file:"):
        return Path(os.path.expanduser(target))  # noqa: PTH111 - Path.expanduser raises for a name like "~notes.pdf"
    parts = urlsplit(target)
    if parts.netloc.lower() not in ("", "localhost") or "%00" in parts.path:
        raise ValueError("It is not the address of a file on this machine, such as file:///home/notes.pdf.")
    return Path(url2pathname(parts.path))


def has_vanished(url: str) -> bool:
    """Whether nothing is at a file's address. What we may not look at has not vanished."""
    if not url.startswith("file:"):
        return False
    try:
        os.stat(unquote_to_bytes(urlsplit(url).path) if os.name == "posix" else path_of(url))  # noqa: PTH116 - any bytes
    except OSError as error:
        return isinstance(error, FileNotFoundError | NotADirectoryError)
    return False


def real_path(path: Path) -> Path:
    return Path(os.path.realpath(path))  # Path.resolve raises for links that form a loop


def _items_of(target: str) -> Iterator[Item]:
    if is_web_address(target):
        yield web_item(target)
        return
    try:
        path = path_of(target)
    except ValueError as error:
        yield Item(target, problem=str(error))
        return
    if os.path.isdir(path):  # noqa: PTH112 - Path.is_dir raises for a name that is too long
        yield from _gone_from(real_path(path).as_uri().removesuffix("/") + "/")
        yield from _items_in(path)
        return
    item = _file_item(path, real_path(path).parent)
    if has_vanished(item.url) and not has_vanished(real_path(path).parent.as_uri()):
        yield from (gone for gone in _gone_from(item.url) if gone.url == item.url)
    yield item


def _gone_from(beginning: str) -> Iterator[Item]:
    by_file = defaultdict(list)
    for pk, url in Document.objects.filter(url__startswith=beginning, is_gone=False).values_list("pk", "url"):
        if url.startswith(beginning):  # SQLite ignores letter case
            by_file[url.partition("#")[0]].append(pk)
    yield from (Item(str(path_of(url)), url, gone=tuple(ids)) for url, ids in by_file.items() if has_vanished(url))


def _items_in(folder: Path) -> Iterator[Item]:
    refusals: list[OSError] = []
    root = real_path(folder)
    for parent, folders, names in os.walk(folder, onerror=refusals.append):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        files = (Path(parent, name) for name in sorted(names) if not name.startswith((".", "~$")))
        yield from (_file_item(file, root) for file in files if _is_document(file))
    yield from (Item(refusal.filename, problem=f"{refusal.strerror}.") for refusal in refusals)


def _is_document(file: Path) -> bool:
    try:
        if not file.is_file():
            return False
        if file.suffix.lower() in ARCHIVE_SUFFIXES:
            return is_project_archive(file)
        if file.suffix:
            return is_archive(file.name) or file.suffix.lower() in (*SUFFIXES, *_OTHER_DOCUMENTS)
        with file.open("rb") as stream:  # mail programs give their archives no suffix
            return is_mailbox(stream.read(HEAD_BYTES))
    except OSError:
        return True  # adding it will say what is wrong


def _file_item(path: Path, folder: Path) -> Item:
    return Item(str(path), real_path(path).as_uri(), lambda: path.open("rb"), folder, _unsupported(path))


def _unsupported(path: Path) -> str:
    if is_archive(path.name):
        return "A Kiwix archive is added by naming its file to `termula add`, without --watch."
    suffix = path.suffix.lower()
    return f"Termula does not read {suffix} files. Save it as PDF." if suffix in _OTHER_DOCUMENTS else ""
