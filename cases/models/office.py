from ipaddress import ip_address
from urllib.parse import urlsplit

from django.conf import settings
from django.db import models

from cases.law import follow
from cases.models.append_only import Permanent
from cases.request_cache import asked_once


class WrongMode(Exception):
    """A demo database opened as a real office, or the other way round."""


def _monday_to_friday() -> list[int]:
    return [0, 1, 2, 3, 4]


class Logo(models.Model):
    """Apart from the office's row, which every page reads."""

    source = models.TextField()  # A data: address, so that each letter keeps its own copy.


class Office(models.Model):
    """The one row that holds what the office has decided for itself."""

    class Security(models.TextChoices):
        STARTTLS = "starttls", "STARTTLS (usually port 587)"
        TLS = "tls", "TLS (usually port 465)"
        NONE = "none", "None (only for a server on your own network)"

    is_demo = models.BooleanField(editable=False)
    demo_days_ahead = models.PositiveIntegerField(default=0)
    setup_digest = models.CharField(max_length=64, blank=True)
    held_since = models.DateTimeField(null=True)  # When the backup was taken, until its restore has been released.
    links_ended_at = models.DateTimeField(null=True)  # Real time. A restore ends every link made before it.
    backed_up_at = models.DateTimeField(null=True)  # Real time.
    backup_problem = models.TextField(blank=True)
    parameters = models.TextField(blank=True)  # Another town's parameter file. Empty for Merton.

    name = models.CharField(max_length=100)
    department = models.CharField(max_length=100, blank=True)
    address = models.TextField(max_length=300, blank=True)
    phone = models.CharField(max_length=40, blank=True)
    email = models.EmailField(blank=True)
    public_url = models.CharField(max_length=200, blank=True)
    logo = models.ForeignKey(Logo, models.SET_NULL, null=True, related_name="+")
    signer_name = models.CharField(max_length=100, blank=True)
    signer_title = models.CharField(max_length=100, blank=True)
    payment_url = models.CharField(max_length=500, blank=True)
    payment_instructions = models.TextField(max_length=1000, blank=True)

    target_working_days = models.PositiveIntegerField(default=10)  # For what has no legal clock.
    administers_shoreland = models.BooleanField(default=False)

    open_weekdays = models.JSONField(default=_monday_to_friday)
    holidays = models.JSONField(default=list)
    move_holidays_off_weekends = models.BooleanField(default=False)
    calendar_confirmed = models.BooleanField(default=False)

    mail_host = models.CharField(max_length=200, blank=True)
    mail_port = models.PositiveIntegerField(default=587)
    mail_security = models.CharField(max_length=10, choices=Security, default=Security.STARTTLS)
    mail_username = models.CharField(max_length=200, blank=True)
    mail_password = models.CharField(max_length=500, blank=True)
    mail_from = models.EmailField(blank=True)
    mail_tested = models.BooleanField(default=False)

    @classmethod
    @asked_once
    def load(cls) -> "Office":
        """Marks a new database as demo or real, and refuses the other mode's ever after."""
        office, _ = cls.objects.get_or_create(pk=1, defaults={"is_demo": settings.DEMO})
        cls.check_mode(office.is_demo)
        follow(office.parameters)
        return office

    @staticmethod
    def check_mode(is_demo: bool) -> None:
        if is_demo != settings.DEMO:
            raise WrongMode(
                "This database holds the demo. Start it with --demo, or give a real office its own --data folder."
                if is_demo
                else "This database holds a real office. Leave out --demo, or give the demo its own --data folder."
            )

    @property
    def display_name(self) -> str:
        return self.name or "Stormwater office"

    def link(self, path: str) -> str:
        return self.public_url.rstrip("/") + path

    @property
    def is_local_only(self) -> bool:
        """Whether a real office's web address leads each reader to their own computer, as its first one does."""
        host = urlsplit(self.public_url).hostname or ""
        try:
            local = ip_address(host).is_loopback or ip_address(host).is_unspecified
        except ValueError:
            local = host == "localhost"
        return local and not self.is_demo

    def printed_link(self, path: str) -> str | None:
        """None if a reader outside the office could not open it."""
        return self.link(path) if self.public_url and not self.is_local_only else None


class ClosedDay(models.Model):
    day = models.DateField(unique=True)
    name = models.CharField(max_length=100)

    class Meta:
        ordering = ["day"]


class Contact(models.Model):
    """An outside body that gets copies of letters."""

    class Kind(models.TextChoices):
        REVIEW_AUTHORITY = "authority", "Review authority"
        DNR = "dnr", "Department of Natural Resources"

    kind = models.CharField(max_length=20, choices=Kind)
    name = models.CharField(max_length=200)
    address = models.TextField(max_length=300, blank=True)
    email = models.EmailField(blank=True)

    class Meta:
        ordering = ["kind", "name"]


class Signatory(models.Model):
    """Signs some kinds of letter in place of the office's default signer."""

    name = models.CharField(max_length=100)
    title = models.CharField(max_length=100, blank=True)
    kinds = models.JSONField(default=list)

    class Meta:
        ordering = ["name", "pk"]


class EditedWording(models.Model):
    """The parts of one letter or email that the office words differently."""

    kind = models.CharField(max_length=80, primary_key=True)
    parts = models.JSONField()


class SettingsChange(Permanent):
    class Subject(models.TextChoices):
        OFFICE = "office"
        CALENDAR = "calendar"
        MAIL = "mail"
        FEES = "fees"
        LISTS = "lists"
        STAFF = "staff"
        WORDING = "wording"
        MAP = "map"
        ENFORCEMENT = "enforcement"
        RELEASE_RATES = "release_rates"

    subject = models.CharField(max_length=20, choices=Subject)
    summary = models.TextField()
    differences = models.JSONField(default=list)  # Each is a label, what it was and what it became.
    actor = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    made_at = models.DateTimeField()

    class Meta:
        ordering = ["-pk"]


class Subscription(models.Model):
    """How a member of staff hears of their work away from the portal."""

    user = models.OneToOneField(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    wants_digest = models.BooleanField(default=True)
    gathered_on = models.DateField(null=True)  # The last morning looked at, whether or not it had anything.
    feed_digest = models.CharField(max_length=64, null=True, unique=True)
    feed_made_on = models.DateField(null=True)
