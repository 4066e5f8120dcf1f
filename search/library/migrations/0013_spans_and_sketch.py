"""What each search worked out of a conversion anew is stored with it."""

import json
from typing import Any

from django.db import connection, migrations, models

from extraction import Box, Document, Heading, Span
from search.formulas.readings import sketch_of
from search.formulas.spans import Spans
from search.formulas.table import FormulaTable
from search.language.folding import has_cjk
from search.library.databases.packing import PackedBytes
from search.runtime.database import select

BYTES = "bytea NOT NULL DEFAULT ''" if connection.vendor == "postgresql" else "blob NOT NULL DEFAULT x''"
UPDATE = "UPDATE library_conversion SET outline = %s, spans = %s, sketch = %s, is_japanese = %s WHERE id = %s"


def fill(apps: Any, editor: Any) -> None:
    model = apps.get_model("library", "Conversion")
    for pk in list(model.objects.values_list("pk", flat=True)):
        [row] = select(model, ("outline", "formula_rows", "text"), id=[pk])
        outline, text, kinds = row["outline"], row["text"], {"headings": Heading, "boxes": Box, "emphases": Span}
        objects: Any = {name: [kind(*each) for each in outline.pop(name)] for name, kind in kinds.items()}
        spans = PackedBytes().get_db_prep_save(
            Spans.of(Document("text", "", "", (), **objects)).dump(), editor.connection
        )
        sketch = sketch_of(text, FormulaTable.parse(bytes(row["formula_rows"]), "").rows)
        with editor.connection.cursor() as cursor:
            cursor.execute(UPDATE, (json.dumps(outline), spans, sketch.hashes.tobytes(), has_cjk(text), pk))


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
