"""The handbook: the concepts that ship with Termula, and those in a site's own folder. It needs no network."""

import hashlib
import json
import threading
import time
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

from django.conf import settings
from platformdirs import user_cache_path

from extraction import READER_VERSION
from search.formulas.keys import formula_key
from search.language.concepts import Concept, Formula, HandbookError, concept_of, read_roles, read_tables
from search.language.vocabulary import Vocabulary
from search.runtime.config import ConfigError
from search.runtime.files import replacing

SHIPPED_FOLDER = Path(__file__).parents[1] / "handbook"
_LANGUAGE_FOLDER = Path(__file__).parents[1] / "language"
_INDEX_KEPT_SECONDS = 30 * 24 * 3600
_lock = threading.Lock()


@dataclass(frozen=True, eq=False)
class Handbook:
    """`tables` has each concept as JSON, read when it is wanted. `own` are the ids of the site's concepts."""

    edition: str
    vocabulary: Vocabulary
    tables: dict[str, str]
    statements: dict[str, list[tuple[str, int]]]
    own: list[str]

    def concept(self, name: str) -> Concept:
        return concept_of(name, *json.loads(self.tables[name]))

    def stating(self, key: str) -> list[tuple[Concept, Formula]]:
        found = ((self.concept(name), place) for name, place in self.statements.get(key, ()))
        return [(concept, concept.formulas[place]) for concept, place in found]

    def is_model_written(self, concept: Concept) -> bool:
        return concept.id not in self.own


def handbook() -> Handbook | None:
    """None unless it is among the sources."""
    return _whole() if settings.TERMULA.handbook else None


def vocabulary() -> Vocabulary:
    """The names serve to understand a query, whatever the sources."""
    return _whole().vocabulary


def _whole() -> Handbook:
    with _lock:
        return _load(settings.TERMULA.home / "handbook")


@lru_cache(maxsize=1)
def _load(own_folder: Path) -> Handbook:
    """Indexing takes seconds, so the index is kept, under a digest of all that it is made from."""
    shipped, own = (sorted(folder.glob("*.toml")) for folder in (SHIPPED_FOLDER, own_folder))
    digest = hashlib.sha256(str(READER_VERSION).encode())
    for path in (Path(__file__), *sorted(_LANGUAGE_FOLDER.glob("*.*")), *shipped, *own):
        digest.update(path.read_bytes())
    kept = user_cache_path("termula", appauthor=False) / f"handbook-{digest.hexdigest()[:20]}.json"
    try:
        index = json.loads(kept.read_bytes())
    except (OSError, ValueError):
        index = _index(shipped, own)
        with suppress(OSError):  # it is only slower without
            _keep(index, kept)
    return Handbook(kept.stem, Vocabulary(**index.pop("vocabulary")), **index)


def _index(shipped: list[Path], own: list[Path]) -> dict[str, Any]:
    """A site's own concept replaces a shipped one with its id, and comes first where they share a name."""
    concepts: dict[str, Concept] = {}
    tables, own_ids = {}, []
    for path in (*own, *shipped):
        try:
            subject, found = read_tables(path.read_text("utf-8"))
            for name in [name for name in found if name not in concepts]:
                concepts[name] = concept_of(name, found[name], subject)
                tables[name] = json.dumps([found[name], subject], ensure_ascii=False)
                own_ids += [name] * (path in own)
        except (HandbookError, UnicodeDecodeError) as error:
            raise ConfigError(f"The handbook's file {path.name} cannot be used. {error}") from None
    statements: dict[str, list[tuple[str, int]]] = {}
    for concept in concepts.values():
        for place, formula in enumerate(concept.formulas):
            statements.setdefault(formula_key(formula.tex), []).append((concept.id, place))
    roles = read_roles((_LANGUAGE_FOLDER / "roles.toml").read_text("utf-8"))
    words = vars(Vocabulary.of(list(concepts.values()), roles))
    return {"vocabulary": words, "tables": tables, "statements": statements, "own": own_ids}


def _keep(index: dict[str, Any], path: Path) -> None:
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    for earlier in path.parent.glob("handbook-*.json"):
        if earlier.stat().st_mtime < time.time() - _INDEX_KEPT_SECONDS:
            earlier.unlink()
    with replacing(path) as draft:
        draft.write_text(json.dumps(index, ensure_ascii=False, separators=(",", ":")), "utf-8")
