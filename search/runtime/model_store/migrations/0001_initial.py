import django.utils.timezone
from django.db import migrations, models

import search.runtime.database


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="Training",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("is_waiting", models.BooleanField(default=True)),
                ("started_by", models.TextField(blank=True)),
                (
                    "state",
                    models.CharField(
                        choices=[("running", "Running"), ("finished", "Finished"), ("failed", "Failed")],
                        default="running",
                        max_length=8,
                    ),
                ),
                ("message", models.TextField(blank=True)),
                ("is_active", models.BooleanField(default=False)),
                ("report", search.runtime.database.OrderedJSONField(default=dict)),
                ("files", search.runtime.database.OrderedJSONField(default=dict)),
            ],
        ),
    ]
