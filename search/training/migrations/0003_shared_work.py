from django.db import migrations, models

import search.operations.fields


class Migration(migrations.Migration):
    dependencies = [
        ("training", "0002_updated_at"),
    ]

    operations = [
        migrations.RemoveField(
            model_name="training",
            name="updated_at",
        ),
        migrations.AddField(
            model_name="training",
            name="is_waiting",
            field=models.BooleanField(default=True),
        ),
        migrations.AlterField(
            model_name="training",
            name="files",
            field=search.operations.fields.OrderedJSONField(default=dict),
        ),
        migrations.AlterField(
            model_name="training",
            name="report",
            field=search.operations.fields.OrderedJSONField(default=dict),
        ),
    ]
