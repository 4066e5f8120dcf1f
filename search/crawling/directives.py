"""What a page's robots <meta> tags and X-Robots-Tag headers ask of this crawler. No I/O."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

_OUR_NAMES = ("robots", "termula")
_WITH_A_VALUE = {"max-snippet", "max-image-preview", "max-video-preview", "unavailable_after"}
_NAME = re.compile(r"\s*([\w-]+)\s*:")


@dataclass(frozen=True, slots=True)
class Directives:
    may_store: bool = True
    may_follow: bool = True


def read_directives(lines: Iterable[str]) -> Directives:
    """A line is such as "noindex, nofollow". After "otherbot:", the rest of it is for that robot alone."""
    words: set[str] = set()
    for line in lines:
        is_ours = True
        for part in line.lower().split(","):
            if (name := _NAME.match(part)) and name[1] not in _WITH_A_VALUE:
                is_ours, part = name[1] in _OUR_NAMES, part[name.end() :]
            if is_ours:
                words.update(re.findall(r"[\w:-]+", re.sub(r":\s+", ":", part)))
    return Directives(words.isdisjoint({"noindex", "none"}), words.isdisjoint({"nofollow", "none"}))
