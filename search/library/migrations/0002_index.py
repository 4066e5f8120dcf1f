from django.db import migrations

from search.library.databases import dialect


class Migration(migrations.Migration):
    dependencies = [("library", "0001_initial")]

    operations = [migrations.RunSQL(dialect().CREATE_TEXT_INDEX, dialect().DROP_TEXT_INDEX)]
