"""What a server's early answer lacks: the top ten from the promising links alone, beside that from all links.

    TERMULA_HOME=FOLDER python benchmarks/early_answer.py http://127.0.0.1:8899 TERMS.txt DOCUMENTS [--runs OUT]

The address is a SearXNG on loopback that serves the folder DOCUMENTS. FOLDER's library holds them all, so nothing is
downloaded or read. --runs writes early.jsonl and all.jsonl, as `termula search --json` would, for scoring.
"""

import argparse
import json
import os
import statistics
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import islice
from pathlib import Path
from urllib.parse import unquote, urlsplit

import django
from served import read_terms

os.environ["DJANGO_SETTINGS_MODULE"] = "search.settings"
django.setup()
# ruff: noqa: E402

from search.language.terms import Term
from search.library.hits import load_hits
from search.library.models import Document
from search.ranking.evidence import Query, Ranked
from search.ranking.rankers import DEFAULT_RANKER, rank
from search.searches.answers import DOUBTFUL_LIKELIHOOD
from search.searches.evidence import as_meant
from search.searches.gathering import is_promising
from search.searches.rankers import active_models
from search.sources.base import Link
from search.sources.searxng import Searxng


def top_ten(term: Term, links: list[Link], folder: Path) -> list[Ranked]:
    files = {(folder / unquote(urlsplit(link.url).path).lstrip("/")).as_uri(): link.url for link in links}
    ids = dict(Document.objects.filter(url__in=files).values_list("url", "pk"))
    stored = load_hits([ids[file] for file in files if file in ids])
    hits = [replace(hit, url=files[hit.url], origin=Document.Origin.WEB) for hit in stored]
    return list(islice(rank(DEFAULT_RANKER, as_meant(Query(term), hits), hits, active_models()), 10))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("engine")
    parser.add_argument("terms", type=Path)
    parser.add_argument("documents", type=Path)
    parser.add_argument("--runs", type=Path, metavar="OUT")
    options = parser.parse_args()
    engine, terms = Searxng(options.engine), read_terms(options.terms)

    def links_for(term: str) -> list[Link]:
        return [link for findings in engine.ask(term, time.monotonic() + 120) for link in findings.links]

    runs: dict[str, list[list[Ranked]]] = {"early": [], "all": []}
    listed = read = 0
    with ThreadPoolExecutor(4) as pool:
        for term, links in zip(map(Term, terms), pool.map(links_for, terms), strict=True):
            promising = [link for place, link in enumerate(links) if is_promising(link, place, term)]
            whole = top_ten(term, links, options.documents)
            early = whole if promising == links else top_ten(term, promising, options.documents)
            is_likely = early and (early[0].likelihood or 0) >= DOUBTFUL_LIKELIHOOD
            runs["all"].append(whole)
            runs["early"].append(early if is_likely else whole)
            listed, read = listed + len(links), read + len(promising if is_likely else links)
    pairs = [[[each.candidate.key for each in top] for top in tops] for tops in zip(*runs.values(), strict=True)]
    print(f"{read} of {listed} links are read before the answer")
    print(f"the same first result for {sum(early[:1] == whole[:1] for early, whole in pairs)} of {len(terms)} terms")
    print(f"{statistics.fmean(len(set(whole) - set(early)) for early, whole in pairs):.1f} of the top ten are missing")
    for name, tops in runs.items() if options.runs else ():
        results = ([{"tex": each.candidate.formula.tex} for each in top] for top in tops)
        lines = (json.dumps({"query": term, "results": found}) for term, found in zip(terms, results, strict=True))
        (options.runs / f"{name}.jsonl").write_text("\n".join(lines) + "\n")


if __name__ == "__main__":
    main()
