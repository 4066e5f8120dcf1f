"""A document of several files: LaTeX with what it takes in, or Markdown with the macros of its site."""

import io
import posixpath
import re
import zipfile
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from extraction import limits
from extraction.archive import BUNDLE, LONE_FILE, Archive, Opener, is_archive, main_file
from extraction.document import Document, Format
from extraction.errors import ExtractionError
from extraction.formats import SUFFIXES, detect_format

_WHOLE_DOCUMENT = re.compile(rb"^[^%\n]{0,200}?\\document(?:class|style)\b(?![^\n]{0,200}\{subfiles\})", re.MULTILINE)
_NAMES_A_FILE = re.compile(rb"input|include|subfile|import|package|class", re.IGNORECASE)
_TEX_SIGN = re.compile(rb"\\(?:documentclass|documentstyle|begin|input|def|section|magnification)\b")


@dataclass(frozen=True, slots=True)
class Bundle:
    """`data` is all that `extract` needs. `taken` are the paths of the other files in it."""

    data: bytes
    taken: tuple[str, ...] = ()


def bundle(path: str, data: bytes, open_sibling: Opener) -> Bundle:
    """A main file, at `path` in its project, and the files that it needs, as one zip.

    The same files give the same bytes. A file that needs no other is returned as it is.
    """
    taken: dict[str, bytes] = {}

    def recorded(name: str) -> bytes | None:
        content = data if name == path else taken.get(name) or open_sibling(name)
        if content is not None and name != path:
            taken[name] = content
        return content

    match None if is_archive(data) else _format(data, path):
        case "latex":
            from extraction.text.latex_source import expanded

            limits.TEXT_BYTES.check(len(data))
            expanded(data, path, recorded)
        case "markdown" | "notebook":
            from extraction.text.site_macros import site_configuration

            taken = dict(filter(None, [site_configuration(path, open_sibling)]))
    return Bundle(_zipped(path, {path: data, **taken}), tuple(sorted(taken))) if taken else Bundle(data)


def _format(data: bytes, path: str) -> Format | None:
    """None for a file that cannot be read, which `extract` will say."""
    try:
        return detect_format(data, path)
    except ExtractionError:
        return None


def _zipped(main: str, files: dict[str, bytes]) -> bytes:
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:  # stored, as compressors differ between systems
        archive.comment = BUNDLE + _storable(main).encode()
        for name, content in sorted(files.items()):
            member = zipfile.ZipInfo(_storable(name))
            member.create_system = 0
            archive.writestr(member, content)
    return packed.getvalue()


def _storable(name: str) -> str:
    return name.encode(errors="replace").decode()


def folder_opener(folder: Path) -> Opener:
    """Opens the plain files under a folder. A link is followed only if it ends inside."""
    return partial(_file_under, folder.resolve())


def _file_under(root: Path, name: str) -> bytes | None:
    try:
        file = (root / name).resolve(strict=True)
        if not file.is_relative_to(root) or not file.is_file():
            return None
        limits.TEXT_BYTES.check(file.stat().st_size)
        return file.read_bytes()
    except (OSError, RuntimeError, ValueError):  # missing, a loop of links, or no possible name
        return None


class LooseFiles:
    """The Opener of files that have lost their folders, as in an upload. Each stands for one path only."""

    def __init__(self, files: dict[str, bytes]) -> None:
        self._files = files
        self._paths: dict[str, str] = {}

    def __call__(self, path: str) -> bytes | None:
        name = posixpath.basename(path)
        return self._files.get(name) if self._paths.setdefault(name, path) == path else None


def may_need_others(data: bytes) -> bool:
    """A quick test of LaTeX source, which is false only if it names no other file."""
    return _NAMES_A_FILE.search(data.replace(b"\0", b"")) is not None


def is_whole_document(data: bytes) -> bool:
    """Whether LaTeX source is a main file rather than a chapter."""
    return _WHOLE_DOCUMENT.search(data.replace(b"\r", b"\n").replace(b"\0", b"")) is not None


def holds_latex(path: Path) -> bool:
    """Whether a file is an archive with LaTeX source in it. Raises ExtractionError."""
    try:
        limits.FILE_BYTES.check(path.stat().st_size)
        data = path.read_bytes()
    except OSError:
        return False
    return is_archive(data) and bool(_latex_sources(Archive(data)))


def read_project(archive: Archive) -> Document:
    """A bundle, or else each LaTeX document of the archive that no other takes in, one after the other."""
    from extraction.text import read_latex, read_markdown, read_notebook
    from extraction.text.joining import joined

    if (main := main_file(archive)) and (data := archive.read(main)):
        readers = {"markdown": read_markdown, "notebook": read_notebook}
        format = detect_format(data, main)
        limits.TEXT_BYTES.check(0 if format == "notebook" else len(data))
        return readers.get(format, read_latex)(data, main, archive.read)
    sources = _latex_sources(archive)
    mains = [name for name, data in sources.items() if is_whole_document(data)] or list(sources)
    if not mains:
        raise ExtractionError("The archive holds no LaTeX document. Unpack it, and add its files.")
    documents: dict[str, Document] = {}
    taken: set[str | None] = set()

    def recorded(name: str) -> bytes | None:
        taken.add(archive.find(name))
        return archive.read(name)

    for name in mains:
        if name not in taken:
            limits.TEXT_BYTES.check(len(sources[name]))
            documents[name] = read_latex(sources[name], name, recorded)
    parts = [document for name, document in documents.items() if name not in taken] or list(documents.values())
    parts.sort(key=lambda part: -len(part.text))  # the paper before its supplement and its cover letter
    if unread := [name for name in archive.names if _is_document(name) and name not in taken | set(mains)]:
        warning = f"Not read, as no LaTeX document of the archive takes them in: {', '.join(unread[:10])}"
        parts.append(Document("latex", "", "", (), warnings=(warning + (", ..." if unread[10:] else "."),)))
    return joined("latex", parts[0].title, parts)


def _is_hidden(name: str) -> bool:
    return any(part.startswith((".", "__MACOSX")) for part in name.split("/"))


def _is_document(name: str) -> bool:
    """PDFs are left unnamed, as those of a project are its figures and its own output."""
    format = SUFFIXES.get(posixpath.splitext(name)[1].lower())
    return format not in (None, "pdf", "text") and not _is_hidden(name)


def _latex_sources(archive: Archive) -> dict[str, bytes]:
    names = sorted(name for name in archive.names if name.lower().endswith((".tex", ".ltx", ".latex")))
    sources = {name: archive.read(name) or b"" for name in names if not _is_hidden(name)}
    if archive.names == [LONE_FILE] and not _TEX_SIGN.search(sources[LONE_FILE][:100_000]):
        return {}
    return sources
