"""Keep stored labels in step with this release: its keys and its samples."""

from operator import attrgetter

from django.db import transaction

from extraction import READER_VERSION
from search.evaluation.history import lock_labels
from search.evaluation.label_files import read_rows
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
    """Oldest first. Where two labels turn out to be of one formula, the older fills what the newer leaves empty."""
    for label in labels:  # all make way first: one's new key may be another's old one
        Label.objects.filter(pk=label.pk).delete()
    old_term_keys = {label.term_key for label in labels}
    for label in labels:
        label.derive_keys()
        twins = Label.objects.filter(term_key=label.term_key, formula_key=label.formula_key, is_sample=label.is_sample)
        *older, newest = sorted([*twins, label], key=attrgetter("labelled_at"))
        twins.delete()
        for other in older:
            newest.corrected_tex = newest.corrected_tex or other.corrected_tex
            if newest.grade is None:
                newest.grade, newest.made_by, newest.author = other.grade, other.made_by, other.author
        newest.save()
    for pk, term, key in Search.objects.values_list("pk", "term", "term_key"):
        if key in old_term_keys and Term(term).key != key:
            Search.objects.filter(pk=pk).update(term_key=Term(term).key)
    for change in list(Change.objects.all()):  # those of removed labels too, lest an old export bring them back
        fields = change.after or change.before or {}
        subject = Label(term=fields["term"], tex=fields["tex"], image_url=fields["image_url"])
        subject.derive_keys()
        if (subject.term_key, subject.formula_key) != (change.term_key, change.formula_key):
            Change.objects.filter(pk=change.pk).update(term_key=subject.term_key, formula_key=subject.formula_key)
