"""Starting an application and working through its task list."""

from typing import Any

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.urls import reverse

from accounts import rate_limits
from accounts.refusals import Refused
from cases import clock, fees
from cases.access import APPLICANT, APPLICANT_OR_DESK
from cases.models import Case, Party
from ordinance.review import Kind
from portal import throttle
from portal.actions import Page, act, autosaved, tell_of_merge
from portal.applicant.step_forms import SHAPES, StepForm
from portal.applicant.working import Working
from portal.forms import fields
from portal.forms.base import Confirm, Form
from portal.forms.merging import edits
from portal.forms.tax_keys import warn_of_odd_keys
from portal.public.screening import ANSWERS_KEY
from portal.rescue import is_background
from portal.rules import about, by, signed_in, user_of
from reviews.models import Application
from reviews.services import drafts
from reviews.services.comments import preliminary_requirements
from reviews.steps import PEOPLE_STEPS, STEPS, steps_for

_WHEN = {
    Kind.PERMIT: "To start digging, grading or building. Most people need only this.",
    Kind.PRELIMINARY_LETTER: "For a larger project, before zoning or plat approval.",
    Kind.CERTIFICATION: "For a final plat or certified survey map.",
    Kind.APPLICABILITY_EXEMPTION: "When another agency already enforces rules as strict as ours.",
    Kind.TECHNICAL_EXEMPTION: "When the site cannot meet a stormwater standard.",
    Kind.SHORELAND: "For roofs or paving on a lot by a lake, river or stream.",
}


class KindForm(Form):
    kind = fields.one_of("What are you applying for?", [])

    def __init__(self, request: HttpRequest, **options: Any) -> None:
        super().__init__(request, **options)
        offered = [(kind.value, f"{kind.label}\n{_WHEN[kind]}") for kind in drafts.offered_kinds()]
        self.fields["kind"].choices = offered  # type: ignore[attr-defined]


class StartForm(KindForm):
    role = fields.one_of(
        "Who are you on this project?",
        [
            (Party.Role.OWNER, "I own the land, or sign for its owner"),
            (Party.Role.ENGINEER, "I am the owner's engineer"),
            (Party.Role.CONTRACTOR, "I am the owner's contractor"),
            (Party.Role.REPRESENTATIVE, "I am helping the owner in another way"),
        ],
        "If you are not the owner, you can fill in everything and then send it to them to sign.",
    )


@signed_in
def start(request: HttpRequest) -> HttpResponse:
    screened = request.session.get(ANSWERS_KEY, {}) if "screened" in request.GET else {}

    def begin(data: dict[str, Any]) -> str:
        throttle.spend_if_new(request, rate_limits.CASES_FROM_NEW_ACCOUNTS)
        application = drafts.start(Kind(data["kind"]), role=Party.Role(data["role"]), known=screened, **by(request))
        return application.get_absolute_url()

    intro = "The answers that you have just given are carried over." if screened else ""
    form = StartForm(request, initial={"kind": request.GET.get("kind", Kind.PERMIT)})
    return act(request, Page("Start an application", "Start", reverse("my_cases"), intro), form, begin)


@about(Case, APPLICANT)
def start_next(request: HttpRequest, case: Case) -> HttpResponse:
    intro = "It starts from the answers and documents already on this case."
    return act(
        request,
        Page("Start another application", "Start", case.get_absolute_url(), intro),
        KindForm(request, case=case, initial={"kind": request.GET.get("kind", Kind.PERMIT)}),
        lambda data: drafts.start_next(case, Kind(data["kind"]), **by(request)).get_absolute_url(),
    )


@about(Application, APPLICANT)
def refile(request: HttpRequest, application: Application) -> HttpResponse:
    case, kind = application.case, application.legal_kind
    if permit := application.about_permit:
        return redirect(f"apply_for_{kind}", permit.number)
    intro = "You get a draft with the same answers and documents. Change what our letter asks for, then submit it."
    return act(
        request,
        Page("Revise and file again", "Start the revised application", case.get_absolute_url(), intro),
        Confirm(request, case=case),
        lambda data: drafts.start_next(case, kind, revises=application, **by(request)).get_absolute_url(),
    )


