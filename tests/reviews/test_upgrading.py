"""What the first release stored about applications, after the data migrations."""

from datetime import date
from importlib import import_module

import pytest
from django.apps import apps
from django.db import IntegrityError, transaction

from cases.models import Party
from cases.models.letters import LetterSubject
from cases.services import parties
from ordinance.review import Kind
from reviews.models import Application, WorkingCopy
from reviews.services import drafts
from tests.reviews.support import TWO_ACRES
from tests.village import CONTRACTOR, ENGINEER, OWNER, fresh


def migration(name):
    return import_module(f"reviews.migrations.{name}")


def test_people_move_from_a_working_copy_to_the_case_and_one_who_was_replaced_stays_off(village):
    draft, filed = (
        drafts.start(Kind.PERMIT, role=Party.Role.OWNER, **village.by(village.owner)),
        village.file(**TWO_ACRES),
    )
    new = {**ENGINEER, "name": "Ned New"}
    parties.add(
        filed.case,
        role=Party.Role.ENGINEER,
        details=new,
        replaces=filed.case.parties.get(role="engineer"),
        **village.by(village.owner),
    )
    draft.working_copies.update(changes={"title": "Barn", "owner": OWNER, "contractor": CONTRACTOR})
    filed.working_copies.create(
        by_staff=False, changes={"engineer": ENGINEER}, typed={"contacts": {"engineer_name": ["Edna"]}}
    )

    migration("0004_people_on_the_case").move_people(apps, None)

    started, changed = (
        drafts.working_answers(drafts.working_copy(fresh(each), village.owner)) for each in (draft, filed)
    )
    assert (started.title, started.owner.phone, started.contractor.name) == ("Barn", OWNER["phone"], "Gus Grader")
    assert changed.engineer.name == "Ned New"
    assert "Edna" not in str(list(WorkingCopy.objects.values()))


def test_each_old_receipt_learns_which_application_it_is_for(village):
    first = village.file()
    second = village.file(Kind.CERTIFICATION, case=first.case)
    LetterSubject.objects.all().delete()
    migration("0006_receipts_know_their_application").link_receipts(apps, None)
    assert [each.subject(Application) for each in first.case.letters.filter(kind="receipt")] == [first, second]


def test_the_database_refuses_what_the_rules_rule_out(village):
    application = village.file()
    period = {
        name: getattr(application.clock, name)
        for name in ("received_on", "due_on", "length", "open_weekdays", "holidays")
    }
    for write in (
        lambda: application.periods.create(**period),
        lambda: application.periods.update(ended_on=date(2027, 2, 1), ended_by="request"),
        lambda: application.requests.create(answered_on=date(2027, 3, 1)),
        lambda: Application.objects.update(period=None),
        lambda: Application.objects.update(state="approved"),
    ):
        with pytest.raises(IntegrityError), transaction.atomic():
            write()
