from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("library", "0013_spans_and_sketch"),
    ]

    operations = [
        migrations.AddIndex(
            model_name="document",
            index=models.Index(fields=["is_public", "is_gone", "id"], name="library_visibility"),
        ),
    ]
