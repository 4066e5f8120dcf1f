"""Keep stored labels in step with this release."""

from operator import attrgetter

from django.db import transaction

from extraction import READER_VERSION
from search.labels.history import lock_labels
from search.labels.models import Change, Label
from search.language.terms import Term


def refresh_keys() -> None:
    """A new normal form comes with a new reader version. Term keys have no version, and are cheap to check."""
    terms = [term for term, key in Label.objects.values_list("term", "term_key").distinct() if Term(term).key != key]
    outdated = Label.objects.exclude(reader_version=READER_VERSION) | Label.objects.filter(term__in=terms)
    if outdated.exists():
        with transaction.atomic():
            lock_labels()
            _rekey(list(outdated.order_by("labelled_at")))


def _rekey(labels: list[Label]) -> None:
    """Oldest first. Where two labels turn out to be of one formula, the older fills what the newer leaves empty."""
    for label in labels:  # all make way first: one's new key may be another's old one
        Label.objects.filter(pk=label.pk).delete()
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
    for change in list(Change.objects.all()):  # those of removed labels too, lest an old export bring them back
        fields = change.after or change.before or {}
        subject = Label(term=fields["term"], tex=fields["tex"], image_url=fields["image_url"])
        subject.derive_keys()
        if (subject.term_key, subject.formula_key) != (change.term_key, change.formula_key):
            Change.objects.filter(pk=change.pk).update(term_key=subject.term_key, formula_key=subject.formula_key)
