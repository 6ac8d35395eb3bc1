"""Frozen versions, and applications that start from earlier ones."""

from decimal import Decimal

import pytest

from cases.models import Audience
from cases.models.append_only import RecordIsPermanent
from ordinance.review import Kind
from reviews import versions
from reviews.answers import Answers
from reviews.models import Submission
from reviews.services import drafts, filing, recounts
from reviews.services.versions import Signature
from tests.reviews.support import (
    TWO_ACRES,
    answer,
    change,
    disapprove,
    due,
    march,
    printed,
    refused,
    replace_document,
    state,
)
from tests.village import SUBDIVISION, fresh


def start_next(village, case, kind=Kind.PERMIT, **details):
    return drafts.start_next(case, kind, **details, **village.by(village.owner))


def prefilled(village, draft):
    return drafts.working_answers(drafts.working_copy(fresh(draft), village.owner))


def test_a_submission_is_frozen_and_staff_see_what_changed(village):
    application = village.file()
    change(village, application, disturbed_sq_ft=4000)
    replace_document(village, application, "sketch", "better.pdf")
    answer(village, application)

    old, new = application.submissions.all()

    assert versions.changed_answers(old, new) == [
        versions.ChangedAnswer("Ground disturbed", "3,200 sq ft", "4,000 sq ft")
    ]
    [swap] = versions.changed_documents(old, new)
    assert ([each.name for each in swap.removed], [each.name for each in swap.added]) == (
        ["sketch.pdf"],
        ["better.pdf"],
    )
    with pytest.raises(RecordIsPermanent):
        old.save()


def test_an_approval_names_the_plans_that_were_sent_and_not_those_still_being_prepared(village):
    application = village.file()
    replace_document(village, application, "sketch", "second.pdf")
    answer(village, application)
    unsent = replace_document(village, application, "sketch", "third.pdf")

    permit = village.approve_permit(application)

    assert [each.name for each in permit.plans.all()] == ["second.pdf"]
    assert fresh(unsent).audience == Audience.PARTIES


def test_what_staff_are_keying_in_is_kept_apart_from_the_applicants_changes(village):
    application = village.file()
    change(village, application, description="The owner's unsent idea.")
    change(village, application, village.clerk, controls="Straw wattles.")

    answer(village, application, village.clerk)

    filed = fresh(application).filed.answers
    assert (filed.description, filed.controls) == ("Build a 40 by 80 foot pole barn.", "Straw wattles.")
    assert prefilled(village, application).description == "The owner's unsent idea."


def test_a_file_of_a_kind_no_longer_asked_for_is_kept(village):
    application = village.file()
    change(village, application, **TWO_ACRES)

    answer(village, application)

    kept = versions.documents_by_kind(fresh(application).filed)
    assert {kind: [each.name for each in found] for kind, found in kept.items()} == {"other": ["sketch.pdf"]}


def test_an_invalid_entry_is_kept_as_typed_with_the_files_and_blocks_filing(village):
    draft = village.draft()
    drafts.save_step(draft, "quantities", typed={"disturbed_sq_ft": ["abc"]}, **village.by(village.owner))
    assert drafts.working_copy(draft, village.owner).typed == {"quantities": {"disturbed_sq_ft": ["abc"]}}
    with refused("Size of the work"):
        village.submit(draft)

    drafts.save_step(draft, "quantities", changes={"disturbed_sq_ft": 3500}, **village.by(village.owner))

    assert village.submit(draft).filed.documents.get().name == "sketch.pdf"


def test_a_later_application_starts_from_the_earlier_ones_answers(village):
    preliminary = village.file(Kind.PRELIMINARY_LETTER, **SUBDIVISION)

    draft = start_next(village, preliminary.case)

    answers = prefilled(village, draft)
    assert (answers.title, answers.disturbed_sq_ft, answers.engineer.name) == ("Sample Ridge", 435600, "Edna Engineer")
    assert "site_map" not in answers.documents
    assert start_next(village, preliminary.case) == draft
    assert "preliminary_erosion_plan.pdf" not in [d.name for d in village.file(case=draft.case).filed.documents.all()]


def test_a_later_application_starts_from_the_newest_filing_not_the_highest_version(village):
    preliminary = village.file(Kind.PRELIMINARY_LETTER)
    answer(village, preliminary)
    village.file(Kind.CERTIFICATION, case=preliminary.case, description="The newest description.")

    assert prefilled(village, start_next(village, preliminary.case)).description == "The newest description."


def test_a_later_application_starts_from_the_acreage_as_staff_corrected_it(village):
    first = village.file(Kind.PRELIMINARY_LETTER)
    recounts.correct(
        first, kind=first.kind, disturbed_sq_ft=Decimal(87120), reason="Scaled.", **village.by(village.clerk)
    )

    assert prefilled(village, start_next(village, first.case)).disturbed_sq_ft == 87120


def test_a_disapproved_application_is_revised_and_filed_again_with_a_new_clock(village):
    first = village.file()
    with refused("Only a disapproved"):
        start_next(village, first.case, revises=first)
    disapprove(village, first)
    village.go_to(march(8))

    second = village.submit(start_next(village, first.case, revises=first))

    assert (second.revises, second.received_on, state(first)) == (first, march(8), "disapproved")
    assert due(second) == march(22)  # Mar 9-12 (4), Mar 15-19 (9), Mar 22 (10).


def test_an_application_on_another_case_cannot_be_revised_here(village):
    theirs = village.file(by=village.user("Sam Stranger"))
    disapprove(village, theirs)

    with refused("Only a disapproved"):
        start_next(village, village.file().case, revises=fresh(theirs))


def test_blanks_on_a_later_paper_form_do_not_erase_the_site(village):
    first = village.file(address="1 Barn Rd")
    disapprove(village, first)

    second = filing.file_on_paper(
        Kind.PERMIT,
        Answers(),
        signature=Signature(Submission.Method.PAPER),
        received_on=march(1),
        case=first.case,
        **village.by(village.clerk),
    )

    case = fresh(first.case)
    assert (case.title, case.address, case.tax_keys) == ("Pole barn", "1 Barn Rd", ["MRTT 0336.011"])
    assert second.revises == first


def test_a_new_paper_filing_needs_someone_to_write_to(village):
    with refused("landowner's name"):
        village.file_on_paper(owner={})


def test_a_trench_over_twelve_tax_keys_with_no_address_gets_a_permit_that_lists_them_all(village):
    keys = [f"MRTT 0400.{number:03}" for number in range(1, 13)]
    application = village.file(tax_keys=keys, linear_ft=2000)

    village.approve_permit(application)

    text = printed(application.case.letters.last())
    assert f"{application.case.number}-P1" in text
    assert [key for key in keys if key not in text] == []
