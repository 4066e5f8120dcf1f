"""Make a library larger by having the database copy its rows, which is far quicker than reading documents again.

    TERMULA_HOME=FOLDER python benchmarks/copies.py 10

A copy states the same formulas as its original, so the index of distinct formulas does not grow.
"""

import os
import sys
import zlib


def copy_documents(copy: int, last_id: int) -> None:
    """Copy number `copy` of the documents and conversions up to `last_id`. The originals' bytes are left out."""
    from django.db import connection, transaction

    # The tag goes first: samples are drawn in the order of hashes, and would otherwise hold a few texts many times.
    tag, shift = f"'{copy}-' || {{}}", f"{{}} + {copy * last_id}"
    changes = {"sha256": tag, "original_id": tag, "url": tag, "id": shift, "rowid": shift}
    changes |= {"conversion_id": shift, "document_id": shift, "conversion": shift}
    sources = {
        "library_original": f"sha256 IN (SELECT original_id FROM library_conversion WHERE id <= {last_id})",
        "library_conversion": f"id <= {last_id}",
        "library_document": f"id <= {last_id}",
        "library_index": f"rowid <= {last_id}",
        "library_formula": f"conversion_id <= {last_id}",
        "classification_verdict": f"document_id <= {last_id}",
    }
    if connection.vendor == "sqlite":
        sources["library_tokens"] = f"id <= {last_id}"
    with transaction.atomic(), connection.cursor() as cursor:
        for table, condition in sources.items():
            cursor.execute(f"SELECT * FROM {table} LIMIT 0")
            columns = {column[0] for column in cursor.description} | ({"rowid"} if table == "library_index" else set())
            if table in ("library_formula", "classification_verdict"):
                columns.discard("id")
            names = ", ".join(f'"{column}"' for column in columns)
            values = ", ".join(
                "%s" if column == "compressed" else changes.get(column, "{}").format(f'"{column}"')
                for column in columns
            )
            statement = f"INSERT INTO {table} ({names}) SELECT {values} FROM {table} WHERE {condition}"
            cursor.execute(statement, [zlib.compress(b"")] if "compressed" in columns else [])


def main() -> None:
    import django

    os.environ["DJANGO_SETTINGS_MODULE"] = "search.settings"
    django.setup()
    from search.library.models import Conversion, Document, Formula

    last_id = max(model.objects.latest("pk").pk for model in (Conversion, Document))
    for copy in range(1, int(sys.argv[1])):
        copy_documents(copy, last_id)
    print(f"{Document.objects.count():,} documents, {Formula.objects.count():,} formulas")


if __name__ == "__main__":
    main()
