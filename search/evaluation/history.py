"""Every change to a site's own label goes through here, so that it is recorded and can be undone."""

from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import Any

from django.db import transaction
from django.utils import timezone

from search.evaluation.models import Change, Label
from search.operations.locks import lock

FIELDS = (
    *("term", "tex", "grade", "corrected_tex", "image_url"),
    *("made_by", "author", "labelled_at"),
    *("url", "page", "box", "text_before", "text_after"),
)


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
