"""The inventory of permanent practices, and each one's record."""

from typing import Any

from django.db.models import Exists, F, OuterRef, Q, QuerySet, prefetch_related_objects
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse

from accounts.models import User
from cases import clock, own_time
from cases.access import ANYONE_ON_CASE, APPLICANT_OR_DESK, DESK, FIELD, STAFF, not_own_case
from cases.models import Case
from enforcement.models import PassedOver
from enforcement.models.remedies import UPKEEP_COST_KEY
from office.bmps import own_case
from permits.models.bmps import Practice, UpkeepNotice
from permits.services.bmps import inventory as practices
from portal.bmps.agreement import page_of
from portal.bmps.forms import ExistingForm, NewOwnerForm, PracticeForm
from portal.shared.actions import Page, act
from portal.shared.forms import fields
from portal.shared.forms.base import Form, ReasonForm
from portal.shared.forms.merging import edits
from portal.shared.lists import paging
from portal.shared.lists.listing import Column, sorted_by
from portal.shared.lists.matching import rows_matching
from portal.shared.rules import about, by, can_of, staff_view, user_of

SHOWN = {
    "": "In service",
    "due": "Inspection due",
    "notice": "With an open notice",
    "planned": "Not handed over yet",
    "removed": "Removed",
}
_NEXT_INSPECTION = Column("Next inspection", order=F("next_inspection_on"))


def visible_to(user: User) -> QuerySet[Practice]:
    """For staff, who see no draft, and are only applicants on their own cases."""
    return Practice.objects.exclude(case__in=Case.objects.filter(opened_on=None)).filter(not_own_case(user))


@staff_view(STAFF)
def inventory(request: HttpRequest) -> HttpResponse:
    user, today, shown = user_of(request), clock.today(), request.GET.get("show", "")
    words = " ".join(request.GET.get("q", "").replace("\0", "").split())
    open_notices = UpkeepNotice.objects.open()
    found = visible_to(user).filter(state=shown if shown in ("planned", "removed") else Practice.State.IN_SERVICE)
    narrowed = {"due": Q(next_inspection_on__lte=today), "notice": Q(pk__in=open_notices.values("practice"))}
    found = found.filter(narrowed.get(shown, Q()))
    if words:
        own = ("number", "name", "location", "tax_keys", "responsibilities__name")
        found = found.filter(rows_matching(words, *own)).distinct()
    rows = Practice.objects.annotate(noticed=Exists(open_notices.filter(practice=OuterRef("pk"))))
    rows = rows.select_related("case").prefetch_related("responsibilities")
    context = {
        "paged": paging.page_of(request, sorted_by(_NEXT_INSPECTION, found), shown=rows),
        "words": words,
        "shown": shown,
        "choices": SHOWN.items(),
        "today": today,
        "at_desk": user.holds(*DESK.staff),
    }
    return render(request, "bmps/inventory.html", context)


@about(Case, ANYONE_ON_CASE)
def on_case(request: HttpRequest, case: Case) -> HttpResponse:
    charges = case.special_charges.select_related("statement").prefetch_related("steps")
    context = {
        "case": case,
        "practices": case.practices.prefetch_related("responsibilities"),
        "repaired": case.practices_repaired.all(),
        "charges": charges.exclude(statement__in=own_time.others_letters(case.pk) if can_of(request).party else ()),
        "today": clock.today(),
    }
    return render(request, "bmps/on_case.html", context)


@about(Practice, ANYONE_ON_CASE)
def record(request: HttpRequest, practice: Practice) -> HttpResponse:
    prefetch_related_objects([practice], "responsibilities__party")
    staff, responsible = can_of(request).staff, practice.responsible
    entries = practice.history.select_related("letter", "work__charge", "actor").prefetch_related("documents")
    history = entries.annotate(let_go=PassedOver.exists_for(UPKEEP_COST_KEY, "work"))
    # Those who built the site see what passed while it was theirs, and no later owner's affairs.
    ours = staff or not responsible or bool(responsible.on_case)
    context = {
        "case": practice.case,
        "practice": practice,
        "ours": ours,
        "notices": practice.notices.open().select_related("letter", "sent_to") if ours else [],
        "history": (history if staff else history.filter(responsible__party__isnull=False)).reverse(),
        "owners": practice.responsibilities.reverse() if staff else [],
        "repairs": practice.repair_cases.exclude(opened_on=None) if staff else [],
        "today": clock.today(),
    }
    return render(request, "bmps/practice.html", context)


