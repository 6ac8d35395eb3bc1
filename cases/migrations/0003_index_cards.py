import django.db.models.deletion
import django.db.models.functions.text
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("cases", "0002_open_work"),
    ]

    operations = [
        migrations.CreateModel(
            name="IndexCard",
            fields=[
                (
                    "case",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="card",
                        serialize=False,
                        to="cases.case",
                    ),
                ),
                ("words", models.TextField()),
                ("site_end", models.PositiveIntegerField()),
                ("people_end", models.PositiveIntegerField()),
                ("numbers_end", models.PositiveIntegerField()),
                ("owner", models.CharField(max_length=200, null=True)),
                ("place", models.CharField(max_length=200, null=True)),
            ],
        ),
        migrations.AddIndex(
            model_name="case",
            index=models.Index(fields=["opened_on", "id"], name="cases_case_opened__2219bc_idx"),
        ),
        migrations.AddIndex(
            model_name="case",
            index=models.Index(django.db.models.functions.text.Lower("title"), models.F("id"), name="cases_by_title"),
        ),
        migrations.AddIndex(
            model_name="indexcard",
            index=models.Index(fields=["owner", "case"], name="cases_index_owner_8a8d72_idx"),
        ),
        migrations.AddIndex(
            model_name="indexcard",
            index=models.Index(fields=["place", "case"], name="cases_index_place_f6a8c5_idx"),
        ),
    ]
