from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("sources", "0001_initial")]

    operations = [
        migrations.CreateModel(
            name="Contact",
            fields=[
                ("id", models.IntegerField(primary_key=True, serialize=False)),
                ("address", models.TextField()),
            ],
        ),
        # Where the cached replies came from was not recorded, so they are asked for again.
        migrations.DeleteModel(name="CachedReply"),
        migrations.CreateModel(
            name="CachedReply",
            fields=[
                ("key", models.CharField(max_length=64, primary_key=True, serialize=False)),
                ("body", models.BinaryField()),
                ("is_from_open_web", models.BooleanField(default=False)),
                ("expires_at", models.FloatField(db_index=True)),
            ],
        ),
    ]
