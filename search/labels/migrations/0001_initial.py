from typing import Any

import django.utils.timezone
from django.db import migrations, models


def keep_permissions(apps: Any, schema_editor: Any) -> None:
    types = apps.get_model("contenttypes", "ContentType").objects.using(schema_editor.connection.alias)
    types.filter(app_label="evaluation", model__in=("label", "change")).update(app_label="labels")


class Migration(migrations.Migration):
    dependencies = [
        ("evaluation", "0004_labels_move"),
        ("contenttypes", "0002_remove_content_type_name"),
    ]

    # The tables stay as they are.
    operations = [
        migrations.SeparateDatabaseAndState(
            state_operations=[
                migrations.CreateModel(
                    name="Change",
                    fields=[
                        (
                            "id",
                            models.BigAutoField(
                                auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                            ),
                        ),
                        ("term_key", models.TextField()),
                        ("formula_key", models.CharField(max_length=20)),
                        ("before", models.JSONField(null=True)),
                        ("after", models.JSONField(null=True)),
                        ("author", models.TextField(blank=True)),
                        ("made_at", models.DateTimeField(default=django.utils.timezone.now)),
                        ("undone_at", models.DateTimeField(null=True)),
                        ("undone_by", models.TextField(blank=True)),
                        ("is_import", models.BooleanField(default=False)),
                    ],
                    options={
                        "db_table": "evaluation_change",
                        "indexes": [
                            models.Index(fields=["term_key", "formula_key"], name="evaluation__term_ke_181ce3_idx")
                        ],
                    },
                ),
                migrations.CreateModel(
                    name="Label",
                    fields=[
                        (
                            "id",
                            models.BigAutoField(
                                auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                            ),
                        ),
                        ("term", models.TextField()),
                        ("tex", models.TextField(blank=True, verbose_name="TeX as read")),
                        (
                            "image_url",
                            models.TextField(
                                blank=True,
                                help_text="For a formula that is only an image.",
                                verbose_name="image address",
                            ),
                        ),
                        (
                            "grade",
                            models.PositiveSmallIntegerField(
                                blank=True, choices=[(2, "Right"), (1, "Related"), (0, "Wrong")], null=True
                            ),
                        ),
                        ("corrected_tex", models.TextField(blank=True, verbose_name="corrected TeX")),
                        (
                            "made_by",
                            models.CharField(
                                choices=[("person", "Person"), ("model", "Model")], default="person", max_length=8
                            ),
                        ),
                        ("author", models.TextField(blank=True)),
                        ("labelled_at", models.DateTimeField(default=django.utils.timezone.now)),
                        ("is_sample", models.BooleanField(default=False, verbose_name="sample")),
                        ("url", models.TextField(blank=True, verbose_name="document address")),
                        ("page", models.PositiveIntegerField(blank=True, null=True)),
                        ("box", models.JSONField(blank=True, null=True)),
                        ("text_before", models.TextField(blank=True)),
                        ("text_after", models.TextField(blank=True)),
                        ("term_key", models.TextField(editable=False)),
                        ("formula_key", models.CharField(editable=False, max_length=20)),
                        ("corrected_key", models.CharField(blank=True, editable=False, max_length=20)),
                        ("reader_version", models.PositiveIntegerField(editable=False)),
                    ],
                    options={
                        "db_table": "evaluation_label",
                        "constraints": [
                            models.UniqueConstraint(
                                fields=("term_key", "formula_key", "is_sample"), name="one_label_a_formula"
                            )
                        ],
                    },
                ),
            ]
        ),
        migrations.RunPython(keep_permissions, migrations.RunPython.noop),
    ]
