from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("cases", "0004_backups"),
        ("permits", "0003_index_cards"),
    ]

    operations = [
        migrations.RemoveIndex(
            model_name="practice",
            name="permits_pra_state_91d7a6_idx",
        ),
        migrations.AddIndex(
            model_name="permit",
            index=models.Index(fields=["case", "state"], name="permits_per_case_id_77d81e_idx"),
        ),
        migrations.AddIndex(
            model_name="permit",
            index=models.Index(fields=["impervious_allowance_sq_ft"], name="permits_per_impervi_970bfd_idx"),
        ),
        migrations.AddIndex(
            model_name="practice",
            index=models.Index(fields=["state", "next_inspection_on", "id"], name="permits_pra_state_2d253e_idx"),
        ),
    ]
