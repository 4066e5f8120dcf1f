import django.db.models.deletion
from django.db import migrations, models

import search.operations.fields


class Migration(migrations.Migration):
    dependencies = [
        ("crawling", "0001_initial"),
        ("operations", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="crawl",
            name="depth",
            field=models.PositiveIntegerField(default=0),
        ),
        migrations.AddField(
            model_name="crawl",
            name="ending",
            field=models.TextField(blank=True),
        ),
        migrations.AddField(
            model_name="crawl",
            name="is_with_workers",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="crawl",
            name="limit",
            field=models.PositiveIntegerField(default=0),
        ),
        migrations.AddField(
            model_name="page",
            name="claimed_by",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.SET_NULL, related_name="+", to="operations.pulse"
            ),
        ),
        migrations.AddField(
            model_name="page",
            name="error",
            field=models.TextField(blank=True),
        ),
        migrations.AlterField(
            model_name="page",
            name="links",
            field=search.operations.fields.OrderedJSONField(default=dict),
        ),
    ]
