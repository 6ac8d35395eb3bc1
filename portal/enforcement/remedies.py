"""Orders, emergency work and its cost, forfeitures and referrals."""

from dataclasses import replace
from io import BytesIO
from typing import Any

from django.http import FileResponse, HttpRequest, HttpResponse

from accounts.refusals import Refused
from cases import clock, files
from cases.access import DESK, FIELD, STAFF
from cases.formatting import dollars
from cases.law import law, local_label
from enforcement.letters.placard import placard as make_placard
from enforcement.models import Cost, EmergencyWork, Order, Referral, Violation
from enforcement.services import court, emergencies, orders, unrecovered_costs
from portal.shared.actions import Page, act
from portal.shared.downloads import send_file
from portal.shared.forms import fields
from portal.shared.forms.attachments import Attachments
from portal.shared.forms.base import Confirm, Form, ReasonForm, only_when
from portal.shared.rules import about, by

_NOTHING = "nothing"


def _page(violation: Violation, title: str, button: str, intro: str, done: str, *, grave: bool = False) -> Page:
    return Page(title, button, violation.get_absolute_url(), intro, done, preview=True, grave=grave)


class StopWorkForm(Form):
    reasons = fields.LongText("Why must work stop?")
    work = fields.LongText("Corrective work that may go on", rows=2, required=False)


@about(Violation, FIELD)
def stop_work(request: HttpRequest, violation: Violation) -> HttpResponse:
    intro = f"All work stops except what corrects the violation ({law().cite('stop_work')}). The public can see this."
    page = _page(
        violation, "Order work to stop", "Issue the order", intro, "The order binds once it is served.", grave=True
    )
    form = StopWorkForm(request, case=violation.case, initial={"reasons": violation.description})
    return act(request, page, form, lambda data: orders.stop_work(violation, **data, **by(request)))


@about(Order, STAFF)
def placard(request: HttpRequest, order: Order) -> FileResponse:
    if order.kind != Order.Kind.STOP_WORK or order.lifted_on or order.letter.stayed:
        raise Refused("A placard is only for a stop-work order that is neither lifted nor stayed.")
    return send_file(BytesIO(make_placard(order)), f"{order.case.number} stop-work placard.pdf", shown_as=files.PDF)


class RevocationForm(Form):
    reasons = fields.LongText("Why is it revoked?")
    due_on = fields.Day("Stabilize the site by")
    work = fields.LongText("How to stabilize it", rows=2, required=False)


@about(Violation, orders.MAY_REVOKE)
def revoke(request: HttpRequest, violation: Violation) -> HttpResponse:
    permits = {str(each.pk): each for each in violation.case.permits.filter(state__in=orders.REVOCABLE)}
    form = RevocationForm(request, case=violation.case, initial={"permit": violation.permit_id})
    form.fields = {
        "permit": fields.one_of("Permit", [(pk, each.number) for pk, each in permits.items()]),
        **form.fields,
    }
    intro = f"Construction stops and the site must be stabilized. The assurance stays ({law().cite('revocation')})."
    page = _page(
        violation,
        "Revoke the permit",
        "Revoke the permit",
        intro,
        "The permit is revoked once this is served.",
        grave=True,
    )
    return act(
        request, page, form, lambda data: orders.revoke(violation, permits[data.pop("permit")], **data, **by(request))
    )


class RepairForm(Form):
    place = fields.Text("Where is the damage?")
    land = fields.one_of("It is on", [("public", "A road or other public land"), ("private", "Private property")])
    consent = fields.Text("Who owns it, and how and when did they approve?", limit=400, required=False)
    reasons = fields.LongText("What is the damage, and how did the site cause it?", rows=3)
    work = fields.LongText("What must be done?", rows=3)
    due_on = fields.Day("By when?", "Today means at once.", initial=clock.today)
    layout = ["place", "land", only_when("land", ["private"], "consent"), "reasons", "work", "due_on"]


@about(Violation, FIELD)
def order_repair(request: HttpRequest, violation: Violation) -> HttpResponse:
    intro = f"For damage off the site from erosion, silt, runoff or tracking ({law().cite('repair_order')})."
    page = _page(violation, "Order repair or cleanup", "Issue the order", intro, "Order issued.")
    form = RepairForm(request, case=violation.case)
    form.expected.add("consent")
    return act(
        request,
        page,
        form,
        lambda data: orders.order_repair(violation, is_public=data.pop("land") == "public", **data, **by(request)),
    )


@about(Order, FIELD)
def lift(request: HttpRequest, order: Order) -> HttpResponse:
    title = "Reinstate the permit" if order.permit else "Lift the order"
    page = _page(order.violation, title, title, "The reason goes in the letter.", "Order lifted.")
    form = ReasonForm(request, case=order.case)
    return act(request, page, form, lambda data: orders.lift(order, **data, **by(request)))


