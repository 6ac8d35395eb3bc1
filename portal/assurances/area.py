from collections.abc import Iterator
from datetime import date, datetime

from django.db.models import Exists, F, OuterRef, QuerySet, Sum
from django.urls import reverse

from accounts.models import User
from cases.access import DESK, not_own_case
from cases.clock import day_of
from cases.models import Case
from cases.together import Found, Reads, one_of, one_of_each, prepared_on_case, together
from cases.words import dollars, long_date
from permits.models import Assurance, Permit
from permits.models.assurance import AttorneyFlag, DrawNotice
from permits.services.assurance_watch import expiring
from permits.services.assurances import estimates
from portal.area import Area, Link, Note, QueueItem
from portal.assurances.pages import expiry_of, permit_applications, tab_of
from portal.rules import Can
from reviews.models import Application

_SECTION = "Financial assurances"
_CLOSED = (Permit.State.TERMINATED, Permit.State.VOID)


class Assurances(Area):
    def menu(self, user: User) -> Iterator[Link]:
        if user.holds(*DESK.staff):
            yield Link("Assurances", reverse("assurances_held"))

    def queue_reads(self, user: User, today: date) -> Reads:
        if not user.holds(*DESK.staff):
            return {}
        notices = DrawNotice.objects.filter(not_own_case(user, "permit__case"), closed_on=None)
        return {
            "expiring": expiring(today).filter(not_own_case(user)).select_related("case").order_by("expires_on", "pk"),
            "flags": AttorneyFlag.objects.filter(not_own_case(user), cleared_on=None).select_related("case"),
            "notices": notices.select_related("permit__case"),
            "unused": _unused().filter(not_own_case(user)).select_related("case"),
        }

    def queue(self, found: Found, now: datetime) -> Iterator[QueueItem]:
        today = day_of(now)
        for assurance in found["expiring"]:
            if expiry := expiry_of(assurance, today):
                yield _item(assurance.case, _expiry_text(assurance, today), expiry.label, expiry.tone)
        for flag in found["flags"]:
            yield _item(flag.case, f"Flagged for {flag.kind} on {long_date(flag.flagged_on)}.", "With the attorney")
        for notice in found["notices"]:
            text = f"Draw or withdraw the notice on {notice.permit.number}, from {long_date(notice.draw_from)}."
            yield _item(notice.case, text, "Notice of a draw", "wait" if notice.draw_from <= today else "plain")
        for assurance in found["unused"]:
            yield _item(assurance.case, f"{assurance} is held, and the case has no open permit.", "Unused", "plain")

    def case_tabs(self, case: Case, can: Can) -> Iterator[Link]:
        """A homeowner who gives no assurance never sees the tab."""
        if any(_for_tab(case, can.desk and not case.publicly_funded).values()):
            yield Link("Assurance", tab_of(case))

    def case_notes(self, case: Case, can: Can, today: date) -> Iterator[Note]:
        link = Link("See the assurance", tab_of(case))
        found = _for_notes(case, today)
        for assurance in found["expiring"]:
            yield Note(_expiry_text(assurance, today), link, "error" if assurance.has_expired(today) else "warning")
        for notice in found["notices"]:
            text = f"The office may draw up to {dollars(notice.left)} from {long_date(notice.draw_from)} on."
            yield Note(text, link, "warning")
        for flag in found["flags"] if can.staff else ():
            yield Note(f"Flagged for the attorney: {flag.kind}. Nothing can be drawn or withheld.", link, "warning")

    def application_links(self, application: Application, can: Can) -> Iterator[Link]:
        case = application.case
        if application.kind != "permit" or application.permit_id or case.publicly_funded:
            return
        found = together(
            applying=one_of(permit_applications(case)),
            estimate=estimates.for_next_permit(case).reverse().values_list("pk", flat=True)[:1],
            # Small jobs have no engineer, and are not asked for an estimate.
            engineer=one_of(case.parties.filter(role="engineer", ended_on=None)),
        )
        if not found["applying"]:
            return
        if found["estimate"] and not can.party:
            yield Link("Cost estimate", reverse("cost_estimate", args=found["estimate"]))
        elif can.desk or (can.party and (found["estimate"] or found["engineer"])):
            yield Link("Cost estimate", reverse("enter_estimate", args=[case.number]))

    def permit_links(self, permit: Permit, can: Can) -> Iterator[Link]:
        if permit.assurance_cents or permit.assurance_entries.exists():
            yield Link("Financial assurance and its ledger", tab_of(permit.case))


def _item(case: Case, text: str, label: str, tone: str = "wait") -> QueueItem:
    return QueueItem(_SECTION, Link(case.name, tab_of(case)), text, label, tone)


def _expiry_text(assurance: Assurance, today: date) -> str:
    assert assurance.expires_on
    tense = "expired" if assurance.has_expired(today) else "expires"
    return f"{assurance} {tense} on {long_date(assurance.expires_on)} and must be renewed or replaced."


def _unused() -> QuerySet[Assurance]:
    open_permits = Permit.objects.filter(case=OuterRef("case")).exclude(state__in=_CLOSED)
    return Assurance.objects.filter(~Exists(open_permits), state__in=Assurance.OPEN)


@prepared_on_case
def _for_notes(case: Case, today: date) -> Reads:
    notices = DrawNotice.objects.filter(permit__case=case, closed_on=None)
    return {
        "expiring": expiring(today).filter(case=case),
        "notices": notices.annotate(left=F("cents") + Sum("entries__cents", default=0)).order_by("pk"),
        "flags": case.attorney_flags.filter(cleared_on=None),
    }


@prepared_on_case
def _for_tab(case: Case, may_ask_for_one: bool) -> Reads:
    if may_ask_for_one:
        calls_for_one = [case.permits.all(), case.applications.filter(kind="permit")]
    else:
        calls_for_one = [case.permits.filter(assurance_cents__gt=0)]
    return one_of_each(case.cost_estimates.all(), case.assurances.all(), *calls_for_one)
