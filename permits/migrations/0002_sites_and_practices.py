import django.db.models.deletion
import django_fsm
from django.conf import settings
from django.db import migrations, models

from cases.migrating import AddConstraints


class Migration(migrations.Migration):
    dependencies = [
        ("cases", "0001_initial"),
        ("permits", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]
    operations = [
        migrations.CreateModel(
            name="Excuse",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("due_on", models.DateField()),
                ("after_rain", models.BooleanField()),
                ("reason", models.TextField()),
                ("excused_on", models.DateField()),
                (
                    "actor",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to=settings.AUTH_USER_MODEL
                    ),
                ),
                (
                    "case",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="excuses", to="cases.case"
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
                "constraints": [
                    models.UniqueConstraint(fields=("case", "due_on", "after_rain"), name="one_excuse_for_a_miss")
                ],
            },
        ),
        migrations.AddField(model_name="releasefinding", name="all_surfaced", field=models.BooleanField(default=False)),
        migrations.AlterField(
            model_name="practice",
            name="state",
            field=django_fsm.FSMField(
                choices=[("planned", "Not handed over yet"), ("in_service", "In service"), ("removed", "Removed")],
                db_index=True,
                default="planned",
                max_length=20,
                protected=True,
            ),
        ),
        AddConstraints(
            "agreement",
            [
                models.CheckConstraint(
                    condition=models.Q(
                        models.Q(("approved_on__isnull", False), ("state__in", ["approved", "recorded"])),
                        models.Q(
                            ("approved_on", None), ("state__in", ["draft", "submitted", "changes_needed", "withdrawn"])
                        ),
                        _connector="OR",
                    ),
                    name="agreement_approved_on_a_day",
                )
            ],
        ),
        AddConstraints(
            "duty",
            [
                models.CheckConstraint(
                    condition=models.Q(("done_on", None), ("done_on__gte", models.F("began_on")), _connector="OR"),
                    name="duty_done_after_it_began",
                )
            ],
        ),
        AddConstraints(
            "modification",
            [
                models.CheckConstraint(
                    condition=models.Q(("effective_on", None), ("dropped_on", None), _connector="OR"),
                    name="modification_ends_one_way",
                )
            ],
        ),
        AddConstraints(
            "permit",
            [
                models.CheckConstraint(
                    condition=models.Q(
                        ("issued_on", None),
                        ("state__in", ["active", "expired", "revoked", "terminated"]),
                        _negated=True,
                    ),
                    name="permit_in_force_was_issued",
                ),
                models.CheckConstraint(
                    condition=models.Q(
                        models.Q(("state__in", ["approved", "active", "expired", "revoked"]), _negated=True),
                        ("ended_on", None),
                        _connector="OR",
                    ),
                    name="open_permit_has_no_end",
                ),
            ],
        ),
        AddConstraints(
            "practice",
            [
                models.CheckConstraint(
                    condition=models.Q(
                        models.Q(("next_inspection_on__isnull", False), ("state", "in_service")),
                        models.Q(("next_inspection_on", None), ("state__in", ["planned", "removed"])),
                        _connector="OR",
                    ),
                    name="only_practices_in_service_are_inspected",
                )
            ],
        ),
        AddConstraints(
            "rainfall", [models.CheckConstraint(condition=models.Q(("inches__gte", 0)), name="rain_is_not_negative")]
        ),
        AddConstraints(
            "shorelandpermit",
            [
                models.CheckConstraint(
                    condition=models.Q(("issued_on", None), ("state", "issued"), _negated=True),
                    name="shoreland_permit_issued_on_a_day",
                )
            ],
        ),
        AddConstraints(
            "specialcharge",
            [models.CheckConstraint(condition=models.Q(("cents__gt", 0)), name="special_charge_is_above_zero")],
        ),
        AddConstraints(
            "villagework",
            [models.CheckConstraint(condition=models.Q(("cents__gte", 0)), name="upkeep_cost_is_not_negative")],
        ),
        AddConstraints(
            "work",
            [
                models.CheckConstraint(
                    condition=models.Q(
                        ("stabilized_on", None), ("stabilized_on__gte", models.F("start_on")), _connector="OR"
                    ),
                    name="work_stabilized_after_its_start",
                ),
                models.CheckConstraint(
                    condition=models.Q(
                        models.Q(("earliest_on", None), ("notified_on", None)),
                        models.Q(("earliest_on__isnull", False), ("notified_on__isnull", False)),
                        _connector="OR",
                    ),
                    name="start_notice_allows_a_day",
                ),
                models.UniqueConstraint(
                    condition=models.Q(("resumed", False)), fields=("permit",), name="one_start_for_a_permit"
                ),
            ],
        ),
    ]
