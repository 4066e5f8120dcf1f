"""The macros that a page's front matter, or its site's configuration, gives the renderer."""

import posixpath
import re
from collections.abc import Iterator

import yaml

from extraction.archive import Opener
from extraction.tex.macros import Macros

_CONFIGURATIONS = ("myst.yml", "_config.yml", "_quarto.yml")
_KEY = re.compile(r"\b(?:math|macros)[\"']?\s*:", re.IGNORECASE)
_LONGEST = 200_000


def site_configuration(path: str, opener: Opener) -> tuple[str, bytes] | None:
    """The path and content of the nearest that has macros, from the page's folder up to the project's."""
    folder = path
    while folder := folder.strip("/"):
        folder = posixpath.dirname(folder)
        for name in (posixpath.join(folder, each) for each in _CONFIGURATIONS):
            if (data := opener(name)) and _may_define(data.decode(errors="replace")):
                return name, data
    return None


def site_macros(path: str, opener: Opener) -> str:
    found = site_configuration(path, opener)
    return found[1].decode(errors="replace") if found else ""


def _may_define(settings: str) -> bool:
    return "\\" in settings and _KEY.search(settings) is not None


def define_macros(settings: str, macros: Macros) -> bool:
    """False if the YAML is too long or not sound."""
    if not _may_define(settings):
        return True
    try:
        tree = yaml.load(settings, yaml.BaseLoader) if len(settings) <= _LONGEST else None
    except (yaml.YAMLError, RecursionError):
        return False
    for name, definition in _definitions(tree):
        match definition:
            case [str(body), _, str(default)]:
                macros.define(name, body, _arguments(body), default)
            case str(body) | [str(body), *_] | {"macro": str(body)}:
                macros.define(name, body, _arguments(body))
    return tree is not None


def _arguments(body: str) -> int:
    return max(map(int, re.findall(r"#([1-9])", body)), default=0)


def _definitions(tree: object) -> Iterator[tuple[str, object]]:
    pending, seen = [tree], set()
    while pending:
        node = pending.pop()
        if not isinstance(node, dict) or id(node) in seen:  # an alias may name its own parent
            continue
        seen.add(id(node))
        for key, child in node.items():
            pending.append(child)
            if key.lower() in ("math", "macros") and isinstance(child, dict):
                named = (name for name in child if name.startswith("\\") or key.lower() == "macros")
                yield from ((name.lstrip("\\"), child[name]) for name in named)
