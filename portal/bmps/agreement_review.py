"""Reviewing an agreement against the twelve provisions, recording it, and modifying it."""

from io import BytesIO
from typing import Any

from crispy_forms.layout import Div
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect

from accounts.refusals import Refused
from cases import files
from cases.access import ANYONE_ON_CASE, APPLICANT_OR_DESK, REVIEWER
from cases.formatting import listed, sentence
from cases.law import law
from cases.letters.layout import Recipient
from permits.deed.drafting import modification_pdf
from permits.models.bmps import Agreement, Modification, Recording
from permits.services.bmps import agreements, modifications, recordings
from portal.shared.actions import Page, act, shown_number
from portal.shared.downloads import send_file
from portal.shared.forms import fields
from portal.shared.forms.attachments import Attachments
from portal.shared.forms.base import Confirm, Form, only_when, side_by_side
from portal.shared.rules import about, by, can_of
from reviews.services import agreements as filings

MET, UNMET = "met", "unmet"


class ReviewForm(Form):
    note = fields.LongText("Anything else for the letter", required=False, rows=2)

    def __init__(self, request: HttpRequest, agreement: Agreement) -> None:
        super().__init__(request, case=agreement.case)
        self.layout: list[Any] = []
        flags = agreements.flags_of(agreement)
        returned = agreement.steps.filter(state=Agreement.State.CHANGES_NEEDED).last()
        for number, (key, provision) in enumerate(law().lists["agreement_provisions"].items(), 1):
            raised = " ".join(flag.text for flag in flags if flag.provision == key)
            before = returned.unmet.get(key) if returned else None
            hint = f"{provision.text} ({provision.section}){f' Last time: {before}' if before else ''}"
            self.fields[key] = fields.one_of(
                f"{number}. {provision.title}", [(MET, "Met"), (UNMET, "Must change")], hint
            )
            self.fields[f"{key}_change"] = fields.LongText("What must change", required=False, rows=2)
            self.expected.add(f"{key}_change")
            if raised:
                self.initial |= {key: UNMET, f"{key}_change": raised}
            elif returned and not before:
                self.initial[key] = MET
            self.layout.append(Div(key, only_when(key, [UNMET], f"{key}_change"), css_class="provision"))
        self.layout.append("note")
        if filings.under_review(agreement.case):
            self.fields["as_comments"] = fields.check(
                "Also draft each change as a comment on the application",
                "This letter does not stop the application's review clock. A request for information there does.",
                initial=True,
            )
            self.layout.append("as_comments")

    def unmet(self) -> dict[str, str]:
        data = self.cleaned_data
        return {key: data[f"{key}_change"] for key in law().lists["agreement_provisions"] if data[key] == UNMET}


@about(Agreement, REVIEWER)
def review(request: HttpRequest, agreement: Agreement) -> HttpResponse:
    form, version = ReviewForm(request, agreement), agreement.version
    shown = shown_number(request, "version")

    def decide(data: dict[str, Any]) -> None:
        unmet = form.unmet()
        agreements.review(
            agreement, unmet=unmet, note=data["note"], version=shown, confirmed=form.confirmed, **by(request)
        )
        if data.get("as_comments"):
            filings.add_comments(agreement, unmet, **by(request))

    context = {
        "version": version,
        "flags": agreements.flags_of(agreement),
        "unlisted": not (agreement.adds_to_id or agreement.covered().exists()),
        "hidden": {"version": version.pk if version else ""},
    }
    intro = "It is approved if all twelve are met."
    if agreement.adds_to_id:
        intro += " Read it together with the agreement that it adds to."
    page = Page(
        f"Review the {agreement.name}",
        "Send the letter",
        agreement.get_absolute_url(),
        intro,
        "Review recorded.",
        preview=True,
        template="bmps/review.html",
        context=context,
    )
    return act(request, page, form, decide)


class RecordedForm(Form):
    document_number = fields.Text("Document number", "From the Register's stamp.", limit=40)
    recorded_on = fields.Day("Date recorded")
    documents = Attachments("The recorded copy", "It must show the stamp.")


