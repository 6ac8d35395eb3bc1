"""Starting an application: afresh, from screening's answers, or on a case that has had one."""

from typing import Any

from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse

from accounts import rate_limits
from cases.access import APPLICANT
from cases.models import Case, Party
from ordinance.law import figure_text
from ordinance.review import Kind
from portal.applications.working import Working
from portal.shared import screened, throttle
from portal.shared.actions import Page, act
from portal.shared.forms import fields
from portal.shared.forms.base import Confirm, Form
from portal.shared.forms.shoreland import first_surface
from portal.shared.rules import about, by, signed_in, user_of
from reviews.kinds import KINDS
from reviews.models import Application
from reviews.services import drafts


class KindForm(Form):
    kind = fields.one_of("What are you applying for?", [])

    def __init__(self, request: HttpRequest, **options: Any) -> None:
        super().__init__(request, **options)
        offered = [(kind.key, f"{kind.label}\n{kind.purpose}") for kind in drafts.offered_kinds()]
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
        "Anyone can fill it in. The owner signs at the end.",
    )


def way_in(request: HttpRequest, application: Application) -> str:
    """A small job opens at its first question that has no answer, and a larger one at its task list."""
    working = Working(request, application)
    return working.next_url if working.is_short else application.get_absolute_url()


def _begin_the_surfaces(request: HttpRequest, application: Application) -> None:
    """As an unfinished page, since the list needs the lot's older surfaces too."""
    if application.kind != Kind.SHORELAND:
        return
    working = Working(request, application)
    if "surfaces" not in working.copy.typed and (first := first_surface(working.found.answers)):
        row = {"name": first.name, "sq_ft": figure_text(first.sq_ft), "plan": first.plan}
        typed = {f"surface_0_{part}": [text] for part, text in row.items()}
        drafts.save_step(application, "surfaces", typed=typed, **by(request))


@transaction.atomic
def start_from_screening(request: HttpRequest, kind: str, role: Party.Role) -> str:
    """Someone who goes back and presses the button again returns to the same draft."""
    own = {"case__parties__user": user_of(request), "case__parties__role": role, "case__parties__ended_on": None}
    drafted = Application.objects.filter(pk=request.session.get(screened.DRAFT, 0), state=Application.State.DRAFT)
    if not (application := drafted.filter(kind=kind, **own).first()):
        throttle.spend_if_new(request, rate_limits.CASES_FROM_NEW_ACCOUNTS)
        known = {"description": screened.answers(request).title, **screened.given(request)}
        application = drafts.start(kind, role=role, known=known, **by(request))
        request.session[screened.DRAFT] = application.pk
        _begin_the_surfaces(request, application)
    return way_in(request, application)


@signed_in
def start(request: HttpRequest) -> HttpResponse:
    is_screened = "screened" in request.GET and bool(screened.given(request))
    # They pressed Apply on screening's answer, and have just made the account that it needed.
    choice = is_screened and request.session.pop(screened.CHOICE, None)
    if choice and choice["kind"] == request.GET.get("kind"):
        return redirect(start_from_screening(request, choice["kind"], Party.Role(choice["role"])))

    def begin(data: dict[str, Any]) -> str:
        kind, role = data.get("kind") or asked, Party.Role(data["role"])
        if is_screened:
            return start_from_screening(request, kind, role)
        throttle.spend_if_new(request, rate_limits.CASES_FROM_NEW_ACCOUNTS)
        return drafts.start(kind, role=role, **by(request)).get_absolute_url()

    asked = request.GET.get("kind", Kind.PERMIT)
    form, title = StartForm(request, initial={"kind": asked}), "Start an application"
    if is_screened and KINDS.get(asked) in drafts.offered_kinds():
        del form.fields["kind"]
        title = f"Apply for a {KINDS[asked].label.lower()}"
    intro = "The answers that you have just given are carried over." if is_screened else ""
    return act(request, Page(title, "Start", reverse("my_cases"), intro), form, begin)


@about(Case, APPLICANT)
def start_next(request: HttpRequest, case: Case) -> HttpResponse:
    def begin(data: dict[str, Any]) -> str:
        application = drafts.start_next(case, data["kind"], **by(request))
        _begin_the_surfaces(request, application)
        return application.get_absolute_url()

    intro = "It starts from the answers and documents already on this case."
    return act(
        request,
        Page("Start another application", "Start", case.get_absolute_url(), intro),
        KindForm(request, case=case, initial={"kind": request.GET.get("kind", Kind.PERMIT)}),
        begin,
    )


@about(Application, APPLICANT)
def refile(request: HttpRequest, application: Application) -> HttpResponse:
    case, kind = application.case, application.kind
    if permit := application.about_permit:
        return redirect(f"apply_for_{kind}", permit.number)
    intro = "You get a draft with the same answers and documents. Change what our letter asks for, then submit it."
    return act(
        request,
        Page("Revise and file again", "Start the revised application", case.get_absolute_url(), intro),
        Confirm(request, case=case),
        lambda data: drafts.start_next(case, kind, revises=application, **by(request)).get_absolute_url(),
    )
