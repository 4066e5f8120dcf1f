"""Writes each concept's `checks` into the text of a handbook file, and changes nothing else in it."""

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

from search.language.concepts import HandbookError, read_concepts

_TABLE = re.compile(r"""^(?=[ \t]*\[["']?[^\s\[\]"',]+["']?\][ \t]*(?:#.*)?\r?$)""", re.MULTILINE)
_CHECKS = re.compile(r"^[ \t]*checks[ \t]*=[ \t]*\[[^\]]*\].*\n?", re.MULTILINE)
_END = re.compile(r"(?:^[ \t]*(?:#.*)?\r?\n)*\Z", re.MULTILINE)


def with_checks(text: str, checks: Mapping[str, Sequence[str]]) -> str:
    """`checks` is by concept id."""
    newline = "\r\n" if "\r\n" in text else "\n"
    start, *tables = _TABLE.split(text if text.endswith("\n") else text + newline)
    for place, table in enumerate(tables):
        name = table.strip()[1:].partition("]")[0].strip("\"'")
        if name in checks:
            line = f"checks = {json.dumps(list(checks[name]), ensure_ascii=False)}{newline}" if checks[name] else ""
            old = _CHECKS.search(table) or _END.search(table)
            end = old.end() if old and old.re is _CHECKS else old.start() if old else len(table)
            tables[place] = table[: old.start() if old else end] + line + table[end:]
    result = "".join([start, *tables])
    wanted = [replace(concept, checks=tuple(checks.get(concept.id, concept.checks))) for concept in read_concepts(text)]
    if read_concepts(result) != wanted:
        raise HandbookError("The checks cannot be recorded: give each concept one [table], with its formulas inline.")
    return result
