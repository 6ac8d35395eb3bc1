import django.db.models.deletion
import django_fsm
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("cases", "0001_initial"),
        ("permits", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="ReleaseRate",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("watershed", models.CharField(max_length=40, unique=True)),
                ("rate_1", models.DecimalField(decimal_places=4, max_digits=8, null=True)),
                ("rate_2", models.DecimalField(decimal_places=4, max_digits=8, null=True)),
                ("rate_10", models.DecimalField(decimal_places=4, max_digits=8, null=True)),
                ("rate_100", models.DecimalField(decimal_places=4, max_digits=8, null=True)),
                ("approved_on", models.DateField()),
            ],
            options={
                "ordering": ["watershed"],
            },
        ),
        migrations.CreateModel(
            name="StandardText",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "use",
                    models.CharField(
                        choices=[("comment", "Review comment"), ("condition", "Condition of approval")], max_length=20
                    ),
                ),
                ("title", models.CharField(max_length=100)),
                ("section", models.CharField(blank=True, max_length=40)),
                ("text", models.TextField()),
            ],
            options={
                "ordering": ["use", "title"],
            },
        ),
        migrations.CreateModel(
            name="Application",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("permit", "Stormwater permit"),
                            ("preliminary_letter", "Preliminary review letter"),
                            ("certification", "Certification of compliance"),
                            ("applicability_exemption", "Applicability exemption"),
                            ("technical_exemption", "Technical exemption"),
                            ("shoreland", "Shoreland permit"),
                            ("amendment", "Permit amendment"),
                            ("plan_change", "Plan change"),
                            ("transfer", "Permit transfer"),
                            ("partial_release", "Partial release"),
                        ],
                        max_length=30,
                    ),
                ),
                (
                    "state",
                    django_fsm.FSMField(
                        choices=[
                            ("draft", "Draft"),
                            ("in_review", "In review"),
                            ("waiting", "Needs more information"),
                            ("approved", "Approved"),
                            ("disapproved", "Disapproved"),
                            ("deemed_approved", "Approved by law"),
                            ("lapsed", "May proceed without"),
                            ("withdrawn", "Withdrawn"),
                        ],
                        db_index=True,
                        default="draft",
                        max_length=50,
                        protected=True,
                    ),
                ),
                ("received_on", models.DateField(null=True)),
                ("decided_on", models.DateField(null=True)),
                ("corrected_sq_ft", models.DecimalField(decimal_places=2, max_digits=14, null=True)),
                ("waived", models.JSONField(default=list)),
                ("meeting_on", models.DateField(null=True)),
                ("extended_to", models.DateField(null=True)),
                ("fee_lines", models.JSONField(default=list)),
                ("late", models.BooleanField(default=False)),
                (
                    "about_permit",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.PROTECT, related_name="+", to="permits.permit"
                    ),
                ),
                (
                    "assignee",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="assignments",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "case",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="applications", to="cases.case"
                    ),
                ),
                ("fee_entries", models.ManyToManyField(related_name="+", to="cases.accountentry")),
                (
                    "lapse_letter",
                    models.OneToOneField(
                        null=True, on_delete=django.db.models.deletion.PROTECT, related_name="+", to="cases.letter"
                    ),
                ),
                (
                    "permit",
                    models.OneToOneField(
                        null=True, on_delete=django.db.models.deletion.PROTECT, related_name="+", to="permits.permit"
                    ),
                ),
                (
                    "revises",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="reviews.application",
                    ),
                ),
                (
                    "shoreland_permit",
                    models.OneToOneField(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="permits.shorelandpermit",
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
            bases=(django_fsm.FSMModelMixin, models.Model),
        ),
        migrations.CreateModel(
            name="Comment",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("number", models.PositiveIntegerField(null=True)),
                (
                    "weight",
                    models.CharField(
                        choices=[
                            ("requirement", "Requirement"),
                            ("recommendation", "Recommendation"),
                            ("objection", "Objection"),
                        ],
                        default="requirement",
                        max_length=20,
                    ),
                ),
                ("text", models.TextField()),
                ("section", models.CharField(blank=True, max_length=40)),
                ("page", models.PositiveIntegerField(null=True)),
                ("follow_up", models.TextField(blank=True)),
                ("closed", models.BooleanField(default=False)),
                ("revision", models.PositiveIntegerField(default=0)),
                (
                    "application",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="comments", to="reviews.application"
                    ),
                ),
                (
                    "author",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to=settings.AUTH_USER_MODEL
                    ),
                ),
                (
                    "carried_from",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.PROTECT, related_name="+", to="reviews.comment"
                    ),
                ),
                (
                    "document",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.PROTECT, related_name="+", to="cases.document"
                    ),
                ),
            ],
            options={
                "ordering": [models.OrderBy(models.F("number"), nulls_last=True), "pk"],
            },
        ),
        migrations.CreateModel(
            name="CommentRound",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("follow_up", models.TextField(blank=True)),
                ("reply", models.TextField(blank=True)),
                ("replied_on", models.DateField(null=True)),
                (
                    "comment",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="rounds", to="reviews.comment"
                    ),
                ),
                (
                    "letter",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="comment_rounds", to="cases.letter"
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="Contribution",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("watershed", models.CharField(max_length=100)),
                (
                    "application",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="contributions",
                        to="reviews.application",
                    ),
                ),
                (
                    "entry",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="cases.accountentry"
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="DesignMark",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("key", models.TextField()),
                ("required", models.TextField()),
                ("given", models.TextField()),
                ("accepted_because", models.TextField(blank=True)),
                (
                    "application",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="design_marks",
                        to="reviews.application",
                    ),
                ),
                (
                    "comment",
                    models.OneToOneField(
                        null=True, on_delete=django.db.models.deletion.CASCADE, related_name="+", to="reviews.comment"
                    ),
                ),
                (
                    "marked_by",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to=settings.AUTH_USER_MODEL
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="DesignSummary",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("version", models.PositiveIntegerField()),
                ("figures", models.JSONField()),
                ("stored_checks", models.JSONField()),
                ("entered_by_staff", models.BooleanField()),
                ("received_on", models.DateField()),
                (
                    "application",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="design_summaries",
                        to="reviews.application",
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="Determination",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "need",
                    models.CharField(
                        choices=[
                            ("erosion_control", "An erosion control plan"),
                            ("stormwater_management", "A stormwater management plan"),
                            ("preliminary_letter", "A preliminary review letter"),
                            ("certification", "A certification of compliance"),
                        ],
                        max_length=30,
                    ),
                ),
                ("applies", models.BooleanField()),
                ("reason", models.TextField()),
                (
                    "case",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="determinations", to="cases.case"
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="InformationRequest",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("agency", models.CharField(blank=True, max_length=200)),
                ("text", models.TextField(blank=True)),
                ("told_on", models.DateField(null=True)),
                ("answered_on", models.DateField(null=True)),
                (
                    "application",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="requests", to="reviews.application"
                    ),
                ),
                (
                    "letter",
                    models.OneToOneField(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="request",
                        to="cases.letter",
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="ReviewPeriod",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("received_on", models.DateField()),
                ("length", models.PositiveIntegerField()),
                ("section", models.CharField(max_length=30)),
                ("due_on", models.DateField()),
                ("open_weekdays", models.JSONField()),
                ("holidays", models.JSONField()),
                ("ended_on", models.DateField(null=True)),
                (
                    "ended_by",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("request", "Information requested"),
                            ("decision", "Decision sent"),
                            ("lapse", "Time ran out"),
                            ("withdrawal", "Withdrawn"),
                        ],
                        max_length=20,
                    ),
                ),
                (
                    "application",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="periods", to="reviews.application"
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.AddField(
            model_name="application",
            name="period",
            field=models.OneToOneField(
                null=True, on_delete=django.db.models.deletion.PROTECT, related_name="+", to="reviews.reviewperiod"
            ),
        ),
        migrations.CreateModel(
            name="ReviewTime",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("hours", models.DecimalField(decimal_places=2, max_digits=6)),
                ("work", models.CharField(max_length=300)),
                ("worked_on", models.DateField()),
                (
                    "application",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="review_time",
                        to="reviews.application",
                    ),
                ),
                (
                    "entry",
                    models.OneToOneField(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="cases.accountentry",
                    ),
                ),
                (
                    "reviewer",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to=settings.AUTH_USER_MODEL
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="StricterValues",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("stored_values", models.JSONField()),
                ("reason", models.TextField()),
                ("set_on", models.DateField()),
                (
                    "case",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="stricter_values", to="cases.case"
                    ),
                ),
                (
                    "set_by",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to=settings.AUTH_USER_MODEL
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="Submission",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("version", models.PositiveIntegerField()),
                ("stored_answers", models.JSONField()),
                ("summary", models.JSONField()),
                ("findings", models.JSONField()),
                ("relies_on_parent_plan", models.BooleanField(default=False)),
                ("note", models.TextField(blank=True)),
                ("received_on", models.DateField()),
                ("recorded_at", models.DateTimeField()),
                (
                    "method",
                    models.CharField(
                        choices=[
                            ("online", "Signed online"),
                            ("signed_form", "Signed form, uploaded"),
                            ("paper", "On paper"),
                        ],
                        max_length=20,
                    ),
                ),
                ("signer", models.CharField(blank=True, max_length=200)),
                ("capacity", models.CharField(blank=True, max_length=200)),
                ("signed_on", models.DateField(null=True)),
                ("statement", models.TextField(blank=True)),
                (
                    "application",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="submissions",
                        to="reviews.application",
                    ),
                ),
                ("documents", models.ManyToManyField(related_name="submissions", to="cases.document")),
                (
                    "filed_by",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to=settings.AUTH_USER_MODEL
                    ),
                ),
                ("signed_forms", models.ManyToManyField(related_name="+", to="cases.document")),
            ],
            options={
                "ordering": ["version"],
            },
        ),
        migrations.CreateModel(
            name="Decision",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("approves", models.BooleanField()),
                ("approval", models.JSONField(default=dict)),
                ("effective_on", models.DateField(null=True)),
                (
                    "application",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="decisions", to="reviews.application"
                    ),
                ),
                (
                    "decided_by",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to=settings.AUTH_USER_MODEL
                    ),
                ),
                (
                    "letter",
                    models.OneToOneField(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="decision",
                        to="cases.letter",
                    ),
                ),
                (
                    "submission",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="reviews.submission"
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="ChecklistMark",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("section", models.CharField(max_length=40)),
                ("sheet", models.CharField(blank=True, max_length=60)),
                (
                    "mark",
                    models.CharField(
                        blank=True,
                        choices=[("met", "Met"), ("not_met", "Not met"), ("not_applicable", "Not applicable")],
                        max_length=20,
                    ),
                ),
                (
                    "application",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="marks", to="reviews.application"
                    ),
                ),
                (
                    "marked_by",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "marked_in",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="reviews.submission",
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="application",
            name="submission",
            field=models.OneToOneField(
                null=True, on_delete=django.db.models.deletion.PROTECT, related_name="+", to="reviews.submission"
            ),
        ),
        migrations.CreateModel(
            name="WorkingCopy",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("by_staff", models.BooleanField()),
                ("changes", models.JSONField(default=dict)),
                ("typed", models.JSONField(default=dict)),
                (
                    "application",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="working_copies",
                        to="reviews.application",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="DesignDraft",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("by_staff", models.BooleanField()),
                ("typed", models.JSONField(default=dict)),
                (
                    "application",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="design_drafts",
                        to="reviews.application",
                    ),
                ),
                (
                    "started_from",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="reviews.designsummary",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("application", "by_staff"), name="one_design_draft_a_side")
                ],
            },
        ),
        migrations.AddConstraint(
            model_name="submission",
            constraint=models.UniqueConstraint(fields=("application", "version"), name="one_of_each_version"),
        ),
        migrations.AddConstraint(
            model_name="checklistmark",
            constraint=models.UniqueConstraint(fields=("application", "section"), name="one_mark_an_item"),
        ),
        migrations.AddConstraint(
            model_name="workingcopy",
            constraint=models.UniqueConstraint(fields=("application", "by_staff"), name="one_working_copy_a_side"),
        ),
    ]
