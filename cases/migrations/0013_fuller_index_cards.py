from django.db import migrations, models


class Migration(migrations.Migration):
    """The cards themselves are rewritten once every app's tables are up to date."""

    dependencies = [("cases", "0012_mail_stop")]

    operations = [
        migrations.AddField("indexcard", "details_end", models.PositiveIntegerField(default=0)),
        migrations.AddField("indexcard", "names", models.TextField(default="")),
        migrations.AddField("indexcard", "edition", models.PositiveSmallIntegerField(default=0)),
    ]
