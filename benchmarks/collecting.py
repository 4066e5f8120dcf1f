"""Measure collections on PlanetMath: F1 from 40 examples, and the time to score up to a million documents.

It fills the library of TERMULA_HOME or DATABASE_URL, so point those at an empty one.
"""

import argparse
import gzip
import hashlib
import json
import os
import random
import statistics
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Any

from copies import copy_documents

os.environ.update(DJANGO_SETTINGS_MODULE="search.settings", TERMULA_SAMPLES="off")

_EXAMPLES = 40
_THRESHOLDS = (0.4, 0.5, 0.6, 0.9)
_PASSAGES, _WORDS_A_PASSAGE = 10_000, 50
_SIZES = (10_000, 100_000, 1_000_000)


def quality(entries: Sequence[dict[str, Any]], seeds: Sequence[int]) -> None:
    """Entries go in as LaTeX files with no title, under names that say nothing."""
    from search.ingest.imports import add
    from search.ingest.items import expand
    from search.library.access import Audience

    with tempfile.TemporaryDirectory() as folder:
        for number, entry in enumerate(entries):
            Path(folder, f"{number}.tex").write_text(entry["tex"], "utf-8")
        added = {int(Path(each.source).stem): each.document for each in add(expand([folder])) if each.document}
    from search.collections import store

    classes = {added[number]: entries[number]["msc"] for number in sorted(added)}
    print(f"{len(classes)} entries. Precision/recall/F1 at {_THRESHOLDS}")
    everything, fingerprint = [], hashlib.sha256()
    for label in sorted(set(classes.values())):
        holders, trials = [pk for pk in classes if classes[pk] == label], []
        for seed in seeds:
            examples = random.Random(seed).sample(holders, _EXAMPLES)
            collection, rest = store.collect("benchmark", examples), set(holders).difference(examples)
            others = (
                collection.members(Audience.STAFF, threshold).exclude(pk__in=examples) for threshold in _THRESHOLDS
            )
            trials.append([_measures(set(members.values_list("pk", flat=True)), rest) for members in others])
            fingerprint.update(
                repr(sorted(collection.members(Audience.STAFF).values_list("original", flat=True))).encode()
            )
        print(f"class {label}: {_means(trials)}; lowest F1 at 0.5: {min(trial[1][2] for trial in trials):.2f}")
        everything += trials
    print(f"mean: {_means(everything)}\ndigest of all members: {fingerprint.hexdigest()[:12]}")


def _measures(found: set[int], right: set[int]) -> tuple[float, float, float]:
    both = len(found & right)
    return both / max(len(found), 1), both / len(right), 2 * both / (len(found) + len(right))


def _means(trials: Sequence[Sequence[tuple[float, ...]]]) -> str:
    columns = (zip(*at_one_threshold, strict=True) for at_one_threshold in zip(*trials, strict=True))
    return "  ".join("/".join(f"{statistics.mean(values):.2f}" for values in column) for column in columns)


def scale(entries: Sequence[dict[str, Any]]) -> None:
    """10,000 passages go in by the usual way, and the database copies their rows."""
    from django.db import connection

    from search.collections import store
    from search.collections.wordlist import written
    from search.library.access import Audience
    from search.library.models import Document

    passages = list(islice(_passages(entries), _PASSAGES))
    ids = _store([text for _, text in passages])
    holders = [pk for pk, (label, _) in zip(ids, passages, strict=True) if label == passages[0][0]]
    examples, copies = random.Random(0).sample(holders, _EXAMPLES), 1
    for size in _SIZES:
        for copy in range(copies, copies := size // _PASSAGES):
            copy_documents(copy, max(ids))
        if connection.vendor == "postgresql":
            connection.cursor().execute("VACUUM ANALYZE")
        start = time.perf_counter()
        collection = store.collect(f"benchmark {size}", examples)
        whole, start = time.perf_counter() - start, time.perf_counter()
        words = written(collection.profile.features.all())
        collection = store.edit_words(collection, words + "/\\b(?:19|20)\\d\\d\\b/ 1")
        with_pattern = time.perf_counter() - start
        print(
            f"{Document.objects.count():>9,} documents: learning and scoring {whole:.1f} s, scoring with a regular "
            f"expression added {with_pattern:.1f} s, {collection.members(Audience.STAFF).count():,} members",
            flush=True,
        )


def _passages(entries: Sequence[dict[str, Any]]) -> Iterator[tuple[str, str]]:
    from extraction import FORMULA_MARK, extract

    for entry in random.Random(0).sample(entries, len(entries)):
        words = extract(entry["tex"].encode(), name="entry.tex").text.replace(FORMULA_MARK, " ").split()
        for end in range(_WORDS_A_PASSAGE, len(words) + 1, _WORDS_A_PASSAGE):
            yield entry["msc"], " ".join(words[end - _WORDS_A_PASSAGE : end])


def _store(texts: Sequence[str]) -> list[int]:
    from django.utils import timezone

    from extraction import Document
    from search.library import models
    from search.library.conversions import save_conversion
    from search.library.documents import writing
    from search.library.segments import prepared

    ids = []
    with writing():
        for number, text in enumerate(texts):
            original = models.Original.objects.create(pk=hashlib.sha256(b"%d" % number).hexdigest()[:40])
            save_conversion(original.pk, prepared(Document("text", "", text, ()), ""))
            place = {"url": f"passage:{number}", "origin": "own", "read_at": timezone.now()}
            ids.append(models.Document.objects.create(original=original, **place).pk)
    return ids


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("task", choices=("quality", "scale"))
    parser.add_argument("file", type=Path, help="planetmath.jsonl.gz")
    parser.add_argument("--seeds", type=int, nargs="+", default=[0, 1, 2])
    options = parser.parse_args()
    entries = [json.loads(line) for line in gzip.decompress(options.file.read_bytes()).splitlines()]
    largest = dict(Counter(entry["msc"] for entry in entries).most_common(7))
    entries = [entry for entry in entries if entry["msc"] in largest]

    import django

    django.setup()
    from search.library.models import Document
    from search.site.setup import migrate

    migrate()
    if Document.objects.exists():
        sys.exit("The library is not empty.")
    if options.task == "quality":
        quality(entries, options.seeds)
    else:
        scale(entries)


if __name__ == "__main__":
    main()
