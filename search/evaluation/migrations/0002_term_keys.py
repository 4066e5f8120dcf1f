"""Term keys now keep word boundaries and signs. They only tell more terms apart, so no two labels meet."""

from functools import cache

from django.apps.registry import Apps
from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor

from search.language.terms import Term


def rekey(apps: Apps, editor: BaseDatabaseSchemaEditor) -> None:
    key_of = cache(lambda text: Term(text).key)
    labels, changes = (
        apps.get_model("evaluation", name).objects.using(editor.connection.alias) for name in ("Label", "Change")
    )
    for pk, term in list(labels.values_list("pk", "term")):
        labels.filter(pk=pk).update(term_key=key_of(term))
    for pk, before, after in list(changes.values_list("pk", "before", "after")):
        changes.filter(pk=pk).update(term_key=key_of((after or before)["term"]))


class Migration(migrations.Migration):
    dependencies = [("evaluation", "0001_initial")]
    operations = [migrations.RunPython(rekey, migrations.RunPython.noop)]
