import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="Original",
            fields=[
                ("sha256", models.CharField(max_length=64, primary_key=True, serialize=False)),
                ("compressed", models.BinaryField()),
                ("name", models.TextField()),
                ("content_type", models.TextField()),
            ],
        ),
        migrations.CreateModel(
            name="Conversion",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("original", models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, to="library.original")),
                ("reader_version", models.PositiveIntegerField(db_index=True)),
                ("format", models.CharField(max_length=16)),
                ("title", models.TextField(blank=True)),
                ("page_count", models.PositiveIntegerField(null=True)),
                ("warnings", models.JSONField(default=list)),
                ("pages", models.JSONField(null=True)),
                ("is_filed", models.BooleanField(default=True)),
                ("text_length", models.PositiveIntegerField()),
                ("outline", models.JSONField(default=dict)),
                ("formula_rows", models.BinaryField()),
                ("formula_texts", models.TextField(blank=True)),
                ("text", models.TextField(blank=True)),
            ],
            options={
                "indexes": [models.Index(models.F("id"), condition=models.Q(is_filed=False), name="library_unfiled")],
            },
        ),
        migrations.CreateModel(
            name="Formula",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("key", models.CharField(db_index=True, max_length=20)),
                ("tex", models.TextField(blank=True)),
                ("display", models.BooleanField()),
                ("number", models.TextField(blank=True)),
                ("confidence", models.FloatField()),
                ("image_url", models.TextField(blank=True)),
                (
                    "conversion",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="formulas", to="library.conversion"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Document",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("url", models.TextField(unique=True)),
                ("base_url", models.TextField()),
                (
                    "origin",
                    models.CharField(
                        choices=[("web", "Web"), ("own", "Own"), ("sample", "Sample")], db_index=True, max_length=8
                    ),
                ),
                ("title", models.TextField()),
                ("credit", models.TextField(blank=True)),
                ("may_show_pages", models.BooleanField(default=True)),
                ("read_at", models.DateTimeField(db_index=True)),
                (
                    "original",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="documents", to="library.original"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Picture",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("key", models.CharField(max_length=20)),
                ("features", models.JSONField()),
                ("png", models.BinaryField()),
                (
                    "document",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="pictures", to="library.document"
                    ),
                ),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("document", "key"), name="one_picture_a_formula")],
            },
        ),
    ]
