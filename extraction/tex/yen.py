"""Japanese and Korean keyboards type a currency sign where others have the backslash."""

import re

from extraction.tex.known import is_known

_COMMAND = re.compile(r"[¥￥₩]([A-Za-z]{2,30})")
_BACKSLASHES = re.compile(r"[¥￥₩]{2}|[¥￥₩](?=[!-/:-~])")


def with_backslashes(text: str) -> str:
    """The text unchanged, unless one such sign begins a command of TeX. A price stays a price."""
    if text.isascii() or not any(name == "begin" or is_known("\\" + name) for name in _COMMAND.findall(text)[:50]):
        return text
    return _BACKSLASHES.sub(lambda signs: "\\" * len(signs[0]), text)