@about(Agreement, APPLICANT_OR_DESK)
def record(request: HttpRequest, agreement: Agreement) -> HttpResponse:
    if (earlier := agreement.recording) and can_of(request).desk:
        return redirect("correct", "recording", earlier.pk)
    form = RecordedForm(request, case=agreement.case)
    form.layout = [side_by_side("document_number", "recorded_on"), "documents"]
    if agreement.land_division:
        form.fields["plat_number"] = fields.Text("Document number of the plat or survey map", limit=40)
        form.fields["plat_recorded_on"] = fields.Day(
            "Date that it was recorded", "If not the same day.", required=False
        )
        form.layout += ["plat_number", "plat_recorded_on"]

    def keep(data: dict[str, Any]) -> None:
        recordings.record_agreement(agreement, **data, confirmed=form.confirmed, **by(request))

    title = f"The {agreement.name} has been recorded"
    return act(request, Page(title, "Save", agreement.get_absolute_url(), done="The recording is on file."), form, keep)


@about(Agreement, APPLICANT_OR_DESK)
def record_related(request: HttpRequest, agreement: Agreement) -> HttpResponse:
    form = RecordedForm(request, case=agreement.case)
    first: dict[str, Any] = {"description": fields.Text("What it covers", "Such as “Drainage easement, lots 3 to 5”.")}
    title = "Add a recorded easement"
    if can_of(request).desk and agreement.modifications.exclude(effective_on=None).exists():
        first = {"what": fields.one_of("What was recorded?", Recording.What.choices[1:]), **first}
        title += " or modification"
    form.fields = {**first, **form.fields}
    page = Page(title, "Save", agreement.get_absolute_url(), done="The recording is on file.")
    return act(
        request,
        page,
        form,
        lambda data: recordings.record_related(agreement, **data, confirmed=form.confirmed, **by(request)),
    )


class ModificationForm(Form):
    text = fields.LongText("The change", "Word for word, as it will stand in the agreement.")
    reason = fields.LongText("Why", rows=2)
    other_owners = fields.Lines(
        "Other owners to notify", "One on each line: name; street; city, state and ZIP code.", required=False, rows=2
    )
    keeps_provisions = fields.check(
        "The agreement will still have all twelve provisions, and provide for long-term maintenance", required=True
    )


def _addressed(line: str) -> Recipient:
    name, *address = (part.strip() for part in line.split(";"))
    if not (name and any(address)) or len(line) > 200:
        message = f"“{line[:60]}” needs a name and an address with semicolons between, in up to 200 characters."
        raise Refused(message, field="other_owners")
    return Recipient.at(name, "\n".join(address))


@about(Agreement, REVIEWER)
def propose(request: HttpRequest, agreement: Agreement) -> HttpResponse:
    def give_notice(data: dict[str, Any]) -> None:
        others = [_addressed(line) for line in data.pop("other_owners")]
        modifications.propose(agreement, **data, other_owners=others, **by(request))

    days, told = law().figures["modification_notice"], listed(each.name for each in modifications.to_be_told(agreement))
    right = f"The {law().government} may change it on notice of {days} ({days.section})."
    intro = f"{right} The notice goes to {sentence(told)}"
    back = agreement.get_absolute_url()
    page = Page("Modify the agreement", "Give notice", back, intro, "Notice issued.", preview=True)
    return act(request, page, ModificationForm(request, case=agreement.case), give_notice)


@about(Modification, REVIEWER)
def adopt(request: HttpRequest, modification: Modification) -> HttpResponse:
    back = modification.agreement.get_absolute_url()
    page = Page("Put the change into effect", "Put it into effect", back, modification.text, "Done.", preview=True)
    form = Confirm(request, case=modification.case)
    return act(request, page, form, lambda data: modifications.adopt(modification, **by(request)))


@about(Modification, REVIEWER)
def drop(request: HttpRequest, modification: Modification) -> HttpResponse:
    back, intro = modification.agreement.get_absolute_url(), "Whoever had the notice is told."
    page = Page("Drop this change?", "Drop the change", back, intro, "Dropped.")
    form = Confirm(request, case=modification.case)
    return act(request, page, form, lambda data: modifications.drop(modification, **by(request)))


@about(Modification, ANYONE_ON_CASE)
def recordable(request: HttpRequest, modification: Modification) -> HttpResponseBase:
    if not modification.effective_on:
        raise Http404
    name = f"Modification, {modification.case.number}.pdf"
    return send_file(BytesIO(modification_pdf(modification)), name, shown_as=files.PDF)
