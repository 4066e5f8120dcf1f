"""The XML parts of a package as trees. Names are in lower case and without namespace, which differs by version."""

import posixpath
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple
from urllib.parse import unquote
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from extraction import limits
from extraction.archive import Archive, inner_path
from extraction.errors import ExtractionError


class Relation(NamedTuple):
    kind: str
    target: str


@lru_cache(maxsize=4096)
def _local(name: str) -> str:
    space, _, local = name.rpartition(" ")
    return "rid" if local == "id" and space.endswith("/relationships") else local.lower()


def parse(data: bytes, name: str) -> Element:
    """Entities are refused, so nothing is expanded or fetched."""
    builder, parser = TreeBuilder(), expat.ParserCreate(namespace_separator=" ")
    depth = 0

    def start(tag: str, attributes: dict[str, str]) -> None:
        nonlocal depth
        depth += 1
        limits.XML_DEPTH.check(depth)
        builder.start(_local(tag), {_local(key): value for key, value in attributes.items()} if attributes else {})

    def end(tag: str) -> None:
        nonlocal depth
        depth -= 1
        builder.end(_local(tag))

    def refuse(*_: object) -> None:
        raise ExtractionError(f"The file's part {name} declares XML entities, which are not read.")

    limits.XML_TAGS.check(data.count(b"<"))
    parser.buffer_text = True
    parser.StartElementHandler, parser.EndElementHandler = start, end
    parser.CharacterDataHandler, parser.EntityDeclHandler = builder.data, refuse
    try:
        parser.Parse(data, True)
    except (expat.ExpatError, ValueError, LookupError) as error:
        raise ExtractionError(f"The file is damaged: its part {name} is not sound XML ({error}).") from error
    return builder.close()


def part(archive: Archive, name: str) -> Element:
    if (data := archive.read(name)) is None:
        raise ExtractionError(f"The file is damaged: it lacks its part {name}.")
    return parse(data, name)


def optional_part(archive: Archive, name: str) -> Element:
    """An empty element stands for a part that is not there."""
    return part(archive, name) if archive.find(name) else Element("")


def linked(source: str, address: str) -> str:
    """The name of the part at an address that the part `source` gives."""
    address = unquote(address.partition("#")[0])
    folder = "" if address.startswith("/") else posixpath.dirname(source)
    return inner_path(folder, address.lstrip("/")) or ""


def relations(archive: Archive, source: str = "") -> dict[str, Relation]:
    """What a part of an Office package refers to, by id; without a `source`, what the package does."""
    folder, name = posixpath.split(source)
    return {
        each.get("id", ""): Relation(each.get("type", "").rpartition("/")[2], linked(source, each.get("target", "")))
        for each in optional_part(archive, posixpath.join(folder, "_rels", name + ".rels"))
        if each.get("targetmode") != "External"
    }


def related(links: dict[str, Relation], kind: str) -> str:
    return next((link.target for link in links.values() if link.kind == kind), "")


def core_title(archive: Archive) -> str:
    return optional_part(archive, related(relations(archive), "core-properties")).findtext("title") or ""


def shown(element: Element) -> Iterator[Element]:
    """The children, with the first of each set of alternatives: the others repeat it for older programs."""
    for child in element:
        if child.tag == "alternatecontent":
            for choice in child[:1]:
                yield from shown(choice)
        else:
            yield child


def value(element: Element | None, path: str, default: str = "") -> str:
    found = None if element is None else element.find(path)
    return default if found is None else found.get("val", default)


def is_on(element: Element | None, path: str) -> bool:
    """A switch is on if it is there and does not say otherwise."""
    found = None if element is None else element.find(path)
    return found is not None and found.get("val") not in ("0", "false", "off")


def integer(text: str | None, default: int = 0) -> int:
    try:
        return int(text or "")
    except ValueError:
        return default
