"""Keep stored labels in step with this release: its keys and its samples."""

from django.db import transaction

from extraction import READER_VERSION
from search.evaluation.history import lock_labels
from search.evaluation.importing import read_rows
from search.evaluation.models import Change, Label
from search.language.terms import Term
from search.library.samples import FOLDER
from search.searches.models import Search


def refresh_keys() -> None:
    """A new normal form comes with a new reader version. Term keys have no version, and are cheap to check."""
    terms = [term for term, key in Label.objects.values_list("term", "term_key").distinct() if Term(term).key != key]
    outdated = Label.objects.exclude(reader_version=READER_VERSION) | Label.objects.filter(term__in=terms)
    if outdated.exists():
        with transaction.atomic():
            lock_labels()
            _rekey(list(outdated.order_by("labelled_at")))


def install_sample_labels() -> None:
    wanted = {}
    for row in read_rows((FOLDER / "labels.jsonl").read_bytes(), notes=[]):
        label = Label(**row.fields, made_by=Label.Maker.MODEL, is_sample=True)
        label.derive_keys()
        wanted[label.term_key, label.formula_key, label.grade] = label
    samples = Label.objects.filter(is_sample=True)
    if set(samples.values_list("term_key", "formula_key", "grade")) != wanted.keys():
        with transaction.atomic():
            samples.delete()
            Label.objects.bulk_create(wanted.values(), ignore_conflicts=True)


def remove_sample_labels() -> None:
    if (samples := Label.objects.filter(is_sample=True)).exists():
        samples.delete()


def _rekey(labels: list[Label]) -> None:
    """Where two labels turn out to be of one formula the newer stays, and the older remains in the history."""
    history = {
        label.pk: list(
            Change.objects.filter(term_key=label.term_key, formula_key=label.formula_key).values_list("pk", flat=True)
        )
        for label in labels
        if not label.is_sample
    }
    for label in labels:  # all make way first: one's new key may be another's old one
        Label.objects.filter(pk=label.pk).delete()
    for label in labels:
        old_term_key = label.term_key
        label.derive_keys()
        keys = {"term_key": label.term_key, "formula_key": label.formula_key}
        if old_term_key != label.term_key:
            for pk, term in Search.objects.filter(term_key=old_term_key).values_list("pk", "term"):
                Search.objects.filter(pk=pk).update(term_key=Term(term).key)
        Change.objects.filter(pk__in=history.get(label.pk, [])).update(**keys)
        twins = Label.objects.filter(**keys, is_sample=label.is_sample)
        if not twins.filter(labelled_at__gt=label.labelled_at).exists():
            twins.delete()
            label.save()
