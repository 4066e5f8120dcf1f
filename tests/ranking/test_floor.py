"""The default ranker on the sample notes. They were written to be found: this catches faults, and no more."""

from search.evaluation.runs import Plan, carry_out, plan_run
from search.site.setup import prepare_samples


def test_the_default_ranker_answers_the_sample_terms_that_it_was_not_trained_on(db, configure):
    configure(samples=True)
    prepare_samples()
    carry_out(run := plan_run(Plan("leave-out", ablation=False)))
    figures = run.summary["rankers"][run.summary["default_ranker"]]["overall"]
    assert len(run.summary["terms"]) >= 15
    assert figures["P@1"]["mean"] >= 0.89
    assert figures["MRR"]["mean"] >= 0.94
    assert figures["MAP (paper)"]["mean"] >= 0.9
