"""An approval names one current, final revision of each document, and says only what the office still means."""

from datetime import date

import pytest

from ordinance.review import Kind
from permits.services.permit import amendments
from permits.terms import Terms
from reviews.services import comments, decisions, permit_changes, requests
from reviews.unlikely_entries import about_approving
from tests.reviews.support import (
    answer,
    approve,
    ask,
    change,
    comment,
    disapprove,
    record_mailed,
    refused,
    words,
)
from tests.village import SUBDIVISION, fresh


def names(documents):
    return sorted(each.name for each in documents)


def attach(village, application, name, keep=slice(None), **changes):
    kept = fresh(application).filed.answers.documents["sketch"][keep]
    change(village, application, documents={"sketch": [*kept, village.upload(name).pk]}, **changes)
    answer(village, application, note=name)


def test_a_new_revision_supersedes_the_old_one_left_checked(village):
    application = village.file()
    attach(village, application, "revised.pdf")
    assert names(village.approve_permit(application).plans.all()) == ["revised.pdf"]


def test_sheets_can_be_added_and_one_of_several_replaced(village):
    application = village.file()
    attach(village, application, "sheet 2.pdf", additions=["sketch"])
    attach(village, application, "sheet 2b.pdf", keep=slice(1))
    assert names(fresh(application).filed.documents.all()) == ["sheet 2b.pdf", "sketch.pdf"]
    assert "two revisions" in about_approving(fresh(application))[0]
    attach(village, application, "all.pdf")
    assert names(fresh(application).filed.documents.all()) == ["all.pdf"]


@pytest.mark.parametrize("kind", [Kind.PERMIT, Kind.CERTIFICATION])
def test_a_preliminary_map_or_agreement_is_not_carried_into_a_final_application(village, kind):
    preliminary = village.file(Kind.PRELIMINARY_LETTER, **SUBDIVISION)
    assert {"site_map", "maintenance_agreement"} <= set(preliminary.filed.answers.documents)
    final = village.file(kind, case=preliminary.case)
    assert not set(final.filed.answers.document_ids) & set(preliminary.filed.answers.document_ids)


def test_a_taken_back_disapprovals_reason_waits_for_another_disapproval_and_no_approval_prints_it(village):
    application = village.file_on_paper()
    for _ in range(2):
        letter = disapprove(village, application)
        assert words(letter).count("uphill") == 1
        decisions.take_back(application, letter, **village.by(village.reviewer))
    assert "uphill" not in words(approve(village, application))


def test_a_second_request_includes_the_comment_that_was_carried_and_it_is_answered_once(village):
    application = village.file()
    ask(village, application, "Alpha", "Bravo")
    first = application.comments.first()
    comments.carry(first, follow_up="And the north side.", revision=first.revision, **village.by(village.reviewer))
    assert list(comments.going_in("request", application)) == [first]
    said = words(ask(village, application, "Charlie"))
    assert "north side" in said and "Bravo" not in said
    assert [each.comment.number for each in requests.rounds_to_answer(fresh(application))] == [1, 2, 3]


def test_advice_alone_is_no_request(village):
    application = village.file(Kind.PRELIMINARY_LETTER)
    comment(village, application, "Plant trees.", weight="recommendation")
    with refused("recommendation needs no answer"):
        requests.ask_applicant(application, **village.by(village.reviewer))


def test_an_amendment_in_the_tray_keeps_what_the_office_changed_meanwhile(village):
    application = village.file_on_paper()
    terms = Terms(
        expires_on=date(2027, 12, 31), engineer_waived=True, special_conditions=["Sweep.", "Mulch.", "Fence."]
    )
    record_mailed(village, approve(village, application, terms=terms))
    permit = fresh(application).permit
    asked = {"change": "More time.", "requested_expiry": date(2028, 6, 1)}
    amendment = permit_changes.apply_for(
        permit, Kind.AMENDMENT, request=asked, signer="Olive Owner", **village.by(village.clerk)
    )
    longer = terms.model_copy(update={"expires_on": date(2028, 6, 1), "special_conditions": ["Sweep.", "Fence."]})
    letter = approve(village, amendment, terms=longer)
    ours = terms.model_copy(
        update={"special_conditions": ["Sweep.", "Mulch.", "Guard the creek."], "engineer_waived": False}
    )
    amendments.amend(permit, terms=ours, reason="Silt in the creek.", **village.by(village.reviewer))
    record_mailed(village, letter)
    permit = fresh(permit)
    assert permit.special_conditions == ["Sweep.", "Guard the creek."]
    assert (permit.expires_on, permit.engineer_waived) == (date(2028, 6, 1), False)


def test_a_technical_exemption_cannot_cover_erosion_control(village):
    with refused("cannot cover the erosion control rules of 195-9"):
        village.file(Kind.TECHNICAL_EXEMPTION, provisions="§ 195-9C(4), stockpiles")
    application = village.file_on_paper(Kind.TECHNICAL_EXEMPTION, provisions="195-9C(4) and 195-10D(3)")
    with refused("cannot cover"):
        approve(village, application)
    assert "195-9" not in words(approve(village, application, provisions="195-10D(3)"))
