from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest
from scipy.sparse import csr_matrix
from scipy.special import softmax
from sklearn.ensemble import RandomForestClassifier

from search.classification import figures as splits
from search.classification.examples import Example, text_features
from search.classification.figures import Verdict, figures
from search.classification.learners import Table, learn, oversampled
from search.classification.methods import METHODS, Learner, Recipe
from search.classification.model import load, save
from search.classification.trainer import train
from search.classification.vocabulary import fit_vectoriser


def examples(*pairs):
    return [Example("", text_features(text), label) for text, label in pairs]


def chosen(recipe, documents, sites=()):
    features, labels = [each.features for each in documents], [each.label for each in documents]
    return list(fit_vectoriser(recipe, features, labels, sites).columns[0].names)


@pytest.fixture
def table():
    draw = np.random.default_rng(0)
    rows = (draw.random((60, 8)) * (draw.random((60, 8)) < 0.5)).astype(np.float32)
    return Table(csr_matrix(rows), rows[:, :3].argmax(axis=1).astype(np.int32), np.ones(60), np.arange(0))


def scores(predictor, rows):
    return np.array([predictor.scores(rows.indices[a:b], rows.data[a:b]) for a, b in pairwise(rows.indptr)])


@pytest.mark.parametrize(("method", "odds"), [("bayes", (2 / 4) / (1 / 3)), ("bayes-counts", ((3 / 5) / (1 / 3)) ** 2)])
def test_bayes_gives_the_posterior_worked_out_on_paper(method, odds):
    model = train(METHODS[method], examples(("ring ring field", "algebra"), ("field", "physics")))
    assert model.likeliest(text_features("ring ring")) == ("algebra", pytest.approx(odds / (1 + odds)))


def test_the_cut_keeps_words_above_the_maximum_and_mean_over_the_divider():
    documents = examples(("ring field mass", "a"), ("ring field", "a"), ("ring", "b"))  # (3 + 2) / divider
    kept = [chosen(Recipe({"words": 1}, divider=divider), documents) for divider in (2, 5, 6)]
    assert kept == [["ring"], ["field", "ring"], ["field", "mass", "ring"]]


def test_chi_squared_keeps_the_words_that_tell_classes_apart():
    documents = examples(*[("ring field", "a"), ("spin field", "b")] * 2)
    assert chosen(Recipe({"words": 1}, best=2), documents) == ["ring", "spin"]


def test_a_word_of_one_site_is_no_feature():
    documents = examples(*[("ring acme", "a")] * 5, *[("ring", "b")] * 5)
    assert chosen(Recipe({"words": 1}, least_sites=3), documents, list("aaaaabcdef")) == ["ring"]


def test_a_copied_forest_votes_as_the_original(table):
    original = RandomForestClassifier(20, random_state=0).fit(table.rows, table.classes, table.weights)
    votes = np.exp(scores(learn(Learner("forest", trees=20), table), table.rows)) - 0.01
    assert votes == pytest.approx(original.predict_proba(table.rows), abs=1e-5)


@pytest.mark.needs("lightgbm")
def test_copied_boosted_trees_score_as_the_original(table, monkeypatch):
    import lightgbm

    boosters, real = [], lightgbm.train
    monkeypatch.setattr(lightgbm, "train", lambda *arguments: boosters.append(real(*arguments)) or boosters[0])
    copied = softmax(scores(learn(Learner("boosting", trees=20), table), table.rows), axis=1)
    assert copied == pytest.approx(boosters[0].predict(table.rows), abs=1e-5)


def test_smote_fills_up_every_class_of_more_than_one(table):
    uneven = replace(table, classes=np.array([0] * 57 + [1, 1, 2], np.int32))
    assert np.bincount(oversampled(uneven).classes).tolist() == [57, 57, 1]


@pytest.mark.parametrize("seed", range(3))
def test_no_site_is_on_both_sides_of_a_split(seed):
    documents = [Example("", None, "ab"[number % 2], f"site{number % 7}") for number in range(70)]
    folds = splits.folds(documents, 5, seed)
    assert sorted(np.concatenate([test for _, test in folds])) == list(range(70))
    for rest, test in [*folds, splits.holdout(documents, 0.3, seed)]:
        assert not {documents[place].site for place in rest} & {documents[place].site for place in test}


def test_without_sites_each_class_is_split_in_proportion():
    _, test = splits.holdout([Example("", None, label) for label in "a" * 40 + "b" * 8], 0.25)
    assert ((test < 40).sum(), (test >= 40).sum()) == (10, 2)


def test_labels_drawn_by_lot_give_no_confidence(records):
    draw, words = np.random.default_rng(0), " ".join(record["text"] for record in records).split()
    documents = examples(
        *((" ".join(draw.choice(words, 10)), str(draw.choice(["heads", "tails"]))) for _ in range(150))
    )
    model = train(METHODS["svm"], documents[:120])
    assert np.mean([model.likeliest(each.features)[1] for each in documents[120:]]) < 0.65


def test_a_saved_model_answers_as_before(records, tmp_path):
    model = train(METHODS["kind"], examples(*((record["text"], record["label"]) for record in records)))
    save(model, tmp_path)
    document = text_features("The spin of a ring")
    assert load(tmp_path).probabilities(document) == model.probabilities(document)


def test_figures_of_a_small_case():
    result = figures([Verdict("a", "a", 1), Verdict("a", "b", 0.5), Verdict("b", "b", 0.5), Verdict("c", "b", 0.25)])
    assert [(each.precision, each.recall) for each in result.classes] == [(1, 0.5), (1 / 3, 1), (0, 0)]
    assert (result.accuracy, result.macro_f1) == (0.5, pytest.approx((2 / 3 + 1 / 2) / 3))
    assert result.calibration_error == 0.25 / 4
