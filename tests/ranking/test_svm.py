import numpy as np
import pytest

from search.evaluation.folds import folds_of
from search.evaluation.training.svm import train_svm
from search.ranking.model_set import shipped_models
from search.ranking.svm import ImageSvm, measure, scaled


@pytest.mark.needs("libsvm")
@pytest.mark.parametrize("first_is_right", [False, True])
def test_numpy_scores_a_model_as_libsvm_does_whichever_label_comes_first(tmp_path, first_is_right):
    from libsvm import svmutil

    features = np.exp(np.random.default_rng(0).normal(size=(200, 5))) * [2800, 250, 48, 0.25, 5.5]
    right = features[:, 2] > 60
    right[0] = first_is_right
    (tmp_path / "model").write_text(text := train_svm(features, right))

    theirs = svmutil.svm_load_model(str(tmp_path / "model"))
    labels, _, values = svmutil.svm_predict([], scaled(features), theirs, "-q")
    ours = np.array([ImageSvm.parse(text).decision(row) for row in features])
    assert np.allclose(np.abs(ours), np.abs(np.ravel(values)), atol=1e-5)
    assert list(ours > 0) == [label == 1 for label in labels]
    assert np.mean((ours > 0) == right) > 0.85


def test_the_shipped_svm_was_trained_on_thirty_terms_or_more():
    assert len(folds_of(shipped_models())["svm"]) >= 30


def test_a_formula_that_cannot_be_drawn_has_no_features():
    assert measure(r"\nosuchcommand{x}") is None
    size, width, height, density, aspect = measure("E=mc^2")
    assert (density, aspect) == (size / (width * height), width / height)
