"""Preliminary letters, certification, and the house lots that follow."""

import pytest

from cases.services import sites
from ordinance.review import Kind
from ordinance.screening import Need
from reviews.assessment import assess
from reviews.services import checklist, comments, determinations, drafts, filing, housekeeping
from reviews.subdivisions import allowance_of
from tests.reviews.support import (
    answer,
    approve,
    april,
    change,
    comment,
    letter_of,
    march,
    mark_all_met,
    refused,
    replace_document,
    sections,
    state,
    words,
)
from tests.village import ENGINEER, SUBDIVISION, fresh

PLANS = ["preliminary_erosion_plan", "preliminary_stormwater_plan"]


@pytest.fixture
def plat(village):
    return village.file(Kind.PRELIMINARY_LETTER, **SUBDIVISION)


@pytest.fixture
def subdivision(village):
    """Its permit provides for 10,000 sq ft of hard surface on house lots."""
    application = village.file(**SUBDIVISION)
    village.approve_permit(application, impervious_allowance_sq_ft=10000)
    return application.case


def lot(village, subdivision, sq_ft, **answers):
    return village.file(subdivision=subdivision.number, new_impervious_sq_ft=sq_ft, **answers)


def has_own_plan(application):
    return assess(fresh(application)).scope.stormwater_plan


def test_the_plat_meeting_is_no_sooner_than_ten_working_days_after_filing(village, plat):
    # Mar 2-5 (4), Mar 8-12 (9), Mar 15 (10).
    with refused("before March 15, 2027"):
        housekeeping.schedule_meeting(plat, on=march(12), **village.by(village.clerk))

    housekeeping.schedule_meeting(plat, on=march(15), **village.by(village.clerk))

    assert "meeting is set for March 15, 2027" in words(approve(village, plat))


def test_only_a_preliminary_plat_that_is_still_wanted_has_a_meeting(village, plat):
    filing.withdraw(plat, **village.by(village.owner))

    for application in (plat, village.file(Kind.PRELIMINARY_LETTER, land_division="csm")):
        with refused("withdrawn|Only a preliminary plat"):
            housekeeping.schedule_meeting(application, on=april(1), **village.by(village.clerk))


def test_a_waived_plan_is_no_longer_missing_but_the_permit_still_needs_its_own(village):
    draft = village.draft(Kind.PRELIMINARY_LETTER, **SUBDIVISION)
    documents = drafts.working_answers(drafts.working_copy(draft, village.owner)).documents
    change(village, draft, documents={k: v for k, v in documents.items() if k not in PLANS}, waiver_requests=PLANS)
    application = village.submit(draft)
    assert [each.kind for each in assess(application).missing_documents] == PLANS

    housekeeping.waive(application, plans=PLANS, reason="The map is enough.", **village.by(village.reviewer))

    assert assess(fresh(application)).missing_documents == []
    assert not [each for each in sections(application) if each.startswith(("195-9D", "195-10F"))]
    assert "we waived" in words(approve(village, application))
    permit = drafts.start_next(application.case, Kind.PERMIT, **village.by(village.owner))
    found = assess(permit, drafts.working_answers(drafts.working_copy(permit, village.owner)))
    assert [each.kind for each in found.missing_documents] == [
        "site_map",
        "erosion_plan",
        "stormwater_plan",
        "maintenance_agreement",
    ]


def test_only_the_two_preliminary_plans_can_be_waived_or_left_out_on_request(village, plat):
    with refused("Only the preliminary"):
        housekeeping.waive(plat, plans=["site_map"], reason="Why not?", **village.by(village.reviewer))

    draft = village.draft()
    change(village, draft, documents={}, waiver_requests=["sketch"])
    with refused("Documents"):
        village.submit(draft)


@pytest.mark.parametrize("permit_filed_first", [False, True])
def test_requirements_and_objections_carry_forward_to_the_permit_once(village, plat, permit_filed_first):
    for weight in ("requirement", "recommendation", "objection"):
        comment(village, plat, f"One {weight}.", weight=weight)
    permit = village.file(case=plat.case) if permit_filed_first else None

    letter = approve(village, plat, conditions=["Move the pond."])
    permit = permit or village.file(case=plat.case)
    village.file(Kind.CERTIFICATION, case=plat.case)

    assert "OBJECTIONS\n\n3. One objection." in words(letter)
    assert "RECOMMENDATIONS\n\n2. One recommendation." in words(letter)
    assert [each.text for each in permit.comments.all()] == ["One requirement.", "One objection.", "Move the pond."]
    with refused("Close it once it is met"):
        comments.delete(permit.comments.first(), revision=0, **village.by(village.reviewer))


