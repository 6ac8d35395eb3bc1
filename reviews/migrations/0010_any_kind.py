from django.db import migrations, models

import reviews.kinds


class Migration(migrations.Migration):
    dependencies = [("reviews", "0009_signed_in_person")]

    operations = [
        migrations.AlterField("application", "kind", models.CharField(choices=reviews.kinds.choices, max_length=30)),
        migrations.RemoveConstraint("application", "only_a_legal_clock_lapses"),
        migrations.AddConstraint(
            "application",
            models.CheckConstraint(
                condition=~models.Q(state__in=["deemed_approved", "lapsed"])
                | ~models.Q(kind__in=["shoreland", "amendment", "plan_change", "transfer", "partial_release"]),
                name="only_a_legal_clock_lapses",
            ),
        ),
    ]
