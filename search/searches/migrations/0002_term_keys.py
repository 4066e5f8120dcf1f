"""Term keys now keep word boundaries and signs."""

from django.apps.registry import Apps
from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor

from search.language.terms import Term


def rekey(apps: Apps, editor: BaseDatabaseSchemaEditor) -> None:
    searches = apps.get_model("searches", "Search").objects.using(editor.connection.alias)
    rows = list(searches.only("term"))
    for search in rows:
        search.term_key = Term(search.term).key
    searches.bulk_update(rows, ["term_key"], batch_size=500)


class Migration(migrations.Migration):
    dependencies = [("searches", "0001_initial")]
    operations = [migrations.RunPython(rekey, migrations.RunPython.noop)]
