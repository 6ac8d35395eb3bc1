"""One case in a story, with short names for what people do on it. Every change goes through a service."""

from collections.abc import Mapping, Sequence
from datetime import timedelta
from decimal import Decimal
from typing import Any

from django.core.files.base import ContentFile

from accounts.models import User
from cases import files
from cases.law import law
from cases.models import Case, Document, Letter, Party
from cases.services import notes
from cases.services.accounts import invitations
from cases.services.fees import account
from demo.cast import ENGINEER, EXCAVATOR, LANDSCAPER, Owner
from demo.drawings import KINDS, drawing
from demo.drawings.job import Job
from demo.drawings.papers import estimated_dollars
from demo.people import user_for
from demo.stage import Acting, Stage
from demo.village import COMMENTS, CONDITIONS, TOWN
from ordinance.law import SQ_FT_PER_ACRE
from ordinance.review import Kind
from permits.models import Assurance, Permit
from permits.models.bmps import Agreement
from permits.services.assurances import receiving
from permits.services.bmps import agreements, inventory, recordings
from permits.services.permit import issuance
from permits.terms import Terms
from reviews.answers import Answers
from reviews.approval import Approval
from reviews.assessment import assess
from reviews.models import Application, ChecklistMark, Comment, Submission
from reviews.services import checklist, comments, decisions, drafts, fees, filing, housekeeping, requests
from reviews.services.versions import Signature
from reviews.versions import kind_label

Method = Submission.Method

PERMIT_OUTLASTS_WORK = timedelta(days=90)
# The drawing that stands in for a kind of document with none of its own.
_DRAWN_AS = {
    "preliminary_erosion_plan": "erosion_plan",
    "preliminary_stormwater_plan": "stormwater_plan",
    "agency_plans": "erosion_plan",
    "exemption_map": "site_map",
    "shoreland_plan": "sketch",
}
POND = {
    "name": "Pond 1",
    "kind": "wet_pond",
    "location": "Southeast corner of the site",
    "drainage_sq_ft": SQ_FT_PER_ACRE * 2,
    "access_ft": Decimal(20),
    "design": "A pool 5 ft deep behind a grassed bank, with a forebay at the inlet and a 6-inch outlet in a riser.",
}
_NARRATIVE = {"measures": ["silt_fence", "tracking_pad", "stockpile"], "covers": ["seed"]}


