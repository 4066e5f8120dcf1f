"""How often a formula that is retyped with other letters is found in the top three.

    python benchmarks/formula_renaming.py FORMULAS.jsonl [--size 3000] [--queries 500] [--seed 0]

Each line of FORMULAS.jsonl holds {"tex": ...}. A random sample is stored in a scratch library, and some of it is typed
between dollar signs with each Latin and Greek letter swapped for another. Words in \\text and the like stay.
  variables     keeps π, e and d, as a person would
  every letter  swaps those too
"""

import argparse
import json
import random
import re
import string
from pathlib import Path

from formula_library import scratch_library, store

from extraction.tex.vocabulary import GREEK

TOKEN = re.compile(
    r"\\(?:begin\s*\{array\}|begin|end|text\w*|mathrm|operatorname|mbox)\s*\{[^{}]*\}|\\[A-Za-z]+|\\.|.", re.S
)
ALPHABETS = (string.ascii_lowercase, string.ascii_uppercase, sorted(GREEK))
KEPT = {"variables": {r"\pi", "e", "d"}, "every letter": set()}


def retyped(tex: str, kept: set[str], chance: random.Random) -> str:
    swaps = {}
    for alphabet in ALPHABETS:
        letters = [letter for letter in alphabet if letter not in kept]
        chance.shuffle(letters)
        swaps |= dict(zip(letters, letters[1:] + letters[:1], strict=True))
    return TOKEN.sub(lambda token: swaps.get(token[0], token[0]), tex)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("formulas", type=Path)
    parser.add_argument("--size", type=int, default=3000)
    parser.add_argument("--queries", type=int, default=500)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    chance = random.Random(options.seed)
    lines = options.formulas.read_text("utf-8").splitlines()
    formulas = chance.sample([json.loads(line)["tex"] for line in lines], options.size)

    with scratch_library():
        from search.formulas.query import parse_query
        from search.library.formula_search import find_formulas
        from search.library.models import Document

        asked = chance.sample(list(zip(formulas, store(formulas), strict=True)), options.queries)
        for name, kept in KEPT.items():
            first = top_three = 0
            for tex, key in asked:
                query = parse_query(f"${retyped(tex, kept, chance)}$")
                found = [match.key for match in find_formulas(query.tex or "", Document.objects.all(), limit=3)]
                first += key in found[:1]
                top_three += key in found
            print(f"{name:13} first {first / len(asked):.3f}  top three {top_three / len(asked):.3f}")


if __name__ == "__main__":
    main()
