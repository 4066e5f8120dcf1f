from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("library", "0001_initial")]

    operations = [
        migrations.RunSQL(
            # The tokens are ours and already folded, so the tokenizer need only split at spaces.
            "CREATE VIRTUAL TABLE library_index USING fts5(title, headings, body, compounds, tokenize='ascii')",
            "DROP TABLE library_index",
        ),
        migrations.RunSQL(
            [
                """CREATE TRIGGER library_unindex AFTER DELETE ON library_conversion
                BEGIN DELETE FROM library_index WHERE rowid = old.id; END"""
            ],
            "DROP TRIGGER library_unindex",
        ),
    ]
