"""A case's maintenance agreement: its page, the portal's draft, and sending it in."""

from functools import lru_cache
from io import BytesIO
from typing import IO, Any

from crispy_forms.layout import Fieldset
from django.contrib import messages
from django.core.files.base import File
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.urls import reverse

from accounts.models import User
from accounts.refusals import Refused
from cases import clock, files
from cases.access import ANYONE_ON_CASE, APPLICANT_OR_DESK
from cases.formatting import listed
from cases.models import Case, Document, Office
from cases.pdf.render import render_pdf
from office.jobs import queue
from office.jobs.long_pdfs import AgreementDraft
from permits.deed import drafting
from permits.models.bmps import Agreement
from permits.services.bmps import agreements
from permits.services.bmps.inventory import fixed_for_applicant
from portal.bmps.forms import ask_true_date
from portal.shared.actions import Page, act
from portal.shared.downloads import send_file, send_result
from portal.shared.forms import fields
from portal.shared.forms.attachments import Attachments
from portal.shared.forms.base import Confirm, Form, ReasonForm
from portal.shared.forms.merging import edits
from portal.shared.rules import about, by, can_of, public, user_of
from reviews.answers import Answers
from reviews.models import Application
from reviews.services import agreements as filings
from reviews.services import drafts


def page_of(case: Case) -> str:
    return reverse("agreement", args=[case.number])


def _answers(case: Case, user: User) -> Answers:
    if application := filings.carrier(case, user) or (None if case.opened_on else case.applications.last()):
        return drafts.working_answers(drafts.working_copy(application, user))
    return drafts.answers_so_far(case)


@about(Case, ANYONE_ON_CASE)
def overview(request: HttpRequest, case: Case) -> HttpResponse:
    current, user, can = agreements.in_progress(case), user_of(request), can_of(request)
    carrier, version = filings.carrier(case, user), current.version if current.pk else None
    attached = list(Document.objects.filter(pk__in=_answers(case, user).documents.get(filings.DOCUMENT, [])))
    waiting = attached if carrier and carrier.state == Application.State.DRAFT and current.is_editable else []
    in_use = [*waiting, *(version.documents.all() if version and not current.is_editable else [])]
    practices = list(current.covered())
    context = {
        "case": case,
        "agreement": current,
        "steps": current.steps.select_related("actor").prefetch_related("documents") if current.pk else [],
        "practices": [(each, can.desk or (can.party and not fixed_for_applicant(each))) for each in practices],
        "flags": agreements.flags_of(current),
        "missing": listed(drafting.missing_from(current)),
        "carrier": carrier,
        "waiting": waiting,
        "outdated": current.drafted_pdf in in_use and drafting.digest_of(current) != current.drafted_from,
        "recorded": case.agreements.recorded(),
        "expanded": bool(current.pk or practices or not current.adds_to_id or "addendum" in request.GET),
        "back": case.get_absolute_url() if case.opened_on or not carrier else carrier.get_absolute_url(),
    }
    return render(request, "bmps/agreement.html", context)


class TermsForm(Form):
    owners = fields.Lines("Owners", "As on the deed, one on each line. Each gets a place to sign.", rows=2)
    tax_keys = fields.TaxKeys("Tax keys", rows=2)
    legal_description = fields.LongText(
        "Legal description",
        "Copy it in full from the deed or plat. Take in all of your land that drains to a practice.",
    )
    land_division = fields.check("It will be recorded with a new plat or certified survey map")
    plat = fields.Text("Plat, survey map or deed that it refers to", required=False)
    responsible_name = fields.Text("Name", "Usually the owner, or an association of the lots' owners.")
    responsible_address = fields.Address()
    maps = Attachments("Survey map", "Each practice, with its drainage and access easements.", required=False)
    drawings = Attachments("Drawings", "Each practice's dimensions, elevations, inlets and outlets.", required=False)
    other_terms = fields.LongText("Other terms", "Only if the office has asked for any.", required=False, rows=2)
    drafted_by = fields.Text("Drafted by", "The Register requires a person's name.")
    return_to = fields.Address("Return the recorded original to", "A name, then the mailing address.")
    layout = [
        Fieldset("The land", "owners", "tax_keys", "legal_description", "land_division", "plat"),
        Fieldset("Who will maintain the practices", "responsible_name", "responsible_address"),
        Fieldset("Exhibits and terms", "maps", "drawings", "other_terms"),
        Fieldset("For the Register of Deeds", "drafted_by", "return_to"),
    ]


def _from_the_case(case: Case, user: User) -> dict[str, Any]:
    answers, office = _answers(case, user), Office.load()
    owner = answers.owner.organization or answers.owner.name
    return {
        "owners": [owner],
        "tax_keys": answers.tax_keys,
        "land_division": filings.divides_land(answers),
        "responsible_name": owner,
        "responsible_address": answers.owner.address,
        "drafted_by": user.name,
        "return_to": f"{office.display_name}\n{office.address}",
    }


