"""An evaluation from its plan to its saved report."""

import logging
from collections.abc import Callable
from dataclasses import asdict, dataclass
from itertools import compress
from typing import Literal, NamedTuple, get_args

from django.template.defaultfilters import pluralize

from search.evaluation.models import Run
from search.evaluation.reports import report
from search.evaluation.training.fold_models import can_hold_out
from search.evaluation.training.trainer import HOW_TO_INSTALL, TrainingError
from search.evaluation.trials import Trial, term_meant, trained_on, try_term
from search.labels.models import Label
from search.labels.terms import graded_labels
from search.language.terms import Term
from search.ranking.model_set import Models
from search.ranking.rankers import DEFAULT_RANKER
from search.runtime.faults import explain
from search.runtime.heartbeats import beating, is_under_way
from search.searches.rankers import active_models

TrainedTerms = Literal["auto", "leave-out", "folds"]
TRAINED_TERMS: tuple[TrainedTerms, ...] = get_args(TrainedTerms)
_HELD_BACK = {"auto": ("shipped",), "leave-out": ("shipped", "here"), "folds": ()}
_NO_FOLDS = f"Fold models could score them, but making those needs the `train` extra. {HOW_TO_INSTALL}"

logger = logging.getLogger(__name__)


class NothingToScore(Exception):
    """The message says what to do first."""


@dataclass(frozen=True, slots=True)
class Plan:
    trained_terms: TrainedTerms = "auto"
    with_samples: bool = False
    ablation: bool = True


class Scored(NamedTuple):
    """`notes` say what was done with how many terms."""

    trials: list[Trial]
    unsearched: list[str]
    left_out: list[str]
    notes: list[str]


def plan_run(plan: Plan, *, name: str = "", author: str = "") -> Run:
    return Run.objects.create(plan=asdict(plan), name=name, author=author)


def carry_out(run: Run, on_progress: Callable[[Run], None] = lambda _: None) -> None:
    """Leaves the run finished, or failed with the cause."""
    with beating(f"run {run.pk}"):
        if not Run.objects.filter(pk=run.pk, state=Run.State.QUEUED).update(state=Run.State.RUNNING):
            return
        run.state, run.error = Run.State.FAILED, "It was interrupted."
        try:
            _evaluate(run, Plan(**run.plan), on_progress)
            run.state, run.error = Run.State.FINISHED, ""
        except (NothingToScore, TrainingError) as error:
            run.error = str(error)
        except Exception as error:
            logger.exception("%s failed", run)
            run.error = explain(error) or "It failed in an unexpected way; the log has the details."
        finally:
            Run.objects.filter(pk=run.pk).update(
                state=run.state, error=run.error, outcome=run.outcome, summary=run.summary
            )


def fail_lost_runs() -> None:
    """Not begun again, as the run may be what killed its process."""
    running = Run.objects.filter(state=Run.State.RUNNING)
    for pk in running.values_list("pk", flat=True):
        if not is_under_way(f"run {pk}"):
            running.filter(pk=pk).update(state=Run.State.FAILED, error="Its process was stopped. Start it again.")


def score_terms(
    terms: list[list[Label]], models: Models, plan: Plan, on_progress: Callable[[int, int], None] = lambda *_: None
) -> Scored:
    """`on_progress` is told how many terms are done, and of how many."""
    trials: list[Trial] = []
    unsearched: list[str] = []

    def score(chosen: list[list[Label]]) -> None:
        earlier = len(trials) + len(unsearched)
        for done, labels in enumerate(chosen, earlier + 1):
            if trial := try_term(labels, models, ablation=plan.ablation):
                trials.append(trial)
            else:
                unsearched.append(labels[0].term)
            on_progress(done, earlier + len(chosen))

    can_fold = can_hold_out(models)
    kinds = _HELD_BACK[plan.trained_terms if can_fold else "leave-out"]
    is_held_back = [trained_on(term_meant(Term(labels[0].term)), models) in kinds for labels in terms]
    score([labels for labels, held in zip(terms, is_held_back, strict=True) if not held])
    held_back = list(compress(terms, is_held_back))
    if fell_back := can_fold and not trials and plan.trained_terms == "auto":
        score(held_back)
    left_out = [labels[0].term for labels in held_back if not fell_back]
    return Scored(trials, unsearched, left_out, _notes(trials, len(left_out), len(unsearched), fell_back, can_fold))


def _evaluate(run: Run, plan: Plan, on_progress: Callable[[Run], None]) -> None:
    terms = graded_labels(with_samples=plan.with_samples) or graded_labels(with_samples=True)
    if not terms:
        raise NothingToScore("There are no labels yet. Label some results, or import labels.")

    def progress(done: int, in_all: int) -> None:
        run.terms_done, run.terms_in_all = done, in_all
        Run.objects.filter(pk=run.pk).update(terms_done=done, terms_in_all=in_all)
        on_progress(run)

    models = active_models()
    trials, unsearched, left_out, notes = score_terms(terms, models, plan, progress)
    if not trials:
        raise NothingToScore(" ".join(notes))
    run.outcome = {"trials": trials}
    run.summary = {
        "models": models.name,
        "default_ranker": DEFAULT_RANKER,
        "with_samples": any(trial["sample"] for trial in trials),
        "notes": notes,
        "left_out": left_out,
        "unsearched": unsearched,
        **report(trials, DEFAULT_RANKER),
    }


def _notes(trials: list[Trial], left_out: int, unsearched: int, fell_back: bool, can_fold: bool) -> list[str]:
    folded = sum(bool(trial["trained"]) for trial in trials)
    samples = sum(trial["sample"] for trial in trials)
    answerless = sum(not trial["parts"]["MIX"]["right"] for trial in trials)
    unfound = sum(trial["unfound"] for trial in trials)
    because = ", since leaving them out would leave nothing" if fell_back else ""
    notes = {
        f"Sample labels grade {_terms(samples)}. They are model-labelled and were written with the sample notes,"
        " so they show that Termula runs, not how well it ranks.": samples,
        f"Left out: {_terms(left_out)} that the models were trained on.": left_out,
        _NO_FOLDS: left_out and not can_fold,
        "If you ask for them, fold models could score those.": left_out and can_fold,
        f"Scored by fold models that never saw them{because}: {_terms(folded)} used in training.": folded,
        "No model was trained on any of these terms.": trials and not (folded or left_out),
        f"Not scored: {_terms(unsearched)} with no stored document. Search for them, then evaluate again.": unsearched,
        f"No right answer is known in the documents of {_terms(answerless)}; P, MRR and MAP are 0 there.": answerless,
        f"Right labels whose formula is in none of the term’s documents, and so count for nothing: {unfound}.": unfound,
    }
    return [
        f"Scored {_terms(len(trials))}." if trials else "No term could be scored.",
        *(note for note, applies in notes.items() if applies),
    ]


def _terms(count: int) -> str:
    return f"{count} term{pluralize(count)}"
