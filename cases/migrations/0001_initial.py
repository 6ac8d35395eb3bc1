import django.db.models.deletion
import django.db.models.functions.text
from django.conf import settings
from django.db import migrations, models

import cases.models.office


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="AppealLimit",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("days", models.PositiveIntegerField()),
            ],
        ),
        migrations.CreateModel(
            name="BaseMap",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("tile_url", models.CharField(blank=True, max_length=500)),
                ("attribution", models.CharField(blank=True, max_length=300)),
                ("attribution_url", models.CharField(blank=True, max_length=300)),
                ("center", models.JSONField(null=True)),
            ],
        ),
        migrations.CreateModel(
            name="Case",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("number", models.CharField(max_length=20, unique=True)),
                ("title", models.CharField(blank=True, max_length=120)),
                ("address", models.CharField(blank=True, max_length=200)),
                ("right_of_way", models.CharField(blank=True, max_length=300)),
                ("publicly_funded", models.BooleanField(default=False)),
                ("opened_on", models.DateField(null=True)),
                (
                    "parent",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.PROTECT, related_name="lots", to="cases.case"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="ClosedDay",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("day", models.DateField(unique=True)),
                ("name", models.CharField(max_length=100)),
            ],
            options={
                "ordering": ["day"],
            },
        ),
        migrations.CreateModel(
            name="Contact",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "kind",
                    models.CharField(
                        choices=[("authority", "Review authority"), ("dnr", "Department of Natural Resources")],
                        max_length=20,
                    ),
                ),
                ("name", models.CharField(max_length=200)),
                ("address", models.TextField(blank=True, max_length=300)),
                ("email", models.EmailField(blank=True, max_length=254)),
            ],
            options={
                "ordering": ["kind", "name"],
            },
        ),
        migrations.CreateModel(
            name="Counter",
            fields=[
                ("name", models.CharField(max_length=40, primary_key=True, serialize=False)),
                ("last", models.PositiveIntegerField(default=0)),
            ],
        ),
        migrations.CreateModel(
            name="EditedWording",
            fields=[
                ("kind", models.CharField(max_length=80, primary_key=True, serialize=False)),
                ("parts", models.JSONField()),
            ],
        ),
        migrations.CreateModel(
            name="Event",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("kind", models.CharField(max_length=40)),
                ("summary", models.TextField()),
                ("detail", models.TextField(blank=True)),
                ("happened_on", models.DateField()),
                ("recorded_at", models.DateTimeField()),
                (
                    "audience",
                    models.CharField(
                        choices=[
                            ("staff", "Staff only"),
                            ("parties", "The applicant's side only"),
                            ("everyone", "Staff and the applicant's side"),
                        ],
                        default="staff",
                        max_length=10,
                    ),
                ),
                (
                    "actor",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "case",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="events", to="cases.case"
                    ),
                ),
            ],
            options={
                "ordering": ["happened_on", "pk"],
            },
        ),
        migrations.CreateModel(
            name="Logo",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("source", models.TextField()),
            ],
        ),
        migrations.CreateModel(
            name="Signatory",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=100)),
                ("title", models.CharField(blank=True, max_length=100)),
                ("kinds", models.JSONField(default=list)),
            ],
            options={
                "ordering": ["name", "pk"],
            },
        ),
        migrations.CreateModel(
            name="AccountEntry",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("charge", "Charge"),
                            ("payment", "Payment"),
                            ("refund", "Refund"),
                            ("reversal", "Reversal"),
                        ],
                        max_length=10,
                    ),
                ),
                ("cents", models.BigIntegerField()),
                ("description", models.TextField()),
                ("receipt_number", models.CharField(max_length=20, null=True, unique=True)),
                ("from_assurance", models.BooleanField(default=False)),
                ("happened_on", models.DateField()),
                ("recorded_at", models.DateTimeField()),
                (
                    "actor",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "reverses",
                    models.OneToOneField(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="reversal",
                        to="cases.accountentry",
                    ),
                ),
                (
                    "case",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="account", to="cases.case"
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="ContributionRate",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("practice", models.CharField(max_length=100)),
                ("unit", models.CharField(max_length=60)),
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
            name="Document",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "audience",
                    models.CharField(
                        choices=[
                            ("staff", "Staff only"),
                            ("parties", "The applicant's side only"),
                            ("everyone", "Staff and the applicant's side"),
                        ],
                        default="staff",
                        max_length=10,
                    ),
                ),
                ("label", models.CharField(blank=True, max_length=200)),
                ("name", models.CharField(max_length=255)),
                ("size", models.BigIntegerField()),
                ("sha256", models.CharField(max_length=64)),
                ("path", models.CharField(max_length=200)),
                ("shown_as", models.CharField(blank=True, max_length=40)),
                ("pages", models.PositiveIntegerField(null=True)),
                ("uploaded_at", models.DateTimeField()),
                (
                    "case",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="documents",
                        to="cases.case",
                    ),
                ),
                (
                    "uploaded_by",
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
            name="OpenMessage",
            fields=[
                (
                    "event",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="cases.event",
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="event",
            name="documents",
            field=models.ManyToManyField(related_name="events", to="cases.document"),
        ),
        migrations.CreateModel(
            name="FeeRate",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "item",
                    models.CharField(
                        choices=[
                            ("small_permit", "Stormwater permit, under one acre"),
                            ("large_permit", "Stormwater permit, one acre or more"),
                            ("stormwater_plan", "Added when a permit has a stormwater management plan"),
                            ("preliminary_letter", "Preliminary review letter"),
                            ("certification", "Certification of compliance"),
                            ("applicability_exemption", "Applicability exemption"),
                            ("technical_exemption", "Technical exemption"),
                            ("amendment", "Permit amendment"),
                            ("transfer", "Permit transfer"),
                            ("shoreland", "Shoreland permit"),
                        ],
                        max_length=40,
                    ),
                ),
                ("flat_cents", models.BigIntegerField(default=0)),
                ("per_acre_cents", models.BigIntegerField(default=0)),
                ("per_hour_cents", models.BigIntegerField(default=0)),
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
            name="Hold",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "blocks",
                    models.CharField(
                        choices=[
                            ("issuance", "Issuing the permit"),
                            ("termination", "Releasing the assurance and terminating the permit"),
                        ],
                        max_length=20,
                    ),
                ),
                ("reason", models.TextField()),
                ("placed_on", models.DateField()),
                ("lifted_on", models.DateField(null=True)),
                ("lifts_itself", models.BooleanField(default=False)),
                (
                    "case",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="holds", to="cases.case"
                    ),
                ),
                (
                    "placed_by",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to=settings.AUTH_USER_MODEL
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Letter",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("kind", models.CharField(max_length=40)),
                ("title", models.CharField(max_length=300)),
                ("content", models.JSONField()),
                ("html", models.TextField()),
                ("dated", models.DateField()),
                ("stops_clock", models.BooleanField(default=False)),
                ("released", models.BooleanField(default=False)),
                ("canceled", models.BooleanField(default=False)),
                ("appealable", models.BooleanField(default=False)),
                ("appeal_by", models.DateField(null=True)),
                ("stayed", models.BooleanField(default=False)),
                (
                    "case",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="letters", to="cases.case"
                    ),
                ),
                (
                    "issued_by",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "pdf",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.PROTECT, related_name="+", to="cases.document"
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="Mail",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("key", models.CharField(max_length=120, null=True, unique=True)),
                ("message_id", models.CharField(max_length=120)),
                ("to", models.EmailField(max_length=254)),
                ("subject", models.TextField()),
                ("body", models.TextField()),
                ("for_staff", models.BooleanField(default=False)),
                ("carries_secret", models.BooleanField(default=False)),
                ("true_through", models.DateField(null=True)),
                (
                    "state",
                    models.CharField(
                        choices=[("queued", "Queued"), ("sent", "Sent"), ("canceled", "Canceled")],
                        default="queued",
                        max_length=10,
                    ),
                ),
                ("queued_at", models.DateTimeField()),
                ("sent_at", models.DateTimeField(null=True)),
                ("attempts", models.PositiveIntegerField(default=0)),
                ("next_try_at", models.DateTimeField(null=True)),
                ("leased_until", models.DateTimeField(null=True)),
                ("error", models.TextField(blank=True)),
                (
                    "case",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.PROTECT, related_name="mail", to="cases.case"
                    ),
                ),
                (
                    "letter",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.PROTECT, related_name="mail", to="cases.letter"
                    ),
                ),
                (
                    "user",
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
            name="Office",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("is_demo", models.BooleanField(editable=False)),
                ("demo_days_ahead", models.PositiveIntegerField(default=0)),
                ("setup_digest", models.CharField(blank=True, max_length=64)),
                ("held_since", models.DateTimeField(null=True)),
                ("backed_up_at", models.DateTimeField(null=True)),
                ("backup_problem", models.TextField(blank=True)),
                ("name", models.CharField(max_length=100)),
                ("department", models.CharField(blank=True, max_length=100)),
                ("address", models.TextField(blank=True, max_length=300)),
                ("phone", models.CharField(blank=True, max_length=40)),
                ("email", models.EmailField(blank=True, max_length=254)),
                ("public_url", models.CharField(blank=True, max_length=200)),
                ("signer_name", models.CharField(blank=True, max_length=100)),
                ("signer_title", models.CharField(blank=True, max_length=100)),
                ("payment_url", models.CharField(blank=True, max_length=500)),
                ("payment_instructions", models.TextField(blank=True, max_length=1000)),
                ("target_working_days", models.PositiveIntegerField(default=10)),
                ("administers_shoreland", models.BooleanField(default=False)),
                ("open_weekdays", models.JSONField(default=cases.models.office._monday_to_friday)),
                ("holidays", models.JSONField(default=list)),
                ("move_holidays_off_weekends", models.BooleanField(default=False)),
                ("calendar_confirmed", models.BooleanField(default=False)),
                ("mail_host", models.CharField(blank=True, max_length=200)),
                ("mail_port", models.PositiveIntegerField(default=587)),
                (
                    "mail_security",
                    models.CharField(
                        choices=[
                            ("starttls", "STARTTLS (usually port 587)"),
                            ("tls", "TLS (usually port 465)"),
                            ("none", "None (only for a server on your own network)"),
                        ],
                        default="starttls",
                        max_length=10,
                    ),
                ),
                ("mail_username", models.CharField(blank=True, max_length=200)),
                ("mail_password", models.CharField(blank=True, max_length=500)),
                ("mail_from", models.EmailField(blank=True, max_length=254)),
                ("mail_tested", models.BooleanField(default=False)),
                (
                    "logo",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.SET_NULL, related_name="+", to="cases.logo"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Parcel",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("key", models.CharField(max_length=60, unique=True)),
                ("tax_key", models.CharField(max_length=60)),
                (
                    "split_from",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.PROTECT, related_name="pieces", to="cases.parcel"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="CaseParcel",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("added_on", models.DateField()),
                ("removed_on", models.DateField(null=True)),
                (
                    "case",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="parcels", to="cases.case"
                    ),
                ),
                (
                    "parcel",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="cases", to="cases.parcel"
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Party",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "role",
                    models.CharField(
                        choices=[
                            ("owner", "Landowner"),
                            ("engineer", "Project engineer"),
                            ("contractor", "Erosion control installer"),
                            ("inspector", "Site inspector"),
                            ("representative", "Representative"),
                        ],
                        max_length=20,
                    ),
                ),
                ("name", models.CharField(max_length=200)),
                ("organization", models.CharField(blank=True, max_length=200)),
                ("address", models.TextField(blank=True, max_length=300)),
                ("phone", models.CharField(blank=True, max_length=40)),
                ("email", models.EmailField(blank=True, max_length=254)),
                ("started_on", models.DateField()),
                ("ended_on", models.DateField(null=True)),
                (
                    "case",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="parties", to="cases.case"
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="parties",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="Invitation",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("digest", models.CharField(max_length=64, unique=True)),
                ("sent_to", models.EmailField(blank=True, max_length=254)),
                ("expires_at", models.DateTimeField()),
                ("used", models.BooleanField(default=False)),
                (
                    "invited_by",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to=settings.AUTH_USER_MODEL
                    ),
                ),
                (
                    "party",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="invitations", to="cases.party"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Delivery",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("is_addressee", models.BooleanField()),
                ("name", models.CharField(max_length=200)),
                ("address", models.JSONField()),
                ("email", models.EmailField(blank=True, max_length=254)),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("waiting", "Waits until the applicant's letter is sent"),
                            ("to_print", "In the print tray"),
                            ("sent", "Sent"),
                            ("canceled", "Not sent"),
                        ],
                        default="waiting",
                        max_length=10,
                    ),
                ),
                (
                    "how",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("mailed", "Mailed"),
                            ("certified", "Sent by certified mail"),
                            ("handed_over", "Handed over"),
                            ("online", "Sent online"),
                        ],
                        max_length=20,
                    ),
                ),
                ("sent_on", models.DateField(null=True)),
                ("served_by", models.CharField(blank=True, max_length=200)),
                ("tracking_number", models.CharField(blank=True, max_length=60)),
                (
                    "sent_by",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "letter",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="deliveries", to="cases.letter"
                    ),
                ),
                (
                    "mail",
                    models.OneToOneField(
                        null=True, on_delete=django.db.models.deletion.PROTECT, related_name="delivery", to="cases.mail"
                    ),
                ),
                (
                    "party",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="deliveries",
                        to="cases.party",
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="Pin",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("marks", models.CharField(max_length=20, unique=True)),
                ("latitude", models.FloatField()),
                ("longitude", models.FloatField()),
                (
                    "case",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="pins", to="cases.case"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="SettingsChange",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "subject",
                    models.CharField(
                        choices=[
                            ("office", "Office"),
                            ("calendar", "Calendar"),
                            ("mail", "Mail"),
                            ("fees", "Fees"),
                            ("lists", "Lists"),
                            ("staff", "Staff"),
                            ("wording", "Wording"),
                            ("map", "Map"),
                            ("enforcement", "Enforcement"),
                            ("release_rates", "Release Rates"),
                        ],
                        max_length=20,
                    ),
                ),
                ("summary", models.TextField()),
                ("differences", models.JSONField(default=list)),
                ("made_at", models.DateTimeField()),
                (
                    "actor",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to=settings.AUTH_USER_MODEL
                    ),
                ),
            ],
            options={
                "ordering": ["-pk"],
            },
        ),
        migrations.CreateModel(
            name="Subscription",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("wants_digest", models.BooleanField(default=True)),
                ("gathered_on", models.DateField(null=True)),
                ("feed_digest", models.CharField(max_length=64, null=True, unique=True)),
                ("feed_made_on", models.DateField(null=True)),
                (
                    "user",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to=settings.AUTH_USER_MODEL
                    ),
                ),
            ],
        ),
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
            options={
                "indexes": [
                    models.Index(fields=["owner", "case"], name="cases_index_owner_8a8d72_idx"),
                    models.Index(fields=["place", "case"], name="cases_index_place_f6a8c5_idx"),
                ],
            },
        ),
        migrations.AddIndex(
            model_name="case",
            index=models.Index(fields=["opened_on", "id"], name="cases_case_opened__2219bc_idx"),
        ),
        migrations.AddIndex(
            model_name="case",
            index=models.Index(django.db.models.functions.text.Lower("title"), models.F("id"), name="cases_by_title"),
        ),
        migrations.AddField(
            model_name="openmessage",
            name="case",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT, related_name="open_messages", to="cases.case"
            ),
        ),
        migrations.AddIndex(
            model_name="mail",
            index=models.Index(fields=["state"], name="cases_mail_state_ad5898_idx"),
        ),
        migrations.AddConstraint(
            model_name="party",
            constraint=models.UniqueConstraint(
                condition=models.Q(("ended_on", None), ("role", "owner")),
                fields=("case",),
                name="one_landowner_at_a_time",
            ),
        ),
        migrations.AddIndex(
            model_name="delivery",
            index=models.Index(fields=["state"], name="cases_deliv_state_c1913c_idx"),
        ),
    ]
