import resource
import shutil
from contextlib import contextmanager

import pytest
from django.core.management import CommandError

from search.classification.errors import ClassifierError
from search.classification.model import load, save


@contextmanager
def room_for(most_bytes):
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (most_bytes, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)


def contents(folder):
    return {file.name: file.read_bytes() for file in folder.iterdir()}


@pytest.fixture
def models(classifier, save_lines, records, tmp_path):
    """The later one has long labels, so that its description is the larger of its two files."""
    later = [record | {"label": record["label"] * 1000} for record in records[1:]]
    for name, data in (("earlier", records), ("later", later)):
        classifier("train", "--data", save_lines(data), "--out", tmp_path / name, "--method", "bayes")
    return tmp_path / "earlier", tmp_path / "later"


@pytest.mark.parametrize("too_large", ["arrays.npz", "model.json"])
def test_the_earlier_model_outlasts_a_failure_in_either_file(models, too_large):
    earlier, later = models
    before, model, sizes = contents(earlier), load(later), {name: len(data) for name, data in contents(later).items()}
    assert sizes["arrays.npz"] < sizes["model.json"]
    with pytest.raises(OSError, match="too large"), room_for(sizes[too_large] - 1):
        save(model, earlier)
    assert contents(earlier) == before


def test_the_files_of_two_trainings_are_not_taken_for_a_model(models):
    earlier, later = models
    shutil.copy(later / "arrays.npz", earlier)
    with pytest.raises(ClassifierError, match="do not agree"):
        load(earlier)


def test_the_earlier_plot_outlasts_a_failure(classifier, save_lines, records, tmp_path):
    data, out = save_lines(records), tmp_path / "out"
    classifier("report", "--data", data, "--only", "dividers", "--out", out)
    before = contents(out)
    with pytest.raises(CommandError, match="too large"), room_for(1000):
        classifier("report", "--data", data, "--only", "dividers", "--out", out)
    assert contents(out) == before
