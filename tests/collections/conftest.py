import json
import random
from io import StringIO

import pytest
from django.core.management import call_command

from search.collections import store
from search.ingest.imports import add
from search.ingest.items import expand
from search.library.models import Document

WORDS = {
    "algebra": "group ring field ideal module subgroup kernel quotient homomorphism coset topology",
    "physics": "energy force mass particle momentum velocity charge photon gravity spin",
    "statistics": "sample variance estimator median likelihood prior quantile bias survey regression",
    "japanese": "固有値 行列式 対角化 線形写像 部分空間 基底 次元 内積",
}


@pytest.fixture
def shelf(db, tmp_path):
    """Eight public notes a class in the library, as CLASS-N.md. Returns a function that adds one more."""
    draw = random.Random(0)

    def save(name, text):
        (tmp_path / f"{name}.md").write_text(text)
        return tmp_path / f"{name}.md"

    for label, words in WORDS.items():
        for number in range(8):
            chosen = ("、" if label == "japanese" else " ").join(draw.sample(words.split(), 6))
            save(f"{label}-{number}", f"We study {chosen}.\n\nThe entropy is\n\n$$S_{{{label[0]}}} = k \\log W$$\n")
    assert all(outcome.status == "added" for outcome in add(expand([str(tmp_path)])))
    Document.objects.update(is_public=True)

    def add_one(name, text):
        [outcome] = add(expand([str(save(name, text))]))
        Document.objects.filter(pk=outcome.document).update(is_public=True)
        return outcome.document

    return add_one


@pytest.fixture
def algebra(shelf):
    return store.collect("Algebra", Document.objects.filter(url__regex=r"/algebra-[0-3]").values_list("pk", flat=True))


@pytest.fixture
def collect():
    """Run the command; returns its JSON lines, or its text, and its warnings."""

    def run(*arguments):
        out, err = StringIO(), StringIO()
        call_command("collect", *map(str, arguments), stdout=out, stderr=err)
        text = out.getvalue()
        return [json.loads(line) for line in text.splitlines()] if "--json" in arguments else text, err.getvalue()

    return run
