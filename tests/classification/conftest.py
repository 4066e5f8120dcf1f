import json
import random
from io import StringIO

import pytest
from django.core.management import call_command

WORDS = {
    "algebra": "group ring field ideal module subgroup kernel quotient homomorphism coset",
    "physics": "energy force mass particle momentum velocity charge photon gravity spin",
    "statistics": "sample variance estimator median likelihood prior quantile bias survey regression",
}


@pytest.fixture(scope="session")
def records():
    """Twelve documents a class over six sites. Each also has a word of another class."""
    draw, everything = random.Random(0), " ".join(WORDS.values()).split()
    return [
        {
            "text": "We study the " + " ".join([*draw.choices(words.split(), k=9), draw.choice(everything)]) + ".",
            "label": label,
            "url": f"https://site{number % 6}.test/notes/{number}",
        }
        for label, words in WORDS.items()
        for number in range(12)
    ]


@pytest.fixture
def save_lines(tmp_path):
    def save(records, name="data.jsonl"):
        lines = (each if isinstance(each, str) else json.dumps(each) for each in records)
        (tmp_path / name).write_text("\n".join(lines) + "\n")
        return tmp_path / name

    return save


@pytest.fixture
def classifier():
    """Run the command; returns its JSON lines, or its text, and its warnings."""

    def run(*arguments):
        out, err = StringIO(), StringIO()
        call_command("classifier", *map(str, arguments), stdout=out, stderr=err)
        text = out.getvalue()
        return [json.loads(line) for line in text.splitlines()] if "--json" in arguments else text, err.getvalue()

    return run
