from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("library", "0008_messagekey")]
    operations = [migrations.AddField("document", "is_added_by_hand", models.BooleanField(default=False))]
