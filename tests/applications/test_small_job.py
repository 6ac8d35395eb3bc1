"""A small job's short form: its joined pages, its pictured plan, and signing on the builder's phone."""

from pathlib import Path

import pytest
from django.conf import settings

from accounts.refusals import Refused
from cases.models import Mail, Party
from cases.models.letters import ON_PAPER
from cases.services.accounts import invitations
from ordinance.review import Kind
from reviews import erosion_plan
from reviews.answers import Answers
from reviews.models import Submission
from reviews.services import drafts, filing
from reviews.services.versions import Signature
from tests.reviews.support import change, letter_of
from tests.shared.visitor import Visitor
from tests.village import OWNER, fresh

NO_WORDS = dict.fromkeys(("sequence", "controls", "stabilization"), "")
IN_PERSON = Signature(Submission.Method.IN_PERSON, "Olive Owner", "Landowner", consents_to_email=True)


@pytest.mark.parametrize(
    ("sequence", "controls", "stabilization", "lacking"),
    [
        ("idk", "none", "grass", {"measures", "covers"}),
        ("", "No silt fence needed", "I do not know yet", {"measures", "covers"}),
        ("idk", "Silt fence on the low side.", "Seed and straw.", {"sequence"}),
        ("Dig, build, grade.", "A floating boom will be anchored around the outlet while we dig.", "Sod.", set()),
    ],
)
def test_words_stand_without_a_picture_only_if_they_say_something(sequence, controls, stabilization, lacking):
    assert set(erosion_plan.gaps(Answers(sequence=sequence, controls=controls, stabilization=stabilization))) == lacking


def test_every_choice_has_its_picture():
    for key in (*erosion_plan.MEASURES, *erosion_plan.COVERS):
        assert Path(settings.STATIC_DIR, "applications/figures", f"{key}.svg").is_file()


def test_a_draft_that_says_idk_cannot_be_signed_until_pictures_write_its_narrative(village, owner):
    draft = village.draft(sequence="idk", controls="none", stabilization="grass")
    with pytest.raises(Refused, match="Erosion control"):
        village.submit(draft)
    plan = owner.open(draft, "steps/plan/")
    assert plan.value("controls") == "none" and "Choose at least one picture" in plan.send().problems
    check = owner.open(plan.path).save(measures=["silt_fence", "stockpile"], covers=["seed"], **NO_WORDS)
    check.save(signer="Olive Owner")
    written = dict(dict(fresh(draft).filed.summary)["Erosion control"])
    assert written["Order of work"].startswith("1. Put in the silt fence before any digging.")
    # 195-9C(4), (11) and (14).
    assert (
        "at least 25 feet" in written["Keeping soil on the site"] and "30 days" in written["Keeping soil on the site"]
    )
    assert all(each in written["Covering the ground afterward"] for each in ("4 inches of topsoil", "within 7 days"))


def test_a_joined_page_keeps_a_slip_with_its_own_step_and_saves_the_rest(village, owner):
    draft = village.draft()
    page = owner.open(draft, "steps/details/")
    assert page.autosave(start_on="after the thaw", owner_email="olive@", tax_keys="MRTT 0001.002").status_code == 200
    assert set(drafts.working_copy(draft, village.owner).typed) == {"owner", "schedule"}
    assert owner.open(draft, "steps/schedule/").value("start_on") == "after the thaw"
    change(village, draft, right_of_way="Oak Street")
    again = owner.open(page.path)
    shown = [again.value(name) for name in ("start_on", "owner_email", "tax_keys", "right_of_way")]
    assert shown == ["after the thaw", "olive@", "MRTT 0001.002", "Oak Street"]
    assert "post office box" in again.send(site_is="home", owner_address="P.O. Box 4").problems
    check = owner.open(page.path).save(start_on="6/1/2027", owner_email="", owner_address="5 Barn Rd\nSampleton")
    assert check.path.endswith("/check/") and "5 Barn Rd, Sampleton" in check


def test_the_plan_page_asks_for_a_missing_sketch_and_keeps_the_choices(village, owner):
    draft = village.draft(**NO_WORDS)
    page = owner.open(draft, "steps/plan/").send(measures=["inlet"], covers=["sod"], documents_sketch=[])
    assert "Attach your sketch" in page.problems and owner.open(page.path).value("measures") == "inlet"


def test_a_job_that_grows_gets_the_whole_task_list(village, owner):
    draft = village.draft()
    tasks = owner.open(draft, "steps/project/").save(disturbed_sq_ft="2 acres")
    assert "Responsible parties" in tasks and owner.open(draft, "steps/plan/").path == tasks.path


def test_the_receipt_page_leads_a_lakeside_job_on_to_its_shoreland_permit(village, owner):
    village.configure(administers_shoreland=True)
    done = owner.open(village.file(lot_position="riparian", new_impervious_sq_ft=600), "submitted/")
    draft = owner.open(next(link for link in done.links if "kind=shoreland" in link)).save()
    assert owner.open(draft.path, "steps/lot/").value("lot_position") == "riparian"
    assert owner.open(draft.path, "steps/surfaces/").value("surface_0_sq_ft") == "600"


def test_a_shoreland_application_that_came_first_leads_on_to_the_stormwater_permit(village, owner):
    village.configure(administers_shoreland=True)
    lot = {"lot_position": "riparian", "lot_sq_ft": 40000, "surfaces": [{"name": "Barn", "sq_ft": 1200}]}
    for disturbed, needed in ((2999, False), (3000, True)):
        done = owner.open(village.file(Kind.SHORELAND, disturbed_sq_ft=disturbed, **lot), "submitted/")
        assert ("needs a stormwater permit too" in done) is needed


def test_signing_on_the_builders_phone_gives_no_account_or_email_and_the_record_says_how(village, reviewer):
    gus = village.user("Gus Grader")
    draft = village.draft(by=gus, role=Party.Role.CONTRACTOR, owner={**OWNER, "email": "olive@home.example"})
    link = drafts.ask_owner_to_sign(draft, email="olive@home.example", **village.by(gus))
    assert "Check this box" in Visitor(gus).open(draft, "check/").send(signer="Olive Owner").problems
    filing.submit(draft, signature=IN_PERSON, **village.by(gus))

    owner, receipt = fresh(draft).case.owner, letter_of(draft, "receipt")
    assert (owner.user, owner.consents_to_email, invitations.open_invitation(link)) == (None, False, None)
    assert receipt.addressed.state in ON_PAPER and not receipt.addressed.email
    assert not Mail.objects.filter(to="olive@home.example", subject__contains="Receipt").exists()
    how = "in person on a device signed in as Gus Grader"
    assert how in receipt.html and "If you did not sign" in receipt.html
    assert how in draft.case.events.get(kind="received").detail and how in reviewer.open(draft, "versions/1/")


def test_nobody_signs_in_person_for_a_landowner_who_has_an_account_on_the_case(village):
    gus = village.user("Gus Grader")
    draft = village.draft(by=gus, role=Party.Role.CONTRACTOR)
    link = drafts.ask_owner_to_sign(draft, email=village.owner.email, **village.by(gus))
    invitations.accept(link, **village.by(village.owner))
    assert not Visitor(gus).open(draft, "check/").forms
    with pytest.raises(Refused, match="The landowner must sign"):
        filing.submit(draft, signature=IN_PERSON, **village.by(gus))
