"""Enforcement by type. An action counts on its own date, whatever later became of it, unless it never went out."""

from typing import Any

from django.db.models import Value
from django.db.models.functions import Concat

from cases.models import Letter
from enforcement.models import Appeal, Citation, Complaint, EmergencyWork, Order, Referral, Violation
from enforcement.models.violation import NOTICE
from office.reports.figures import Figure, Period, Section, columns, entries
from permits.models import AssuranceEntry
from permits.models.bmps import SpecialCharge, UpkeepNotice

_ACTIONS = {
    "notices": "Notices of violation",
    "stop-work": "Stop-work orders",
    "repair-order": "Orders to repair or clean up",
    "revocation": "Permit revocations",
    "citations": "Citations",
    "emergency-work": "Emergency work by the office",
    "referrals": "Referrals to the attorney",
    "draws": "Draws on an assurance",
    "special-charges": "Special charges",
    "upkeep": "Notices to repair a BMP",
}


def enforcement_sections(period: Period) -> list[Section]:
    def during(rows: Any, case: str, on: str, what: str) -> Any:
        return columns(rows.filter(**{f"{on}__range": period.days}), case, on, what)

    def remedies(rows: Any, on: str) -> Any:
        return during(rows.filter(letter__canceled=False), "violation__case", on, "letter__title")

    draws = AssuranceEntry.objects.filter(kind="drawn", reversal=None)
    charges = SpecialCharge.objects.exclude(steps__outcome="canceled")
    bmp = Concat("practice__name", Value(" ("), "practice__number", Value(")"))  # Many are called "Pond 1".
    found = {
        "notices": during(Letter.objects.filter(kind=NOTICE, canceled=False), "case", "dated", "title"),
        **{kind.replace("_", "-"): remedies(Order.objects.filter(kind=kind), "issued_on") for kind in Order.Kind},
        "citations": remedies(Citation.objects, "letter__dated"),
        "emergency-work": remedies(EmergencyWork.objects.filter(struck=False), "done_on"),
        "referrals": remedies(Referral.objects.filter(struck=False), "letter__dated"),
        "draws": during(draws, "assurance__case", "happened_on", "reason"),
        "special-charges": during(charges, "case", "prepared_on", "what_for"),
        "upkeep": during(
            UpkeepNotice.objects.exclude(repairs="").annotate(bmp=bmp), "practice__case", "issued_on", "bmp"
        ),
        "complaints": during(Complaint.objects, "case", "received_on", "number"),
        "violations": during(Violation.objects.exclude(state=Violation.State.DISMISSED), "case", "opened_on", "title"),
        "corrected": during(Violation.objects.filter(state=Violation.State.CORRECTED), "case", "closed_on", "title"),
        "appeals": during(Appeal.objects.exclude(state=Appeal.State.RETURNED), "case", "filed_on", "number"),
    }
    found_out = [
        Figure("complaints", "Complaints received", entries(found["complaints"], "Complaint {}")),
        Figure("violations", "Violations found", entries(found["violations"])),
        Figure("corrected", "Violations corrected", entries(found["corrected"])),
        Figure("appeals", "Appeals filed", entries(found["appeals"], "Appeal {}")),
    ]
    actions = [Figure(key, label, entries(found[key])) for key, label in _ACTIONS.items()]
    return [
        Section("Complaints and violations", found_out, "Dismissed violations are left out."),
        Section("Enforcement actions", actions, chart=True),
    ]
