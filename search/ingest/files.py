"""A document's bytes, and all that a worker process makes of them in one go. Needs no Django."""

import hashlib
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import PurePosixPath
from typing import Self
from urllib.parse import unquote, urlsplit

from extraction import Document, extract
from search.classification.shipped import classify
from search.library.segments import Segment, prepared


@dataclass(frozen=True, slots=True)
class File:
    sha256: str
    data: bytes
    name: str
    content_type: str

    @classmethod
    def at(cls, url: str, data: bytes, content_type: str) -> Self:
        return cls(hashlib.sha256(data).hexdigest(), data, name_at(url), content_type)


def name_at(url: str) -> str:
    return PurePosixPath(unquote(urlsplit(url).path)).name.replace("\0", "")


def convert(file: File, url: str) -> Segment:
    return segment_of(extract(file.data, name=file.name, content_type=file.content_type), file, url)


def segment_of(document: Document, file: File, url: str) -> Segment:
    """Classified now, while the document is at hand. Failing that, it is tried again later."""
    segment = prepared(document, file.name)
    with suppress(Exception):
        classes = classify(document, url, file.data if document.format == "html" else b"")
        segment = replace(segment, classes=(classes.subject or "", classes.kind))
    return segment
