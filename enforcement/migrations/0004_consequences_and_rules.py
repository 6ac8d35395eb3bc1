import django.core.serializers.json
import django.db.models.deletion
import django_fsm
from django.conf import settings
from django.db import migrations, models

from cases.migrating import AddConstraints


class Migration(migrations.Migration):
    dependencies = [
        ("cases", "0006_words_of_any_town"),
        ("enforcement", "0003_words_of_any_town"),
        ("permits", "0004_void_shoreland_permits"),
        ("reviews", "0002_reversed_on_appeal"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Consequence",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("grant_reversed", "Grant reversed"),
                            ("permit_taken", "Permit voided or revoked"),
                            ("approved", "Application approved"),
                            ("permit_fell", "Permit lost with the decision that granted it"),
                            ("order_lifted", "Order lifted"),
                            ("order_changed", "Order changed"),
                            ("dates_changed", "Dates to comply changed"),
                            ("dismissed", "Violation dismissed"),
                            ("work_set_aside", "Emergency work set aside"),
                            ("charges_canceled", "Charges canceled"),
                        ],
                        max_length=20,
                    ),
                ),
                ("before", models.JSONField(default=dict, encoder=django.core.serializers.json.DjangoJSONEncoder)),
                ("happened_on", models.DateField()),
                ("undone_on", models.DateField(null=True)),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.AddField(
            model_name="action",
            name="asks_for",
            field=models.CharField(blank=True, max_length=30),
        ),
        migrations.AddField(
            model_name="action",
            name="notice",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.PROTECT, related_name="+", to="cases.letter"
            ),
        ),
        migrations.AddField(
            model_name="appeal",
            name="application",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.PROTECT, related_name="+", to="reviews.application"
            ),
        ),
        migrations.AddField(
            model_name="appeal",
            name="court_on",
            field=models.DateField(null=True),
        ),
        migrations.AddField(
            model_name="appeal",
            name="court_order",
            field=models.TextField(blank=True),
        ),
        migrations.AddField(
            model_name="appeal",
            name="due_on",
            field=models.DateField(null=True),
        ),
        migrations.AddField(
            model_name="appeal",
            name="ground_disturbed",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="appeal",
            name="permit",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.PROTECT, related_name="+", to="permits.permit"
            ),
        ),
        migrations.AddField(
            model_name="appeal",
            name="sets_aside",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="complaint",
            name="added_to",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="later_complaints",
                to="enforcement.violation",
            ),
        ),
        migrations.AddField(
            model_name="emergencywork",
            name="struck",
            field=models.BooleanField(default=False),
        ),
        migrations.AlterField(
            model_name="appeal",
            name="state",
            field=django_fsm.FSMField(
                choices=[
                    ("received", "Received"),
                    ("filed", "Waiting for a hearing date"),
                    ("hearing_set", "Hearing set"),
                    ("affirmed", "Affirmed"),
                    ("modified", "Modified"),
                    ("reversed", "Reversed"),
                    ("variance", "Variance granted"),
                    ("withdrawn", "Withdrawn"),
                    ("returned", "Returned"),
                    ("overturned", "Overturned by a court"),
                ],
                db_index=True,
                default="received",
                max_length=50,
                protected=True,
            ),
        ),
        migrations.AddConstraint(
            model_name="citation",
            constraint=models.CheckConstraint(
                condition=models.Q(("outcome", ""), ("outcome_on__isnull", False), _connector="OR"),
                name="court_acts_on_a_day",
            ),
        ),
        migrations.AddConstraint(
            model_name="citationauthority",
            constraint=models.UniqueConstraint(
                condition=models.Q(("revoked_on", None)), fields=("officer",), name="one_authority_at_a_time"
            ),
        ),
        migrations.AddConstraint(
            model_name="complaint",
            constraint=models.CheckConstraint(
                condition=models.Q(("case", None), ("dismissal", ""), _connector="OR"),
                name="complaint_is_linked_or_dismissed",
            ),
        ),
        migrations.AddField(
            model_name="consequence",
            name="appeal",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT, related_name="consequences", to="enforcement.appeal"
            ),
        ),
        migrations.AddField(
            model_name="consequence",
            name="application",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.PROTECT, related_name="+", to="reviews.application"
            ),
        ),
        migrations.AddField(
            model_name="consequence",
            name="order",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.PROTECT, related_name="+", to="enforcement.order"
            ),
        ),
        migrations.AddField(
            model_name="consequence",
            name="permit",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.PROTECT, related_name="+", to="permits.permit"
            ),
        ),
        AddConstraints(
            "appeal",
            [
                models.CheckConstraint(
                    condition=models.Q(
                        ("case", None),
                        ("state__in", ["filed", "hearing_set", "affirmed", "modified", "reversed", "variance"]),
                        _negated=True,
                    ),
                    name="filed_appeal_has_a_case",
                ),
                models.CheckConstraint(
                    condition=models.Q(
                        models.Q(("ended_on", None), ("state__in", ["received", "filed", "hearing_set"])),
                        models.Q(
                            models.Q(("state__in", ["received", "filed", "hearing_set"]), _negated=True),
                            ("ended_on__isnull", False),
                        ),
                        _connector="OR",
                    ),
                    name="appeal_ends_on_a_day",
                ),
                models.CheckConstraint(
                    condition=models.Q(
                        ("hearing_at", None),
                        ("state__in", ["hearing_set", "affirmed", "modified", "reversed", "variance"]),
                        _negated=True,
                    ),
                    name="board_decides_after_a_hearing",
                ),
            ],
        ),
        AddConstraints(
            "violation",
            [
                models.CheckConstraint(
                    condition=models.Q(
                        models.Q(
                            ("closed_on", None), ("state__in", ["opened", "notice_written", "served", "fix_reported"])
                        ),
                        models.Q(
                            models.Q(
                                ("state__in", ["opened", "notice_written", "served", "fix_reported"]), _negated=True
                            ),
                            ("closed_on__isnull", False),
                        ),
                        _connector="OR",
                    ),
                    name="violation_closes_on_a_day",
                ),
                models.CheckConstraint(
                    condition=models.Q(("ended_on", None), ("state", "corrected"), _negated=True),
                    name="corrected_violation_has_a_last_day",
                ),
                models.CheckConstraint(
                    condition=models.Q(("ended_on", None), ("ended_on__gte", models.F("began_on")), _connector="OR"),
                    name="violation_ends_after_it_begins",
                ),
            ],
        ),
        AddConstraints(
            "order",
            [
                models.CheckConstraint(
                    condition=models.Q(
                        models.Q(("kind", "revocation"), ("permit__isnull", False)),
                        models.Q(models.Q(("kind", "revocation"), _negated=True), ("permit", None)),
                        _connector="OR",
                    ),
                    name="only_a_revocation_names_a_permit",
                ),
                models.UniqueConstraint(
                    condition=models.Q(("kind", "stop_work"), ("lifted_on", None)),
                    fields=("violation",),
                    name="one_stop_work_order_at_a_time",
                ),
            ],
        ),
    ]
