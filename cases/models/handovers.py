from django.db import models

from cases.models.documents import Document
from cases.models.events import Event
from cases.models.letters import Letter
from cases.models.money import AccountEntry
from cases.models.parties import Party


class Handover(models.Model):
    """Where a case's record stood when this landowner took it over. Dates will not do: a transfer can be back-dated."""

    owner = models.OneToOneField(Party, models.CASCADE, related_name="handover")
    recorded_at = models.DateTimeField()
    last_event = models.ForeignKey(Event, models.PROTECT, null=True, related_name="+")
    last_letter = models.ForeignKey(Letter, models.PROTECT, null=True, related_name="+")
    last_document = models.ForeignKey(Document, models.PROTECT, null=True, related_name="+")
    last_account_entry = models.ForeignKey(AccountEntry, models.PROTECT, null=True, related_name="+")
