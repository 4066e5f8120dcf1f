"""What each search worked out of a conversion anew is stored with it."""

from typing import Any

from django.db import connection, migrations, models

from extraction import Box, Document, Heading, Span
from search.formulas.readings import sketch_of
from search.formulas.spans import Spans
from search.formulas.table import FormulaTable
from search.language.folding import has_cjk
from search.library.databases.packing import PackedBytes

BYTES = "bytea NOT NULL DEFAULT ''" if connection.vendor == "postgresql" else "blob NOT NULL DEFAULT x''"


def fill(apps: Any, _: Any) -> None:
    conversions = apps.get_model("library", "Conversion").objects
    for pk in list(conversions.values_list("pk", flat=True)):
        outline, rows, text = conversions.values_list("outline", "formula_rows", "text").get(pk=pk)
        kinds = {"headings": Heading, "boxes": Box, "emphases": Span}
        spans: Any = {name: [kind(*each) for each in outline.pop(name)] for name, kind in kinds.items()}
        conversions.filter(pk=pk).update(
            outline=outline,
            spans=Spans.of(Document("text", "", "", (), **spans)).dump(),
            sketch=sketch_of(text, FormulaTable.parse(bytes(rows), "").rows).hashes.tobytes(),
            is_japanese=has_cjk(text),
        )


class Migration(migrations.Migration):
    dependencies = [("library", "0012_transcription")]

    operations = [
        # Left to Django, each of these would copy SQLite's table, and lose its trigger.
        migrations.RunSQL(
            [
                "ALTER TABLE library_conversion ADD COLUMN is_japanese boolean NOT NULL DEFAULT false",
                f"ALTER TABLE library_conversion ADD COLUMN spans {BYTES}",
                f"ALTER TABLE library_conversion ADD COLUMN sketch {BYTES}",
            ],
            state_operations=[
                migrations.AddField("conversion", "is_japanese", models.BooleanField(default=False)),
                migrations.AddField("conversion", "spans", PackedBytes()),
                migrations.AddField("conversion", "sketch", models.BinaryField()),
            ],
        ),
        migrations.RunPython(fill),
    ]
