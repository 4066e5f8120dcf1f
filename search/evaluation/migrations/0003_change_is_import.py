from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("evaluation", "0002_term_keys")]
    operations = [migrations.AddField("change", "is_import", models.BooleanField(default=False))]
