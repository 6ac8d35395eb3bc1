from datetime import date
from decimal import Decimal

import pytest

from accounts.refusals import NeedsConfirmation
from cases.law import law
from cases.letters.layout import Recipient
from ordinance.agreements import Siting, flags, schedule
from permits.services.bmps import agreements, inventory, modifications, recordings
from reviews.services import requests
from tests.bmps import steps
from tests.bmps.steps import add_pond, addressees, approved, record, recorded, review, submitted
from tests.cases.steps import refused, text_of
from tests.corrections.support import correct, correction_page
from tests.village import SUBDIVISION, fresh


@pytest.fixture
def case(village):
    case = village.file(**SUBDIVISION).case
    add_pond(village, case)
    return case


@pytest.mark.parametrize(
    ("siting", "sections"),
    [
        ({"access_ft": Decimal(15)}, []),
        ({"access_ft": Decimal("14.99")}, ["195-12B(5)"]),
        ({"access_ft": None}, ["195-12B(5)"]),
        ({"access_ft": Decimal(20), "shared": True}, ["195-12B(1)"]),
        ({"access_ft": Decimal(20), "shared": True, "on_outlot": True}, []),
        ({"access_ft": Decimal(20), "well_fed": True}, ["195-12B(4)"]),
    ],
)
def test_narrow_access_a_shared_pond_off_an_outlot_and_a_well_are_flagged(siting, sections):
    assert [flag.section for flag in flags(Siting("Pond", **siting), law(), land_division=True)] == sections


def test_every_type_of_practice_has_tasks_of_its_own():
    for kind in law().lists["practice_kinds"]:
        assert any(task.key.startswith(f"{kind}.") for task in schedule(kind, law())), kind


def test_an_agreement_is_returned_corrected_approved_and_recorded(village, case):
    agreement = submitted(village, case)
    letter = review(village, agreement, binding="Bind later owners.")
    assert fresh(agreement).state == "changes_needed"
    assert "Runs with the land: Bind later owners. (195-12B(10))" in text_of(letter)

    assert submitted(village, case) == agreement
    assert "Waukesha County Register of Deeds" in text_of(review(village, agreement))
    record(village, agreement)

    filed_and_taken_back, reviewed = ["submitted", "draft"], ["submitted", "changes_needed", "submitted", "approved"]
    assert [step.state for step in agreement.steps.all()] == filed_and_taken_back + reviewed
    assert (fresh(agreement).state, case.practices.get().recorded_agreement) == ("recorded", "Document 4700001")


def test_it_cannot_be_recorded_before_it_is_approved(village, case):
    agreement = submitted(village, case)
    with refused("before the office has approved it"):
        record(village, agreement)
    village.go_to(date(2027, 3, 5))
    review(village, agreement)
    with refused("earlier recording does not count", field="recorded_on"):
        record(village, agreement, recorded_on=date(2027, 3, 4))
    with refused("in the future", field="recorded_on"):
        record(village, agreement, recorded_on=date(2027, 3, 6))


def test_a_new_version_undoes_the_approval(village, case):
    agreement = approved(village, case)
    with refused("Reopen it"):
        steps.drafted(village, case)
    agreements.submit(case, [village.upload()], **village.by(village.owner))
    assert case.practices.get().agreement is None
    with refused("before the office has approved it"):
        record(village, agreement)


def test_nobody_approves_a_version_they_have_not_read(village, case):
    agreement = submitted(village, case)
    read = agreement.version.pk
    agreements.submit(case, [village.upload()], **village.by(village.owner))
    with refused("new version came in"):
        agreements.review(agreement, unmet={}, version=read, **village.by(village.reviewer))


def test_a_narrow_easement_bars_approval_and_other_flags_must_be_seen(village, case):
    basin = add_pond(village, case, name="Basin", access_ft=Decimal(12), shared=True)
    agreement = submitted(village, case)
    with refused("12 ft wide", field="access"):
        review(village, agreement, confirmed=True)
    inventory.update(basin, {"access_ft": Decimal(15)}, **village.by(village.reviewer))
    with pytest.raises(NeedsConfirmation, match="not on an outlot"):
        review(village, agreement)
    review(village, agreement, confirmed=True)
    with refused("office already has this"):
        inventory.update(basin, {"access_ft": Decimal(5)}, **village.by(village.owner))


def test_an_agreement_that_covers_nothing_is_not_approved(village):
    with refused("List the practices"):
        approved(village, village.file(**SUBDIVISION).case)


