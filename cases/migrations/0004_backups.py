from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("cases", "0003_index_cards"),
    ]

    operations = [
        migrations.AddField(
            model_name="office",
            name="backed_up_at",
            field=models.DateTimeField(null=True),
        ),
        migrations.AddField(
            model_name="office",
            name="backup_problem",
            field=models.TextField(blank=True),
        ),
        migrations.AddField(
            model_name="office",
            name="held_since",
            field=models.DateTimeField(null=True),
        ),
    ]