def task_list(request: HttpRequest, application: Application) -> HttpResponse:
    working, case = Working(request, application), application.case
    owner = case.owner
    context = {
        "case": case,
        "application": application,
        "working": working,
        "place": None if case.opened_on else case.parties.filter(user=user_of(request), ended_on=None).first(),
        "sized": working.found.answers.disturbed_sq_ft is not None or not application.has_legal_clock,
        "fee": fees.quote(working.found.scope, clock.today()),
        "requirements": preliminary_requirements(case) if application.kind == Kind.PERMIT else [],
        "invited_owner": owner
        if owner and owner.user != request.user and not case.opened_on and owner.invitations.exists()
        else None,
    }
    return render(request, "applicant/task_list.html", context)


@edits
@about(Application, APPLICANT_OR_DESK)
def step(request: HttpRequest, application: Application, key: str) -> HttpResponse:
    is_draft = application.state == Application.State.DRAFT
    if key not in SHAPES:
        raise Http404
    if not (is_draft or application.is_open) and request.method != "POST":
        return redirect(application)
    working = Working(request, application)
    part = next(each for each in STEPS if each.key == key)
    applies = part.applies(working.found)
    if not applies and request.method != "POST":
        return redirect(application)
    form = _step_form(request, working, key)
    back = application.get_absolute_url() if is_draft else reverse("answer", args=[application.pk])
    # These go straight to a filed case, where the office would see every keystroke.
    at_once = key == "contacts" and application.case.opened_on is not None
    if request.method == "POST" and not (at_once and (is_background(request) or not form.is_valid())):
        saved = _save(request, working, key, form)
        if is_background(request):
            return autosaved(form) if saved else JsonResponse({"error": form.non_field_errors()[0]}, status=409)
        if saved:
            tell_of_merge(request, form)
        if saved and not applies and not form.clashes:
            messages.info(request, f"Saved, but other answers have changed and “{part.title}” is no longer needed.")
            return redirect(back)
        if saved and "later" in request.POST and not form.clashes:
            messages.success(request, "Saved. You can come back to it at any time.")
            return redirect(back)
        form.warning = form.doubt()
        if form.is_valid() and not form.warning:
            return redirect(_next_page(request, application, key) if is_draft else back)
    context = {"case": application.case, "application": application, "form": form, "title": part.title, "back": back}
    keys = [each.key for each in steps_for(working.found)]
    progress = f"Step {keys.index(key) + 1} of {len(keys)}" if is_draft and key in keys else ""
    return render(request, "applicant/step.html", {**context, "progress": progress, "at_once": at_once})


def _step_form(request: HttpRequest, working: Working, key: str) -> StepForm:
    case, typed = working.application.case, working.copy.typed.get(key, {})
    if key in PEOPLE_STEPS:
        form = StepForm(request, case=case, initial={name: "".join(raw) for name, raw in typed.items() if any(raw)})
    else:
        form = StepForm(request, case=case, typed=typed)
    form.known, form.filed = working.found.answers, working.last_filed
    SHAPES[key](form, working.found)
    return form


def _save(request: HttpRequest, working: Working, key: str, form: StepForm) -> bool:
    """Valid answers are kept even when others on the page are not."""
    application = working.application
    unfinished = set(form.errors) - set(form.clashes) or (form.clashes and key in working.copy.typed)
    typed = form.typed_so_far() if unfinished and key != "documents" else None
    if typed and key in PEOPLE_STEPS:  # The rest is on the case, and a copy of it here would grow old.
        typed = {name: typed.get(name, []) for name in form.errors}
    try:
        drafts.save_step(application, key, changes=form.changes(working.found.answers), typed=typed, **by(request))
    except Refused as refusal:
        form.add_error(None, refusal.message)
        return False
    form.saved(_step_form(request, Working(request, application), key))
    return True


def _next_page(request: HttpRequest, application: Application, key: str) -> str:
    working = Working(request, application)
    if key == "site":
        warn_of_odd_keys(request, working.found.answers.tax_keys)
    if not (unfinished := working.unfinished):
        return reverse("check_answers", args=[application.pk])
    order = [task.step.key for task in working.tasks]
    later = [task for task in unfinished if key in order and order.index(task.step.key) > order.index(key)]
    return later[0].url if later else application.get_absolute_url()
