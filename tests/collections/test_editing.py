"""A word list of one's own gives members, and no edit is beyond repair."""

from importlib import import_module
from types import SimpleNamespace

import pytest
from django.apps import apps
from django.db import connection

from search.collections import store
from search.collections.models import Collection, Feature, Profile
from search.collections.wordlist import written
from search.library.access import Audience


def members():
    return dict(Collection.objects.get().members(Audience.STAFF).values_list("title", "probability"))


def words():
    return written(Collection.objects.get().profile.features.all())


@pytest.fixture
def rare(algebra):
    """With the bias of a class that is a small part of a real library."""
    Profile.objects.update(bias=-3, learned_bias=-3)
    return store.edit_words(Collection.objects.get(), words())


@pytest.mark.parametrize(
    "typed", ["lattice\nmonoid", "lattice 1\r\nmonoid 1", "lattice, monoid", "lattice 2; monoid 1"]
)
def test_a_list_of_ones_own_gathers_the_documents_that_have_its_words(rare, shelf, staff_client, typed):
    shelf("one", "On a lattice.")
    shelf("two", "On a monoid.")
    reply = staff_client.post(f"/collections/{rare.pk}/words", {"words": typed}, follow=True)
    assert {"one.md", "two.md"} < set(members())
    assert "6 documents like 4 examples" in reply.text


def test_the_learned_list_gives_the_same_scores_whenever_it_is_saved(rare):
    before, learned = members(), words()
    store.edit_words(rare, "photon")
    assert members() != before
    store.edit_words(Collection.objects.get(), learned)
    assert members() == before
    assert not Feature.objects.filter(is_edited=True)


def test_learning_again_brings_back_what_was_left_out_and_keeps_what_was_typed(algebra, staff_client):
    before = members()
    staff_client.post(f"/collections/{algebra.pk}/words", {"words": "lattice 5\nkernel 0"})
    assert len(members()) == 4
    staff_client.post(f"/collections/{algebra.pk}/examples")
    assert set(members()) == set(before)
    assert {"lattice 5", "kernel 0"} < set(words().splitlines())


def test_a_page_that_is_out_of_date_drops_only_the_examples_that_it_names(algebra, shelf, staff_client):
    first, *rest = algebra.examples.values_list("pk", flat=True)
    later = shelf("later", "A coset.")
    store.collect("Algebra", [first, *rest, later])
    staff_client.post(f"/collections/{algebra.pk}/examples", {"dropped": [first]})
    assert set(algebra.examples.values_list("pk", flat=True)) == {*rest, later}


def test_an_upgrade_keeps_single_struck_words_and_frees_those_of_a_replaced_list(db):
    for bias, weights in ((-1, [2, 1, 0]), (-2, [2, 0, 0])):
        profile = Profile.objects.create(bias=bias)
        for text, weight in zip("abc", weights, strict=True):
            profile.features.create(text=text, tokens=text, weight=weight, is_edited=not weight)
    migration = import_module("search.collections.migrations.0003_learned_weights")
    migration.note_what_was_learned(apps, SimpleNamespace(connection=connection))
    lists = {each.learned_bias: written(each.features.all()) for each in Profile.objects.all()}
    assert lists == {-1: "a 2\nb 1\nc 0\n", -2: "a 2\n"}
    assert set(Feature.objects.values_list("weight", "learned_weight")) == {(2, 2), (1, 1), (0, 0)}
