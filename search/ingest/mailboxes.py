"""Cut a mail archive of any size into messages, a block at a time. Needs no Django, so that workers can run it."""

import codecs
import hashlib
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import chain
from typing import IO

from w3lib.encoding import read_bom

from extraction import ExtractionError
from extraction.formats import MAILBOX_SEPARATOR, from_first_message

BLOCK_BYTES = 1024 * 1024
MOST_MESSAGE_MEGABYTES = 50
_MESSAGE_START = re.compile(rb"(?<=\n)(?:%s)?(?=%s)" % (codecs.BOM_UTF8, MAILBOX_SEPARATOR), re.IGNORECASE)
_LINE_END = re.compile(rb"\r{1,2}\n|\r")


@dataclass(frozen=True, slots=True)
class Message:
    """`keys` are digests of its Message-ID and of its words. A repeat shares one of them."""

    data: bytes
    keys: tuple[str, str]


def batches(archive: IO[bytes]) -> Iterator[list[bytes]]:
    """Whole messages, each still a mailbox of one. A message past the size limit is cut there, and refused later."""
    unfinished, limit = b"", MOST_MESSAGE_MEGABYTES * 1024**2
    is_at_top = True
    for block in _with_plain_line_ends(_blocks(archive)):
        text = unfinished + block
        *whole, unfinished = _MESSAGE_START.split(from_first_message(text) if is_at_top else text)
        is_at_top = is_at_top and not whole
        if len(unfinished) > limit + BLOCK_BYTES:  # the end is kept, as the next separator may have begun in it
            unfinished = unfinished[:limit] + unfinished[-BLOCK_BYTES:]
        if batch := [data for data in whole if data.strip()]:
            yield batch
    yield [unfinished]


def messages(batch: list[bytes]) -> list[Message | ExtractionError]:
    """One for each message: a damaged one does not cost the others."""
    read: list[Message | ExtractionError] = []
    for data in batch:
        try:
            read.append(message(data))
        except ExtractionError as error:
            read.append(error)
    return read


def message(data: bytes) -> Message:
    from extraction.text.mail import read_mail, split_mailbox  # slow to import, and only a worker needs it

    if len(data) > MOST_MESSAGE_MEGABYTES * 1024**2:
        raise ExtractionError(f"The message is larger than {MOST_MESSAGE_MEGABYTES} MB, which is the limit.")
    first = next(split_mailbox(data))
    document = read_mail(first.data)
    words = " ".join(document.source(0, len(document.text)).split())
    digest = hashlib.sha256(f"{document.title}\n{words}".encode(errors="replace")).hexdigest()
    return Message(first.data, (first.id, digest))


def _blocks(archive: IO[bytes]) -> Iterator[bytes]:
    head = archive.read(4)
    encoding, mark = read_bom(head)
    blocks = chain([head.removeprefix(mark or b"")], iter(partial(archive.read, BLOCK_BYTES), b""))
    return (text.encode() for text in codecs.iterdecode(blocks, encoding, "replace")) if encoding else blocks


def _with_plain_line_ends(blocks: Iterable[bytes]) -> Iterator[bytes]:
    held = b""  # a block may end within a line end
    for block in blocks:
        text = held + block
        end = max(len(text.rstrip(b"\r")), len(text) - 2)
        held = text[end:]
        yield _LINE_END.sub(b"\n", text[:end])
    yield _LINE_END.sub(b"\n", held)
