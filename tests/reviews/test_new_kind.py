"""A made-up kind of application, declared in one place, works on every page that a real one does."""

from dataclasses import replace
from datetime import date, timedelta
from unittest.mock import patch

import pytest
from django.urls import reverse

from accounts.refusals import Refused
from cases import clock
from cases.letters import rules
from cases.letters.wording import Wording
from cases.models.money import MORE_FEE_ITEMS
from cases.services.fees.account import balance
from cases.timeline import record
from ordinance.review import Kind
from reviews import kinds
from reviews.kinds.base import ApplicationKind, Asked
from reviews.models import Application
from reviews.questions import Question
from reviews.services.lapses import settle
from reviews.steps import DOCUMENTS, OWNER, QUANTITIES, SITE, WORK, Step
from tests.applications.test_applying import work_through
from tests.applications.test_paper import FORM
from tests.reviews.support import letter_of, printed
from tests.village import fresh

DEPTH = Question("depth_ft", "number", "How deep will the moat be?", row="Depth", required=True, suffix="feet")
WORDS = """
[moat_approval]
title = "Your moat is approved"
[moat_approval.blocks]
opening = "We have approved your {application}. It may be {depth} deep."
"""


class Moat(ApplicationKind):
    key, label, purpose = "moat", "Moat permit", "To dig a moat."
    steps = (SITE, OWNER, WORK, QUANTITIES, Step("moat", "The moat", [DEPTH]), DOCUMENTS)
    documents = (Asked("sketch"),)
    period = "long_review"

    def check(self, approving):
        if DEPTH.answer(approving.submission.answers) > 12:
            raise Refused("A moat can be no deeper than 12 feet.")

    def letter_facts(self, approving):
        return {"depth": DEPTH.in_words(approving.submission.answers)}

    def carry_out(self, approving, *, actor, now):
        record(approving.application.case, "note", "Moat entered on the map", actor=actor, now=now)


@pytest.fixture
def moat(tmp_path, monkeypatch):
    """Does what starting Stormdesk does with a module in `reviews/kinds/`."""
    (tmp_path / "moat.toml").write_text(WORDS)
    monkeypatch.setattr(Moat, "wording", Wording(tmp_path / "moat.toml"))
    # The rules were read when only the real kinds existed. A check would look for the words in the repository.
    of_any_approval = replace(rules.rules_for("permit_approval"), check=None, stays_true=True)
    with (
        patch.dict(kinds.KINDS),
        patch.dict(MORE_FEE_ITEMS),
        patch.dict(rules._declared, moat_approval=of_any_approval),
    ):
        kinds.register(Moat)
        yield


def test_a_new_kind_is_priced_filed_changed_and_approved(village, moat, administrator, owner, reviewer):
    administrator.open(reverse("settings_fees")).save(moat_flat_cents="75")
    assert list(MORE_FEE_ITEMS) == ["moat"]  # No real kind has gained a line.
    draft = owner.open("/apply/").save(kind="moat", role="owner")
    step = owner.open(draft.path, "steps/moat/")
    assert "Fill this in" in step.send().problems and "not a number" in step.send(depth_ft="deep").problems
    check = work_through(owner.open(draft.path, "steps/site/"), depth_ft="14")
    assert "14 ft" in check and "$75" in check
    check.save(signer="Olive Owner")
    application = Application.objects.get()
    assert (application.kind, application.clock.length, balance(application.case)) == ("moat", 20, 7500)
    assert application.filed.answers.documents["sketch"] and "14 ft" in reviewer.open(application)
    assert "no deeper" in reviewer.open(application, "approve/").send().problems

    answer = owner.open(application, "steps/moat/").save(depth_ft="9.5")
    assert "14 ft" in answer and "9.5 ft" in answer
    answer.save()
    assert "14 ft" in reviewer.open(application, "versions/2/")
    reviewer.open(application, "approve/").send_letter()

    assert fresh(application).state == "approved"
    assert "your moat permit application. It may be 9.5 ft deep." in printed(letter_of(application, "moat_approval"))
    assert application.case.events.filter(summary="Moat entered on the map").exists()


def test_a_new_kind_is_keyed_in_from_paper_and_approved_by_silence(village, moat, clerk):
    clerk.open("/office/paper/").save(kind="moat", depth_ft="6", **FORM)
    application = Application.objects.get()
    assert ("The moat", [["Depth", "6 ft"]]) in map(tuple, application.filed.summary)
    village.go_to(application.clock.due_on + timedelta(days=1))
    settle(application.case, clock.now())
    assert fresh(application).state == "deemed_approved"


def test_a_question_added_to_the_permit_is_asked_of_a_small_job_too(village, owner, monkeypatch):
    permit = kinds.KINDS[Kind.PERMIT]
    trees = Question("felled_on", "day", "When will trees be felled?", row="Trees felled", required=True)
    draft = village.draft()
    monkeypatch.setattr(permit, "steps", (*permit.steps, Step("trees", "Trees", [trees])))
    assert "Trees" in owner.open(draft) and owner.open(draft, "check/").path == draft.get_absolute_url()
    owner.open(draft, "steps/trees/").save(felled_on="3/9/2027").save(signer="Olive Owner")
    assert trees.answer(fresh(draft).filed.answers) == date(2027, 3, 9)
