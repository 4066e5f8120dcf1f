from django.db import migrations, models

from search.library.databases import dialect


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
        migrations.RunSQL(dialect().CREATE_POSTINGS, dialect().DROP_POSTINGS),
    ]
