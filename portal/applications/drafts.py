"""Working through an application: its task list, and the pages of questions."""

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.urls import reverse

from accounts.refusals import Refused
from cases import clock
from cases.access import APPLICANT_OR_DESK
from ordinance.review import Kind
from portal.applications.screens import Screen, screen_named
from portal.applications.step_forms import StepForm, shape
from portal.applications.working import Working
from portal.shared.actions import autosaved, tell_of_merge
from portal.shared.forms.boxes import Boxes
from portal.shared.forms.merging import edits
from portal.shared.forms.tax_keys import warn_of_odd_keys
from portal.shared.rules import about, by, user_of
from portal.shared.unsent_forms import is_background
from reviews.models import Application
from reviews.services import drafts
from reviews.services.comments import preliminary_requirements
from reviews.steps import PEOPLE_STEPS, steps_for


def task_list(request: HttpRequest, application: Application) -> HttpResponse:
    working, case = Working(request, application), application.case
    owner = case.owner
    context = {
        "case": case,
        "application": application,
        "working": working,
        "place": None if case.opened_on else case.parties.filter(user=user_of(request), ended_on=None).first(),
        "sized": working.found.answers.disturbed_sq_ft is not None or not application.has_legal_clock,
        "fee": application.legal_kind.fee(working.found.scope, clock.today()),
        "requirements": preliminary_requirements(case) if application.kind == Kind.PERMIT else [],
        "invited_owner": owner
        if owner and owner.user != request.user and not case.opened_on and owner.invitations.exists()
        else None,
    }
    return render(request, "applications/task_list.html", context)


@edits
@about(Application, APPLICANT_OR_DESK)
def step(request: HttpRequest, application: Application, key: str) -> HttpResponse:
    is_draft = application.state == Application.State.DRAFT
    if not (screen := screen_named(key, application.kind)):
        raise Http404
    if not (is_draft or application.is_open) and request.method != "POST":
        return redirect(application)
    working = Working(request, application)
    applies = all(part in steps_for(working.found) for part in screen.steps)
    if request.method != "POST" and not (applies and (working.is_short or len(screen.steps) == 1)):
        return redirect(application)
    form = _step_form(request, working, screen)
    back = application.get_absolute_url() if is_draft else reverse("answer", args=[application.pk])
    # These go straight to a filed case, where the office would see every keystroke.
    at_once = "contacts" in form.parts and application.case.opened_on is not None
    if request.method == "POST" and not (at_once and (is_background(request) or not form.is_valid())):
        saved = _save(request, working, screen, form)
        if is_background(request):
            return autosaved(form) if saved else JsonResponse({"error": form.non_field_errors()[0]}, status=409)
        if saved:
            tell_of_merge(request, form)
        if saved and not applies and not form.clashes:
            messages.info(request, f"Saved, but other answers have changed and “{screen.title}” is no longer needed.")
            return redirect(back)
        if saved and "later" in request.POST and not form.clashes:
            messages.success(request, "Saved. You can come back to it at any time.")
            return redirect(back)
        form.warning = form.doubt()
        if form.is_valid() and not form.warning:
            return redirect(_next_page(request, application, screen) if is_draft else back)
    context = {"case": application.case, "application": application, "form": form, "title": screen.title, "back": back}
    screens = [each.screen for each in working.screens]
    if is_draft and screen in screens:
        place = screens.index(screen)
        context["progress"] = f"Step {place + 1} of {len(screens) + 1}"  # Signing is the last.
        if working.is_short and place:
            context["back"] = working.screens[place - 1].url
    return render(request, "applications/step.html", {**context, "at_once": at_once})


def _step_form(request: HttpRequest, working: Working, screen: Screen) -> StepForm:
    typed = {part.key: working.copy.typed[part.key] for part in screen.steps if part.key in working.copy.typed}
    people = [typed.pop(key) for key in PEOPLE_STEPS if key in typed]
    initial = {name: "".join(raw) for each in people for name, raw in each.items() if any(raw)}
    form = StepForm(request, case=working.application.case, initial=initial, typed=typed.get(screen.key))
    form.known, form.filed, form.by_staff = working.found.answers, working.last_filed, working.copy.by_staff
    shape(form, screen, working.found)
    if typed and screen.key not in typed:
        form.resume(typed)
    return form


def _save(request: HttpRequest, working: Working, screen: Screen, form: StepForm) -> bool:
    """Valid answers are kept even when others on the page are not."""
    application, form_errors = working.application, set(form.errors)
    try:
        for place, key in enumerate(form.parts):
            typed = _unfinished(form, key, form_errors, was_unfinished=key in working.copy.typed)
            if place == 0 or typed != working.copy.typed.get(key):
                changes = form.changes(working.found.answers) if place == 0 else None
                drafts.save_step(application, key, changes=changes, typed=typed, **by(request))
    except Refused as refusal:
        form.add_error(None, refusal.message)
        return False
    form.saved(_step_form(request, Working(request, application), screen))
    return True


def _unfinished(form: StepForm, key: str, errors: set[str], *, was_unfinished: bool) -> Boxes | None:
    """Exactly what was typed for one step, if it is not valid yet."""
    others = {name for other, names in form.parts.items() if other != key for name in names}
    errors, clashes = errors - others, set(form.clashes) - others
    if key == "documents" or not (errors - clashes or (clashes and was_unfinished)):
        return None
    typed = form.typed_so_far()
    if key in PEOPLE_STEPS:  # The rest is on the case, and a copy of it here would grow old.
        return {name: typed.get(name, []) for name in errors}
    return {name: raw for name, raw in typed.items() if name.removesuffix("_unit") not in others}


def _next_page(request: HttpRequest, application: Application, screen: Screen) -> str:
    working = Working(request, application)
    if any(part.key == "site" for part in screen.steps):
        warn_of_odd_keys(request, working.found.answers.tax_keys)
    if working.is_short or not working.unfinished:
        return working.next_url
    order = [each.screen for each in working.screens]
    later = working.screens[order.index(screen) + 1 :] if screen in order else []
    return next((each.url for each in later if not each.done), application.get_absolute_url())
