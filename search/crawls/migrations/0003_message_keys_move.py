from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [
        ("crawling", "0002_folders_and_removal"),
    ]

    # The tables stay as they are.
    operations = [
        migrations.SeparateDatabaseAndState(
            state_operations=[
                migrations.DeleteModel(
                    name="MessageKey",
                ),
            ]
        )
    ]
