from itertools import islice
from typing import Any

from django.db import migrations, models

from extraction.tex.normal import normal_form
from search.library import formula_postings
from search.similarity.terms import filing


def index_stored_formulas(apps: Any, schema_editor: Any) -> None:
    formulas = apps.get_model("library", "Formula").objects.exclude(tex="")
    distinct = formulas.values("key").annotate(spelling=models.Min("tex")).values_list("key", "spelling").iterator()
    while batch := list(islice(distinct, 2000)):
        formula_postings.insert({key: filing(normal_form(tex)) for key, tex in batch})


class Migration(migrations.Migration):
    dependencies = [("library", "0002_index")]

    operations = [
        migrations.CreateModel(
            name="DistinctFormula",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("key", models.CharField(max_length=20, unique=True)),
                ("size", models.PositiveIntegerField()),
                ("normal", models.TextField()),
                ("terms", models.TextField()),
            ],
        ),
        migrations.RunSQL(formula_postings.CREATE, formula_postings.DROP),
        migrations.RunPython(index_stored_formulas, migrations.RunPython.noop),
    ]