def test_a_land_division_is_recorded_with_its_plat_and_easements(village, case):
    agreement = approved(village, case, land_division=True)
    with refused("plat", field="plat_number"):
        record(village, agreement)
    with pytest.raises(NeedsConfirmation, match="together"):
        record(village, agreement, plat_number="4700000", plat_recorded_on=date(2027, 2, 1))
    recording = record(village, agreement, plat_number="4700000")
    easement = {"description": "Lots 3 to 5", "document_number": "4700002", "recorded_on": date(2027, 3, 1)}
    recordings.record_related(agreement, documents=[village.upload()], **easement, **village.by(village.owner))

    assert (recording.plat_recorded_on, agreement.recording) == (date(2027, 3, 1), recording)
    assert agreement.recordings.count() == 2


def test_only_staff_correct_a_recording(village, case):
    agreement = recorded(village, case)
    assert correction_page(village.owner, "recording", agreement.recording).status == 403
    correct(village.clerk, "recording", agreement.recording, document_number="4700010")
    assert agreement.recording.document_number == "4700010"


def test_after_recording_a_new_practice_goes_in_an_addendum(village, case):
    original = recorded(village, case)
    basin = add_pond(village, case, name="Basin 2")
    addendum = recorded(village, case)
    assert (addendum.adds_to, list(addendum.covered()), original.covered().count()) == (original, [basin], 1)


def test_the_holder_cannot_withdraw_what_the_office_has_seen(village, case):
    agreement = submitted(village, case)
    with refused("only the office"):
        agreements.withdraw(agreement, reason="No.", **village.by(village.owner))
    agreements.withdraw(agreement, reason="The Village takes the pond.", **village.by(village.clerk))
    assert agreements.in_progress(case).pk is None


def test_an_agreement_filed_with_an_application_is_submitted_once_on_the_day_of_receipt(village, case):
    village.go_to(date(2027, 3, 4))
    requests.answer(case.applications.get(), note="The same agreement stands.", **village.by(village.owner))
    agreement = case.agreements.get()
    step = agreement.steps.get()
    assert (agreement.state, agreement.land_division, step.happened_on) == ("submitted", True, date(2027, 3, 1))
    assert step.documents.get().name == "maintenance_agreement.pdf"


def propose(village, agreement, **details):
    details = {"text": "Dredge every 10 years.", "reason": "It fills fast.", "keeps_provisions": True, **details}
    return modifications.propose(agreement, **details, **village.by(village.reviewer))


def adopt(village, change):
    modifications.adopt(change, **village.by(village.reviewer))


def test_a_modification_waits_thirty_days_from_the_last_notice_sent(village):
    pond = steps.pond_in_service(village)
    steps.sell(village, pond)
    change = propose(village, pond.agreement, other_owners=[Recipient.at("Lou Lot", "4 Ridge Rd\nSampleton, WI")])
    assert addressees(change.notices.all()) == ["Sample Ridge Owners Association", "Lou Lot"]
    with refused("not been recorded as sent"):
        adopt(village, change)

    village.go_to(date(2027, 3, 3))
    steps.mail_the_tray(village)
    village.go_to(date(2027, 4, 2))  # March 4 to 31 is 28 days, so this is the 30th.
    with refused("April 3, 2027"):
        adopt(village, change)
    village.go_to(date(2027, 4, 3))
    adopt(village, change)

    assert fresh(change).effective_on == date(2027, 4, 3)
    assert len(addressees(pond.case.letters.filter(kind="modification_adopted"))) == 2
    with refused("already"):
        adopt(village, change)


def test_a_buyer_who_had_no_notice_is_not_bound_by_the_old_one(village):
    pond = steps.pond_in_service(village)
    change = propose(village, pond.agreement)
    steps.deliver_the_email()
    village.go_to(date(2027, 5, 1))
    steps.sell(village, pond)
    with refused("give notice again"):
        adopt(village, change)
    modifications.drop(change, **village.by(village.reviewer))
    assert addressees(pond.case.letters.filter(kind="modification_dropped")) == ["Olive Owner"]


def test_only_a_recorded_agreement_is_modified_and_it_keeps_its_provisions(village, case):
    agreement = approved(village, case)
    with refused("Only a recorded"):
        propose(village, agreement)
    record(village, agreement)
    with refused("every required provision"):
        propose(village, agreement, keeps_provisions=False)
