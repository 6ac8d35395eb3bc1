"""Holds, determinations and tax key splits."""

from django.http import HttpRequest, HttpResponse

from cases.access import DESK, REVIEWER
from cases.models import Case, Hold
from cases.services import holds, sites
from ordinance.screening import Need
from portal.shared.actions import Page, act
from portal.shared.forms import fields
from portal.shared.forms.base import Confirm, Form
from portal.shared.rules import about, by
from reviews.services import determinations


class HoldForm(Form):
    blocks = fields.one_of("What must wait?", Hold.Blocks.choices)
    reason = fields.LongText(
        "What must happen first?",
        "Such as another permit, a preconstruction meeting or a neighbor's consent. The applicant can read this.",
        rows=2,
    )


@about(Case, DESK)
def place_hold(request: HttpRequest, case: Case) -> HttpResponse:
    page = Page(
        "Place a hold",
        "Place the hold",
        case.get_absolute_url(),
        "A hold does not stop a review clock.",
        "Hold placed.",
    )
    return act(request, page, HoldForm(request, case=case), lambda data: holds.place(case, **data, **by(request)))


@about(Hold, DESK)
def lift_hold(request: HttpRequest, hold: Hold) -> HttpResponse:
    page = Page("Lift this hold?", "Lift the hold", hold.case.get_absolute_url(), hold.reason, "Hold lifted.")
    return act(request, page, Confirm(request, case=hold.case), lambda data: holds.lift(hold, **by(request)))


class DeterminationForm(Form):
    need = fields.one_of("Requirement", [(need.value, need.label) for need in Need])
    applies = fields.one_of("For this project it is", [("yes", "Required"), ("no", "Not required")])
    reason = fields.LongText("Reason", "This goes in the letter.")


@about(Case, REVIEWER)
def determine(request: HttpRequest, case: Case) -> HttpResponse:
    intro = "A determination overrides the thresholds for this project. It does not stop a review clock."
    return act(
        request,
        Page(
            "Make a determination",
            "Send the determination",
            case.get_absolute_url(),
            intro,
            "Determination made.",
            preview=True,
        ),
        DeterminationForm(request, case=case),
        lambda data: determinations.determine(
            case, need=Need(data["need"]), applies=data["applies"] == "yes", reason=data["reason"], **by(request)
        ),
    )


class SplitForm(Form):
    into = fields.TaxKeys("New tax keys", "One on each line. Include the old key too if part of the land keeps it.")


@about(Case, DESK)
def split_parcel(request: HttpRequest, case: Case) -> HttpResponse:
    keys = case.tax_keys
    form = SplitForm(request, case=case, initial={"tax_key": keys[0] if len(keys) == 1 else None})
    form.fields = {"tax_key": fields.one_of("Tax key being split", [(key, key) for key in keys]), **form.fields}
    page = Page("Split a tax key", "Record the split", case.get_absolute_url(), done="Tax key split.")
    return act(request, page, form, lambda data: sites.split_parcel(case, **data, **by(request)))
