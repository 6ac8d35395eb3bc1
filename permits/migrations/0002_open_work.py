import django_fsm
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("cases", "0002_open_work"),
        ("permits", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.AlterField(
            model_name="shorelandpermit",
            name="state",
            field=django_fsm.FSMField(
                choices=[("approved", "Approved, not issued yet"), ("issued", "Issued")],
                db_index=True,
                default="approved",
                max_length=50,
                protected=True,
            ),
        ),
        migrations.AddIndex(
            model_name="attorneyflag",
            index=models.Index(condition=models.Q(("cleared_on", None)), fields=["case"], name="open_attorney_flags"),
        ),
        migrations.AddIndex(
            model_name="drawnotice",
            index=models.Index(condition=models.Q(("closed_on", None)), fields=["permit"], name="open_draw_notices"),
        ),
        migrations.AddIndex(
            model_name="duty",
            index=models.Index(condition=models.Q(("done_on", None)), fields=["permit"], name="open_duties"),
        ),
        migrations.AddIndex(
            model_name="inspection",
            index=models.Index(fields=["case", "inspected_at"], name="permits_ins_case_id_7f72d0_idx"),
        ),
        migrations.AddIndex(
            model_name="modification",
            index=models.Index(
                condition=models.Q(("dropped_on", None), ("effective_on", None)),
                fields=["agreement"],
                name="open_modifications",
            ),
        ),
        migrations.AddIndex(
            model_name="practice",
            index=models.Index(fields=["state", "next_inspection_on"], name="permits_pra_state_91d7a6_idx"),
        ),
        migrations.AddIndex(
            model_name="repair",
            index=models.Index(condition=models.Q(("done_at", None)), fields=["inspection"], name="open_repairs"),
        ),
        migrations.AddIndex(
            model_name="sitenotice",
            index=models.Index(condition=models.Q(("answered_on", None)), fields=["permit"], name="open_site_notices"),
        ),
    ]
