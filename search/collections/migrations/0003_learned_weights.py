from django.apps.registry import Apps
from django.db import migrations, models
from django.db.backends.base.schema import BaseDatabaseSchemaEditor
from django.db.models import F


def note_what_was_learned(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    profiles = apps.get_model("collecting", "Profile").objects.using(schema_editor.connection.alias)
    profiles.update(learned_bias=F("bias"))
    for profile in profiles.all():
        profile.features.filter(is_edited=False).update(learned_weight=F("weight"))
        # Where most words are struck, the list was replaced, and nobody judged them one by one.
        struck = profile.features.filter(weight=0)
        if 2 * struck.count() > profile.features.count():
            struck.update(is_edited=False)


class Migration(migrations.Migration):
    dependencies = [("collecting", "0002_scoring_function")]

    operations = [
        migrations.AddField("profile", "learned_bias", models.FloatField(default=0)),
        migrations.AddField("feature", "learned_weight", models.FloatField(default=0)),
        migrations.RunPython(note_what_was_learned, migrations.RunPython.noop),
    ]
