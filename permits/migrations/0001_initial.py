import django.db.models.deletion
import django_fsm
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("cases", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Agreement",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "state",
                    django_fsm.FSMField(
                        choices=[
                            ("draft", "Draft"),
                            ("submitted", "Submitted"),
                            ("changes_needed", "Changes needed"),
                            ("approved", "Approved, not recorded yet"),
                            ("recorded", "Recorded"),
                            ("withdrawn", "Withdrawn"),
                        ],
                        db_index=True,
                        default="draft",
                        max_length=50,
                        protected=True,
                    ),
                ),
                ("land_division", models.BooleanField(default=False)),
                ("approved_on", models.DateField(null=True)),
                ("owners", models.JSONField(default=list)),
                ("tax_keys", models.JSONField(default=list)),
                ("legal_description", models.TextField(blank=True)),
                ("plat", models.CharField(blank=True, max_length=200)),
                ("responsible_name", models.CharField(blank=True, max_length=200)),
                ("responsible_address", models.TextField(blank=True, max_length=300)),
                ("other_terms", models.TextField(blank=True)),
                ("drafted_by", models.CharField(blank=True, max_length=200)),
                ("return_to", models.TextField(blank=True, max_length=300)),
                ("drafted_from", models.CharField(blank=True, max_length=64)),
                (
                    "adds_to",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="addenda",
                        to="permits.agreement",
                    ),
                ),
                (
                    "case",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="agreements", to="cases.case"
                    ),
                ),
                (
                    "drafted_pdf",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.PROTECT, related_name="+", to="cases.document"
                    ),
                ),
                ("drawings", models.ManyToManyField(related_name="+", to="cases.document")),
                ("maps", models.ManyToManyField(related_name="+", to="cases.document")),
            ],
            options={
                "ordering": ["pk"],
            },
            bases=(django_fsm.FSMModelMixin, models.Model),
        ),
        migrations.CreateModel(
            name="AgreementStep",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("draft", "Draft"),
                            ("submitted", "Submitted"),
                            ("changes_needed", "Changes needed"),
                            ("approved", "Approved, not recorded yet"),
                            ("recorded", "Recorded"),
                            ("withdrawn", "Withdrawn"),
                        ],
                        max_length=20,
                    ),
                ),
                ("note", models.TextField(blank=True)),
                ("unmet", models.JSONField(default=dict)),
                ("happened_on", models.DateField()),
                (
                    "actor",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to=settings.AUTH_USER_MODEL
                    ),
                ),
                (
                    "agreement",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="steps", to="permits.agreement"
                    ),
                ),
                ("documents", models.ManyToManyField(related_name="agreement_steps", to="cases.document")),
                (
                    "letter",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.PROTECT, related_name="+", to="cases.letter"
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="Assurance",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "state",
                    django_fsm.FSMField(
                        choices=[
                            ("offered", "Held for a transfer"),
                            ("held", "Held"),
                            ("increased", "Increased"),
                            ("drawn", "Drawn on"),
                            ("partly_released", "Partly released"),
                            ("released", "Released"),
                            ("spent", "Used up"),
                            ("lapsed", "Lapsed"),
                            ("void", "Entered by mistake"),
                        ],
                        db_index=True,
                        default="held",
                        max_length=50,
                        protected=True,
                    ),
                ),
                (
                    "form",
                    models.CharField(
                        choices=[
                            ("cash", "Cash"),
                            ("bond", "Bond"),
                            ("escrow", "Escrow account"),
                            ("letter_of_credit", "Irrevocable letter of credit"),
                        ],
                        max_length=20,
                    ),
                ),
                ("provided_by", models.CharField(max_length=200)),
                ("assigned_to", models.CharField(blank=True, max_length=200)),
                ("issuer", models.CharField(blank=True, max_length=200)),
                ("issuer_address", models.TextField(blank=True, max_length=300)),
                ("reference", models.CharField(blank=True, max_length=100)),
                ("expires_on", models.DateField(null=True)),
                ("warned_at_days", models.IntegerField(null=True)),
                (
                    "case",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="assurances", to="cases.case"
                    ),
                ),
                ("warnings", models.ManyToManyField(related_name="+", to="cases.letter")),
            ],
            options={
                "ordering": ["pk"],
            },
            bases=(django_fsm.FSMModelMixin, models.Model),
        ),
        migrations.CreateModel(
            name="AttorneyFlag",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "kind",
                    models.CharField(choices=[("default", "Default"), ("bankruptcy", "Bankruptcy")], max_length=20),
                ),
                ("note", models.TextField()),
                ("flagged_on", models.DateField()),
                ("cleared_on", models.DateField(null=True)),
                (
                    "case",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="attorney_flags", to="cases.case"
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="CostEstimate",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("position", models.PositiveIntegerField()),
                ("items", models.JSONField()),
                ("cents", models.BigIntegerField()),
                ("prepared_by", models.CharField(max_length=200)),
                ("happened_on", models.DateField()),
                (
                    "case",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="cost_estimates", to="cases.case"
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="Inspection",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("by_village", models.BooleanField(default=False)),
                (
                    "reason",
                    models.CharField(
                        choices=[("weekly", "Weekly"), ("rain", "After rain"), ("other", "Other")], max_length=10
                    ),
                ),
                ("inspected_at", models.DateTimeField()),
                ("finished_at", models.DateTimeField(null=True)),
                ("inspector", models.CharField(max_length=200)),
                ("qualification", models.CharField(blank=True, max_length=30)),
                ("credential", models.CharField(blank=True, max_length=100)),
                ("weather", models.CharField(blank=True, max_length=200)),
                ("phase", models.CharField(max_length=200)),
                ("findings", models.JSONField()),
                ("notes", models.TextField(blank=True)),
                ("fingerprint", models.CharField(max_length=64)),
                ("recorded_at", models.DateTimeField()),
                (
                    "case",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="site_inspections", to="cases.case"
                    ),
                ),
                ("photos", models.ManyToManyField(related_name="+", to="cases.document")),
                (
                    "recorded_by",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to=settings.AUTH_USER_MODEL
                    ),
                ),
                (
                    "report",
                    models.OneToOneField(
                        null=True, on_delete=django.db.models.deletion.PROTECT, related_name="+", to="cases.letter"
                    ),
                ),
            ],
            options={
                "ordering": ["inspected_at", "pk"],
            },
        ),
        migrations.CreateModel(
            name="LogPlace",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "place",
                    models.CharField(
                        choices=[
                            ("portal", "Here, in this portal"),
                            ("site", "On paper at the site"),
                            ("online", "On another website"),
                        ],
                        max_length=10,
                    ),
                ),
                ("address", models.CharField(blank=True, max_length=500)),
                ("directions", models.TextField(blank=True)),
                ("since", models.DateField()),
                (
                    "case",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="log_places", to="cases.case"
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="Modification",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("text", models.TextField()),
                ("reason", models.TextField()),
                ("proposed_on", models.DateField()),
                ("effective_on", models.DateField(null=True)),
                ("dropped_on", models.DateField(null=True)),
                (
                    "agreement",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="modifications",
                        to="permits.agreement",
                    ),
                ),
                ("notices", models.ManyToManyField(related_name="+", to="cases.letter")),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="Permit",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("number", models.CharField(max_length=30, unique=True)),
                (
                    "state",
                    django_fsm.FSMField(
                        choices=[
                            ("approved", "Approved, not issued yet"),
                            ("active", "In force"),
                            ("expired", "Expired"),
                            ("revoked", "Revoked"),
                            ("terminated", "Terminated"),
                            ("void", "Void"),
                        ],
                        db_index=True,
                        default="approved",
                        max_length=50,
                        protected=True,
                    ),
                ),
                ("deemed", models.BooleanField(default=False)),
                ("phase", models.CharField(blank=True, max_length=60)),
                ("work", models.TextField()),
                ("special_conditions", models.JSONField(default=list)),
                ("engineer_waived", models.BooleanField(default=False)),
                ("has_stormwater_plan", models.BooleanField(default=False)),
                ("impervious_allowance_sq_ft", models.DecimalField(decimal_places=2, max_digits=14, null=True)),
                ("assurance_cents", models.BigIntegerField(null=True)),
                ("estimate_cents", models.BigIntegerField(null=True)),
                ("approved_on", models.DateField()),
                ("issued_on", models.DateField(null=True)),
                ("expires_on", models.DateField(null=True)),
                ("reminded", models.CharField(blank=True, max_length=20)),
                ("ended_on", models.DateField(null=True)),
                (
                    "case",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="permits", to="cases.case"
                    ),
                ),
                (
                    "first_phase",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="later_phases",
                        to="permits.permit",
                    ),
                ),
                ("plans", models.ManyToManyField(related_name="permits", to="cases.document")),
            ],
            options={
                "ordering": ["pk"],
            },
            bases=(django_fsm.FSMModelMixin, models.Model),
        ),
        migrations.CreateModel(
            name="OldPermit",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("disturbed_sq_ft", models.DecimalField(decimal_places=2, max_digits=14, null=True)),
                (
                    "permit",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT, related_name="old", to="permits.permit"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="NoticePoint",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("step", models.CharField(max_length=200)),
                ("working_days", models.PositiveSmallIntegerField()),
                (
                    "permit",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="notice_points", to="permits.permit"
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="Duty",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("kind", models.CharField(max_length=30)),
                ("where", models.CharField(blank=True, max_length=200)),
                ("began_on", models.DateField()),
                ("due_on", models.DateField(null=True)),
                ("done_on", models.DateField(null=True)),
                ("done_note", models.TextField(blank=True)),
                (
                    "permit",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="site_duties", to="permits.permit"
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="DrawNotice",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "ground",
                    models.CharField(
                        choices=[
                            ("not_done", "Required work has not been done properly"),
                            ("emergency", "The office had to do emergency work"),
                            ("default", "The holder has defaulted"),
                        ],
                        max_length=20,
                    ),
                ),
                ("reason", models.TextField()),
                ("cents", models.BigIntegerField()),
                ("draw_from", models.DateField()),
                ("closed_on", models.DateField(null=True)),
                (
                    "letter",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="cases.letter"
                    ),
                ),
                (
                    "permit",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="draw_notices", to="permits.permit"
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="CloseOutRequest",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("note", models.TextField(blank=True)),
                ("asked_on", models.DateField()),
                (
                    "actor",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to=settings.AUTH_USER_MODEL
                    ),
                ),
                (
                    "permit",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="close_out_request",
                        to="permits.permit",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="AssuranceEntry",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("received", "Received"),
                            ("increased", "Increased"),
                            ("moved", "Moved"),
                            ("drawn", "Drawn"),
                            ("partly_released", "Partly released"),
                            ("withheld", "Withheld"),
                            ("released", "Released"),
                            ("lapsed", "Lapsed"),
                            ("reversal", "Reversal"),
                        ],
                        max_length=20,
                    ),
                ),
                ("cents", models.BigIntegerField()),
                ("required_change", models.BigIntegerField(default=0)),
                ("payee", models.CharField(blank=True, max_length=200)),
                ("reason", models.TextField(blank=True)),
                ("happened_on", models.DateField(db_index=True)),
                ("recorded_at", models.DateTimeField()),
                ("account_lines", models.ManyToManyField(related_name="assurance_entries", to="cases.accountentry")),
                (
                    "actor",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to=settings.AUTH_USER_MODEL
                    ),
                ),
                (
                    "assurance",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="entries", to="permits.assurance"
                    ),
                ),
                ("letters", models.ManyToManyField(related_name="assurance_entries", to="cases.letter")),
                (
                    "moved_from",
                    models.OneToOneField(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="moved_to",
                        to="permits.assuranceentry",
                    ),
                ),
                (
                    "reverses",
                    models.OneToOneField(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="reversal",
                        to="permits.assuranceentry",
                    ),
                ),
                (
                    "notice",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="entries",
                        to="permits.drawnotice",
                    ),
                ),
                (
                    "permit",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="assurance_entries",
                        to="permits.permit",
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.AddField(
            model_name="assurance",
            name="offered_for",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="offered_assurances",
                to="permits.permit",
            ),
        ),
        migrations.CreateModel(
            name="PermitVersion",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("number", models.PositiveIntegerField()),
                ("reason", models.TextField()),
                ("effective_on", models.DateField()),
                ("holder", models.CharField(max_length=200)),
                ("expires_on", models.DateField()),
                (
                    "letter",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="cases.letter"
                    ),
                ),
                (
                    "permit",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="versions", to="permits.permit"
                    ),
                ),
                ("plans", models.ManyToManyField(related_name="+", to="cases.document")),
            ],
            options={
                "ordering": ["number"],
            },
        ),
        migrations.CreateModel(
            name="Practice",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("number", models.CharField(max_length=20, unique=True)),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("planned", "Not handed over yet"),
                            ("in_service", "In service"),
                            ("removed", "Removed"),
                        ],
                        db_index=True,
                        default="planned",
                        max_length=20,
                    ),
                ),
                ("older_agreement", models.CharField(blank=True, max_length=200)),
                ("name", models.CharField(max_length=100)),
                ("kind", models.CharField(max_length=30)),
                ("location", models.CharField(max_length=300)),
                ("tax_keys", models.JSONField(default=list)),
                ("drainage_sq_ft", models.DecimalField(decimal_places=2, max_digits=14, null=True)),
                ("design", models.TextField(blank=True)),
                ("extra_upkeep", models.TextField(blank=True)),
                ("access_ft", models.DecimalField(decimal_places=4, max_digits=14, null=True)),
                ("shared", models.BooleanField(default=False)),
                ("on_outlot", models.BooleanField(default=False)),
                ("well_fed", models.BooleanField(default=False)),
                ("plantings", models.BooleanField(default=False)),
                ("inspect_every_months", models.PositiveSmallIntegerField(default=12)),
                ("next_inspection_on", models.DateField(null=True)),
                ("reminded_for", models.DateField(null=True)),
                (
                    "agreement",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="practices",
                        to="permits.agreement",
                    ),
                ),
                (
                    "case",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="practices", to="cases.case"
                    ),
                ),
                (
                    "permit",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="practices",
                        to="permits.permit",
                    ),
                ),
                ("repair_cases", models.ManyToManyField(related_name="practices_repaired", to="cases.case")),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="Rainfall",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("day", models.DateField(db_index=True)),
                ("ended_at", models.DateTimeField()),
                ("inches", models.DecimalField(decimal_places=2, max_digits=4)),
                ("ran_off", models.BooleanField(default=True)),
                ("note", models.CharField(blank=True, max_length=200)),
                ("recorded_at", models.DateTimeField()),
                (
                    "case",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="rainfalls",
                        to="cases.case",
                    ),
                ),
                (
                    "recorded_by",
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
            name="Recording",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "what",
                    models.CharField(
                        choices=[
                            ("agreement", "Agreement"),
                            ("easement", "Drainage or access easement"),
                            ("modification", "Modification by the Village"),
                        ],
                        max_length=20,
                    ),
                ),
                ("description", models.CharField(blank=True, max_length=200)),
                ("document_number", models.CharField(max_length=40)),
                ("recorded_on", models.DateField()),
                ("plat_number", models.CharField(blank=True, max_length=40)),
                ("plat_recorded_on", models.DateField(null=True)),
                (
                    "actor",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to=settings.AUTH_USER_MODEL
                    ),
                ),
                (
                    "agreement",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="recordings", to="permits.agreement"
                    ),
                ),
                ("copies", models.ManyToManyField(related_name="+", to="cases.document")),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="ReleaseFinding",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("condition", models.CharField(max_length=30)),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("submitted", "Waiting for our review"),
                            ("met", "Met"),
                            ("not_met", "Not met"),
                            ("not_applicable", "Does not apply"),
                        ],
                        max_length=20,
                    ),
                ),
                ("note", models.TextField(blank=True)),
                ("certified_by", models.CharField(blank=True, max_length=300)),
                ("design_changes", models.TextField(blank=True)),
                ("cover_percent", models.DecimalField(decimal_places=4, max_digits=7, null=True)),
                ("happened_on", models.DateField()),
                (
                    "actor",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to=settings.AUTH_USER_MODEL
                    ),
                ),
                ("evidence", models.ManyToManyField(related_name="+", to="cases.document")),
                (
                    "letter",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.PROTECT, related_name="+", to="cases.letter"
                    ),
                ),
                (
                    "permit",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="findings", to="permits.permit"
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="Repair",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("practice", models.CharField(max_length=100)),
                ("needed", models.TextField()),
                ("due_at", models.DateTimeField()),
                ("time_asked", models.TextField(blank=True)),
                ("weather", models.TextField(blank=True)),
                ("done_at", models.DateTimeField(null=True)),
                ("done_note", models.TextField(blank=True)),
                (
                    "inspection",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="repairs", to="permits.inspection"
                    ),
                ),
                ("photos", models.ManyToManyField(related_name="+", to="cases.document")),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="Responsibility",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=200)),
                ("address", models.TextField(max_length=300)),
                ("phone", models.CharField(blank=True, max_length=40)),
                ("note", models.TextField(blank=True)),
                ("started_on", models.DateField()),
                (
                    "actor",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to=settings.AUTH_USER_MODEL
                    ),
                ),
                (
                    "party",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.PROTECT, related_name="+", to="cases.party"
                    ),
                ),
                (
                    "practice",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="responsibilities",
                        to="permits.practice",
                    ),
                ),
            ],
            options={
                "ordering": ["started_on", "pk"],
            },
        ),
        migrations.CreateModel(
            name="ShorelandPermit",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("number", models.CharField(max_length=30, unique=True)),
                (
                    "state",
                    django_fsm.FSMField(
                        choices=[("approved", "Approved, not issued yet"), ("issued", "Issued")],
                        db_index=True,
                        default="approved",
                        max_length=50,
                        protected=True,
                    ),
                ),
                ("allows", models.JSONField()),
                ("conditions", models.JSONField(default=list)),
                ("needs_instrument", models.BooleanField()),
                ("instrument_number", models.CharField(blank=True, max_length=60)),
                ("recorded_on", models.DateField(null=True)),
                ("approved_on", models.DateField()),
                ("issued_on", models.DateField(null=True)),
                (
                    "case",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="shoreland_permits", to="cases.case"
                    ),
                ),
                ("instrument_copies", models.ManyToManyField(related_name="+", to="cases.document")),
                (
                    "letter",
                    models.OneToOneField(
                        null=True, on_delete=django.db.models.deletion.PROTECT, related_name="+", to="cases.letter"
                    ),
                ),
                ("plans", models.ManyToManyField(related_name="+", to="cases.document")),
            ],
            options={
                "ordering": ["pk"],
            },
            bases=(django_fsm.FSMModelMixin, models.Model),
        ),
        migrations.CreateModel(
            name="SiteNotice",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("finished", "Stormwater practice finished"),
                            ("point", "Step coming up"),
                            ("drain_tile", "Drain tile uncovered"),
                            ("stabilized", "Ready for the stabilization check"),
                        ],
                        max_length=20,
                    ),
                ),
                ("what", models.TextField()),
                ("happens_on", models.DateField()),
                ("notified_on", models.DateField()),
                ("late", models.BooleanField(default=False)),
                ("answered_on", models.DateField(null=True)),
                ("answer", models.TextField(blank=True)),
                (
                    "event",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="cases.event"
                    ),
                ),
                (
                    "permit",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="site_notices", to="permits.permit"
                    ),
                ),
                (
                    "point",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="notices",
                        to="permits.noticepoint",
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="SpecialCharge",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("number", models.CharField(max_length=20, unique=True)),
                ("cents", models.BigIntegerField()),
                ("what_for", models.TextField()),
                ("section", models.CharField(max_length=30)),
                ("shares", models.JSONField()),
                ("prepared_on", models.DateField()),
                ("pay_by", models.DateField(null=True)),
                (
                    "actor",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to=settings.AUTH_USER_MODEL
                    ),
                ),
                (
                    "case",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="special_charges", to="cases.case"
                    ),
                ),
                (
                    "statement",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT, related_name="special_charge", to="cases.letter"
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="SpecialChargeStep",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "outcome",
                    models.CharField(
                        choices=[("on_tax_roll", "Put on the tax roll"), ("paid", "Paid"), ("canceled", "Canceled")],
                        max_length=20,
                    ),
                ),
                ("note", models.TextField(blank=True)),
                ("happened_on", models.DateField()),
                (
                    "actor",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to=settings.AUTH_USER_MODEL
                    ),
                ),
                (
                    "charge",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="steps", to="permits.specialcharge"
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="Strike",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("reason", models.TextField()),
                ("struck_on", models.DateField()),
                (
                    "inspection",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT, related_name="strike", to="permits.inspection"
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="UpkeepNotice",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "state",
                    django_fsm.FSMField(
                        choices=[
                            ("waiting", "Waiting for the owner"),
                            ("answered", "Waiting for our review"),
                            ("done", "Done"),
                            ("done_by_village", "Done by the Village"),
                            ("withdrawn", "Withdrawn"),
                        ],
                        db_index=True,
                        default="waiting",
                        max_length=50,
                        protected=True,
                    ),
                ),
                ("needs_report", models.BooleanField()),
                ("repairs", models.TextField(blank=True)),
                ("issued_on", models.DateField()),
                ("due_on", models.DateField()),
                ("work_refused", models.BooleanField(default=False)),
                ("reminded_for", models.DateField(null=True)),
                (
                    "letter",
                    models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name="+", to="cases.letter"),
                ),
                (
                    "practice",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="notices", to="permits.practice"
                    ),
                ),
                (
                    "sent_to",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="permits.responsibility"
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
            bases=(django_fsm.FSMModelMixin, models.Model),
        ),
        migrations.CreateModel(
            name="UpkeepEntry",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("passed", "Inspected: in good order"),
                            ("failed", "Inspected: needs work"),
                            ("notice", "Notice issued"),
                            ("report", "Owner's inspection report"),
                            ("repaired", "Owner reports the work done"),
                            ("accepted", "Accepted"),
                            ("refused", "Not accepted"),
                            ("withdrawn", "Notice withdrawn"),
                            ("village_work", "Work by the Village"),
                        ],
                        max_length=20,
                    ),
                ),
                ("person", models.CharField(blank=True, max_length=200)),
                ("note", models.TextField(blank=True)),
                ("happened_on", models.DateField()),
                (
                    "actor",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to=settings.AUTH_USER_MODEL
                    ),
                ),
                ("documents", models.ManyToManyField(related_name="+", to="cases.document")),
                (
                    "letter",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.PROTECT, related_name="+", to="cases.letter"
                    ),
                ),
                (
                    "practice",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="history", to="permits.practice"
                    ),
                ),
                (
                    "responsible",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="permits.responsibility"
                    ),
                ),
                (
                    "notice",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="entries",
                        to="permits.upkeepnotice",
                    ),
                ),
            ],
            options={
                "ordering": ["happened_on", "pk"],
            },
        ),
        migrations.CreateModel(
            name="VillageWork",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("cents", models.BigIntegerField()),
                (
                    "charge",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="work",
                        to="permits.specialcharge",
                    ),
                ),
                (
                    "entry",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT, related_name="work", to="permits.upkeepentry"
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="Work",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("log_required", models.BooleanField()),
                ("log_from", models.DateField(null=True)),
                ("start_on", models.DateField()),
                ("notified_on", models.DateField(null=True)),
                ("earliest_on", models.DateField(null=True)),
                ("resumed", models.BooleanField(default=False)),
                ("stabilized_on", models.DateField(null=True)),
                (
                    "permit",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="stretches", to="permits.permit"
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.AddConstraint(
            model_name="agreement",
            constraint=models.UniqueConstraint(
                condition=models.Q(("state__in", ["draft", "submitted", "changes_needed", "approved"])),
                fields=("case",),
                name="one_unrecorded_agreement_at_a_time",
            ),
        ),
        migrations.AddIndex(
            model_name="attorneyflag",
            index=models.Index(condition=models.Q(("cleared_on", None)), fields=["case"], name="open_attorney_flags"),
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
            model_name="permit",
            index=models.Index(fields=["case", "state"], name="permits_per_case_id_77d81e_idx"),
        ),
        migrations.AddIndex(
            model_name="permit",
            index=models.Index(fields=["issued_on", "id"], name="permits_per_issued__d338b0_idx"),
        ),
        migrations.AddIndex(
            model_name="permit",
            index=models.Index(fields=["expires_on", "id"], name="permits_per_expires_ca33e7_idx"),
        ),
        migrations.AddIndex(
            model_name="permit",
            index=models.Index(fields=["impervious_allowance_sq_ft"], name="permits_per_impervi_970bfd_idx"),
        ),
        migrations.AddIndex(
            model_name="duty",
            index=models.Index(condition=models.Q(("done_on", None)), fields=["permit"], name="open_duties"),
        ),
        migrations.AddIndex(
            model_name="drawnotice",
            index=models.Index(condition=models.Q(("closed_on", None)), fields=["permit"], name="open_draw_notices"),
        ),
        migrations.AddConstraint(
            model_name="assuranceentry",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    models.Q(("cents__gt", 0), ("kind__in", ["received", "increased", "moved", "reversal"])),
                    models.Q(("cents__lt", 0), models.Q(("kind__in", ["received", "increased"]), _negated=True)),
                    _connector="OR",
                ),
                name="assurance_entry_sign_fits_kind",
            ),
        ),
        migrations.AddConstraint(
            model_name="assuranceentry",
            constraint=models.CheckConstraint(
                condition=models.Q(("kind__in", ["partly_released", "released"]), ("payee", ""), _negated=True),
                name="assurance_refund_names_payee",
            ),
        ),
        migrations.AddConstraint(
            model_name="permitversion",
            constraint=models.UniqueConstraint(fields=("permit", "number"), name="one_of_each_permit_version"),
        ),
        migrations.AddIndex(
            model_name="practice",
            index=models.Index(fields=["state", "next_inspection_on", "id"], name="permits_pra_state_2d253e_idx"),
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
