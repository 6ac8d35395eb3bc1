from django.conf import settings
from django.db import models
from django.db.models.fields.json import KT

from cases.models import Case, Document
from cases.models.append_only import Permanent
from cases.models.search_card import Indexed, Line, Part
from office.audit.tables import AuditFinding  # noqa: F401  Django finds an app's models here.
from office.backup.tables import BackupState  # noqa: F401
from office.jobs.tables import Job  # noqa: F401
from office.standing import tables  # noqa: F401
from permits.models import Assurance
from permits.models.old_permit import OldPermit


class JobRun(models.Model):
    """When periodic work last finished, in real time."""

    name = models.CharField(max_length=40, primary_key=True)
    finished_at = models.DateTimeField()


class ImportRun(Permanent):
    """One spreadsheet that was brought in. The file itself is kept."""

    kind = models.CharField(max_length=20)
    document = models.ForeignKey(Document, models.PROTECT, related_name="+")
    sheet = models.CharField(max_length=100, blank=True)
    actor = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    ran_at = models.DateTimeField()
    planned = models.PositiveIntegerField(default=0)  # How many rows it set out to add.
    chosen = models.JSONField(default=dict)  # The columns that were matched by hand, so that it can be read again.
    leased_until = models.DateTimeField(null=True)  # In real time, until it ends. Once past, it was cut short.

    class Meta:
        ordering = ["pk"]


class UndoneImport(Permanent):
    """All that is kept of an import that was taken out again, beside its run and its file."""

    run = models.OneToOneField(ImportRun, models.PROTECT, related_name="undone")
    rows = models.PositiveIntegerField()
    reason = models.TextField()
    actor = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    undone_at = models.DateTimeField()


class ImportedRow(Permanent, Indexed):
    """A spreadsheet's row as it was read, and what became of it."""

    run = models.ForeignKey(ImportRun, models.PROTECT, related_name="rows")
    row = models.PositiveIntegerField()
    kind = models.CharField(max_length=20)
    key = models.CharField(max_length=64)  # The same on a second run, which therefore adds nothing.
    site = models.CharField(max_length=64, blank=True, db_index=True)  # Rows with no permit share a case by this.
    values = models.JSONField()
    case = models.ForeignKey(Case, models.PROTECT, related_name="imported_rows")
    old_permit = models.OneToOneField(OldPermit, models.PROTECT, null=True, related_name="imported")
    assurance = models.OneToOneField(Assurance, models.PROTECT, null=True, related_name="imported")

    class Meta:
        ordering = ["pk"]
        constraints = [models.UniqueConstraint(fields=["kind", "key"], name="each_row_is_imported_once")]

    @classmethod
    def card_lines(cls) -> list[Line]:
        """BMPs that had a number in the office's spreadsheet. SQLite would read a missing one as the word "null"."""
        numbered = cls.objects.filter(kind="bmps").exclude(values__old_number=None)
        return [Line(Part.NUMBERS, numbered, KT("values__old_number"), "Old BMP number")]


class Handover(models.Model):
    """A task that has been given to one member of staff."""

    case = models.ForeignKey(Case, models.PROTECT, related_name="handovers")
    task = models.CharField(max_length=140)  # Its `identity`.
    to = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["case", "task"], name="a_task_is_given_to_one_person")]


class Reminder(models.Model):
    """Brings a private note back to its writer's Today."""

    case = models.ForeignKey(Case, models.PROTECT, related_name="reminders")
    note = models.OneToOneField("cases.Event", models.PROTECT, related_name="+")
    due_on = models.DateField()
    done_on = models.DateField(null=True)
