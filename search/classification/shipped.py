"""The subject and the kind of a document, by the models that come with Termula. Needs NumPy and no Django."""

import zlib
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from extraction import Document
from search.classification.features import Features
from search.classification.model import Model, load

SUBJECTS = {
    "analysis": "Calculus and analysis",
    "linear-algebra": "Linear algebra",
    "discrete-math": "Discrete mathematics",
    "probability-statistics": "Probability and statistics",
    "numerical-methods": "Numerical methods and optimisation",
    "machine-learning": "Machine learning",
    "signals-control": "Signals and control",
    "physics": "Physics",
}
KINDS = {
    "textbook": "Textbook or notes",
    "encyclopedia": "Encyclopedia",
    "slides": "Slides",
    "paper": "Paper",
    "cheatsheet": "Cheat sheet",
    "exercises": "Exercises",
    "qa": "Question and answers",
    "blog": "Blog post",
    "api-docs": "Software documentation",
    "index": "Contents or front page",
}
SURE_PROBABILITY = 0.5
FOLDER = Path(__file__).parent / "data"


@dataclass(frozen=True, slots=True)
class Classes:
    """`subject` is a key of SUBJECTS, or None when unsure; its probability is then that of the likeliest of them."""

    subject: str | None
    subject_probability: float
    kind: str
    kind_probability: float


def classify(document: Document, url: str, data: bytes) -> Classes:
    """`data` is the file that the document was read from."""
    features = Features(document, url, data)
    subjects = _model("subject").probabilities(features)
    subject = next(label for label in subjects if label in SUBJECTS)  # the model also knows "other"
    is_sure = subjects[subject] >= SURE_PROBABILITY
    return Classes(subject if is_sure else None, subjects[subject], *_model("kind").likeliest(features))


@cache
def edition() -> int:
    """Changes when a release brings other models."""
    return zlib.crc32(b"".join(path.read_bytes() for path in sorted(FOLDER.glob("*/arrays.npz"))))


@cache
def _model(name: str) -> Model:
    return load(FOLDER / name)