@edits
@about(Case, APPLICANT_OR_DESK)
def edit(request: HttpRequest, case: Case) -> HttpResponse:
    agreement = agreements.in_progress(case)
    saved = {name: getattr(agreement, name) for name in agreements.TERMS}
    initial = saved if agreement.owners else {**saved, **_from_the_case(case, user_of(request))}
    initial["drafted_by"] = initial["drafted_by"] or user_of(request).name
    if agreement.pk:
        initial |= {name: [each.pk for each in getattr(agreement, name).all()] for name in ("maps", "drawings")}
    form = TermsForm(request, case=case, initial=initial)
    form.fields["return_to"].widget.attrs["rows"] = 3
    if agreement.adds_to_id:
        form.fields["other_terms"].label, form.fields["other_terms"].help_text = "What it adds or changes", ""

    def save(data: dict[str, Any]) -> None:
        agreements.save_draft(case, data, maps=data["maps"], drawings=data["drawings"], **by(request))

    intro = "The portal writes the rest. Maps and drawings are reduced to letter size, so use sheets that stay legible."
    page = Page(f"Details for the {agreement.name}", "Save", page_of(case), intro, "Saved.")
    return act(request, page, form, save)


@about(Case, ANYONE_ON_CASE)
def draft_pdf(request: HttpRequest, case: Case) -> HttpResponseBase:
    try:
        if not (agreement := case.agreements.unrecorded().first()):
            raise Refused("Fill in the details first.")
        return send_result(request, AgreementDraft(agreement.pk))
    except Refused as refusal:
        messages.error(request, refusal.message)
        return redirect(page_of(case))


@public
def sample(request: HttpRequest) -> HttpResponseBase:
    pdf = _sample_pdf(drafting.sample_html())
    return send_file(BytesIO(pdf), "Sample maintenance agreement.pdf", shown_as=files.PDF)


@lru_cache(maxsize=1)
def _sample_pdf(html: str) -> bytes:
    """Kept, so that visitors cannot hold up the office's letters."""
    return render_pdf(html)


def _file_name(agreement: Agreement) -> str:
    return f"{agreement.name.capitalize()}, {agreement.case.number}.pdf"


def _sending(request: HttpRequest, case: Case, title: str, form: Form) -> Page:
    carrier = filings.carrier(case, user_of(request))
    if carrier and carrier.state == Application.State.DRAFT:
        intro = "It becomes your application's maintenance agreement, in place of any other, and goes in when you file."
        return Page(title, "Add it to my application", page_of(case), intro, "It is in your application.")
    form.fields["note"] = fields.LongText("Anything we should know", required=False, rows=2)
    ask_true_date(form, "Date received", staff=can_of(request).staff)
    done = "The office has it."
    if carrier:
        done += (
            " It is also in your application's next version. If the office asked for it, send your answer there too."
        )
    intro = "Do not sign or record it yet: the office must approve it first."
    return Page(title, "Send it for review", page_of(case), intro, done)


def _drafted(agreement: Agreement, user: User) -> IO[bytes]:
    """Exhibits may be large plans, so a job joins them. Whoever has looked at the draft has had that done."""
    if agreement.maps.exists() or agreement.drawings.exists():
        return queue.wait_for(AgreementDraft(agreement.pk), actor=user)
    return drafting.agreement_pdf(agreement)


@about(Case, APPLICANT_OR_DESK)
def send_draft(request: HttpRequest, case: Case) -> HttpResponse:
    agreement, form = agreements.in_progress(case), Confirm(request, case=case)
    page, pdf, digest = _sending(request, case, f"Use the drafted {agreement.name}", form), None, ""
    if form.is_sent():  # The PDF is made first, because that is too slow for a transaction.
        try:
            if missing := listed(drafting.missing_from(agreement) if agreement.pk else ["the details"]):
                raise Refused(f"The draft still needs {missing}.")
            digest = drafting.digest_of(agreement)
            with _drafted(agreement, user_of(request)) as content:
                pdf = files.store(File(content), name=_file_name(agreement), by=user_of(request), now=clock.now())
        except Refused as refusal:
            form.refuse(refusal)

    def send(data: dict[str, Any]) -> None:
        assert pdf
        agreements.keep_drafted(case, pdf, digest, actor=user_of(request))
        filings.send(case, [pdf], **data, **by(request))

    return act(request, page, form, send)


class OwnForm(Form):
    documents = Attachments("The document, with its exhibits")


@about(Case, APPLICANT_OR_DESK)
def send_own(request: HttpRequest, case: Case) -> HttpResponse:
    form = OwnForm(request, case=case)
    page = _sending(request, case, f"Send your own {agreements.in_progress(case).name}", form)
    return act(request, page, form, lambda data: filings.send(case, **data, **by(request)))


@about(Agreement, APPLICANT_OR_DESK)
def reopen(request: HttpRequest, agreement: Agreement) -> HttpResponse:
    intro = "It goes back to a draft. It must then be sent in again, and approved, before it can be recorded."
    page = Page(
        f"Reopen the {agreement.name}?", "Reopen it", agreement.get_absolute_url(), intro, "It is a draft again."
    )
    form = Confirm(request, case=agreement.case)
    return act(request, page, form, lambda data: agreements.reopen(agreement, **by(request)))


@about(Agreement, APPLICANT_OR_DESK)
def withdraw(request: HttpRequest, agreement: Agreement) -> HttpResponse:
    intro = "For one that is no longer needed. What was sent stays on the case."
    page = Page(f"Withdraw the {agreement.name}", "Withdraw it", agreement.get_absolute_url(), intro, "Withdrawn.")
    form = ReasonForm(request, case=agreement.case)
    return act(request, page, form, lambda data: agreements.withdraw(agreement, **data, **by(request)))
