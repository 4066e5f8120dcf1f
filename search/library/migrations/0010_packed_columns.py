"""Long columns are packed, what was stored twice is stored once, and the text index parts letters from digits."""

import re
from typing import Any

from django.db import connection, migrations, models

from search.language.indexing import stem
from search.library.databases import dialect
from search.library.databases.packing import PackedBytes, PackedText
from search.library.segments import IndexEntry

BESIDE_A_DIGIT = re.compile(r"(?<=\d)(?=\D)|(?<=\D)(?=\d)")
WITH_A_DIGIT = re.compile(r"(?<![^ ])(?=[^\d ]*+\d)(?=\d*+[^\d ])[^ ]+")
COLUMNS = "rowid, title, headings, body, compounds"
COUNT = "formula_count = length(formula_rows) / 82"  # the bytes of a row


def parted(tokens: str) -> str:
    return WITH_A_DIGIT.sub(lambda found: " ".join(map(stem, BESIDE_A_DIGIT.split(found[0]))), " ".join(tokens.split()))


def pack_on_sqlite(_: Any, editor: Any) -> None:
    packing = ", ".join(f"{column} = packed({column})" for column in ("formula_rows", "formula_texts", "text"))
    for statement in (
        f"UPDATE library_conversion SET {COUNT}, {packing}",
        "DROP TRIGGER library_unindex",
        "ALTER TABLE library_index RENAME TO library_old_index",
        "DROP VIEW IF EXISTS library_unpacked_tokens",  # a new database has these already
        "DROP TABLE IF EXISTS library_tokens",
        *dialect().CREATE_TEXT_INDEX,
        "DROP TRIGGER library_post",
        "DROP TRIGGER library_unpost",
        *dialect().CREATE_POSTINGS[1:3],
    ):
        editor.execute(statement)
    with editor.connection.cursor() as cursor:
        for conversion, *columns in cursor.execute(f"SELECT {COLUMNS} FROM library_old_index"):
            dialect().index_text(conversion, IndexEntry(*map(parted, columns)))
    editor.execute("DROP TABLE library_old_index")


def index_again_on_postgresql(_: Any, editor: Any) -> None:
    with editor.connection.cursor() as cursor:
        cursor.execute(f"UPDATE library_conversion SET {COUNT}")
        cursor.execute(r"SELECT rowid FROM library_index WHERE concat(title, headings, body) ~ '\d[^\d ]|[^\d ]\d'")
        for row in cursor.fetchall():
            cursor.execute(f"DELETE FROM library_index WHERE rowid = %s RETURNING {COLUMNS}", row)
            conversion, *columns = cursor.fetchone()
            dialect().index_text(conversion, IndexEntry(*map(parted, columns)))


def part_the_words_of_collections(apps: Any, _: Any) -> None:
    features = apps.get_model("collecting", "Feature").objects
    for pk, tokens in list(features.filter(tokens__regex="[0-9]").values_list("pk", "tokens")):
        features.filter(pk=pk).update(tokens=parted(tokens))


class Migration(migrations.Migration):
    dependencies = [("library", "0009_added_by_hand"), ("collecting", "0003_learned_weights")]

    operations = [
        # Left to Django, each of these would copy SQLite's largest tables, and lose their triggers.
        migrations.RunSQL(
            [
                "ALTER TABLE library_conversion ADD COLUMN formula_count integer NOT NULL DEFAULT 0",
                "UPDATE library_formula SET image_url = '' WHERE tex <> '' AND image_url <> ''",
                "SET CONSTRAINTS ALL IMMEDIATE" if connection.vendor == "postgresql" else "",
                "ALTER TABLE library_formula DROP COLUMN tex",
            ],
            state_operations=[
                migrations.AddField("conversion", "formula_count", models.IntegerField(default=0)),
                migrations.AlterField("conversion", "formula_rows", PackedBytes()),
                migrations.AlterField("conversion", "formula_texts", PackedText(blank=True)),
                migrations.AlterField("conversion", "text", PackedText(blank=True)),
                migrations.RemoveField("formula", "tex"),
            ],
        ),
        migrations.RunPython(index_again_on_postgresql if connection.vendor == "postgresql" else pack_on_sqlite),
        migrations.RunPython(part_the_words_of_collections),
    ]
