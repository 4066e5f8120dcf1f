from django.db import migrations

import search.operations.fields


class Migration(migrations.Migration):
    dependencies = [
        ("evaluation", "0001_initial"),
    ]

    operations = [
        migrations.AlterField(
            model_name="run",
            name="outcome",
            field=search.operations.fields.OrderedJSONField(default=dict),
        ),
        migrations.AlterField(
            model_name="run",
            name="summary",
            field=search.operations.fields.OrderedJSONField(default=dict),
        ),
    ]
