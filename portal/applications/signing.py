"""Check your answers, sign and submit."""

from typing import Any

from django.http import FileResponse, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse

from cases import clock
from cases.access import APPLICANT
from cases.law import law
from cases.services.fees.account import balance
from ordinance.review import Kind
from portal.applications.working import Working
from portal.shared.actions import Page, act
from portal.shared.downloads import send_handout
from portal.shared.forms import fields
from portal.shared.forms.attachments import Attachments
from portal.shared.forms.base import Form
from portal.shared.invitations import hand_over_link
from portal.shared.rules import about, by, user_of
from reviews.assessment import assess
from reviews.letters import handouts
from reviews.models import Application, Submission
from reviews.services import drafts, filing
from reviews.services.versions import Signature

Method = Submission.Method


class SignForm(Form):
    signer = fields.Text("Type your full name to sign", attrs={"autocomplete": "name"})

    def offer(self, capacities: tuple[str, ...]) -> None:
        self.capacities = capacities
        if len(capacities) > 1:
            self.fields["capacity"] = fields.one_of("Signing as", [(each, each) for each in capacities])

    def signature(self, method: Submission.Method) -> Signature:
        data = self.cleaned_data
        capacity = data.get("capacity") or "".join(self.capacities[:1])
        on_paper = {"forms": data.get("forms", ()), "consents_to_email": data.get("consents", False)}
        return Signature(method, data["signer"], capacity, data.get("signed_on"), **on_paper)


class SignInPersonForm(SignForm):
    """The browser is the preparer's, so it must neither offer their name nor remember the landowner's."""

    signer = fields.Text("Landowner's full name, as a signature", attrs={"autocomplete": "off"})
    is_owner = fields.check("I own the land or sign for its owner, and I typed this myself", required=True)


class SignedPaperForm(SignForm):
    forms = Attachments("The signed form", "A scan or a clear photo of every page.")
    signer = fields.Text("Who signed it?")
    signed_on = fields.Day("Date signed")
    code = fields.Text(
        "Form code", "The six digits under the signature.", limit=20, attrs={"inputmode": "numeric", "class": "narrow"}
    )
    field_order = ["forms", "code", "signer", "signed_on"]


class AskOwnerForm(Form):
    email = fields.email("The landowner's email address")


def _not_ready(working: Working) -> HttpResponse | None:
    application = working.application
    if application.submission_id:
        return redirect("submitted", application.pk)
    if application.state != Application.State.DRAFT or working.unfinished:
        return redirect(application)
    return None


def _submit(request: HttpRequest, application: Application, form: SignForm, method: Submission.Method) -> str:
    seen = form.cleaned_data.get("code") or request.POST.get("seen", "")
    filing.submit(application, signature=form.signature(method), seen=seen, confirmed=form.confirmed, **by(request))
    return reverse("submitted", args=[application.pk])


@about(Application, APPLICANT)
def check_answers(request: HttpRequest, application: Application) -> HttpResponse:
    working = Working(request, application)
    if elsewhere := _not_ready(working):
        return elsewhere
    statement = filing.statement_for(application)
    signing = application, working.found.answers, user_of(request)
    in_person = filing.capacities_in_person(*signing)
    form = (SignInPersonForm if in_person else SignForm)(request, case=application.case)
    form.offer(in_person or filing.capacities(*signing))

    def sign(data: dict[str, Any]) -> str:
        return _submit(request, application, form, Method.IN_PERSON if in_person else Method.ONLINE)

    context = {
        "application": application,
        "working": working,
        "documents": working.documents,
        "statement": statement,
        "in_person": bool(in_person),
        "hidden": {"seen": drafts.fingerprint(working.copy)},
        "fee": application.legal_kind.fee(working.found.scope, clock.today()),
    }
    button, back = f"Submit {application.name}", application.get_absolute_url()
    page = Page("Check your answers", button, back, template="applications/check_answers.html", context=context)
    return act(request, page, form, sign)


@about(Application, APPLICANT)
def ask_owner(request: HttpRequest, application: Application) -> HttpResponse:
    working = Working(request, application)
    if elsewhere := _not_ready(working):
        return elsewhere

    def send(data: dict[str, Any]) -> None:
        token = drafts.ask_owner_to_sign(application, email=data["email"], **by(request))
        hand_over_link(request, data["email"], reverse("invitation", args=[token]))

    intro = "They get a link to read the application and sign it. Their signature submits it, and you get a copy."
    page = Page("Ask the landowner to sign", "Send the link", application.get_absolute_url(), intro)
    form = AskOwnerForm(request, case=application.case, initial={"email": working.found.answers.owner.email})
    return act(request, page, form, send)


@about(Application, APPLICANT)
def form_to_sign(request: HttpRequest, application: Application) -> HttpResponse | FileResponse:
    working = Working(request, application)
    return _not_ready(working) or send_handout(
        handouts.form_to_sign(working.found, filing.statement_for(application), drafts.form_code(working.copy)),
        case=application.case,
        dated=clock.today(),
    )


@about(Application, APPLICANT)
def upload_signed(request: HttpRequest, application: Application) -> HttpResponse:
    working = Working(request, application)
    if elsewhere := _not_ready(working):
        return elsewhere
    answers = working.found.answers
    form = SignedPaperForm(request, case=application.case, initial={"signer": answers.owner.name})
    form.offer(law().lists["owners"][answers.owner_type].choices)
    if email := answers.owner.email:
        form.fields["consents"] = fields.check("The landowner checked “Letters by email”", f"They will go to {email}.")
    page = Page("Upload the signed form", f"Submit {application.name}", reverse("check_answers", args=[application.pk]))
    return act(request, page, form, lambda data: _submit(request, application, form, Method.SIGNED_FORM))


@about(Application, APPLICANT)
def submitted(request: HttpRequest, application: Application) -> HttpResponse:
    case = application.case
    last_filing = Submission.objects.filter(application__case=case).order_by("pk").values_list("application", "version")
    # The Back button leads here too, long after this page's date and receipt have been overtaken.
    if application.state != Application.State.IN_REVIEW or last_filing.last() != (application.pk, 1):
        return redirect(application)
    context = {
        "case": case,
        "application": application,
        "receipt": case.letters.filter(kind="receipt").last(),
        "owing": balance(case),
        "in_person": application.filed.method == Method.IN_PERSON,
        "needs_permit": application.kind == Kind.SHORELAND
        and assess(application).screening.permit_required
        and not case.applications.filter(kind=Kind.PERMIT).exists(),
        "needs_shoreland": application.filed.answers.is_shoreland_work
        and not case.applications.filter(kind=Kind.SHORELAND).exists(),
    }
    return render(request, "applications/submitted.html", context)
