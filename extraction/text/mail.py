"""Mail: a lone message (.eml), or an archive of them (mbox)."""

import codecs
import email
import email.message
import email.policy
import hashlib
import mailbox
import re
import tempfile
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path

from w3lib.encoding import html_to_unicode

from extraction.builder import clean_text
from extraction.document import Document
from extraction.errors import ExtractionError
from extraction.formats import MAILBOX_SEPARATOR, from_first_message, is_mailbox, is_message
from extraction.html import read_html
from extraction.text.joining import joined
from extraction.text.mail_quotes import own_html, own_text
from extraction.text.plain import write_plain
from extraction.text.source import decoded, tidied
from extraction.text.transcript import Transcript

__all__ = ["Message", "is_mailbox", "read_mail", "split_mailbox"]

_BYTE_ORDER_MARKS = (codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
# Many archives do not escape a sentence that starts with "From", at which the mailbox package would split.
_NEEDS_ESCAPE = re.compile(rb"^(?!%s)(?=From )" % MAILBOX_SEPARATOR, re.MULTILINE | re.IGNORECASE)
_SEPARATOR = re.compile(rb"^%s" % MAILBOX_SEPARATOR, re.MULTILINE | re.IGNORECASE)
_ESCAPED = re.compile(rb"^>(?=>*From )", re.MULTILINE | re.IGNORECASE)
_NO_SUBJECT = "(no subject)"


@dataclass(frozen=True, slots=True)
class Message:
    """`data` is a lone .eml. `id` is the same in any archive: a digest of the Message-ID, or else of the words."""

    id: str
    data: bytes


@dataclass(frozen=True, slots=True)
class _Body:
    text: str
    is_html: bool


@dataclass(frozen=True, slots=True)
class _Letter:
    message_id: str
    subject: str
    bodies: tuple[_Body, ...]
    warnings: tuple[str, ...]


def read_mail(data: bytes) -> Document:
    """An archive of several messages has a heading for each."""
    letters = [letter for _, letter in _distinct(data)]
    if len(letters) == 1:
        return joined("mail", letters[0].subject, _documents(letters[0]))
    parts = [part for letter in letters for part in (_heading(letter.subject), *_documents(letter))]
    return joined("mail", next((letter.subject for letter in letters if letter.subject), ""), parts)


def split_mailbox(data: bytes) -> Iterator[Message]:
    """The messages, but for any that repeats the Message-ID, or the subject and body, of an earlier one."""
    return (message for message, _ in _distinct(data))


def _distinct(data: bytes) -> Iterator[tuple[Message, _Letter]]:
    seen: set[str] = set()
    for raw in _raw_messages(data):
        letter = _letter(raw)
        words = " ".join(word for body in letter.bodies for word in body.text.split())
        keys = [_digest(letter.message_id)] if letter.message_id else []
        keys.append(_digest(f"{letter.subject}\n{words}"))
        if seen.isdisjoint(keys):
            yield Message(keys[0], raw), letter
        seen.update(keys)


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:24]


def _raw_messages(data: bytes) -> Iterator[bytes]:
    if data.startswith(_BYTE_ORDER_MARKS):
        data = decoded(data).encode()
    data = re.sub(rb"\r+\n?", b"\n", data).lstrip()
    data = data.replace(b"\n%sFrom " % codecs.BOM_UTF8, b"\nFrom ")  # archives joined with cat
    if not is_mailbox(data):
        if not is_message(data) and (first := _SEPARATOR.search(data)):
            line = first[0].partition(b"\n")[0].decode(errors="replace")
            raise ExtractionError(f"The archive does not start with a message. Remove what stands above “{line}”.")
        yield data
        return
    with tempfile.TemporaryDirectory() as folder:  # the mailbox package reads only files
        path = Path(folder, "mbox")
        path.write_bytes(_NEEDS_ESCAPE.sub(b">", from_first_message(data)))
        with closing(mailbox.mbox(path, create=False)) as archive:
            for key in archive.iterkeys():
                yield _ESCAPED.sub(b"", archive.get_bytes(key))


def _letter(raw: bytes) -> _Letter:
    # The default policy leaves headers unparsed, so that a malformed address cannot cost the body.
    try:
        message = email.message_from_bytes(raw)
        bodies = tuple(_bodies(message))
        names = [
            _decoded_header(name) for part in message.walk() if _is_attachment(part) and (name := part.get_filename())
        ]
    except RecursionError as error:
        raise ExtractionError("A message is damaged: its parts are nested too deeply.") from error
    headers = {name.lower(): value for name, value in message.raw_items()}
    warnings = tuple(f"The attachment {name} was not read." for name in names)
    message_id = headers.get("message-id", "").strip("<> \t\n")
    return _Letter(message_id, _decoded_header(headers.get("subject", "")), bodies, warnings)


def _decoded_header(value: str) -> str:
    text = decoded(value.encode(errors="surrogateescape"))
    return clean_text(email.policy.default.header_factory("subject", " ".join(text.split())))


def _is_attachment(part: email.message.Message) -> bool:
    return part.get_content_disposition() == "attachment"


def _bodies(part: email.message.Message) -> list[_Body]:
    """The text that a mail program would show. Of alternatives, the plain one is as its author typed it."""
    if _is_attachment(part):
        return []
    if isinstance(children := part.get_payload(), list):
        shown = [_bodies(child) for child in children if isinstance(child, email.message.Message)]
        if part.get_content_subtype() == "alternative":
            return min(filter(None, shown), key=lambda bodies: bodies[0].is_html, default=[])
        return [body for bodies in shown for body in bodies]
    is_html, content = part.get_content_type() == "text/html", part.get_payload(decode=True)
    # A multipart that is not split into parts has lost its boundaries, but not its text.
    is_plain = part.get_content_type() == "text/plain" or part.get_content_maintype() == "multipart"
    if not (is_html or is_plain) or not isinstance(content, bytes):
        return []
    charset = part.get_content_charset("us-ascii")
    text = tidied(html_to_unicode(None if charset == "us-ascii" else f"; charset={charset}", content)[1])
    if str(part.get_param("delsp")).lower() == "yes":  # a line was broken inside a word, and a space added
        text = re.sub(r"(?<!^--) \n(?!>)", "", text, flags=re.MULTILINE)
    text = own_html(text) if is_html else own_text(text)
    return [_Body(text, is_html)] if text.strip() else []


def _documents(letter: _Letter) -> list[Document]:
    documents = [
        read_html(body.text.encode(errors="replace"), content_type="text/html; charset=utf-8")
        if body.is_html
        else _plain(body.text)
        for body in letter.bodies
    ]
    return [*documents, replace(_plain(""), warnings=letter.warnings)]


def _plain(text: str) -> Document:
    transcript = Transcript()
    write_plain(text, transcript)
    return transcript.document("mail")


def _heading(subject: str) -> Document:
    transcript = Transcript()
    transcript.start_heading(1)
    write_plain(subject or _NO_SUBJECT, transcript)
    transcript.end_heading()
    return transcript.document("mail")
