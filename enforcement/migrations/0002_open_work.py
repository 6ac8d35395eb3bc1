from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("cases", "0002_open_work"),
        ("enforcement", "0001_initial"),
        ("permits", "0002_open_work"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.AlterField(
            model_name="citation",
            name="outcome",
            field=models.CharField(
                blank=True,
                choices=[
                    ("no_contest", "No contest"),
                    ("guilty", "Found guilty"),
                    ("default", "Judgment after not appearing"),
                    ("not_guilty", "Found not guilty"),
                    ("dismissed", "Dismissed or withdrawn"),
                ],
                db_index=True,
                max_length=20,
            ),
        ),
        migrations.AddIndex(
            model_name="appeal",
            index=models.Index(
                condition=models.Q(("left_to_staff", True)), fields=["case"], name="appeals_left_to_staff"
            ),
        ),
        migrations.AddIndex(
            model_name="order",
            index=models.Index(condition=models.Q(("lifted_on", None)), fields=["violation"], name="standing_orders"),
        ),
    ]
