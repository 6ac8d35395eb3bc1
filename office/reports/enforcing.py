"""Enforcement by type. An action counts on its own date, whatever later became of it, unless it never went out."""

from cases.models import Letter
from enforcement.models import Appeal, Citation, Complaint, EmergencyWork, Order, Referral, Violation
from enforcement.models.violation import NOTICE
from office.reports.figures import Figure, Period, Section, entries
from permits.models import AssuranceEntry
from permits.models.practices import SpecialCharge, UpkeepNotice


def enforcement_sections(period: Period) -> list[Section]:
    days = period.days
    notices = Letter.objects.filter(kind=NOTICE, canceled=False, dated__range=days)
    actions = [Figure("notices", "Notices of violation", entries(notices, "case", "dated", "title"))]
    orders = Order.objects.filter(letter__canceled=False, issued_on__range=days)
    for kind, label in (
        (Order.Kind.STOP_WORK, "Stop-work orders"),
        (Order.Kind.REPAIR, "Orders to repair or clean up"),
        (Order.Kind.REVOCATION, "Permit revocations"),
    ):
        found = entries(orders.filter(kind=kind), "violation__case", "issued_on", "letter__title")
        actions.append(Figure(kind.replace("_", "-"), label, found))
    for key, label, model, on in (
        ("citations", "Citations", Citation, "letter__dated"),
        ("emergency-work", "Emergency work by the office", EmergencyWork, "done_on"),
        ("referrals", "Referrals to the attorney", Referral, "letter__dated"),
    ):
        rows = model._default_manager.filter(letter__canceled=False, **{f"{on}__range": days})
        actions.append(Figure(key, label, entries(rows, "violation__case", on, "letter__title")))
    draws = AssuranceEntry.objects.filter(kind="drawn", reversal=None, happened_on__range=days)
    charges = SpecialCharge.objects.filter(prepared_on__range=days).exclude(steps__outcome="canceled")
    upkeep = UpkeepNotice.objects.filter(issued_on__range=days).exclude(repairs="")
    actions += [
        Figure("draws", "Draws on an assurance", entries(draws, "assurance__case", "happened_on", "reason")),
        Figure("special-charges", "Special charges", entries(charges, "case", "prepared_on", "what_for")),
        Figure("upkeep", "Notices to repair a BMP", entries(upkeep, "practice__case", "issued_on", "practice__name")),
    ]
    complaints = Complaint.objects.filter(received_on__range=days)
    opened = Violation.objects.filter(opened_on__range=days).exclude(state=Violation.State.DISMISSED)
    corrected = Violation.objects.filter(closed_on__range=days, state=Violation.State.CORRECTED)
    appeals = Appeal.objects.filter(filed_on__range=days).exclude(state=Appeal.State.RETURNED)
    found_out = [
        Figure(
            "complaints", "Complaints received", entries(complaints, "case", "received_on", "number", "Complaint {}")
        ),
        Figure("violations", "Violations found", entries(opened, "case", "opened_on", "title")),
        Figure("corrected", "Violations corrected", entries(corrected, "case", "closed_on", "title")),
        Figure("appeals", "Appeals filed", entries(appeals, "case", "filed_on", "number", "Appeal {}")),
    ]
    return [
        Section("Complaints and violations", found_out, "Dismissed violations are left out."),
        Section("Enforcement actions", actions, chart=True),
    ]
