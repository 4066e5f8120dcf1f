"""How often converting only the pages about a term changes its top ten.

    python benchmarks/hasty_reading.py http://127.0.0.1:8899 TERMS.txt FOLDER [--every 1]

The address is a SearXNG on loopback. FOLDER is a data folder whose library holds all of that engine's documents, whole.
Each term is searched there, and on an empty store.
"""

import argparse
import json
import os
import subprocess
import tempfile
from pathlib import Path

from served import TERMULA, read_terms


def top_tens(engine: str, home: str, arguments: list[str]) -> dict[str, list[str]]:
    settings = {
        "TERMULA_HOME": home,
        "TERMULA_SAMPLES": "off",
        "TERMULA_SOURCES": "searxng",
        "TERMULA_SEARXNG_URL": engine,
        "TERMULA_ALLOW_NETWORKS": "127.0.0.0/8",
        "TERMULA_DEADLINE": "120",
    }
    command = [TERMULA, "search", "--json", *arguments]
    lines = subprocess.run(command, env=os.environ | settings, capture_output=True, check=True).stdout.splitlines()
    return {found["query"]: [result["key"] for result in found["results"]] for found in map(json.loads, lines)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("engine")
    parser.add_argument("terms", type=Path)
    parser.add_argument("folder")
    parser.add_argument("--every", type=int, default=1, help="take every nth term")
    options = parser.parse_args()
    terms = read_terms(options.terms)[:: options.every]
    whole = top_tens(options.engine, options.folder, ["--terms-file", str(options.terms)])
    other_order = other_members = 0
    for term in terms:
        with tempfile.TemporaryDirectory() as home:
            hasty = top_tens(options.engine, home, [term])[term]
        if hasty != whole[term]:
            lost = len(set(whole[term]) - set(hasty))
            other_order, other_members = other_order + (not lost), other_members + bool(lost)
            print(f"{term}: {lost} of the ten differ" if lost else f"{term}: the order differs", flush=True)
    print(f"Of {len(terms)} terms, {other_members} have other formulas and {other_order} only another order")


if __name__ == "__main__":
    main()
