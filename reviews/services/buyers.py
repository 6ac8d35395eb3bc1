"""Keeps each buyer's assurance with that buyer's transfer, however a transfer ends or comes back (195-8B(4)(a))."""

from datetime import datetime

from cases.timeline import record
from ordinance.review import Kind
from permits.models import Assurance
from reviews.answers import Answers
from reviews.models import Application
from reviews.models.application import OPEN
from reviews.transfers import is_for, offered_on


def follow_transfer(case_id: int, now: datetime) -> None:
    """Runs after every change to a case."""
    if offered_on(case_id).exists():
        pending = Application.objects.filter(case=case_id, kind=Kind.TRANSFER, state__in=OPEN).last()
        keep_for(case_id, pending.filed.answers if pending else None, now)


def keep_for(case_id: int, transfer: Answers | None, now: datetime) -> None:
    """Any other buyer's is set aside to be returned. One that came before any application waits for it."""
    for assurance in offered_on(case_id):
        offered = assurance.state == Assurance.State.OFFERED
        if transfer and is_for(assurance, transfer):
            if offered and assurance.buyer:
                continue
            if not offered:
                assurance.offer_again()
            assurance.buyer = transfer.new_owner.name
            if assurance.provided_by in (transfer.new_owner.name, transfer.new_owner.organization):
                assurance.provider_address = assurance.provider_address or transfer.new_owner.address
            assurance.save()
        elif offered and assurance.buyer:
            assurance.set_aside()
            assurance.save()
            summary = f"The assurance from {assurance.provided_by} is to be returned"
            detail = f"{assurance}. The transfer to {assurance.buyer} did not go ahead."
            record(assurance.case, "assurance_returnable", summary, detail=detail, actor=None, now=now, shared=True)
