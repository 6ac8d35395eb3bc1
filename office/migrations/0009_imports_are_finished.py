from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("office", "0008_backup_state")]

    operations = [
        migrations.AddField(model_name="importrun", name="chosen", field=models.JSONField(default=dict)),
        migrations.AddField(model_name="importrun", name="leased_until", field=models.DateTimeField(null=True)),
    ]
