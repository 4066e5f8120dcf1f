"""Every change to a site's own label goes through here, so that it is recorded and can be undone."""

import re
from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import Any

from django.db import transaction
from django.utils import timezone

from extraction.rendering import RenderError, to_markup
from search.formulas.readings import Candidate
from search.labels.models import Change, Label
from search.labels.places import place_of
from search.labels.terms import by_key, own_labels
from search.language.terms import Term
from search.runtime.locks import lock

FIELDS = (
    *("term", "tex", "grade", "corrected_tex", "image_url"),
    *("made_by", "author", "labelled_at"),
    *("url", "page", "box", "text_before", "text_after"),
)
Terms = tuple[Term, Term]  # as typed, and as meant
_DELIMITED = re.compile(r"\$\$([^$]+)\$\$|\$([^$]+)\$|\\\[(.+)\\\]|\\\((.+)\\\)", re.DOTALL)


class LabelError(Exception):
    """A label that cannot be made or changed. The message says why."""


def lock_labels() -> None:
    """Called in a transaction, before reading what is to be changed."""
    lock("labels")


def fields_of(label: Label) -> dict[str, Any]:
    return {name: getattr(label, name) for name in FIELDS} | {"labelled_at": label.labelled_at.isoformat()}


@transaction.atomic
def store(label: Label, author: str) -> Change | None:
    """A label with neither a grade nor a correction is removed."""
    label.derive_keys()
    lock_labels()
    before = _stored(label.term_key, label.formula_key)
    is_empty = label.grade is None and not label.corrected_tex
    if is_empty and not before:
        return None
    _replace(before, None if is_empty else label)
    change = _change(label, before, None if is_empty else label, author)
    change.save()
    return change


def store_imported(replacements: Sequence[tuple[Label | None, Label]], author: str) -> None:
    """Pairs of a stored label, if any, and one with its keys derived. The caller holds the lock."""
    kept = [(old, new, new if new.grade is not None or new.corrected_tex else None) for old, new in replacements]
    Label.objects.filter(pk__in=[old.pk for old, _ in replacements if old]).delete()
    Label.objects.bulk_create(after for _, _, after in kept if after)
    Change.objects.bulk_create(_change(new, old, after, author, is_import=True) for old, new, after in kept)


def remove(label: Label, author: str) -> None:
    store(Label(term=label.term, tex=label.tex, image_url=label.image_url), author)


@transaction.atomic
def undo(change_id: int, author: str) -> Change:
    """Only a label's latest change can be undone, and only by its author. The one before it is then the latest."""
    lock_labels()
    change = Change.objects.filter(pk=change_id).first()
    if change is None or undoable(change.term_key, [change.formula_key]).get(change.formula_key) != change:
        raise LabelError("That label has been changed since. Reload the page to see it as it stands.")
    if change.author != author:
        raise LabelError(f"That change was made by {change.author}. Give your own grade instead of undoing it.")
    earlier = change.before and change.before | {"labelled_at": datetime.fromisoformat(change.before["labelled_at"])}
    _replace(_stored(change.term_key, change.formula_key), Label(**earlier) if earlier else None)
    change.undone_at, change.undone_by = timezone.now(), author
    change.save()
    return change


def undoable(term_key: str, formula_keys: Iterable[str]) -> dict[str, Change]:
    """The change that undo would take back, by formula key."""
    changes = Change.objects.filter(term_key=term_key, formula_key__in=list(formula_keys), undone_at=None)
    return {change.formula_key: change for change in changes.order_by("pk").only("formula_key", "author")}


def _change(subject: Label, before: Label | None, after: Label | None, author: str, is_import: bool = False) -> Change:
    states = {"before": before and fields_of(before), "after": after and fields_of(after)}
    return Change(
        term_key=subject.term_key, formula_key=subject.formula_key, author=author, is_import=is_import, **states
    )


def _stored(term_key: str, formula_key: str) -> Label | None:
    return Label.objects.filter(term_key=term_key, formula_key=formula_key, is_sample=False).first()


def _replace(old: Label | None, new: Label | None) -> None:
    if new:
        new.pk = old.pk if old else None
        new.save()
    elif old:
        Label.objects.filter(pk=old.pk).delete()


def bare_tex(text: str) -> str:
    """People type a formula with the delimiters that they would use in a document."""
    text = re.sub("\r\n?", "\n", text).strip()
    match = _DELIMITED.fullmatch(text)
    return match[match.lastindex or 0].strip() if match else text


def label_in_force(terms: Terms, key: str) -> Label | None:
    return next(filter(None, (by_key(own_labels(term)).get(key) for term in dict.fromkeys(terms))), None)


@transaction.atomic
def set_grade(terms: Terms, key: str, seen: Candidate | None, grade: int | None, author: str) -> Change | None:
    """A new grade goes to the term as typed. Clearing takes away the grade that is shown."""
    label = _label_of(terms, key, seen)
    if (label.grade, label.made_by) == (grade, Label.Maker.PERSON):
        return None
    if grade is not None and label.term_key != terms[0].key:
        label.pk, label.term = None, terms[0].text
    label.grade, label.made_by, label.author, label.labelled_at = grade, Label.Maker.PERSON, author, timezone.now()
    return store(label, author)


@transaction.atomic
def correct(terms: Terms, key: str, seen: Candidate | None, tex: str, author: str) -> Change | None:
    """No TeX takes the correction back. The grade stays with whoever gave it."""
    label, tex = _label_of(terms, key, seen), bare_tex(tex)
    check_drawable(tex)
    if tex == label.corrected_tex:
        return None
    label.corrected_tex = tex
    if label.grade is None:
        label.made_by, label.author, label.labelled_at = Label.Maker.PERSON, author, timezone.now()
    return store(label, author)


def check_drawable(tex: str) -> None:
    try:
        if tex:
            to_markup(tex)
    except RenderError as error:
        raise LabelError(f"That TeX cannot be drawn: {error}") from None


def _label_of(terms: Terms, key: str, seen: Candidate | None) -> Label:
    """The formula's label, or an unsaved one. A label that came with no place learns it here."""
    lock_labels()
    label = label_in_force(terms, key)
    if label is None:
        if seen is None:
            raise LabelError("That formula is no longer where it was. Reload the page.")
        tex = seen.formula.tex or ""
        label = Label(term=terms[0].text, tex=tex, image_url="" if tex else seen.formula.image_url or "")
        label.derive_keys()
    if seen and not label.url:
        for name, value in place_of(seen).items():
            setattr(label, name, value)
    return label