@about(Case, APPLICANT_OR_DESK)
def add(request: HttpRequest, case: Case) -> HttpResponse:
    form = PracticeForm(request, case=case)
    intro = "A pond, basin or other practice that will manage runoff after the work is done."
    page = Page("Add a permanent practice", "Add it", page_of(case), intro, "Practice added.")
    return act(
        request, page, form, lambda data: practices.add(case, form.details(), confirmed=form.confirmed, **by(request))
    )


@about(Case, DESK)
def add_existing(request: HttpRequest, case: Case) -> HttpResponse:
    form = ExistingForm(request, case=case)
    page = Page("Add a practice that is already built", "Add it", reverse("case_practices", args=[case.number]))
    return act(
        request,
        page,
        form,
        lambda data: practices.add_existing(case, **form.arguments(), **by(request)).get_absolute_url(),
    )


@staff_view(DESK)
def add_older(request: HttpRequest) -> HttpResponse:
    form = ExistingForm(request)
    intro = "It needs no permit, and gets a case of its own. If its site has a case already, add it there instead."
    page = Page("Add an older pond or practice", "Add it", reverse("practices"), intro, "It is in the inventory.")
    return act(
        request,
        page,
        form,
        lambda data: own_case.add_older(**form.arguments(), **by(request)).get_absolute_url(),
    )


def _back(practice: Practice) -> str:
    return page_of(practice.case) if practice.state == Practice.State.PLANNED else practice.get_absolute_url()


@edits
@about(Practice, APPLICANT_OR_DESK)
def edit(request: HttpRequest, practice: Practice) -> HttpResponse:
    if can_of(request).desk and practices.fixed_for_applicant(practice):
        return redirect("correct", "practice", practice.pk)
    form = PracticeForm.of(request, practice)
    page = Page(f"Change {practice}", "Save", _back(practice), done="Saved.")
    return act(
        request,
        page,
        form,
        lambda data: practices.update(practice, form.details(), confirmed=form.confirmed, **by(request)),
    )


@about(Practice, APPLICANT_OR_DESK)
def remove(request: HttpRequest, practice: Practice) -> HttpResponse:
    intro = "For one that will not be built, or no longer exists. Its history stays on file."
    page = Page(f"Remove {practice}", "Remove it", _back(practice), intro, "Removed.", grave=True)
    form = ReasonForm(request, case=practice.case)
    return act(request, page, form, lambda data: practices.remove(practice, **data, **by(request)))


@about(Practice, DESK)
def change_responsible(request: HttpRequest, practice: Practice) -> HttpResponse:
    form = NewOwnerForm(request, case=practice.case)

    def change(data: dict[str, Any]) -> None:
        details = {name: data[name] for name in ("on", "note", "whole_site")}
        practices.change_responsible(practice, form.maintainer(), **details, **by(request))

    intro = "For a sale, or a new mailing address. They get a letter that tells them of the duty."
    back = practice.get_absolute_url()
    page = Page(f"Who maintains {practice}", "Record the change", back, intro, "Recorded.", preview=True)
    return act(request, page, form, change)


class ScheduleForm(Form):
    months = fields.Number("Inspect it every", "The ordinance leaves this to the office.", suffix="months")
    next_on = fields.Day("Next inspection")

    def clean_months(self) -> int:
        months = self.cleaned_data["months"]
        return int(months) if months == int(months) else 0  # Which the service refuses, naming the range.


@edits
@about(Practice, FIELD)
def schedule(request: HttpRequest, practice: Practice) -> HttpResponse:
    initial = {"months": practice.inspect_every_months, "next_on": practice.next_inspection_on}
    form = ScheduleForm(request, case=practice.case, initial=initial)
    page = Page(f"When to inspect {practice}", "Save", practice.get_absolute_url(), done="Saved.")
    return act(request, page, form, lambda data: practices.set_schedule(practice, **data, **by(request)))
