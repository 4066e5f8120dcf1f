"""The files inside a zip, a tar or a gzip, read in memory and under the limits."""

import gzip
import io
import lzma
import posixpath
import tarfile
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial

from extraction import limits
from extraction.errors import ExtractionError

_ZIP, _GZIP = (b"PK\x03\x04", b"PK\x05\x06"), b"\x1f\x8b\x08"
_ENCRYPTED, _NAME_IS_UTF8 = 0x1, 0x800
_LINK = 0o12
LONE_FILE = "main.tex"
BUNDLE = b"main="  # starts the comment of a zip that was made for one main file

Opener = Callable[[str], bytes | None]
"""Gives the file at a path within a project, or None. It is never asked for a path that leads out."""


def no_files(path: str) -> None:
    """The Opener of a file that came alone."""


def is_archive(data: bytes) -> bool:
    return data.startswith((*_ZIP, _GZIP)) or _is_tar(data)


def _is_tar(data: bytes) -> bool:
    return data[257:263] in (b"ustar\0", b"ustar ") and b"\0" in data[:100]


def inner_path(*parts: str) -> str | None:
    """The path in its plainest spelling, or None if it leads out of its folder."""
    path = posixpath.normpath(posixpath.join(*(part.replace("\\", "/") for part in parts)))
    is_outside = path.partition("/")[0] in ("", ".", "..") or ":" in path[:2] or "\0" in path
    return None if is_outside else path


@contextmanager
def _unpacking() -> Iterator[None]:
    try:
        yield
    except (
        zipfile.BadZipFile, tarfile.TarError, zlib.error, lzma.LZMAError, EOFError, OSError, ValueError,
        NotImplementedError, OverflowError,
    ) as error:  # fmt: skip
        raise ExtractionError("The file is damaged or cut off: it cannot be unpacked.") from error


class Archive:
    """Links are not followed, and an archive within is not opened. A lone gzipped file is called LONE_FILE."""

    def __init__(self, data: bytes) -> None:
        self.comment = b""
        self._members: dict[str, Callable[[], bytes]] = {}
        self._unpacked = 0
        with _unpacking():
            if data.startswith(_ZIP):
                self._open_zip(data)
            else:
                self._open_tar(_gunzipped(data) if data.startswith(_GZIP) else data)
        self._spellings = {_folded(name): name for name in self._members}

    @property
    def names(self) -> list[str]:
        return list(self._members)

    def find(self, name: str) -> str | None:
        """The member's own name. Most archives were made where capitals and the form of an accent do not count."""
        return name if name in self._members else self._spellings.get(_folded(name))

    def read(self, name: str) -> bytes | None:
        if (found := self.find(name)) is None:
            return None
        with _unpacking():
            data = self._members[found]()
        self._unpacked += len(data)
        limits.ARCHIVE_BYTES.check(self._unpacked)
        return data

    def _open_zip(self, data: bytes) -> None:
        archive = zipfile.ZipFile(io.BytesIO(data))
        self.comment = archive.comment
        limits.ARCHIVE_FILES.check(len(archive.infolist()))
        for member in archive.infolist():
            name = inner_path(_zip_name(member).lstrip("/"))
            if name and not member.filename.endswith("/") and member.external_attr >> 28 != _LINK:
                self._members[name] = partial(_zip_member, archive, member)

    def _open_tar(self, data: bytes) -> None:
        if not _is_tar(data):
            self._members[LONE_FILE] = lambda: data
            return
        with tarfile.open(fileobj=io.BytesIO(data), mode="r:", errors="replace") as archive:
            for count, member in enumerate(archive, 1):
                limits.ARCHIVE_FILES.check(count)
                if member.isfile() and not member.issparse() and (name := inner_path(member.name)):
                    self._members[name] = memoryview(data)[member.offset_data :][: member.size].tobytes


def main_file(archive: Archive) -> str | None:
    """The file that a bundle was made for."""
    is_bundle = archive.comment.startswith(BUNDLE)
    return inner_path(archive.comment.removeprefix(BUNDLE).decode(errors="replace")) if is_bundle else None


def _folded(name: str) -> str:
    return unicodedata.normalize("NFC", name).lower()


def _gunzipped(data: bytes) -> bytes:
    unpacked = gzip.GzipFile(fileobj=io.BytesIO(data)).read(limits.ARCHIVE_BYTES.most + 1)
    limits.ARCHIVE_BYTES.check(len(unpacked))
    return unpacked


def _zip_name(member: zipfile.ZipInfo) -> str:
    """macOS writes UTF-8 names without saying so."""
    try:
        return member.filename if member.flag_bits & _NAME_IS_UTF8 else member.filename.encode("cp437").decode()
    except UnicodeError:
        return member.filename


def _zip_member(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    if member.flag_bits & _ENCRYPTED:
        raise ExtractionError("The archive is locked with a password. Unpack it, and add its files.")
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):  # the others unpack without bound
        raise ExtractionError("The archive is packed by an unusual method. Unpack it, and add its files.")
    limits.MEMBER_BYTES.check(member.file_size)
    with archive.open(member) as file:
        return file.read(member.file_size)