class Folder:
    """With a `building`, the owner files a sketch of it. Otherwise the engineer prepares the plans."""

    def __init__(self, stage: Stage, title: str, owner: Owner, *, building: str = "", **answers: Any) -> None:
        self.stage, self.title, self.owner, self.building = stage, title, owner, building
        self.reviewer = stage.reviewer
        self.answers = {
            "title": title,
            "address": owner.street,
            "owner_type": owner.kind,
            "owner": owner.person,
            "start_on": stage.day + timedelta(days=45),
            "finish_on": stage.today + timedelta(days=150 if building else 300),
            **({"contractor": LANDSCAPER, **_NARRATIVE} if building else {"contractor": EXCAVATOR}),
            **({} if building else {"engineer": ENGINEER}),
            **answers,
        }
        self._application_id = 0
        self.signs_in_person = False  # Then the engineer fills it in, and hands the owner their phone.

    @property
    def application(self) -> Application:
        """The latest one, as it stands now."""
        return Application.objects.select_related("case").get(pk=self._application_id)

    @property
    def case(self) -> Case:
        return self.application.case

    @property
    def permit(self) -> Permit:
        return Permit.objects.filter(case__applications=self._application_id).earliest("pk")

    @property
    def as_filer(self) -> Acting:
        if self.signs_in_person or not self.building:
            return self.stage.by(user_for("engineer"))
        return self.stage.by(self.owner.user) if self.owner.online else self.as_clerk

    @property
    def as_clerk(self) -> Acting:
        return self.stage.by(self.stage.clerk)

    @property
    def as_reviewer(self) -> Acting:
        return self.stage.by(self.reviewer)

    # The applicant's side.

    def upload(self, kind: str, name: str = "", *, revision: int = 0, by: User | None = None) -> Document:
        content = drawing(
            kind if kind in KINDS else _DRAWN_AS.get(kind, "other"),
            project=self.title,
            owner=self.owner.name,
            revision=revision,
            building=self.building,
        )
        name = f"{name or kind_label(kind)}{f', revision {revision}' if revision else ''}.pdf"
        return files.store(ContentFile(content), name=name, by=by or self.as_filer["actor"], now=self.stage.now)

    def start(self, kind: Kind = Kind.PERMIT, *, with_documents: bool = True) -> None:
        role = Party.Role.OWNER if self.building and not self.signs_in_person else Party.Role.ENGINEER
        self._application_id = drafts.start(kind, role=role, **self.as_filer).pk
        if with_documents:
            self.revise(**self.answers)
        else:
            drafts.save_step(self.application, "site", changes=self.answers, **self.as_filer)

    def revise(self, *replaced: str, **changes: Any) -> None:
        """Saves the changes, attaches what is still missing, and sends a revision of each kind in `replaced`."""
        application, acting = self.application, self.as_filer
        answers = drafts.working_answers(drafts.working_copy(application, acting["actor"])).changed(changes)
        found = assess(application, answers)
        documents = dict(found.answers.documents)
        for kind in (each.kind for each in found.submittals if each.required or each.kind == "cost_estimate"):
            if kind in replaced or kind not in (*documents, *answers.waiver_requests):
                documents[kind] = [self.upload(kind, revision=int(kind in replaced), by=acting["actor"]).pk]
        drafts.save_step(application, "documents", changes={**changes, "documents": documents}, **acting)

    def invite_owner(self) -> None:
        token = drafts.ask_owner_to_sign(self.application, email=self.owner.email, **self.as_filer)
        invitations.accept(token, **self.stage.by(self.owner.user))

    def file(self, kind: Kind = Kind.PERMIT) -> None:
        self.start(kind)
        if self.owner.online and not self.building:
            self.invite_owner()
        self.submit()

    def file_next(self, kind: Kind, *replaced: str, revises: Application | None = None, **changes: Any) -> None:
        self._application_id = drafts.start_next(self.case, kind, revises=revises, **self.as_filer).pk
        self.revise(*replaced, **changes)
        self.submit()

    def file_on_paper(self, *, received_ago: int, case: Case | None = None) -> None:
        on, form = self.stage.ago(received_ago), self.upload("signed_form", "Signed application")
        self._application_id = filing.file_on_paper(
            Kind.PERMIT,
            Answers().changed({**self.answers, "documents": {"sketch": [self.upload("sketch").pk]}}),
            signature=Signature(Method.PAPER, self.owner.name, self._capacity, signed_on=on, forms=[form]),
            received_on=on,
            case=case,
            **self.as_clerk,
        ).pk

    def answer(self, *replies: str, note: str = "") -> None:
        numbers = [each.comment.number or 0 for each in requests.rounds_to_answer(self.application)]
        requests.answer(self.application, replies=dict(zip(numbers, replies, strict=True)), note=note, **self.as_filer)

    def write_in(self, text: str) -> None:
        notes.send_message(self.case, text=text, staff_to_tell=[self.reviewer], **self.as_filer)

    def submit(self) -> None:
        seen = ""
        if self.owner.online:
            signature, acting = (
                Signature(Method.ONLINE, self.owner.name, self._capacity),
                self.stage.by(self.owner.user),
            )
        elif self.signs_in_person:
            signature, acting = Signature(Method.IN_PERSON, self.owner.name, self._capacity), self.as_filer
        else:
            forms = [self.upload("signed_form", "Signed application")]
            signature = Signature(Method.SIGNED_FORM, self.owner.name, self._capacity, forms=forms)
            acting = self.as_filer
            seen = drafts.form_code(drafts.working_copy(self.application, acting["actor"]))
        filing.submit(self.application, signature=signature, seen=seen, **acting)

    @property
    def _capacity(self) -> str:
        return law().lists["owners"][self.owner.kind].choices[0]

    # The office.

    def take_in(self, reviewer: User | None = None) -> None:
        """The clerk records the fee and hands the application to a reviewer."""
        self.reviewer = reviewer or self.reviewer
        self.pay()
        housekeeping.assign(self.application, to=self.reviewer, **self.as_clerk)

    def pay(self) -> None:
        case = self.case
        if (cents := account.due(case)) > 0:
            payer, check = self.owner.organization or self.owner.name, 1000 + 20 * case.pk + case.account.count()
            account.record_payment(
                case, cents=cents, method="Check", reference=str(check), payer=payer, **self.as_clerk
            )

    def write_back(self, text: str) -> None:
        notes.send_message(self.case, text=text, **self.as_reviewer)

    def note(self, text: str, by: User | None = None) -> None:
        notes.add_note(self.case, text=text, **self.stage.by(by or self.reviewer))

    def log(self, hours: str, work: str) -> None:
        fees.log_time(self.application, hours=Decimal(hours), work=work, **self.as_reviewer)

    def comment(self, text: str, section: str = "", *, on: str = "", **details: Any) -> Comment:
        """`text` may be the title of a standard comment. `on` is the kind of document that it points to."""
        section, text = COMMENTS.get(text, (section, text))
        application = self.application
        if on:
            details |= {"document": Document.objects.get(pk=application.filed.answers.documents[on][0]), "page": 1}
        return comments.add(application, text=text, section=section, **details, **self.as_reviewer)

    def close_comments(self, *, but: Mapping[int, str] | None = None) -> None:
        """`but` says what is still wanted, by comment number."""
        for each in self.application.comments.filter(closed=False):
            if follow_up := (but or {}).get(each.number or 0):
                comments.carry(each, follow_up=follow_up, revision=each.revision, **self.as_reviewer)
            else:
                comments.close(each, revision=each.revision, **self.as_reviewer)

    def mark(self, mark: ChecklistMark.Mark, *sections: str) -> None:
        """With no sections, marks the whole checklist."""
        application = self.application
        for section in sections or [item.section for group in assess(application).checklist for item in group.items]:
            checklist.mark(application, section, mark=mark, seen="", **self.as_reviewer)

    def ask(self, remarks: str = "") -> Letter:
        return requests.ask_applicant(self.application, remarks=remarks, **self.as_reviewer)

    def approve(self, **approval: Any) -> None:
        decisions.approve(self.application, approval=Approval(**approval), **self.as_reviewer)

    def approve_permit(self, *conditions: str, secured: bool = False, **terms: Any) -> None:
        """`conditions` are titles of standard conditions. An assurance is for the whole of the cost estimate."""
        finish_on = self.application.filed.answers.finish_on
        assert finish_on
        self.approve_agreement()
        if secured:
            cents = estimated_dollars(Job(self.title, self.owner.name, 0)) * 100
            terms |= {"assurance_cents": cents, "estimate_cents": cents}
        self.approve(
            terms=Terms(
                expires_on=terms.pop("expires_on", finish_on + PERMIT_OUTLASTS_WORK),
                special_conditions=[CONDITIONS[title][1] for title in conditions],
                engineer_waived=bool(self.building),
                **terms,
            )
        )

    def approve_agreement(self) -> None:
        if agreement := self.case.agreements.filter(state=Agreement.State.SUBMITTED).first():
            if not self.case.practices.exists():
                inventory.add(self.case, POND, **self.as_filer)
            agreements.review(agreement, unmet={}, **self.as_reviewer)

    def record_agreement(self) -> None:
        copy = self.upload("recorded_agreement", "Recorded maintenance agreement")
        number = f"EXAMPLE-{Job(self.title, self.owner.name, 0).number}"
        recordings.record_agreement(
            self.case.agreements.get(),
            document_number=number,
            recorded_on=self.stage.day,
            documents=[copy],
            **self.as_filer,
        )

    def secure(self, form: Assurance.Form, issuer: str = "") -> None:
        permit = self.permit
        reference = f"SAMPLE-{Job(self.title, self.owner.name, 0).number}" if issuer else ""
        documents: Sequence[Document] = ()
        if is_credit := form == Assurance.Form.LETTER_OF_CREDIT:
            documents = [self.upload("letter_of_credit", "Letter of credit", by=self.stage.clerk)]
        receiving.receive(
            permit,
            form=form,
            cents=permit.assurance_owed_cents,
            provided_by=self.owner.organization or self.owner.name,
            issuer=issuer,
            issuer_address=f"10 Sample Square\n{TOWN}",
            reference=reference,
            expires_on=permit.expires_on if is_credit else None,
            documents=documents,
            **self.as_clerk,
        )

    def issue(self) -> None:
        issuance.issue(self.permit, **self.as_clerk)
