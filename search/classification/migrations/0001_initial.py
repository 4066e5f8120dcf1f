import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("library", "0003_formula_index"),
    ]

    operations = [
        migrations.CreateModel(
            name="Verdict",
            fields=[
                (
                    "document",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="verdict",
                        serialize=False,
                        to="library.document",
                    ),
                ),
                ("conversion", models.BigIntegerField(default=0)),
                ("edition", models.BigIntegerField(default=0)),
                ("subject", models.CharField(blank=True, max_length=32)),
                ("kind", models.CharField(blank=True, max_length=32)),
                ("corrected_subject", models.CharField(blank=True, max_length=32, null=True)),
                ("corrected_kind", models.CharField(blank=True, max_length=32, null=True)),
                ("changed_at", models.DateTimeField(auto_now=True, db_index=True)),
            ],
        ),
    ]