class EmergencyForm(Form):
    ground = fields.one_of(local_label("Why did the Village act?"), EmergencyWork.Ground.choices)
    finding = fields.LongText("What made it necessary?", rows=3)
    work = fields.LongText("What was done, and by whom?", rows=3)
    on = fields.Day("Date of the work", initial=clock.today)
    photos = Attachments("Photos, before and after", required=False)


@about(Violation, FIELD)
def emergency(request: HttpRequest, violation: Violation) -> HttpResponse:
    intro = f"Act first. This writes the notice that is owed afterward ({law().cite('emergency_action')})."
    page = _page(violation, "Record emergency work", "Issue the notice", intro, "Emergency work recorded.")
    form = EmergencyForm(request, case=violation.case)
    return act(request, page, form, lambda data: emergencies.record_work(violation, **data, **by(request)))


class CostForm(Form):
    cents = fields.Money("Amount")
    description = fields.LongText("What it is made up of", "Such as labor, equipment and materials.", rows=2)
    documents = Attachments("Invoices", "People on the case can see these.", required=False)
    reason = fields.LongText("Why?", "Only staff can read this.", rows=2, required=False)

    def __init__(self, request: HttpRequest, work: EmergencyWork) -> None:
        super().__init__(request, case=work.case)
        ways = emergencies.ways_to_recover(work.violation)
        choices = [(way.value, way.label) for way in ways]
        choices += [(_NOTHING, "Recover nothing")] if not work.costs.exists() or work.costs.left_behind() else []
        self.fields["way"] = fields.one_of("How to recover it", choices, initial=None if ways[1:] else ways[0])
        for name in ("cents", "description"):
            self.fields[name].required = self.data.get("way") != _NOTHING
        self.expected |= {"cents", "description", "reason"}
        cost = only_when("way", ways, "cents", "description", "documents")
        self.layout = ["way", cost, only_when("way", [_NOTHING], "reason")]


@about(EmergencyWork, DESK)
def recover(request: HttpRequest, work: EmergencyWork) -> HttpResponse:
    def save(data: dict[str, Any]) -> None:
        reason = data.pop("reason")
        if data["way"] == _NOTHING:
            unrecovered_costs.let_emergency_cost_go(work, reason=reason, **by(request))
        else:
            emergencies.recover(work, **data, **by(request))

    violation, intro = work.violation, "To split the cost, enter each part in turn."
    if violation.permit and (held := violation.permit.held_cents):
        intro += f" The office holds {dollars(held)}, and can draw on it once the holder has had written notice."
    page = _page(violation, "Recover the cost", "Record it", intro, "Recorded.")
    return act(request, replace(page, context={"may_skip_preview": True}), CostForm(request, work), save)


@about(Cost, DESK)
def draw(request: HttpRequest, cost: Cost) -> HttpResponse:
    intro = f"This takes {dollars(cost.notice.left_cents if cost.notice else 0)} from the financial assurance."
    page = _page(cost.work.violation, "Draw the cost", "Draw the cost", intro, "Cost drawn.")
    return act(request, page, Confirm(request, case=cost.case), lambda data: emergencies.draw(cost, **by(request)))


@about(Violation, FIELD)
def state_forfeitures(request: HttpRequest, violation: Violation) -> HttpResponse:
    intro = "It gives the range for this and any other open violation on the case. Only a court sets the sum."
    page = _page(violation, "State the possible forfeitures", "Send the statement", intro, "Statement written.")
    form = Confirm(request, case=violation.case)
    return act(request, page, form, lambda data: court.state_forfeitures(violation, **by(request)))


class ReferralForm(Form):
    relief = fields.any_of("What should the attorney consider?", Referral.Relief.choices)
    reasons = fields.LongText("Why are you referring it?")


@about(Violation, DESK)
def refer(request: HttpRequest, violation: Violation) -> HttpResponse:
    intro = "Nobody on the case sees this. Send the case file with it."
    page = _page(violation, "Refer to the attorney", "Make the referral", intro, "Referral written.")
    form = ReferralForm(request, case=violation.case)
    return act(request, page, form, lambda data: court.refer(violation, **data, **by(request)))


class ResultForm(Form):
    outcome = fields.LongText("What happened?", "Only staff can see this.", rows=3)
    on = fields.Day("Date", initial=clock.today)


@about(Referral, DESK)
def record_result(request: HttpRequest, referral: Referral) -> HttpResponse:
    def save(data: dict[str, Any]) -> None:
        court.record_result(referral, **data, **by(request))

    page = Page("Record news of the referral", "Record it", referral.violation.get_absolute_url(), done="Recorded.")
    return act(request, page, ResultForm(request, case=referral.case), save)
