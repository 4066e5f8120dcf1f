from typing import Any

from django.db import migrations, models


def mark_the_open_web(apps: Any, schema_editor: Any) -> None:
    documents = apps.get_model("library", "Document").objects.using(schema_editor.connection.alias)
    documents.filter(is_public=True, url__iregex="^https?://").update(is_from_open_web=True)


class Migration(migrations.Migration):
    dependencies = [("library", "0004_visibility")]

    operations = [
        migrations.AddField("document", "is_switched", models.BooleanField(default=False)),
        migrations.AddField("document", "is_from_open_web", models.BooleanField(default=False)),
        migrations.RunPython(mark_the_open_web, migrations.RunPython.noop),
    ]
