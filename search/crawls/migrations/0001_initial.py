import django.db.models.deletion
from django.db import migrations, models

import search.runtime.database


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("library", "0003_formula_index"),
        ("operations", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Crawl",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("start", models.TextField()),
                ("label", models.TextField(blank=True)),
                ("depth", models.PositiveIntegerField(default=0)),
                ("limit", models.PositiveIntegerField(default=0)),
                ("is_with_workers", models.BooleanField(default=False)),
                ("ending", models.TextField(blank=True)),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("start", "label"), name="one_crawl_a_start_and_label")],
            },
        ),
        migrations.CreateModel(
            name="MessageKey",
            fields=[
                ("digest", models.CharField(max_length=64, primary_key=True, serialize=False)),
                (
                    "document",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="message_keys", to="library.document"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Page",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("url", models.TextField()),
                ("is_sitemap", models.BooleanField(default=False)),
                ("depth", models.PositiveIntegerField()),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("queued", "Queued"),
                            ("stored", "Stored"),
                            ("passed", "Passed"),
                            ("failed", "Failed"),
                        ],
                        default="queued",
                        max_length=8,
                    ),
                ),
                ("sha256", models.CharField(blank=True, max_length=64)),
                ("links", search.runtime.database.OrderedJSONField(default=dict)),
                ("error", models.TextField(blank=True)),
                (
                    "claimed_by",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.SET_NULL, related_name="+", to="operations.pulse"
                    ),
                ),
                (
                    "crawl",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="pages", to="crawling.crawl"
                    ),
                ),
                (
                    "document",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="crawled_as",
                        to="library.document",
                    ),
                ),
            ],
            options={
                "indexes": [
                    models.Index(fields=["crawl", "state", "is_sitemap"], name="crawling_pa_crawl_i_7c7c19_idx"),
                    models.Index(fields=["crawl", "sha256"], name="crawling_pa_crawl_i_2c07e5_idx"),
                ],
                "constraints": [models.UniqueConstraint(fields=("crawl", "url"), name="one_page_an_address")],
            },
        ),
    ]
