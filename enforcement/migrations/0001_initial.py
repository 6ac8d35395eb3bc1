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
            name="LegalOffices",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("court_name", models.CharField(blank=True, max_length=200)),
                ("court_address", models.TextField(blank=True, max_length=300)),
                ("court_is_municipal", models.BooleanField(default=False)),
                ("attorney_name", models.CharField(blank=True, max_length=200)),
                ("attorney_address", models.TextField(blank=True, max_length=300)),
                ("board_address", models.TextField(blank=True, max_length=300)),
            ],
        ),
        migrations.CreateModel(
            name="CitationAuthority",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("title", models.CharField(max_length=100)),
                ("granted_on", models.DateField()),
                ("granted_in", models.CharField(max_length=200)),
                ("revoked_on", models.DateField(null=True)),
                ("revoked_in", models.CharField(blank=True, max_length=200)),
                (
                    "officer",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to=settings.AUTH_USER_MODEL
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
            name="Citation",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("number", models.CharField(max_length=20, unique=True)),
                ("offense_at", models.DateTimeField()),
                ("court_at", models.DateTimeField()),
                ("must_appear", models.BooleanField()),
                ("deposit_cents", models.BigIntegerField()),
                (
                    "outcome",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("no_contest", "No contest"),
                            ("guilty", "Found guilty"),
                            ("default", "Judgment after not appearing"),
                            ("not_guilty", "Found not guilty"),
                            ("dismissed", "Dismissed or withdrawn"),
                        ],
                        db_index=True,
                        max_length=20,
                    ),
                ),
                ("outcome_on", models.DateField(null=True)),
                ("outcome_note", models.TextField(blank=True)),
                ("judgment_cents", models.BigIntegerField(null=True)),
                (
                    "defendant",
                    models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name="+", to="cases.party"),
                ),
                (
                    "letter",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="cases.letter"
                    ),
                ),
                (
                    "authority",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="citations",
                        to="enforcement.citationauthority",
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Complaint",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("number", models.CharField(max_length=20, unique=True)),
                (
                    "subject",
                    models.CharField(
                        choices=[
                            ("mud", "Mud on a road"),
                            ("no_permit", "Digging or grading that may have no permit"),
                            ("runoff", "Muddy water or soil leaving a site"),
                            ("pond", "A stormwater pond or ditch that is not working"),
                            ("other", "Something else"),
                        ],
                        max_length=20,
                    ),
                ),
                ("place", models.CharField(max_length=200)),
                ("description", models.TextField(blank=True)),
                ("reporter", models.CharField(blank=True, max_length=200)),
                ("contact", models.CharField(blank=True, max_length=254)),
                ("received_on", models.DateField()),
                ("dismissal", models.TextField(blank=True)),
                ("handled_on", models.DateField(db_index=True, null=True)),
                (
                    "case",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="complaints",
                        to="cases.case",
                    ),
                ),
                (
                    "handled_by",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                ("photos", models.ManyToManyField(related_name="complaints", to="cases.document")),
                (
                    "taken_by",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="Deposit",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("cents", models.BigIntegerField()),
                ("description", models.TextField()),
                ("receipt_number", models.CharField(max_length=20, null=True, unique=True)),
                ("happened_on", models.DateField()),
                (
                    "actor",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to=settings.AUTH_USER_MODEL
                    ),
                ),
                (
                    "citation",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="deposits", to="enforcement.citation"
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="DepositRate",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("practice", models.CharField(max_length=40)),
                ("cents", models.BigIntegerField()),
                ("effective_on", models.DateField()),
                (
                    "set_by",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to=settings.AUTH_USER_MODEL
                    ),
                ),
            ],
            options={
                "ordering": ["effective_on", "pk"],
            },
        ),
        migrations.CreateModel(
            name="EmergencyWork",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "ground",
                    models.CharField(
                        choices=[
                            (
                                "threat",
                                "The site was an immediate threat to people, the environment or property downstream",
                            ),
                            ("refusal", "The corrective action that we ordered was refused"),
                            ("revoked", "The permit was revoked, and the site had to be stabilized"),
                        ],
                        max_length=10,
                    ),
                ),
                ("finding", models.TextField()),
                ("work", models.TextField()),
                ("done_on", models.DateField()),
                ("set_aside", models.BooleanField(default=False)),
                (
                    "letter",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="cases.letter"
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Cost",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "way",
                    models.CharField(
                        choices=[
                            ("bill", "Bill it"),
                            ("assurance", "Take it from the financial assurance"),
                            ("special_charge", "Put it on a special charge against the property"),
                        ],
                        max_length=20,
                    ),
                ),
                ("cents", models.BigIntegerField()),
                ("description", models.TextField()),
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
                    "letter",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="cases.letter"
                    ),
                ),
                (
                    "notice",
                    models.OneToOneField(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="permits.drawnotice",
                    ),
                ),
                (
                    "special_charge",
                    models.OneToOneField(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="permits.specialcharge",
                    ),
                ),
                (
                    "work",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="costs",
                        to="enforcement.emergencywork",
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="PassedOver",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("key", models.CharField(max_length=80, unique=True)),
                (
                    "by",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to=settings.AUTH_USER_MODEL
                    ),
                ),
                (
                    "case",
                    models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name="+", to="cases.case"),
                ),
            ],
        ),
        migrations.CreateModel(
            name="ReceiptCheck",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "how",
                    models.CharField(
                        choices=[
                            ("return_receipt", "Return receipt"),
                            ("tracking", "Postal tracking"),
                            ("phone", "Phone call"),
                            ("visit", "In person"),
                            ("writing", "Their own letter or message"),
                        ],
                        max_length=20,
                    ),
                ),
                ("received", models.BooleanField()),
                ("note", models.TextField(blank=True)),
                ("happened_on", models.DateField()),
                (
                    "actor",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to=settings.AUTH_USER_MODEL
                    ),
                ),
                ("documents", models.ManyToManyField(related_name="receipt_checks", to="cases.document")),
                (
                    "letter",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="receipt_checks", to="cases.letter"
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="Violation",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("number", models.CharField(max_length=20, unique=True)),
                (
                    "state",
                    django_fsm.FSMField(
                        choices=[
                            ("opened", "No notice yet"),
                            ("notice_written", "Notice not served yet"),
                            ("served", "Notice served"),
                            ("fix_reported", "Fix reported"),
                            ("corrected", "Corrected"),
                            ("dismissed", "Dismissed"),
                        ],
                        db_index=True,
                        default="opened",
                        max_length=50,
                        protected=True,
                    ),
                ),
                ("practice", models.CharField(max_length=40)),
                ("title", models.CharField(max_length=200)),
                ("section", models.CharField(max_length=120)),
                ("description", models.TextField()),
                ("began_on", models.DateField()),
                ("ended_on", models.DateField(null=True)),
                ("suggestion", models.CharField(blank=True, max_length=80)),
                ("opened_on", models.DateField()),
                ("closed_on", models.DateField(null=True)),
                ("finding", models.TextField(blank=True)),
                (
                    "case",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="violations", to="cases.case"
                    ),
                ),
                (
                    "complaint",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="violations",
                        to="enforcement.complaint",
                    ),
                ),
                ("evidence", models.ManyToManyField(related_name="violations", to="cases.document")),
                (
                    "hold",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="cases.hold"
                    ),
                ),
                ("letters", models.ManyToManyField(related_name="violations", to="cases.letter")),
                (
                    "permit",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="violations",
                        to="permits.permit",
                    ),
                ),
                ("responsible", models.ManyToManyField(related_name="+", to="cases.party")),
            ],
            options={
                "ordering": ["pk"],
            },
            bases=(django_fsm.FSMModelMixin, models.Model),
        ),
        migrations.CreateModel(
            name="Referral",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("relief", models.JSONField()),
                ("outcome", models.TextField(blank=True)),
                ("outcome_on", models.DateField(null=True)),
                (
                    "letter",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="cases.letter"
                    ),
                ),
                (
                    "violation",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="referrals",
                        to="enforcement.violation",
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Fix",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("note", models.TextField()),
                ("happened_on", models.DateField()),
                (
                    "actor",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to=settings.AUTH_USER_MODEL
                    ),
                ),
                ("photos", models.ManyToManyField(related_name="+", to="cases.document")),
                (
                    "violation",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="fixes", to="enforcement.violation"
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.AddField(
            model_name="emergencywork",
            name="violation",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT, related_name="emergency_work", to="enforcement.violation"
            ),
        ),
        migrations.AddField(
            model_name="citation",
            name="violation",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT, related_name="citations", to="enforcement.violation"
            ),
        ),
        migrations.CreateModel(
            name="Action",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("text", models.TextField()),
                ("due_on", models.DateField()),
                ("done_on", models.DateField(null=True)),
                ("replaced", models.BooleanField(default=False)),
                ("staff_told", models.BooleanField(default=False)),
                (
                    "violation",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="actions", to="enforcement.violation"
                    ),
                ),
            ],
            options={
                "ordering": ["due_on", "pk"],
            },
        ),
        migrations.CreateModel(
            name="Appeal",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("number", models.CharField(max_length=20, unique=True)),
                (
                    "state",
                    django_fsm.FSMField(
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
                        ],
                        db_index=True,
                        default="received",
                        max_length=50,
                        protected=True,
                    ),
                ),
                ("decision", models.TextField()),
                ("grounds", models.TextField()),
                ("seeks_variance", models.BooleanField(default=False)),
                ("filed_on", models.DateField()),
                (
                    "standing",
                    models.CharField(
                        choices=[
                            ("party", "The landowner, or someone else on the case"),
                            ("aggrieved", "Another person harmed by the decision"),
                            ("village", "An officer, department or board of the Village"),
                        ],
                        max_length=10,
                    ),
                ),
                ("name", models.CharField(max_length=200)),
                ("address", models.TextField(max_length=300)),
                ("phone", models.CharField(blank=True, max_length=40)),
                ("peril", models.TextField(blank=True)),
                ("peril_on", models.DateField(null=True)),
                ("record_sent_on", models.DateField(null=True)),
                ("hearing_at", models.DateTimeField(null=True)),
                ("hearing_place", models.CharField(blank=True, max_length=200)),
                ("newspaper", models.CharField(blank=True, max_length=200)),
                ("first_published_on", models.DateField(null=True)),
                ("last_published_on", models.DateField(null=True)),
                ("ended_on", models.DateField(null=True)),
                ("ruling", models.TextField(blank=True)),
                ("findings", models.JSONField(default=list)),
                ("conditions", models.JSONField(default=list)),
                ("effect", models.TextField(blank=True)),
                ("left_to_staff", models.BooleanField(default=False)),
                (
                    "case",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.PROTECT, related_name="appeals", to="cases.case"
                    ),
                ),
                ("documents", models.ManyToManyField(related_name="appeals", to="cases.document")),
                (
                    "hold",
                    models.OneToOneField(
                        null=True, on_delete=django.db.models.deletion.PROTECT, related_name="+", to="cases.hold"
                    ),
                ),
                (
                    "letter",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="appeals",
                        to="cases.letter",
                    ),
                ),
                ("letters", models.ManyToManyField(related_name="about_appeals", to="cases.letter")),
                (
                    "party",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.PROTECT, related_name="+", to="cases.party"
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="appeals",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
                "indexes": [
                    models.Index(
                        condition=models.Q(("left_to_staff", True)), fields=["case"], name="appeals_left_to_staff"
                    )
                ],
            },
            bases=(django_fsm.FSMModelMixin, models.Model),
        ),
        migrations.CreateModel(
            name="Order",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("stop_work", "Stop-work order"),
                            ("revocation", "Permit revocation"),
                            ("repair_order", "Order to repair or clean up"),
                        ],
                        max_length=20,
                    ),
                ),
                ("reasons", models.TextField()),
                ("work", models.TextField(blank=True)),
                ("due_on", models.DateField(null=True)),
                ("modification", models.TextField(blank=True)),
                ("issued_on", models.DateField()),
                ("lifted_on", models.DateField(null=True)),
                ("lifted_because", models.TextField(blank=True)),
                (
                    "letter",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="cases.letter"
                    ),
                ),
                (
                    "permit",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.PROTECT, related_name="+", to="permits.permit"
                    ),
                ),
                (
                    "violation",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="orders", to="enforcement.violation"
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
                "abstract": False,
                "indexes": [
                    models.Index(condition=models.Q(("lifted_on", None)), fields=["violation"], name="standing_orders")
                ],
            },
        ),
    ]
