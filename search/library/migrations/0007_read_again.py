import re
import zlib
from typing import Any

from django.db import migrations
from django.db.models import Exists, OuterRef

PARTLY_READ = re.compile(r"Only \d+ of its pages were read")
FOLDERS = re.compile(r"(?<=another file, ).*[/\\]")


def reopen_doubtful_readings(apps: Any, schema_editor: Any) -> None:
    """A reading or a filing that was interrupted used to be marked as done. Warnings used to name folders."""
    conversions, formulas, distinct = (
        apps.get_model("library", name).objects.using(schema_editor.connection.alias)
        for name in ("Conversion", "Formula", "DistinctFormula")
    )
    for pk, warnings in list(conversions.values_list("pk", "warnings")):
        if any(map(PARTLY_READ.match, warnings)):
            conversions.filter(pk=pk).update(reader_version=0, is_filed=False)
        elif any(map(FOLDERS.search, warnings)):
            conversions.filter(pk=pk).update(warnings=[FOLDERS.sub("", warning) for warning in warnings])
    texts = conversions.filter(format__in=("markdown", "latex", "text", "notebook"))
    for pk, compressed in texts.values_list("pk", "original__compressed").iterator(chunk_size=20):
        try:
            zlib.decompress(compressed).decode()
        except UnicodeDecodeError:  # it may be UTF-8 that a stray byte has garbled
            conversions.filter(pk=pk).update(reader_version=0, is_filed=False)
    unfiled = formulas.exclude(tex="").filter(~Exists(distinct.filter(key=OuterRef("key"))))
    conversions.filter(pk__in=unfiled.values("conversion")).update(is_filed=False)


class Migration(migrations.Migration):
    dependencies = [("library", "0006_succession")]

    operations = [migrations.RunPython(reopen_doubtful_readings, migrations.RunPython.noop)]
