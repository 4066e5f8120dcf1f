import ir_measures
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from ir_measures import AP, RR, Judged, P, R, nDCG

from search.evaluation.metrics import Graded, f_measure
from search.evaluation.statistics import difference, estimate

GRADES = st.sampled_from([0, 1, 2])


@given(st.lists(GRADES | st.none(), min_size=1, max_size=10), st.lists(GRADES, min_size=1, max_size=15))
def test_measures_agree_with_ir_measures(returned, missed):
    qrels = {f"d{place}": grade for place, grade in enumerate(returned + missed) if grade is not None}
    run = {f"d{place}": 10.0 - place for place in range(len(returned))}
    graded = Graded(returned, list(qrels.values()))
    ours = {
        RR(rel=2): graded.reciprocal_rank(),
        AP(rel=2) @ 10: graded.trec_average_precision(),
        nDCG @ 10: graded.ndcg(),
        Judged @ 10: graded.judged(),
        **{P(rel=2) @ n: graded.precision(n) for n in (1, 4, 10)},
        **{R(rel=2) @ n: graded.recall(n) for n in (1, 4, 10)},
    }
    assert ir_measures.calc_aggregate(ours, {"q": qrels}, {"q": run}) == pytest.approx(ours)


def test_the_papers_average_precision_divides_by_ten_at_most():
    graded = Graded([2, None, 2], [2] * 20)
    assert graded.paper_average_precision() == pytest.approx((1 + 2 / 3) / 10)
    assert graded.trec_average_precision() == pytest.approx((1 + 2 / 3) / 20)


def test_f_is_the_harmonic_mean():
    assert (f_measure(0.5, 0.25), f_measure(0, 0)) == (pytest.approx(1 / 3), 0)


def test_the_interval_is_near_the_normal_one_and_the_same_every_time():
    values = list(np.random.default_rng(1).random(200))
    found = estimate(values)
    assert found["high"] - found["low"] == pytest.approx(2 * 1.96 * np.std(values) / 200**0.5, rel=0.05)
    assert found == estimate(values)
    assert estimate([0.5]) == {"mean": 0.5, "low": None, "high": None}


def test_the_paired_test_is_the_sign_test_when_all_differences_are_of_one_size():
    assert difference([1] * 5 + [0] * 30, [0] * 35)["p"] == 2 / 2**5
    assert difference([1] * 15 + [0] * 5, [0] * 15 + [1] * 5)["p"] == pytest.approx(0.0414, abs=0.006)
    assert difference([0.3, 0.7], [0.3, 0.7])["p"] == 1
