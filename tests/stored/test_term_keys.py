"""What was filed under keys with no spaces or signs goes to its own term."""

from importlib import import_module
from types import SimpleNamespace

import pytest
from django.db import connection
from django.db.migrations.loader import MigrationLoader

from search.evaluation.folds import was_trained_on
from search.labels.history import remove, undo
from search.labels.models import Change, Label
from search.labels.terms import own_labels
from search.language.terms import Term
from search.ranking.model_set import shipped_models
from search.searches.models import Search
from search.searches.reuse import begin_search
from tests.labelling import label


@pytest.mark.django_db
def test_labels_their_history_and_searches_part_by_their_own_terms():
    terms = [Term("a symmetric matrix"), Term("asymmetric matrix")]
    label((terms[0].text, "A = A^T", 2), (terms[1].text, r"A \ne A^T", 2), (terms[1].text, "A = B", 0))
    remove(Label.objects.get(grade=0), "ada")
    searches = [begin_search(term)[0] for term in terms]
    for model in (Label, Change, Search):
        model.objects.update(term_key="asymmetricmatrix")

    for app in ("evaluation", "searches"):
        apps = MigrationLoader(connection).project_state((app, "0002_term_keys")).apps
        import_module(f"search.{app}.migrations.0002_term_keys").rekey(apps, SimpleNamespace(connection=connection))

    assert [begin_search(term)[0] for term in terms] == searches
    undo(Change.objects.latest("pk").pk, "ada")
    assert [[each.tex for each in own_labels(term)] for term in terms] == [["A = A^T"], [r"A \ne A^T", "A = B"]]
    assert [Change.objects.filter(term_key=term.key).count() for term in terms] == [1, 3]


@pytest.mark.parametrize("term", ["Kinetic energy", "back-propagation", "L'Hôpital's rule", "F1 score", "t 分布"])
def test_the_shipped_models_still_know_their_terms(term):
    assert was_trained_on(shipped_models(), Term(term).key)
