"""What a member of staff can say of a formula."""

import re

from django.db import transaction
from django.utils import timezone

from extraction.rendering import RenderError, to_markup
from search.evaluation import history
from search.evaluation.history import LabelError
from search.evaluation.labels import by_key, own_labels
from search.evaluation.models import Change, Label
from search.evaluation.places import place_of
from search.language.terms import Term
from search.ranking.evidence import Candidate

Terms = tuple[Term, Term]  # as typed, and as meant

_DELIMITED = re.compile(r"\$\$([^$]+)\$\$|\$([^$]+)\$|\\\[(.+)\\\]|\\\((.+)\\\)", re.DOTALL)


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
    return history.store(label, author)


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
    return history.store(label, author)


def check_drawable(tex: str) -> None:
    try:
        if tex:
            to_markup(tex)
    except RenderError as error:
        raise LabelError(f"That TeX cannot be drawn: {error}") from None


def _label_of(terms: Terms, key: str, seen: Candidate | None) -> Label:
    """The formula's label, or an unsaved one. A label that came with no place learns it here."""
    history.lock_labels()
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
