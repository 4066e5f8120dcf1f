"""Does the kind of page help ranking? Cross-validates the learned ranker with it and without it.

    TERMULA_HOME=FOLDER python benchmarks/kind_signal.py

FOLDER is the data folder in which the shipped models were built, with the settings of that build.
"""

import os
from dataclasses import replace

import django
import numpy as np

os.environ["DJANGO_SETTINGS_MODULE"] = "search.settings"
django.setup()

from search.classification.filing import classify_missing  # noqa: E402
from search.classification.models import KIND  # noqa: E402
from search.classification.shipped import KINDS  # noqa: E402
from search.library.models import Document  # noqa: E402
from search.ranking.bundle import Models, shipped_models  # noqa: E402
from search.searches.gathering import gather  # noqa: E402
from search.searches.listings import load_listings  # noqa: E402
from search.searches.models import Search  # noqa: E402
from search.training.examples import Example  # noqa: E402
from search.training.fitting import cross_validated, fit  # noqa: E402
from search.training.retraining import shipped_examples  # noqa: E402


def with_kinds(example: Example, kinds: dict[int, str]) -> Example:
    search, sheet = Search.objects.filter(term_key=example.term_key).earliest("pk"), example.sheet
    by_rank = {hit.rank: kinds[hit.document_id] for hit in gather(search, load_listings(search))[1]}
    columns = np.array([[by_rank[rank] == kind for kind in KINDS] for rank in sheet.places[:, 1]], np.float32)
    names = (*sheet.signal_names, *(f"document.kind_{kind}" for kind in KINDS))
    return replace(example, sheet=replace(sheet, signal_names=names, signals=np.hstack([sheet.signals, columns])))


def main() -> None:
    classify_missing()
    kinds, plain = dict(Document.objects.values_list("pk", KIND)), shipped_examples()
    print("without:", cross_validated(shipped_models(), plain), flush=True)
    extended = [with_kinds(example, kinds) for example in plain]
    print("with:", cross_validated(Models("with kinds", fit(extended, lambda _: None)), extended))


if __name__ == "__main__":
    main()
