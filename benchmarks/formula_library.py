"""A scratch library of bare formulas, for the benchmarks of formula search."""

import hashlib
import os
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import islice

_A_DOCUMENT = 500


@contextmanager
def scratch_library() -> Iterator[None]:
    """Set Django up on an empty data folder. Whatever needs models is imported after this."""
    import django

    with tempfile.TemporaryDirectory() as home:
        os.environ.update(TERMULA_HOME=home, TERMULA_SOURCES="library", DJANGO_SETTINGS_MODULE="search.settings")
        os.environ.pop("DATABASE_URL", None)
        django.setup()
        from search.site.setup import migrate

        migrate()
        yield


def store(formulas: Sequence[str]) -> list[str]:
    """Store the formulas as the product stores what a reader has read. Returns their keys."""
    from django.db import transaction
    from django.utils import timezone

    from extraction import FORMULA_MARK, Document, Formula
    from search.formulas.keys import formula_key
    from search.library import conversions, models
    from search.library.segments import prepared

    keys: list[str] = []
    remaining = iter(formulas)
    while batch := list(islice(remaining, _A_DOCUMENT)):
        displays = tuple(Formula(tex, True, offset) for offset, tex in enumerate(batch))
        ready = prepared(Document("html", "Formulas", FORMULA_MARK * len(batch), displays), "formulas")
        sha256 = hashlib.sha256(repr(batch).encode()).hexdigest()
        with transaction.atomic():
            models.Original.objects.create(pk=sha256, compressed=b"", name="formulas")
            conversions.save_conversion(sha256, ready)
            models.Document.objects.create(url=sha256, original_id=sha256, origin="own", read_at=timezone.now())
        keys += map(formula_key, batch)
    return keys
