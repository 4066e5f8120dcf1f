from typing import Any

from django.db import connection, migrations, models

from extraction import Formula
from search.library.databases import dialect
from search.ranking.formula_table import FormulaTable


def pack(apps: Any, schema_editor: Any) -> None:
    conversions = apps.get_model("library", "Conversion").objects
    for pk in list(conversions.values_list("pk", flat=True)):
        each = conversions.get(pk=pk)
        formulas = []
        for f in each.formulas.order_by("pk"):
            box = None if f.left is None else (f.left, f.top, f.right, f.bottom)
            formulas.append(
                Formula(f.tex or None, f.display, f.offset, f.number, f.page, box, f.confidence, f.image_url)
            )
        table = FormulaTable.of(formulas)
        each.formula_rows, each.formula_texts, each.text_length = table.rows.tobytes(), table.texts, len(each.text)
        each.outline["page_starts"] = []
        each.save()


class Migration(migrations.Migration):
    dependencies = [("library", "0003_formula_index")]

    operations = [
        migrations.RunSQL(
            dialect().DROP_TEXT_INDEX[:1] + dialect().DROP_POSTINGS[:1] if connection.vendor == "sqlite" else []
        ),
        migrations.AddField("conversion", "pages", models.JSONField(null=True)),
        migrations.AddField("conversion", "is_filed", models.BooleanField(default=True)),
        migrations.AddField("conversion", "text_length", models.PositiveIntegerField(default=0), False),
        migrations.AddField("conversion", "formula_rows", models.BinaryField(default=b""), False),
        migrations.AddField("conversion", "formula_texts", models.TextField(blank=True)),
        migrations.RunPython(pack),
        *(
            migrations.RemoveField("formula", name)
            for name in ("length", "offset", "page", "left", "top", "right", "bottom")
        ),
        migrations.AddIndex(
            "conversion", models.Index(models.F("id"), condition=models.Q(is_filed=False), name="library_unfiled")
        ),
        migrations.RunSQL(
            dialect().CREATE_TEXT_INDEX[1:] + dialect().CREATE_POSTINGS[3:] if connection.vendor == "sqlite" else []
        ),
    ]
