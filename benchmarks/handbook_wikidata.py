"""Compare the handbook with Wikidata's defining formulas (property P2534; CC0, labelled by Wikidata's editors).

FILE has one JSON object a line, with `term`, `tex` and `source`. Rows whose source is not "wikidata" are passed over.
"""

import argparse
import json
from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path

from extraction.tex.normal import normal_form
from search.calculation.records import with_checks
from search.formulas.patterns import Pattern
from search.language.concepts import Concept, read_concepts
from search.language.words import name_key, words_of
from search.sources.handbook import SHIPPED_FOLDER

CHECK = "wikidata"


def defining_formulas(file: Path) -> dict[str, list[str]]:
    """By name key."""
    formulas = defaultdict(list)
    for row in map(json.loads, file.read_text("utf-8").splitlines()):
        if row["source"] == "wikidata":
            formulas[name_key(words_of(row["term"]))].append(row["tex"])
    return dict(formulas)


def namesakes(concept: Concept, formulas: dict[str, list[str]]) -> list[str]:
    keys = dict.fromkeys(name_key(words_of(name)) for name in concept.en)
    return [tex for key in keys for tex in formulas.get(key, ())]


def agrees(concept: Concept, theirs: Sequence[str]) -> bool:
    """Whether one of its equations is one of theirs, up to letters and order."""
    ours = [normal_form(row) for formula in concept.formulas for row in formula.rows]
    matches = (pattern.match(normal) for pattern in map(Pattern, theirs) for normal in ours)
    return any(match and match.kind in ("same", "renamed") for match in matches)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path, metavar="FILE")
    parser.add_argument("--record", action="store_true", help=f'keep "{CHECK}" in the checks of those that agree')
    parser.add_argument("--differences", action="store_true", help="print the pairs that do not agree")
    options = parser.parse_args()
    formulas = defining_formulas(options.file)
    counts: Counter[str] = Counter()
    for path in sorted(SHIPPED_FOLDER.glob("*.toml")):
        text, checks = path.read_text("utf-8"), {}
        for concept in read_concepts(text):
            theirs = namesakes(concept, formulas)
            is_agreed = bool(theirs) and agrees(concept, theirs)
            counts.update(concepts=1, named=int(bool(theirs)), agreed=int(is_agreed))
            if is_agreed != (CHECK in concept.checks):
                checks[concept.id] = [name for name in concept.checks if name != CHECK] + [CHECK] * is_agreed
            if options.differences and theirs and not is_agreed:
                print(concept.id, concept.formulas[0].tex, *theirs, sep="\t")
        if options.record and checks:
            path.write_text(with_checks(text, checks), "utf-8")
    print(f"{counts['concepts']} concepts, {counts['named']} named in Wikidata, {counts['agreed']} agree")


if __name__ == "__main__":
    main()
