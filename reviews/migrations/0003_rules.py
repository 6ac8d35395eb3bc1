from django.db import migrations, models

from cases.migrating import AddConstraints


class Migration(migrations.Migration):
    dependencies = [
        ("cases", "0006_words_of_any_town"),
        ("permits", "0003_words_of_any_town"),
        ("reviews", "0002_reversed_on_appeal"),
    ]

    operations = [
        migrations.AddField(
            model_name="comment",
            name="reason_only",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="informationrequest",
            name="version",
            field=models.PositiveIntegerField(default=1),
        ),
        AddConstraints(
            "application",
            [
                models.CheckConstraint(
                    condition=models.Q(
                        ("state__in", ["draft", "withdrawn"]),
                        models.Q(
                            ("period__isnull", False), ("received_on__isnull", False), ("submission__isnull", False)
                        ),
                        _connector="OR",
                    ),
                    name="filed_application_has_a_version_and_a_clock",
                ),
                models.CheckConstraint(
                    condition=models.Q(
                        models.Q(("decided_on", None), ("state__in", ["draft", "in_review", "waiting"])),
                        models.Q(
                            models.Q(("state__in", ["draft", "in_review", "waiting"]), _negated=True),
                            ("decided_on__isnull", False),
                        ),
                        _connector="OR",
                    ),
                    name="only_an_ended_application_has_its_day",
                ),
                models.CheckConstraint(
                    condition=models.Q(
                        models.Q(("state__in", ["deemed_approved", "lapsed"]), _negated=True),
                        (
                            "kind__in",
                            [
                                "permit",
                                "preliminary_letter",
                                "certification",
                                "applicability_exemption",
                                "technical_exemption",
                            ],
                        ),
                        _connector="OR",
                    ),
                    name="only_a_legal_clock_lapses",
                ),
                models.UniqueConstraint(
                    condition=models.Q(("state__in", ["in_review", "waiting"])),
                    fields=("about_permit", "kind"),
                    name="one_open_change_of_a_kind",
                ),
            ],
        ),
        AddConstraints(
            "comment",
            [
                models.UniqueConstraint(fields=("application", "number"), name="one_comment_of_each_number"),
                models.UniqueConstraint(fields=("application", "carried_from"), name="requirement_is_carried_once"),
            ],
        ),
        AddConstraints(
            "informationrequest",
            [
                models.CheckConstraint(
                    condition=models.Q(
                        ("answered_on", None),
                        models.Q(("answered_on__gte", models.F("told_on")), ("told_on__isnull", False)),
                        _connector="OR",
                    ),
                    name="request_is_answered_after_it_is_sent",
                )
            ],
        ),
        AddConstraints(
            "reviewperiod",
            [
                models.CheckConstraint(
                    condition=models.Q(("due_on__gte", models.F("received_on"))), name="period_is_due_after_receipt"
                ),
                models.CheckConstraint(
                    condition=models.Q(
                        models.Q(("ended_by", ""), ("ended_on", None)),
                        models.Q(
                            ("ended_on__gte", models.F("received_on")),
                            ("ended_on__isnull", False),
                            models.Q(("ended_by", ""), _negated=True),
                        ),
                        _connector="OR",
                    ),
                    name="period_ends_on_a_day_for_a_reason",
                ),
                models.UniqueConstraint(
                    condition=models.Q(("ended_on", None)), fields=("application",), name="one_running_period"
                ),
            ],
        ),
    ]
