import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("portal", "0002_open_pages"),
    ]

    operations = [
        migrations.AddField(
            model_name="sentform",
            name="sent_at",
            field=models.DateTimeField(default=django.utils.timezone.now),
        ),
    ]
