"""Measure how many displays get a symbol's meaning, and draw a sample of the meanings to label.

  python benchmarks/symbol_meanings.py FOLDER... [--seed N] > sample.jsonl

Each subfolder of a FOLDER is a site. The sample takes from the sites in turn, so that no large book fills it.
"""

import argparse
import json
import random
import re
import statistics
import sys
import time
from collections.abc import Iterator
from itertools import chain, zip_longest
from pathlib import Path

from extraction import Document, ExtractionError, extract
from extraction.formats import SUFFIXES
from search.formulas.meanings import symbol_meanings
from search.formulas.readings import Reading

DISPLAYS_A_DOCUMENT = 30
SAMPLE_SIZES = {"en": 75, "ja": 25}
KANA = re.compile("[ぁ-ん]{3}")

Row = dict[str, str]


def documents(site: Path, count: int, chance: random.Random) -> Iterator[Document]:
    files = sorted(file for file in site.rglob("*") if file.suffix.lower() in SUFFIXES and file.is_file())
    for file in chance.sample(files, min(count, len(files))):
        try:
            yield extract(file)
        except ExtractionError as error:
            print(f"{file}: {error}", file=sys.stderr)


def displays(document: Document, chance: random.Random) -> Iterator[tuple[list[Row], float]]:
    """The meanings shown for each of some displays, and the seconds that they took."""
    reading = Reading.of(document)
    formulas = [(index, formula) for index, formula in enumerate(document.formulas) if formula.display and formula.tex]
    for index, formula in chance.sample(formulas, min(DISPLAYS_A_DOCUMENT, len(formulas))):
        started = time.process_time()
        meanings = symbol_meanings(reading, index)
        seconds = time.process_time() - started
        rows = [
            {
                "symbol": each.symbol,
                "meaning": each.meaning,
                "tex": formula.tex or "",
                "sentence": document.source(each.offset, each.offset + 300),
                "before": document.before(formula),
            }
            for each in meanings
        ]
        yield rows, seconds


def in_turn(sites: list[list[Row]], chance: random.Random) -> list[Row]:
    shuffled = [chance.sample(rows, len(rows)) for rows in chance.sample(sites, len(sites))]
    return [row for row in chain.from_iterable(zip_longest(*shuffled)) if row]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--documents", type=int, default=3, help="how many to read of each site")
    options = parser.parse_args()
    chance = random.Random(options.seed)
    shown: dict[str, dict[Path, list[Row]]] = {language: {} for language in SAMPLE_SIZES}
    counts: dict[str, list[int]] = {language: [] for language in SAMPLE_SIZES}
    times = []
    for site in sorted(site for folder in options.folders for site in folder.iterdir() if site.is_dir()):
        for document in documents(site, options.documents, chance):
            language = "ja" if KANA.search(document.text) else "en"
            for rows, seconds in displays(document, chance):
                shown[language].setdefault(site, []).extend(row | {"site": site.name} for row in rows)
                counts[language].append(len(rows))
                times.append(seconds * 1000)
    if not times:
        parser.error("No subfolder there holds a document with a display formula.")
    for language, size in SAMPLE_SIZES.items():
        explained = sum(map(bool, counts[language]))
        print(f"{language}: {explained} of {len(counts[language])} displays have a meaning", file=sys.stderr)
        for row in in_turn(list(shown[language].values()), chance)[:size]:
            print(json.dumps(row, ensure_ascii=False))
    print(f"ms a display: median {statistics.median(times):.1f}, mean {statistics.mean(times):.1f}", file=sys.stderr)


if __name__ == "__main__":
    main()
