from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("reviews", "0004_people_on_the_case")]
    operations = [migrations.AddField("application", "no_contribution_on", models.DateField(null=True))]
