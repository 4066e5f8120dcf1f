"""Writing a file so that a failure leaves the earlier one as it was."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yields the path to write, which takes the place of `path` if the block ends well.

    A link is followed and permissions are kept. A pipe, a device or /dev/stdout is written to directly.
    """
    if path.exists() and (not path.is_file() or path.absolute().parent in (Path("/dev"), Path("/dev/fd"))):
        yield path
        return
    target = Path(os.path.realpath(path))
    draft = target.with_name(f".{secrets.token_hex(8)}{target.suffix}")  # numpy would add a suffix that it misses
    try:
        draft.touch(exist_ok=False)
        if target.exists():
            target.open("ab").close()  # a read-only file is refused, as it would be without the draft
            shutil.copymode(target, draft)
        yield draft
        with draft.open("ab") as written:
            os.fsync(written.fileno())  # a full disk may not show before this
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
