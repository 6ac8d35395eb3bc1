"""The applicant's side sees the permit's own record, and the correspondence and money of their landowner's time only.

What is not named here as part of that record stays with the owner of its day, so a new kind is private until it is.
"""

from datetime import datetime

from django.db.models import Exists, OuterRef, Q, QuerySet

from cases.models import AccountEntry, Audience, Case, Delivery, Document, Event, Handover, Letter, Party
from cases.request_cache import asked_once

RECORD_LETTERS = frozenset(
    [
        "request",
        "agency_request",
        "determination",
        "recount",
        "kind_corrected",
        "extension",
        "extension_refused",
        "disapproval",
        "permit_approval",
        "preliminary_letter_approval",
        "certification_approval",
        "applicability_exemption_approval",
        "technical_exemption_approval",
        "deemed_approval",
        "may_proceed",
        "lapse_correction",
        "amendment_approval",
        "plan_change_approval",
        "shoreland_approval",
        "permit",
        "shoreland_permit",
        "expiry",
        "termination",
        "involuntary_transfer",
        "transfer_approval",
        "village_inspection",
        "report_withdrawn",
        "log_required",
        "site_notice_answer",
        "notice_points",
        "engineer_waiver",
        "repair_extended",
        "repair_time_refused",
        "duty_dated",
        "stabilized",
        "not_stabilized",
        "removal",
        "close_out_returned",
        "final_inspection_report",
        "agreement_returned",
        "agreement_approved",
        "modification_notice",
        "modification_adopted",
        "modification_dropped",
        "upkeep_notice",
        "upkeep_accepted",
        "upkeep_withdrawn",
        "violation_notice",
        "violation_unfixed",
        "violation_closed",
        "violation_dismissed",
        "stop_work",
        "revocation",
        "repair_order",
        "order_lifted",
        "emergency_work",
        "peril_certificate",
        "hearing_notice",
        "appeal_notice",
        "appeal_decision",
        "appeal_withdrawn",
    ]
)
RECORD_EVENTS = frozenset(
    [
        "received",
        "requested",
        "answered",
        "approved",
        "disapproved",
        "deemed_approved",
        "lapsed",
        "withdrawn",
        "determined",
        "waived",
        "meeting",
        "extension",
        "recounted",
        "lapse_corrected",
        "notice_reentered",
        "parcel_split",
        "pin",
        "hold_placed",
        "hold_lifted",
        "permit_issued",
        "permit_amended",
        "permit_expired",
        "permit_revoked",
        "permit_reinstated",
        "permit_terminated",
        "permit_void",
        "permit_transferred",
        "plans_changed",
        "phase_added",
        "terms_set",
        "instrument",
        "cost_estimate",
        "assurance_required",
        "start_notice",
        "start_found",
        "site_notice",
        "site_notice_answered",
        "notice_points",
        "rainfall",
        "site_inspection",
        "site_inspection_struck",
        "inspections_excused",
        "log_required",
        "repaired",
        "repair_extended",
        "repair_time_asked",
        "repair_time_refused",
        "duty_started",
        "duty_dated",
        "duty_done",
        "stabilized",
        "removal_approved",
        "work_resumed",
        "close_out",
        "close_out_request",
        "agreement",
        "recorded",
        "modification",
        "practice",
        "upkeep",
        "responsible",
        "enforcement",
        "appeal",
    ]
)
_SPECIAL_CHARGES = ("special_charge", "special_charge_canceled")


def hand_over(owner: Party, now: datetime) -> None:
    """Call inside the case's lock, once all that is the former owner's is written."""
    case = owner.case
    Handover.objects.create(
        owner=owner,
        recorded_at=now,
        last_event=case.events.order_by("pk").last(),
        last_letter=case.letters.only("case").last(),
        last_document=case.documents.last(),
        last_account_entry=case.account.last(),
    )


@asked_once
def handover_of(case_id: int) -> Handover | None:
    """None while the case is with its first landowner."""
    return Handover.objects.filter(owner__case=case_id, owner__ended_on=None).first()


@asked_once
def others_letters(case_id: int) -> set[int]:
    """Those of a former owner's affairs, and special charges against a later owner, who is not on the case."""
    copies = Delivery.objects.filter(letter=OuterRef("pk"))
    theirs = Q(Exists(copies.filter(is_addressee=False, party=None)), kind__in=_SPECIAL_CHARGES)
    if handover := handover_of(case_id):
        # A former owner may be written to long afterward, as when their assurance is returned.
        to_us = copies.filter(party__gte=handover.owner_id)
        earlier = Q(pk__lte=handover.last_letter_id or 0) | ~Exists(to_us)
        theirs |= earlier & ~Q(kind__in=RECORD_LETTERS)
    return set(Letter.objects.filter(theirs, case=case_id).values_list("pk", flat=True))


def _others_events(case_id: int) -> Q:
    theirs = Q(letter__in=others_letters(case_id))
    if handover := handover_of(case_id):
        theirs |= Q(pk__lte=handover.last_event_id or 0) & ~Q(kind__in=RECORD_EVENTS)
    return theirs


@asked_once
def others_documents(case_id: int) -> set[int]:
    """What the former owner's side never sent, or sent only with their own correspondence."""
    if not (handover := handover_of(case_id)):
        return set()
    events = Event.objects.filter(case=case_id, audience=Audience.EVERYONE, documents=OuterRef("pk"))
    theirs = _others_events(case_id)
    private = Q(audience=Audience.PARTIES) | (Exists(events.filter(theirs)) & ~Exists(events.exclude(theirs)))
    earlier = Document.objects.filter(private, case=case_id, pk__lte=handover.last_document_id or 0)
    return set(earlier.values_list("pk", flat=True))


def events(case: Case) -> QuerySet[Event]:
    return case.events.filter(audience__in=[Audience.EVERYONE, Audience.PARTIES]).exclude(_others_events(case.pk))


def account(case: Case) -> tuple[int, list[AccountEntry]]:
    """What the land's account stood at when it became theirs, and each line since."""
    handover, lines = handover_of(case.pk), list(case.account.all())
    last = (handover.last_account_entry_id or 0) if handover else 0
    return sum(line.cents for line in lines if line.pk <= last), [line for line in lines if line.pk > last]