def test_certification_needs_all_seven_review_items(village):
    application = village.file(Kind.CERTIFICATION, **SUBDIVISION)
    assert sections(application) == [f"195-7D(2)({letter})" for letter in "abcdefg"]
    mark_all_met(village, application)
    checklist.mark(application, "195-7D(2)(c)", mark="not_met", seen="met", **village.by(village.reviewer))

    with refused(r"current plat: 195-7D\(2\)\(c\)\.$"):
        approve(village, application)


def test_the_comment_drafted_for_a_failed_review_item_does_not_say_that_it_passed(village):
    application, by = village.file(Kind.CERTIFICATION, **SUBDIVISION), village.by(village.reviewer)
    checklist.mark_and_draft(application, "195-7D(2)(d)", mark="not_met", seen="", **by)
    assert application.comments.get().text.startswith("Not met: Utility easements do not conflict")

    checklist.mark_and_draft(application, "195-7D(2)(d)", mark="met", seen="not_met", **by)
    assert not application.comments.exists()


def test_certification_is_for_the_exact_plat_that_was_checked(village):
    application = village.file(Kind.CERTIFICATION, **SUBDIVISION)
    mark_all_met(village, application)
    replace_document(village, application, "plat", "revision-3.pdf")
    answer(village, application)

    with refused("current plat"):
        approve(village, application)

    mark_all_met(village, application)
    text = words(approve(village, application))
    assert "revision-3.pdf" in text
    assert "plat.pdf" not in text


def test_a_new_version_with_the_same_plat_keeps_its_marks(village):
    application = village.file(Kind.CERTIFICATION, **SUBDIVISION)
    mark_all_met(village, application)
    answer(village, application)

    approve(village, application)

    assert state(application) == "approved"


def test_nothing_is_certified_without_the_plat_on_file(village):
    with refused("Add the plat"):
        approve(village, village.file_on_paper(Kind.CERTIFICATION))


def test_a_house_lot_relies_on_its_subdivisions_plan_and_draws_on_the_allowance(village, subdivision):
    application = lot(village, subdivision, 4000)

    assert (application.case.parent, has_own_plan(application)) == (subdivision, False)
    assert allowance_of(subdivision.number).left == 6000
    assert "needs none of its own" in words(letter_of(application, "receipt"))


@pytest.mark.parametrize(("sq_ft", "own_plan"), [(6000, False), (6001, True)])
def test_a_lot_that_would_overdraw_the_allowance_needs_its_own_plan(village, subdivision, sq_ft, own_plan):
    lot(village, subdivision, 4000)

    assert has_own_plan(lot(village, subdivision, sq_ft, engineer=ENGINEER)) is own_plan


def test_a_lots_new_version_is_not_counted_twice_and_a_withdrawal_gives_its_share_back(village, subdivision):
    application = lot(village, subdivision, 8000)
    change(village, application, new_impervious_sq_ft=9000)
    answer(village, application)
    assert (has_own_plan(application), allowance_of(subdivision.number).left) == (False, 1000)

    filing.withdraw(application, **village.by(village.owner))

    assert allowance_of(subdivision.number).left == 10000


def test_a_new_road_cannot_ride_on_the_subdivisions_plan(village, subdivision):
    assert has_own_plan(lot(village, subdivision, 100, new_road=True, engineer=ENGINEER))


def test_a_subdivision_is_not_a_lot_in_itself(village, subdivision):
    second_phase = village.file(case=subdivision, subdivision=subdivision.number)

    assert second_phase.case.parent is None


def test_staff_may_require_a_lot_to_have_its_own_plan(village, subdivision):
    application = lot(village, subdivision, 4000)

    determinations.determine(
        application.case, need=Need.STORMWATER_MANAGEMENT, applies=True, reason="Wet.", **village.by(village.reviewer)
    )

    assert has_own_plan(application)


def test_a_draft_started_before_a_tax_key_was_split_does_not_bring_the_old_key_back(village, plat):
    draft = village.draft(case=plat.case)
    lots = ["MRTT 0336.101", "MRTT 0336.102"]
    sites.split_parcel(plat.case, tax_key="MRTT 0336.011", into=lots, **village.by(village.clerk))

    assert village.submit(draft).case.tax_keys == lots
