"""Measure how many symbols of first results have a meaning, and draw a sample of the meanings to label.

  termula search --terms-file TERMS --json > answers.jsonl
  python -m benchmarks.carried_meanings answers.jsonl [--half 0|1] [--sample N] > sample.jsonl

The first result from a document is measured, with the concept that the term names, and so is that concept's first
formula, which leads the results when the handbook is a source.
"""

import argparse
import json
import os
import random
import sys
from collections import Counter
from pathlib import Path

import django


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("answers", type=Path)
    parser.add_argument("--half", type=int, choices=(0, 1), help="every other term, from the first or the second")
    parser.add_argument("--sample", type=int, default=100)
    options = parser.parse_args()
    os.environ.update(DJANGO_SETTINGS_MODULE="search.settings", TERMULA_SOURCES="library,handbook")
    django.setup()
    from search.formulas.meanings.symbols import UsedSymbols
    from search.language.words import words_of
    from search.searches.meanings import with_meanings
    from search.sources.handbook import handbook

    book, counts, rows = handbook(), Counter[str](), []
    assert book
    answers = [json.loads(line) for line in options.answers.read_text("utf-8").splitlines()]
    for answer in answers if options.half is None else answers[options.half :: 2]:
        results = [each for each in answer["results"] if each["document"]]
        if not results or not results[0]["sure"]:
            continue
        first = results[0] | {"meanings": [each for each in results[0]["meanings"] if not each.get("source")]}
        words = words_of(answer["query"])
        entries = book.vocabulary.named(words) or book.vocabulary.named_loosely(words)
        concept = book.concept(entries[0].id) if entries else None
        meanings = with_meanings(first, concept, results[1:])["meanings"]
        if concept:
            entry = with_meanings({"tex": concept.formulas[0].tex, "sure": True}, concept)
            declared = UsedSymbols(entry["tex"])
            counts["handbook's symbols"] += len(declared.symbols())
            counts["handbook's explained"] += len(declared.explained(each["symbol"] for each in entry["meanings"]))
        used = UsedSymbols(first["tex"])
        counts.update(results=1, concepts=bool(entries), symbols=len(used.symbols()))
        counts["own"] += len(used.explained(each["symbol"] for each in first["meanings"]))
        counts["own or carried"] += len(used.explained(each["symbol"] for each in meanings))
        rows += ({"term": answer["query"], "tex": first["tex"], **each} for each in meanings)
    print(dict(counts), dict(Counter(row.get("source", "own") for row in rows)), file=sys.stderr)
    for row in random.Random(0).sample(rows, min(options.sample, len(rows))):
        print(json.dumps(row, ensure_ascii=False))


if __name__ == "__main__":
    main()
