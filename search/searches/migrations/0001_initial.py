import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="Search",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("term", models.TextField()),
                ("term_key", models.TextField()),
                ("sources", models.TextField()),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("queued", "Queued"),
                            ("running", "Running"),
                            ("answered", "Answered"),
                            ("finished", "Finished"),
                        ],
                        default="queued",
                        max_length=8,
                    ),
                ),
                ("is_refresh", models.BooleanField(default=False)),
                ("is_thorough", models.BooleanField(default=False)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("expires_at", models.DateTimeField()),
            ],
            options={
                "indexes": [
                    models.Index(fields=["term_key", "sources"], name="searches_se_term_ke_37a45f_idx"),
                    models.Index(fields=["state"], name="searches_se_state_381199_idx"),
                ],
            },
        ),
        migrations.CreateModel(
            name="StoredListing",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("source", models.CharField(max_length=32)),
                ("content", models.JSONField()),
                (
                    "search",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="listings", to="searches.search"
                    ),
                ),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("search", "source"), name="one_listing_a_source")],
            },
        ),
    ]
