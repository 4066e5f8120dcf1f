"""Reading a service's JSON, whatever shape it turns out to have."""

import html
import json
import re
from typing import Any

UNREADABLE = "sent a reply that could not be read."
# A key that we add to a reply's data, to carry where it came from to the documents that are made of it.
FROM_OPEN_WEB = "is from open web"
# JSON can carry these, but UTF-8 and PostgreSQL cannot.
_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")


def json_object(body: bytes) -> dict[str, Any]:
    """The object in a body, or an empty one: any error reply may be HTML or plain text."""
    try:
        return object_at(json.loads(body))
    except (ValueError, RecursionError):
        return {}


def value_at(data: object, *path: str) -> object:
    for key in path:
        data = data.get(key) if isinstance(data, dict) else None
    return data


def object_at(data: object, *path: str) -> dict[str, Any]:
    value = value_at(data, *path)
    return value if isinstance(value, dict) else {}


def list_at(data: object, *path: str) -> list[object]:
    value = value_at(data, *path)
    return value if isinstance(value, list) else []


def text_at(data: object, *path: str) -> str:
    value = value_at(data, *path)
    return _UNSTORABLE.sub("", value).strip() if isinstance(value, str) else ""


def integer_at(data: object, *path: str) -> int | None:
    value = value_at(data, *path)
    return value if type(value) is int else None


def plain_text(markup: str) -> str:
    return " ".join(html.unescape(re.sub("<[^<>]*>", "", markup)).split())


def marked_phrases(snippet: str, opening: str, closing: str) -> list[str]:
    """The phrases between two tags. Services mark word by word, so neighbouring marks are joined."""
    joined = re.sub(rf"{re.escape(closing)}([\s\-‐–・]*){re.escape(opening)}", r"\1", snippet)
    phrases = (plain_text(part.partition(closing)[0]) for part in joined.split(opening)[1:] if closing in part)
    return [phrase for phrase in phrases if phrase]
