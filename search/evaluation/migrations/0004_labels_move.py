from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [
        ("evaluation", "0003_change_is_import"),
    ]

    # The tables stay as they are.
    operations = [
        migrations.SeparateDatabaseAndState(
            state_operations=[
                migrations.DeleteModel(
                    name="Change",
                ),
                migrations.DeleteModel(
                    name="Label",
                ),
            ]
        )
    ]
