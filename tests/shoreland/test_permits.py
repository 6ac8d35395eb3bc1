from datetime import date

import pytest

from accounts.refusals import NeedsConfirmation, Refused
from office import background
from office.standing.parts.permits import ISSUE
from ordinance.review import Kind
from permits.services import shoreland
from reviews.assessment import assess
from tests.cases.steps import text_of
from tests.corrections.reading import last_correction
from tests.corrections.support import correct, correction_page
from tests.permits.changes import approve
from tests.standing.support import standing
from tests.village import fresh


def lot(village, *surfaces, **answers):
    """A 10,000 sq ft lot on the water, so that 100 sq ft is one percent."""
    village.configure(administers_shoreland=True)
    listed = [dict(zip(("name", "sq_ft", "plan", "counts"), each, strict=False)) for each in surfaces]
    return village.file(Kind.SHORELAND, lot_sq_ft=10_000, lot_position="riparian", surfaces=listed, **answers)


def required(application):
    return [each.kind for each in assess(application).submittals if each.required]


def test_an_office_that_does_not_administer_shoreland_takes_no_such_application(village):
    with pytest.raises(Refused, match="cannot be applied for here"):
        village.draft(Kind.SHORELAND)


def test_at_15_percent_the_permit_issues_with_the_approval(village):
    application = lot(village, ("House", 1200), ("Patio", 300, "new"))
    assert required(application) == ["shoreland_plan"]

    approve(village, application, conditions=["Keep the shore planted."])

    permit = fresh(application).shoreland_permit
    assert permit.issued_on == date(2027, 3, 1)
    assert "15%" in text_of(permit.letter) and "Keep the shore planted." in text_of(permit.letter)
    assert not application.case.permits.exists()


def test_above_15_percent_it_needs_a_mitigation_plan(village):
    assert required(lot(village, ("House", 1501))) == ["shoreland_plan", "mitigation_plan"]


def test_over_30_percent_can_be_filed_but_not_approved(village):
    with pytest.raises(Refused, match=r"30\.01%"):
        approve(village, lot(village, ("House", 3001)))


def test_treated_surface_needs_three_documents_and_no_permit_issues_until_the_instrument_is_recorded(village):
    application = lot(village, ("House", 1400), ("Garage", 600, "new", "treated"))
    assert required(application) == ["shoreland_plan", "runoff_calculation", "treatment_design", "treatment_schedule"]
    approve(village, application)
    permit, clerk = fresh(application).shoreland_permit, village.by(village.clerk)
    with pytest.raises(Refused, match="Register of Deeds"):
        shoreland.issue(permit, **clerk)

    village.go_to(date(2027, 3, 9))
    recorded = {"number": "4812345", "recorded_on": date(2027, 3, 8), "documents": [village.upload()]}
    shoreland.record_instrument(permit, **recorded, **village.by(village.owner))
    assert fresh(permit).state == "approved"

    assert "March 8, 2027 as document 4812345" in text_of(shoreland.issue(permit, **clerk))


PATIO_SWAP = [("Cottage", 3000), ("Old patio", 400, "goes"), ("New patio", 400, "new")]


def test_a_lawful_34_percent_lot_can_replace_its_patio_once_the_setbacks_are_confirmed(village):
    application = lot(village, *PATIO_SWAP, lawful_existing_sq_ft=3400, existing_work="replace")
    with pytest.raises(Refused, match="setbacks"):
        approve(village, application)

    approve(village, application, setbacks_confirmed=True)
    assert "316-41B" in text_of(fresh(application).shoreland_permit.letter)


def test_such_a_lot_must_say_what_it_will_do_and_cannot_grow(village):
    with pytest.raises(Refused, match="Hard surfaces"):
        lot(village, *PATIO_SWAP, lawful_existing_sq_ft=3400)
    bigger = lot(village, *PATIO_SWAP, ("Step", 1, "new"), lawful_existing_sq_ft=3400, existing_work="relocate")
    with pytest.raises(Refused, match="over the 30 percent"):
        approve(village, bigger, setbacks_confirmed=True)


def test_silence_never_grants_a_shoreland_permit(village):
    application = lot(village, ("House", 1200))
    village.go_to(date(2027, 9, 1))
    assert background.sweep() == 0
    assert fresh(application).state == "in_review"


def test_the_holder_corrects_the_instrument_until_issue_and_then_only_staff_do(village):
    approve(village, application := lot(village, ("House", 1400), ("Garage", 600, "new", "treated")))
    permit, owner = fresh(application).shoreland_permit, village.by(village.owner)
    recorded = {"number": "4812345", "recorded_on": date(2017, 3, 1), "documents": [village.upload()]}
    with pytest.raises(NeedsConfirmation, match="long before the approval"):
        shoreland.record_instrument(permit, **recorded, **owner)
    shoreland.record_instrument(permit, **recorded, confirmed=True, **owner)
    assert [each.kind for each in standing(village, permit).tasks_on(permit) if each.kind.subject == "permits"] == [
        ISSUE
    ]
    correct(village.owner, "shoreland-instrument", permit, recorded_on="3/1/2027")
    assert "March 1, 2027 as document" in text_of(shoreland.issue(permit, **village.by(village.clerk)))

    assert correction_page(village.owner, "shoreland-instrument", permit).status == 404
    correct(village.clerk, "shoreland-instrument", permit, instrument_number="4812354")
    assert "4812345 | 4812354" in last_correction(permit.case)
    correct(village.reviewer, "shoreland-permit", permit, conditions="Keep the shore planted.")
    assert "Keep the shore planted." in last_correction(permit.case)
