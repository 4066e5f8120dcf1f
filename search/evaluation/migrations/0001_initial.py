import django.utils.timezone
from django.db import migrations, models

import search.runtime.database


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="Run",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(blank=True, max_length=100)),
                ("author", models.TextField(blank=True)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("queued", "Queued"),
                            ("running", "Running"),
                            ("finished", "Finished"),
                            ("failed", "Failed"),
                        ],
                        default="queued",
                        max_length=8,
                    ),
                ),
                ("plan", models.JSONField(default=dict)),
                ("terms_done", models.PositiveIntegerField(default=0)),
                ("terms_in_all", models.PositiveIntegerField(default=0)),
                ("error", models.TextField(blank=True)),
                ("summary", search.runtime.database.OrderedJSONField(default=dict)),
                ("outcome", search.runtime.database.OrderedJSONField(default=dict)),
            ],
        ),
        migrations.CreateModel(
            name="Change",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("term_key", models.TextField()),
                ("formula_key", models.CharField(max_length=20)),
                ("before", models.JSONField(null=True)),
                ("after", models.JSONField(null=True)),
                ("author", models.TextField(blank=True)),
                ("made_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("undone_at", models.DateTimeField(null=True)),
                ("undone_by", models.TextField(blank=True)),
            ],
            options={
                "indexes": [models.Index(fields=["term_key", "formula_key"], name="evaluation__term_ke_181ce3_idx")],
            },
        ),
        migrations.CreateModel(
            name="Label",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("term", models.TextField()),
                ("tex", models.TextField(blank=True, verbose_name="TeX as read")),
                (
                    "image_url",
                    models.TextField(
                        blank=True, help_text="For a formula that is only an image.", verbose_name="image address"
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
                "constraints": [
                    models.UniqueConstraint(fields=("term_key", "formula_key", "is_sample"), name="one_label_a_formula")
                ],
            },
        ),
    ]
