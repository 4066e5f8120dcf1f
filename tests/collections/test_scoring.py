import math

import pytest
from django.db import connection

from search.collections import scores as scoring
from search.collections import store
from search.collections.figures import figures
from search.collections.models import Collection, CollectionError, Feature, Profile, Score
from search.crawls.models import Crawl, Page
from search.ingest.removal import remove
from search.library.access import Audience
from search.library.models import Document

ALGEBRA = {f"algebra-{number}" for number in range(8)}


def scores(threshold=None):
    scoring.catch_up()
    members = Collection.objects.get().members(Audience.STAFF, threshold)
    return {member.url.rpartition("/")[2].removesuffix(".md"): member.probability for member in members}


def ids(pattern):
    return list(Document.objects.filter(url__regex=f"/{pattern}").values_list("pk", flat=True))


@pytest.mark.parametrize("label", ["algebra", "physics", "japanese"])
def test_half_of_a_class_finds_the_rest(shelf, label):
    store.collect(label, ids(f"{label}-[0-3]"))
    assert set(scores()) == {f"{label}-{number}" for number in range(8)}


def test_features_are_real_words_and_none_is_in_most_of_the_library(algebra):
    weights = dict(algebra.profile.features.values_list("text", "weight"))
    assert weights["topology"] > 0 > weights["photon"]
    assert not {"study", "entropy"} & set(weights)


def test_the_database_gives_the_posterior_of_words_phrases_and_patterns(algebra, shelf):
    shelf("all", "# Lattices\n\nA normal\nsubgroup of 情報エントロピーの計算, ISBN 0-387. Lattice again.")
    shelf("apart", "A subgroup that is normal, in a lattice. エント")
    shelf("none", "Nothing here.")
    words = "lattice 2\nnormal subgroups 1.5\nエントロピー 1\n/\\bisbn \\d-\\d{3}\\b/ -0.5\n/^a normal/ 0.25"
    bias = store.edit_words(algebra, words).profile.bias

    def posterior(*weights):
        return pytest.approx(1 / (1 + math.exp(-bias - sum(weights) / math.sqrt(len(weights) + 2))), abs=1e-6)

    examples = {f"algebra-{number}": 1 for number in range(4)}
    assert scores(0) == {"all": posterior(2, 1.5, 1, -0.5, 0.25), "apart": posterior(2), **examples}


@pytest.mark.parametrize(
    ("pattern", "matches"),
    [
        (r"first.second", False),
        (r"first\ssecond", True),
        (r"first$", True),
        (r"\bcond", False),
        (r"\Bcond", True),
        (r"ÉTALE", True),
        (r"(?<=x)[\d.]{3}(?!\d)", True),
        (r"50% o'clock\?", True),
        (r"固有.{0,2}空間", True),
    ],
)
def test_a_pattern_means_the_same_on_every_database(algebra, shelf, pattern, matches):
    shelf("probe", "The first\n\nsecond étale x1.5 50% o'clock? 固有な空間")
    store.edit_words(algebra, f"/{pattern}/ 100")
    assert ("probe" in scores()) == matches


def test_documents_join_and_leave_as_the_library_changes(algebra, shelf, monkeypatch):
    monkeypatch.setattr(scoring, "_BATCH", 2)
    for name in ("new", "changed", "removed"):
        document = shelf(name, f"A {name} coset of the kernel of a homomorphism, in a ring or a field.")
    shelf("unlike", "A photon has momentum.")
    assert set(scores()) == ALGEBRA | {"new", "changed", "removed"}
    shelf("changed", "The median of a sample.")
    shelf("algebra-0", "An example stays, though it is now on gravity.")
    remove([document])
    assert set(scores()) == ALGEBRA | {"new"}


def test_edits_outlast_learning_again(algebra):
    store.edit_words(algebra, "ring 7\nphoton\n/co.et/ 2\nkernel 0")
    weights = {str(each): each.weight for each in store.collect("ALGEBRA ", ids("algebra")).profile.features.all()}
    assert (weights["ring"], weights["/co.et/"], weights["kernel"]) == (7, 2, 0)
    assert weights["photon"] >= 1
    assert Profile.objects.count() == 1


@pytest.fixture
def slow_pattern(monkeypatch):
    """With the text that it is slow on. The two databases' engines have different weak spots."""
    monkeypatch.setattr(scoring, "PATTERN_SECONDS", 0.5)
    slow = r"(?=.*a.*b)(?=.*a.*c)a" if connection.vendor == "postgresql" else r"(a|aa)+$"
    return slow, "a" * 90_000 + "!"


def test_a_slow_pattern_is_stopped_and_changes_nothing(algebra, shelf, slow_pattern):
    shelf("trap", slow_pattern[1])
    with pytest.raises(CollectionError, match=r"took more than 0\.5 s"):
        store.edit_words(algebra, f"/{slow_pattern[0]}/ 5")
    assert set(scores()) == ALGEBRA
    assert Profile.objects.count() == 1


def test_a_pattern_that_is_slow_on_a_later_document_leaves_a_warning(algebra, shelf, slow_pattern):
    store.edit_words(algebra, f"lattice 100\n/{slow_pattern[0]}/ 0.01")
    shelf("trap", f"lattice {slow_pattern[1]}")
    assert "trap" in scores()
    assert "scored by words alone" in Profile.objects.get().warning


def test_precision_and_recall_are_by_the_examples_crawl_label_without_the_examples(algebra):
    for label, pattern in (("Algebra", "(algebra-[0-6]|physics-[01])"), ("other", "(algebra-7|statistics)")):
        crawl = Crawl.objects.create(start="http://site.test/", label=label)
        for pk in ids(pattern):
            Page.objects.create(crawl=crawl, url=str(pk), depth=1, document_id=pk)
    found = figures(algebra)
    [row] = (row for row in found.rows if row.threshold == 0.5)
    assert (row.members, row.examples, row.precision, row.recall) == (8, 1, 3 / 4, 3 / 5)
    assert "the 5 other documents with the crawl label “algebra”" in found.explanation


def test_deleting_leaves_only_the_documents(algebra):
    store.delete(algebra)
    assert [model.objects.count() for model in (Collection, Profile, Feature, Score, Document)] == [0, 0, 0, 0, 32]


def test_examples_need_something_to_be_told_from(add_page):
    first = add_page("A ring and a field.", "a.txt")
    with pytest.raises(CollectionError, match="nothing but the examples"):
        store.collect("Rings", [first.pk])
    add_page("A field and a ring.", "b.txt")
    with pytest.raises(CollectionError, match="no word that sets them apart"):
        store.collect("Rings", [first.pk])
    add_page("A photon.", "c.txt")
    assert {member.url[-5:] for member in store.collect("Rings", [first.pk]).members(Audience.STAFF)} == {
        "a.txt",
        "b.txt",
    }
