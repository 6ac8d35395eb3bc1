from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("cases", "0003_index_cards"),
        ("permits", "0002_open_work"),
    ]

    operations = [
        migrations.AlterField(
            model_name="assuranceentry",
            name="happened_on",
            field=models.DateField(db_index=True),
        ),
        migrations.AddIndex(
            model_name="permit",
            index=models.Index(fields=["issued_on", "id"], name="permits_per_issued__d338b0_idx"),
        ),
        migrations.AddIndex(
            model_name="permit",
            index=models.Index(fields=["expires_on", "id"], name="permits_per_expires_ca33e7_idx"),
        ),
    ]
