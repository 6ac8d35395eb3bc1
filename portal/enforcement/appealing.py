"""Filing an appeal, reading it and withdrawing it."""

from typing import Any

from django.core.exceptions import PermissionDenied
from django.http import FileResponse, Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import reverse

from accounts import rate_limits
from accounts.models import User
from cases import clock, files
from cases.access import APPLICANT_OR_DESK, DESK, can_open_letter, places_of
from cases.formatting import long_date
from cases.law import law, local_label
from cases.letters.printing import pdf_of
from cases.models import Case, Letter
from cases.models.appeal_limit import AppealLimit
from enforcement.letters.appeals import blank_form
from enforcement.models import Appeal
from enforcement.services import appeals, reversed_grants, stays
from enforcement.services.appeals import Appellant, Filing
from enforcement.services.reversed_grants import Grant
from portal.enforcement.pages import exhibits
from portal.enforcement.questions import chosen, party_choices
from portal.shared.actions import Page, act
from portal.shared.downloads import send_file, send_handout
from portal.shared.forms import fields
from portal.shared.forms.attachments import Attachments
from portal.shared.forms.base import Form, only_when, side_by_side
from portal.shared.rules import Can, about, by, can_of, public, signed_in, user_of
from portal.shared.throttle import limited

Standing = Appeal.Standing
OUTSIDERS = [Standing.AGGRIEVED, Standing.VILLAGE]
_STAY = "An appeal puts the decision on hold, unless the office certifies that this would endanger life or property."


@public
def how_to_appeal(request: HttpRequest) -> HttpResponse:
    context: dict[str, Any] = {"limit": AppealLimit.objects.first()}
    if request.user.is_authenticated:
        user = user_of(request)
        context["cases"] = Case.objects.filter(pk__in=places_of(user).values("case")).exclude(opened_on=None)
        context["appeals"] = appeals.visible_to(user).filter(user=user)
    return render(request, "enforcement/how_to_appeal.html", context)


@public
@limited(rate_limits.BLANK_FORMS)
def paper_form(request: HttpRequest) -> FileResponse:
    return send_handout(blank_form(), case=None, dated=clock.today())


class Decisions:
    """What can be appealed on a case: its letters, newest first, and any grant that has no letter."""

    def __init__(self, case: Case) -> None:
        letters = list(appeals.decisions_on(case).reverse())
        self.letters = {str(each.pk): each for each in letters}
        grants = reversed_grants.unwritten_grants(case, letters)
        self.grants = {f"{each._meta.model_name}-{each.pk}": each for each in grants}

    def key_of(self, appeal: Appeal) -> str:
        opposed = [key for key, each in self.grants.items() if each in (appeal.permit, appeal.application)]
        return str(appeal.letter_id or next(iter(opposed), "other"))

    def question(self, other: str) -> Any:
        choices = [
            *((key, f"{each.title}, {long_date(each.dated)}") for key, each in self.letters.items()),
            *((key, reversed_grants.in_words(each)) for key, each in self.grants.items()),
        ]
        return fields.one_of("Which decision?", [*choices, ("other", other)], initial=None if choices else "other")


class AppealForm(Form):
    decision = fields.LongText("Describe the decision", "What was decided, and when?", rows=2, required=False)
    grounds = fields.LongText("Why is it wrong, and what should the Board of Appeals do?", rows=6)
    seeks_variance = fields.check(
        "Also ask for a variance",
        "Explain above what special conditions, outside your control, make the rule an unnecessary hardship.",
    )
    documents = Attachments("Documents", required=False)

    def filing(self, letter: Letter | None = None, grant: Grant | None = None) -> Filing:
        data = self.cleaned_data
        return Filing(data["grounds"], letter, data["decision"], data["seeks_variance"], data["documents"], grant)


class PaperAppealForm(AppealForm):
    name = fields.Text("Their name", required=False)
    address = fields.Address(required=False)
    phone = fields.phone(required=False)
    on = fields.Day("Date received", initial=clock.today)


@about(Case, APPLICANT_OR_DESK)
def appeal_on_case(request: HttpRequest, case: Case) -> HttpResponse:
    online, decisions = can_of(request).party, Decisions(case)
    parties = list((places_of(user_of(request)).filter(case=case) if online else case.parties).all())
    form = (AppealForm if online else PaperAppealForm)(
        request, case=case, initial={"letter": request.GET.get("letter")}
    )
    form.fields["letter"] = decisions.question("Another decision")
    form.expected |= {"decision", "name", "address"}
    form.layout = ["letter", only_when("letter", ["other"], "decision"), "grounds", "seeks_variance", "documents"]
    if not online:
        choices = [*party_choices(parties), *((each.value, each.label) for each in OUTSIDERS)]
        form.fields["who"] = fields.one_of("Who is appealing?", choices)
        form.layout = ["who", only_when("who", OUTSIDERS, "name", side_by_side("address", "phone")), "on", *form.layout]

    def file(data: dict[str, Any]) -> str:
        party = min(parties, key=lambda each: each.role != "owner") if online else chosen(parties, data["who"])
        if party:
            appellant = Appellant.of_party(party)
        else:
            appellant = Appellant(data["who"], data["name"], data["address"], data["phone"])
        filing = form.filing(decisions.letters.get(data["letter"]), decisions.grants.get(data["letter"]))
        return appeals.file_on_case(case, filing, appellant, on=data.get("on"), **by(request)).get_absolute_url()

    title = "Appeal a decision" if online else "Enter a paper appeal"
    intro = f"The Board of Appeals hears it ({law().cite('appeal')}). {_STAY}"
    return act(request, Page(title, "File the appeal", case.get_absolute_url(), intro, "Appeal filed."), form, file)


