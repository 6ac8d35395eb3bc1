"""A reviewer's actions on a design summary, and the office's release rates."""

from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from cases.access import REVIEWER
from cases.law import law, local_label
from ordinance.design.findings import amount
from ordinance.design.stricter import STANDARDS
from portal.design.summaries import summary_url
from portal.shared.actions import Page, act, shown_number
from portal.shared.forms import fields
from portal.shared.forms.base import Confirm, Form, side_by_side
from portal.shared.forms.merging import edits
from portal.shared.rules import about, by, staff_view, user_of
from reviews.design import record
from reviews.models import Application
from reviews.models.design import ReleaseRate
from reviews.services import design_review, release_rates


@about(Application, REVIEWER)
@require_POST
def mark(request: HttpRequest, application: Application) -> HttpResponse:
    """The one-click actions: a comment about a miss, or taking back its acceptance."""
    seen = shown_number(request, "seen")
    if key := request.POST.get("take_back"):
        design_review.take_back(application, key, seen=seen, **by(request))
        messages.success(request, "It is no longer accepted.")
    else:
        design_review.comment_on(application, request.POST.get("comment", ""), seen=seen, **by(request))
        messages.success(request, "Comment drafted. It goes out with your next letter.")
    return redirect(summary_url(application))


class AcceptForm(Form):
    reason = fields.LongText("Why is no more practicable here?", "This prints with the decision.", limit=2000)


@about(Application, REVIEWER)
def accept(request: HttpRequest, application: Application) -> HttpResponse:
    back, key, filed = summary_url(application), request.GET.get("check", ""), record.filed(application)
    line = next((each for each in record.marked(filed) if each.check.key == key), None) if filed else None
    if not (line and line.check.misses) and request.method != "POST":
        return redirect(back)
    seen = shown_number(request, "seen") or (filed.pk if filed else None)
    intro = f"{line.check.name}. Required: {line.check.required}. Given: {line.check.given}." if line else ""
    done = "Accepted. The applicant will see it with the decision."
    # After a refusal the page shows the figures as they are now, so a second try may go ahead.
    context = {"hidden": {"seen": filed.pk if filed else ""}}
    page = Page("Accept as the maximum extent practicable", "Accept", back, intro, done, context=context)
    form = AcceptForm(request, case=application.case, initial={"reason": line and line.accepted_because})
    return act(
        request, page, form, lambda data: design_review.accept(application, key, **data, seen=seen, **by(request))
    )


@edits
@about(Application, REVIEWER)
def stricter(request: HttpRequest, application: Application) -> HttpResponse:
    current = application.case.stricter_values.last()
    form = Form(request, case=application.case, initial={**current.values, "reason": current.reason} if current else {})
    for key, standard in STANDARDS.items():
        unit, usual = standard.unit(law()), sorted({law().figures[name].value for name in standard.figures})
        span = " to ".join(dict.fromkeys(amount(value, unit) for value in (usual[0], usual[-1])))
        form.fields[key] = fields.Number(standard.label, f"The ordinance: {span}.", suffix=unit, required=False)
    form.fields["reason"] = fields.LongText(
        "What needs the added protection, and why?",
        "A sensitive water or area, a downstream property, or public health or safety.",
        limit=2000,
    )
    form.layout = ["reason", *STANDARDS]

    def save(data: dict[str, Any]) -> None:
        values = {key: data[key] for key in STANDARDS if data[key] is not None}
        design_review.set_stricter(application, values, reason=data["reason"], **by(request))

    intro = (
        f"Fill in only those that you are tightening ({law().cite('stricter_values')}). "
        "The applicant sees them and your reason at once, and the summary is checked again."
    )
    return act(
        request, Page("Stricter values for this site", "Save", summary_url(application), intro, "Saved."), form, save
    )


class RateForm(Form):
    watershed = fields.Text("Watershed", limit=40)
    rate_1 = fields.Number("1-year storm", suffix="cfs an acre", required=False)
    rate_2 = fields.Number("2-year storm", suffix="cfs an acre", required=False)
    rate_10 = fields.Number("10-year storm", suffix="cfs an acre", required=False)
    rate_100 = fields.Number("100-year storm", suffix="cfs an acre", required=False)
    approved_on = fields.Day(local_label("Date the Village Board approved them"))

    layout = ["watershed", side_by_side("rate_1", "rate_2"), side_by_side("rate_10", "rate_100"), "approved_on"]


@staff_view(release_rates.RATE_KEEPERS)
def rates(request: HttpRequest) -> HttpResponse:
    return render(request, "design/release_rates.html", {"rates": ReleaseRate.objects.all()})


@edits
@staff_view(release_rates.RATE_KEEPERS)
def edit_rate(request: HttpRequest, pk: int | None = None) -> HttpResponse:
    rate = get_object_or_404(ReleaseRate, pk=pk) if pk else ReleaseRate()

    def save(data: dict[str, Any]) -> None:
        release_rates.keep_rate(ReleaseRate(pk=rate.pk, **data), **by(request))

    intro = "A storm with no rate is still held to its predevelopment peak."
    page = Page(f"{'Edit' if pk else 'Add'} release rates", "Save", reverse("release_rates"), intro, "Saved.")
    return act(
        request, page, RateForm(request, initial={name: getattr(rate, name) for name in RateForm.base_fields}), save
    )


@staff_view(release_rates.RATE_KEEPERS)
def remove_rate(request: HttpRequest, pk: int) -> HttpResponse:
    rate, intro = get_object_or_404(ReleaseRate, pk=pk), "Summaries already filed keep their answers."
    page = Page(
        f"Remove the rates for {rate.watershed}?",
        "Remove them",
        reverse("release_rates"),
        intro,
        "Removed.",
        grave=True,
    )
    return act(request, page, Confirm(request), lambda data: release_rates.remove_rate(rate, actor=user_of(request)))
