from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="CachedReply",
            fields=[
                ("key", models.CharField(max_length=64, primary_key=True, serialize=False)),
                ("body", models.BinaryField()),
                ("expires_at", models.FloatField(db_index=True)),
            ],
        ),
        migrations.CreateModel(
            name="Download",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("host", models.TextField()),
                ("counted_until", models.FloatField()),
            ],
        ),
        migrations.CreateModel(
            name="PaceState",
            fields=[
                ("name", models.TextField(primary_key=True, serialize=False)),
                ("next_call_at", models.FloatField(default=0)),
                ("busy_until", models.FloatField(default=0)),
                ("recent_calls", models.JSONField(default=list)),
                ("resting_until", models.FloatField(default=0)),
                ("rest_reason", models.TextField(default="")),
            ],
        ),
    ]
