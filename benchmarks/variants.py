"""Fill a library with variants of its own documents, until it holds so many times as many distinct formulas.

    TERMULA_HOME=FOLDER python benchmarks/variants.py 10

A variant has its document's prose, and its formulas in other letters. It is indexed as any document is, but its
original is left empty.
"""

import hashlib
import os
import re
import sys
from dataclasses import replace
from random import Random
from string import ascii_letters, ascii_lowercase

import django

_LETTER_OR_WORD = re.compile(r"\\(?:begin|end|text\w*|mathrm|operatorname)\s*\{[^}]*\}|\\[A-Za-z]+|([A-Za-z])")


def in_other_letters(tex: str | None, letters: dict[str, str]) -> str | None:
    return tex and _LETTER_OR_WORD.sub(lambda match: letters.get(match[1], match[0]), tex)


def add_variant(pk: int, number: int) -> None:
    from search.library.conversions import save_conversion, stored_reading
    from search.library.databases.packing import pack
    from search.library.documents import writing
    from search.library.models import Document, Original
    from search.library.segments import prepared

    row, shuffled = Document.objects.get(pk=pk), "".join(Random(number).sample(ascii_lowercase, 26))
    letters = dict(zip(ascii_letters, shuffled + shuffled.upper(), strict=True))
    document = stored_reading(row.original_id).document
    formulas = [replace(each, tex=in_other_letters(each.tex, letters)) for each in document.formulas]
    row.pk, row.url = None, f"{row.url}.{number}"
    row.original_id = hashlib.sha256(row.url.encode()).hexdigest()
    with writing():
        Original.objects.create(sha256=row.original_id, compressed=pack(b""))
        save_conversion(row.original_id, prepared(replace(document, formulas=formulas), row.title))
        row.save()


def main(times: int) -> None:
    from search.library.models import DistinctFormula, Document, Formula

    documents, wanted = list(Document.objects.values_list("pk", flat=True)), times * DistinctFormula.objects.count()
    number = 0
    while DistinctFormula.objects.count() < wanted:
        number += 1
        for pk in documents:
            add_variant(pk, number)
        counts = (model.objects.count() for model in (Document, Formula, DistinctFormula))
        print("{:,} documents state {:,} formulas, {:,} of them distinct".format(*counts), flush=True)


if __name__ == "__main__":
    os.environ["DJANGO_SETTINGS_MODULE"] = "search.settings"
    django.setup()
    main(int(sys.argv[1]))
