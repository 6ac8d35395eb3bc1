from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("office", "0009_imports_are_finished")]

    operations = [migrations.AddField("storedstanding", "is_suspected", models.BooleanField(default=False))]
