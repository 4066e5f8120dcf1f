from django.db import migrations, models


class Migration(migrations.Migration):
    """Nothing tells whether an earlier crawl's documents were also added by hand, so none counts as brought."""

    dependencies = [("crawling", "0001_initial")]

    operations = [
        migrations.AddField("crawl", "stays_in_folder", models.BooleanField(default=False)),
        migrations.AddField("crawl", "brought", models.ManyToManyField(related_name="+", to="library.document")),
        migrations.AddField("page", "is_passing", models.BooleanField(default=False)),
    ]
