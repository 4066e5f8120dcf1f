"""Plain words for faults of the machine, as against faults of our code."""

import errno
import logging
import sqlite3
import threading

from cachetools import TTLCache
from django import db

_FULL = "The disk is full. What was stored before is safe; free some space and try again."
_BY_SQLITE_CODE = {
    sqlite3.SQLITE_FULL: _FULL,
    sqlite3.SQLITE_IOERR: "The database cannot be written. Its disk may be full, or failing.",
    sqlite3.SQLITE_CANTOPEN: "The database cannot be opened. Its disk may be full, or its folder closed to this user.",
    sqlite3.SQLITE_READONLY: "The database is read-only for this user.",
    sqlite3.SQLITE_BUSY: "Another program has held the database for too long. Try again.",
    sqlite3.SQLITE_CORRUPT: "The database is damaged. Restore it from a backup.",
    sqlite3.SQLITE_NOTADB: "The database is damaged. Restore it from a backup.",
}
_UNREACHABLE = "The database cannot be reached: it is down, or its address or password is wrong."
# By the code, or by its first characters, which name a class of errors.
_BY_SQLSTATE = {
    "53100": _FULL,
    "53": "The database has run out of connections or memory. Try again.",
    "08": _UNREACHABLE,
    "57P": _UNREACHABLE,
    "25006": "The database is read-only.",
    "42501": "The database denies this user a privilege. Make the user its owner.",
}
_logged_lately: TTLCache[str, bool] = TTLCache(maxsize=100, ttl=60)
_logging = threading.Lock()


class LaterReleaseError(Exception):
    """The database has migrations that this code does not know. The message names them."""


class BusyError(Exception):
    """The server has more requests than it can answer. The message names the limit."""


def explain(error: BaseException | None) -> str | None:
    """Fit for any visitor to read: it names no host, user or path."""
    if isinstance(error, LaterReleaseError):
        return "A later release of Termula has changed the database. Install that release, or restore a backup."
    if isinstance(error, BusyError):
        return "This site is busy. Try again in a few seconds."
    if isinstance(error, OSError):
        return _FULL if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG) else None
    if type(error).__module__ == "redis.exceptions":  # the package is optional, so it cannot be imported here
        return "The job queue cannot be used: Redis is down, or its address or password is wrong."
    cause = error.__cause__ if isinstance(error, db.Error) else error
    if isinstance(cause, sqlite3.Error):
        return _BY_SQLITE_CODE.get(getattr(cause, "sqlite_errorcode", 0) & 0xFF)
    if state := getattr(cause, "sqlstate", None):
        return next((words for start, words in _BY_SQLSTATE.items() if state.startswith(start)), None)
    return _UNREACHABLE if isinstance(error, db.OperationalError | db.InterfaceError) else None


def explain_to_operator(error: BaseException) -> str | None:
    """With the system's own first line."""
    words = explain(error)
    return words and f"{words} ({str(error).strip().splitlines()[0]})"


def without_traceback(record: logging.LogRecord) -> bool:
    """A filter for logs: a fault of the machine is one line a minute, so that an outage does not bury all else."""
    if record.exc_info and (error := record.exc_info[1]) and (words := explain_to_operator(error)):
        record.msg, record.args = f"{record.getMessage().rstrip('.')}: {words}", ()
        record.exc_info = record.exc_text = None
        with _logging:
            if words in _logged_lately:
                return False
            _logged_lately[words] = True
    return True
