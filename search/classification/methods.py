"""The ways to train a classifier: which features, which learners. Plain settings, with no learner imported."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Literal

from search.classification.vectors import Weighting

LearnerName = Literal["svm", "bayes", "complement bayes", "forest", "shape forest", "boosting"]


@dataclass(frozen=True)
class Recipe:
    """`blocks` gives each block's weight. `divider` is Martins's cut, and `best` the number kept by chi-squared."""

    blocks: Mapping[str, float]
    weighting: Weighting = "tf-idf"
    least_documents: int = 2
    least_sites: int = 1
    divider: float | None = None
    best: int | None = None


@dataclass(frozen=True)
class Learner:
    """`smoothing` is the learner's own guard against overfitting: 1/C, the pseudo-count, the least leaf, or L2."""

    name: LearnerName
    smoothing: float = 1
    trees: int = 100
    smote: bool = False
    share: float = 1

    def __str__(self) -> str:
        return f"{self.name} ({self.smoothing:g}{', SMOTE' if self.smote else ''})"


@dataclass(frozen=True)
class Method:
    """With `seconds`, the learners are candidates for an ensemble. Without, their scores add up by their shares.

    `balance`, from 0 to 1, is how far a large site or class is weighed down to a small one.
    """

    name: str
    recipe: Recipe
    learners: tuple[Learner, ...]
    seconds: float | None = None
    balance: float = 0
    calibrated: bool = True


def page_recipe(*, stemmed: bool = True, weighting: Weighting = "tf-idf", with_names: bool = True) -> Recipe:
    """França's features: the words of the text, the title and the address as dimensions of their own."""
    blocks = {"words": 1, "title": 0.5, "address": 0.5} if with_names else {"words": 1.0}
    return Recipe({name if stemmed else f"plain {name}": blocks[name] for name in blocks}, weighting, best=4000)


PAGE_LEARNERS = (Learner("svm"), Learner("bayes", 0.01), Learner("forest"), Learner("boosting", trees=60))
_CANDIDATES = tuple(
    replace(learner, smoothing=learner.smoothing * factor, smote=smote)
    for smote, factor in ((False, 1), (True, 1), (False, 4), (True, 4), (False, 0.25), (True, 0.25))
    for learner in PAGE_LEARNERS
    if learner.name != "forest" or factor >= 1
)
_TEXT = {"words": 1, "pairs": 1, "lead": 0.3, "formulas": 0.7, "title": 0.5, "commands": 0.6, "address": 0.3}
_SUBJECT = {"words": 1, "title": 0.3, "headings": 0.3, "formulas": 0.3, "topics": 0.15}
_KIND = {"words": 1, "title": 0.4, "address": 0.4, "headings": 0.4, "shape": 0.05, "cues": 0.08}

METHODS = {
    method.name: method
    for method in (
        Method("svm", Recipe(_TEXT), (Learner("svm"), Learner("complement bayes", 0.03, share=0.25))),
        Method("bayes", Recipe({"words": 1}, "presence", least_documents=1), (Learner("bayes"),), calibrated=False),
        Method("bayes-counts", Recipe({"words": 1}, "count", least_documents=1), (Learner("bayes"),), calibrated=False),
        Method("forest", page_recipe(), (PAGE_LEARNERS[2],)),
        Method("boosting", page_recipe(), (PAGE_LEARNERS[3],)),
        Method("ensemble", page_recipe(), _CANDIDATES, seconds=60),
        Method("subject", Recipe(_SUBJECT, least_sites=3), (Learner("svm", 2),), balance=0.5),
        Method(
            "kind",
            Recipe(_KIND, least_sites=3),
            (Learner("svm", 2), Learner("shape forest", 2, share=0.7)),
            balance=0.5,
        ),
    )
}
DEFAULT_METHOD = "svm"