class OutsideAppealForm(AppealForm):
    standing = fields.one_of(
        "You are appealing as",
        [(Standing.AGGRIEVED, "A person harmed by the decision"), (Standing.VILLAGE, Standing.VILLAGE.label)],
    )
    name = fields.Text(local_label("Your name, or the name of the Village body"))
    address = fields.Address()
    phone = fields.phone(required=False)
    decision = fields.LongText(
        "Which decision?", "Give the site's address or case number, what was decided and when.", rows=3
    )
    grounds = fields.LongText(
        "How does it affect you, why is it wrong, and what should the Board of Appeals do?", rows=6
    )
    layout = [
        "standing",
        "name",
        side_by_side("address", "phone"),
        "decision",
        "grounds",
        "seeks_variance",
        "documents",
    ]


@signed_in
def appeal_from_outside(request: HttpRequest) -> HttpResponse:
    form = OutsideAppealForm(request, initial={"name": user_of(request).name})

    def file(data: dict[str, Any]) -> str:
        appellant = Appellant(data["standing"], data["name"], data["address"], data["phone"])
        return appeals.file_from_outside(form.filing(), appellant, **by(request)).get_absolute_url()

    intro = "An appeal is a public record. The site's owner will get a copy, with your name and address."
    page = Page("Appeal a decision", "File the appeal", reverse("how_to_appeal"), intro, "We received your appeal.")
    return act(request, page, form, file)


@signed_in
def appeal(request: HttpRequest, number: str) -> HttpResponse:
    user = user_of(request)
    found = get_object_or_404(appeals.visible_to(user), number=number)
    can = Can(user, found.case) if found.case else None
    on_case = can is not None and (can.party or can.staff)
    letters = found.letters.defer("html", "content").reverse()
    context = {
        "appeal": found,
        "case": found.case if on_case else None,
        "can": can,
        "may_match": not found.case and user.holds(*DESK.staff),
        "may_withdraw": found.is_open and appeals.may_withdraw(found, user),
        "conditions_only": stays.is_about_conditions(found),
        "evidence": exhibits(request, found.documents.all() if on_case else []),
        "own_files": found.documents.all() if not on_case and _may_open_files(found, user) else [],
        "letters": [each for each in letters if can_open_letter(user, each)] if on_case else letters.sent(),
        "hearing_held": found.hearing_at is not None and found.hearing_at <= clock.now(),
    }
    return render(request, "enforcement/appeal.html", context)


def _may_open_files(appeal: Appeal, user: User) -> bool:
    """Through the appeal: its appellant cannot open the case, and until it is matched its files are on none."""
    return (appeal.user == user and not appeal.party) or (not appeal.case and user.holds(*DESK.staff))


@signed_in
def attachment(request: HttpRequest, number: str, pk: int) -> FileResponse:
    found = get_object_or_404(Appeal, number=number)
    if not _may_open_files(found, user_of(request)):
        raise Http404
    document = get_object_or_404(found.documents, pk=pk)
    return send_file(files.open_document(document), document.name, shown_as=document.shown_as)


@signed_in
def letter(request: HttpRequest, number: str, pk: int) -> FileResponse:
    found = get_object_or_404(appeals.brought_by(user_of(request)), number=number)
    pdf = pdf_of(get_object_or_404(found.letters.sent(), pk=pk))
    return send_file(files.open_document(pdf), pdf.name, shown_as=pdf.shown_as)


class WithdrawalForm(Form):
    on = fields.Day("Date the appellant withdrew it", initial=clock.today)


@signed_in
def withdraw(request: HttpRequest, number: str) -> HttpResponse:
    user = user_of(request)
    found = get_object_or_404(appeals.visible_to(user), number=number)
    if not appeals.may_withdraw(found, user):
        raise PermissionDenied("Only the appellant, or a clerk or reviewer on their behalf, can withdraw an appeal.")
    form = Form(request) if found.user == user else WithdrawalForm(request)
    intro = "The decision will stand, and any stay will end."
    page = Page(
        "Withdraw the appeal?", "Withdraw the appeal", found.get_absolute_url(), intro, "Withdrawn.", grave=True
    )
    return act(request, page, form, lambda data: appeals.withdraw(found, **data, **by(request)))
