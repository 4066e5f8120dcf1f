import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("crawling", "0003_message_keys_move"),
        ("library", "0007_read_again"),
    ]

    # The tables stay as they are.
    operations = [
        migrations.SeparateDatabaseAndState(
            state_operations=[
                migrations.CreateModel(
                    name="MessageKey",
                    fields=[
                        ("digest", models.CharField(max_length=64, primary_key=True, serialize=False)),
                        (
                            "document",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.CASCADE,
                                related_name="message_keys",
                                to="library.document",
                            ),
                        ),
                    ],
                    options={
                        "db_table": "crawling_messagekey",
                    },
                ),
            ]
        )
    ]
