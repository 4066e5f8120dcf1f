"""The experiments of the two papers, and the test of any one method."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import product

from search.classification import figures as splits
from search.classification.errors import ClassifierError, NoFeaturesError
from search.classification.examples import Example
from search.classification.figures import Figures, Verdict, figures
from search.classification.methods import METHODS, PAGE_LEARNERS, Method, page_recipe
from search.classification.model import Model
from search.classification.trainer import train
from search.classification.vectors import Weighting
from search.classification.vocabulary import fit_vectoriser

DIVIDERS = (*range(2, 20, 2), None)
_WEIGHTINGS: tuple[Weighting, ...] = ("log-tf", "tf-idf")

Trial = tuple[list[Example], list[Example]]


@dataclass(frozen=True)
class DividerResult:
    """`accuracy` is None where the cut leaves no word."""

    method: str
    divider: int | None
    features: int = 0
    accuracy: float | None = None
    selecting_seconds: float = 0
    training_seconds: float = 0
    classifying_seconds: float = 0


@dataclass(frozen=True)
class ComparisonResult:
    """`stemmed` includes dropping the stop words. `members` are those that an ensemble picked."""

    learner: str
    title_and_address: bool
    stemmed: bool
    weighting: Weighting
    smote: bool
    members: list[str]
    figures: Figures


def trials(examples: Sequence[Example], *, share: float, folds: int | None = None, seed: int = 0) -> list[Trial]:
    """Documents to train and to test on: `share` of them held out once, or each of `folds` in turn."""
    chosen = splits.folds(examples, folds, seed) if folds else [splits.holdout(examples, share, seed)]
    if not chosen or not all(len(test) for _, test in chosen):
        raise ClassifierError(f"{len(examples)} documents are too few to hold some out for testing.")
    return [([examples[place] for place in rest], [examples[place] for place in test]) for rest, test in chosen]


def verdicts(method: Method, over: Sequence[Trial]) -> list[Verdict]:
    return [verdict for rest, test in over for verdict in _verdicts(train(method, rest), test)]


def divider_experiment(trial: Trial) -> Iterator[DividerResult]:
    """Martins's: Naive Bayes in both forms, at each divider and with no cut."""
    rest, test = trial
    documents, labels = [each.features for each in rest], [each.label for each in rest]
    for example in (*rest, *test):
        example.features.block("words")  # split once beforehand, or the first row would be charged for it
    for name, divider in product(("bayes", "bayes-counts"), DIVIDERS):
        method = replace(METHODS[name], recipe=replace(METHODS[name].recipe, divider=divider))
        start = time.process_time()
        try:
            vectoriser = fit_vectoriser(method.recipe, documents, labels, sites=())
        except NoFeaturesError:
            yield DividerResult(name, divider)
            continue
        selected = time.process_time()
        model = train(method, rest, vectoriser)
        trained = time.process_time()
        accuracy = figures(_verdicts(model, test)).accuracy
        seconds = selected - start, trained - selected, time.process_time() - trained
        yield DividerResult(name, divider, vectoriser.width, accuracy, *seconds)


def comparison(over: Sequence[Trial], seconds: float) -> Iterator[ComparisonResult]:
    """França's: each learner under each treatment, then without title and address, and last the ensemble."""
    treatments = [(True, *each) for each in product((True, False), _WEIGHTINGS, (False, True))]
    for with_names, stemmed, weighting, smote in [*treatments, (False, True, _WEIGHTINGS[1], False)]:
        recipe = page_recipe(stemmed=stemmed, weighting=weighting, with_names=with_names)
        vectorisers = [
            fit_vectoriser(recipe, [each.features for each in rest], [each.label for each in rest], sites=())
            for rest, _ in over
        ]
        for learner in PAGE_LEARNERS:
            method = Method(learner.name, recipe, (replace(learner, smote=smote),), calibrated=False)
            models = [train(method, rest, each) for (rest, _), each in zip(over, vectorisers, strict=True)]
            yield ComparisonResult(learner.name, with_names, stemmed, weighting, smote, [], _figures(models, over))
    models = [train(replace(METHODS["ensemble"], seconds=seconds / len(over)), rest) for rest, _ in over]
    members = sorted({member.name for model in models for member in model.members})
    smote = any("SMOTE" in member for member in members)
    yield ComparisonResult("ensemble", True, True, "tf-idf", smote, members, _figures(models, over))


def _figures(models: Sequence[Model], over: Sequence[Trial]) -> Figures:
    return figures([each for model, (_, test) in zip(models, over, strict=True) for each in _verdicts(model, test)])


def _verdicts(model: Model, examples: Sequence[Example]) -> list[Verdict]:
    return [Verdict(example.label, *model.likeliest(example.features)) for example in examples]
