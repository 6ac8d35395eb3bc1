"""Correcting an appeal, and what was decided on it."""

from typing import Any

from django.http import HttpRequest

from accounts.models import User
from cases.access import FIELD
from cases.law import law
from enforcement.models import Appeal
from enforcement.services import appeal_corrections
from portal.enforcement.appealing import Decisions
from portal.enforcement.hearings import PerilForm, RulingForm, ruling_from
from portal.shared.corrections.kinds import Correction
from portal.shared.forms import fields
from portal.shared.forms.base import Form
from portal.shared.rules import By


class OfAppeal(Correction[Appeal]):
    model = Appeal

    def back(self, row: Appeal) -> str:
        return row.get_absolute_url()


class FilingForm(Form):
    filed_on = fields.Day("Date received")
    name = fields.Text("Appellant")
    address = fields.Address(required=False)
    phone = fields.phone(required=False)
    grounds = fields.LongText("Reasons given", rows=4)
    seeks_variance = fields.check("Also asks for a variance")


class Filing(OfAppeal):
    slug = "appeal"
    strikes = staticmethod(appeal_corrections.unmatch)
    mistake = "The appeal leaves this case and stays nothing on it. Then match it to the right case, or return it."

    def title(self, row: Appeal) -> str:
        return f"Appeal {row.number}, and which decision it is about"

    def is_offered(self, row: Appeal, user: User) -> bool:
        return row.case_id is not None

    def form(self, request: HttpRequest, row: Appeal) -> Form:
        assert row.case
        initial = {name: getattr(row, name) for name in FilingForm.declared_fields}
        decisions = Decisions(row.case)
        form = FilingForm(request, initial={**initial, "letter": decisions.key_of(row)})
        if row.is_pending:
            form.fields = {"letter": decisions.question("None of these"), **form.fields}
        return form

    def apply(self, row: Appeal, data: dict[str, Any], *, reason: str, confirmed: bool, by: By) -> None:
        assert row.case
        decisions, key = Decisions(row.case), data.pop("letter", "")
        at = decisions.letters.get(key) or decisions.grants.get(key)
        appeal_corrections.correct_filing(row, at=at, **data, reason=reason, **by)


class Peril(OfAppeal):
    slug, needs, mistake = "appeal-peril", FIELD, "The decision is stayed again."
    corrects = staticmethod(appeal_corrections.correct_peril)

    def title(self, row: Appeal) -> str:
        return f"Appeal {row.number}: certificate of imminent peril"

    def is_offered(self, row: Appeal, user: User) -> bool:
        return row.is_pending and row.peril_on is not None

    def form(self, request: HttpRequest, row: Appeal) -> Form:
        return PerilForm(request, initial={"facts": row.peril})

    def strike(self, row: Appeal, *, reason: str, confirmed: bool, by: By) -> None:
        appeal_corrections.correct_peril(row, facts=None, reason=reason, **by)


class End(OfAppeal):
    slug, mistake = "appeal-end", "The appeal is open again, and whatever its end did to the case is undone."
    strikes = staticmethod(appeal_corrections.reopen)

    def title(self, row: Appeal) -> str:
        return f"Appeal {row.number}: {row.get_state_display().lower()}"

    def is_offered(self, row: Appeal, user: User) -> bool:
        return not row.is_open and row.state != Appeal.State.OVERTURNED

    def form(self, request: HttpRequest, row: Appeal) -> Form | None:
        if not row.is_decided:
            return None
        initial = {name: getattr(row, name) for name in ("conditions", "sets_aside", "due_on", "ground_disturbed")}
        initial |= {"outcome": row.state, "on": row.ended_on, "text": row.ruling}
        initial |= dict(zip(law().lists["variance_findings"], (found for _, found in row.findings), strict=False))
        initial["sets_aside"] = row.sets_aside and row.state != Appeal.State.REVERSED
        form = RulingForm(request, row, initial)
        del form.fields["documents"]
        form.layout = form.layout[:-1]
        return form

    def apply(self, row: Appeal, data: dict[str, Any], *, reason: str, confirmed: bool, by: By) -> None:
        ruling = ruling_from({"ground_disturbed": row.ground_disturbed, **data})
        appeal_corrections.correct_ruling(row, ruling, on=data["on"], reason=reason, **by)


class CourtOrder(OfAppeal):
    slug = "court-order"
    corrects = staticmethod(appeal_corrections.correct_court_order)
    mistake = "The appeal waits for its decision. Record that again, and then any order that the court did make."

    def title(self, row: Appeal) -> str:
        return f"Appeal {row.number}: the court's order"

    def is_offered(self, row: Appeal, user: User) -> bool:
        return row.court_on is not None

    def form(self, request: HttpRequest, row: Appeal) -> Form:
        form = Form(request, initial={"text": row.court_order})
        form.fields["text"] = fields.LongText("What it ordered")
        return form

    def strike(self, row: Appeal, *, reason: str, confirmed: bool, by: By) -> None:
        undo = appeal_corrections.reopen if row.state == Appeal.State.OVERTURNED else appeal_corrections.strike_remand
        undo(row, reason=reason, **by)
