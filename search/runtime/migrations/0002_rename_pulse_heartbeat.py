from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [
        ("crawling", "0003_message_keys_move"),
        ("operations", "0001_initial"),
    ]

    operations = [
        migrations.RenameModel(
            old_name="Pulse",
            new_name="Heartbeat",
        ),
    ]
