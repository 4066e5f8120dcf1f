"""The most that is read of a document. docs/extraction.md lists these, and what happens past each."""

from dataclasses import dataclass

from extraction.errors import LimitError

_MEGABYTE = 1_000_000


@dataclass(frozen=True, slots=True)
class Limit:
    """`subject` has more than `most` of `unit`, in the message."""

    most: int
    subject: str
    unit: str

    def check(self, amount: int) -> None:
        if amount > self.most:
            raise LimitError(f"{self.subject} more than {self}, which is the limit.")

    def __str__(self) -> str:
        return f"{self.most // _MEGABYTE} MB" if self.unit == "bytes" else f"{self.most:,} {self.unit}"


PDF_STREAM_BYTES = Limit(64 * _MEGABYTE, "A stream unpacks to", "bytes")
