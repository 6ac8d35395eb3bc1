from datetime import date
from decimal import Decimal

import pytest

from permits.models import Permit
from permits.readiness import termination_obstacles
from permits.services.permit import close_out
from permits.services.permit.close_out import Certifier
from tests.bmps import steps
from tests.bmps.steps import BUYER, accept_all, add_pond, recorded
from tests.cases.steps import refused, text_of
from tests.permits.steps import decide, settle_conditions, terminate
from tests.village import fresh


@pytest.fixture
def permit(village):
    return steps.permitted(village)


def send(village, permit, condition, **details):
    close_out.submit_evidence(permit, condition, documents=[village.upload()], **details, **village.by(village.owner))


def test_asking_for_close_out_asks_for_the_inspection_and_lists_what_is_missing(village, permit):
    send(village, permit, "as_built")
    text = text_of(close_out.request_close_out(permit, **village.by(village.owner)))

    assert permit.findings.last().condition == "final_inspection"
    assert "Recorded maintenance agreement:" in text and "As-built survey:" not in text
    with refused("already asked"):
        close_out.request_close_out(permit, **village.by(village.owner))


def test_a_surveyor_may_certify_the_as_built_but_only_an_engineer_verifies(village, permit):
    surveyor = Certifier("Sue Stake", "Registered land surveyor", "S-1")
    send(village, permit, "as_built", certifier=surveyor)
    assert permit.findings.get().certified_by == "Sue Stake, Registered land surveyor, license S-1"
    with refused(r"195-8D\(2\)", field="credential"):
        send(village, permit, "verification", certifier=surveyor)


def test_changes_from_the_design_need_new_summaries(village, permit):
    with refused(r"195-8D\(3\)", field="summaries"):
        send(village, permit, "verification", design_changes="The weir is lower.")
    send(village, permit, "verification", design_changes="The weir is lower.", summaries=[village.upload()])
    assert permit.findings.get().evidence.count() == 2


def test_seventy_percent_cover_passes_and_less_does_not(village, permit):
    with refused("under 70 percent", field="cover_percent"):
        decide(village, permit, "final_inspection", "met", cover_percent=Decimal("69.9"))
    with refused("0 to 100", field="cover_percent"):
        decide(village, permit, "final_inspection", "met", cover_percent=Decimal(700))
    notice = decide(village, permit, "final_inspection", "not_met", "Reseed.", cover_percent=Decimal(40))
    report = decide(village, permit, "final_inspection", "met", cover_percent=Decimal(70))

    assert "Plant cover: 40 percent" in text_of(notice) and "Reseed." in text_of(notice)
    assert "passed its final inspection" in text_of(report)


def test_plantings_add_a_condition(village, permit):
    add_pond(village, permit.case, plantings=True)
    recorded(village, permit.case)
    accept_all(village, permit)
    assert termination_obstacles(permit, village.now.date()) == ["Verification of plantings is not settled."]
    send(village, permit, "plantings")
    decide(village, permit, "plantings", "met")
    assert "Verification of plantings | Accepted" in text_of(terminate(village, permit))


def test_an_unrecorded_agreement_cannot_be_accepted_and_a_recorded_one_is_offered_at_once(village, permit):
    add_pond(village, permit.case)
    agreement = steps.approved(village, permit.case)
    with refused("not recorded yet"):
        decide(village, permit, "agreement", "met", documents=[village.upload(by=village.reviewer)])
    steps.record(village, agreement)
    assert (permit.findings.get().status, permit.findings.get().evidence.get().name) == ("submitted", "recorded.pdf")


def test_a_practice_added_late_holds_termination_until_its_addendum_is_recorded(village, permit):
    add_pond(village, permit.case)
    recorded(village, permit.case)
    accept_all(village, permit)
    add_pond(village, permit.case, name="Basin 2")
    with refused("leaves out Basin 2"):
        terminate(village, permit)
    addendum = steps.approved(village, permit.case)
    with refused("addendum is not recorded"):
        terminate(village, permit)
    steps.record(village, addendum)
    terminate(village, permit)


def test_closing_one_phase_hands_over_only_its_own_practices(village, permit):
    case = permit.case
    later = Permit.objects.create(case=case, number="B", approved_on=date(2027, 3, 1))
    first = add_pond(village, case, permit=permit)
    recorded(village, case)
    add_pond(village, case, name="Pond 2", permit=later)
    add_pond(village, case, name="Swale")
    steps.submitted(village, case)

    accept_all(village, permit)
    terminate(village, permit)

    assert list(case.practices.in_service()) == [first]


def test_termination_passes_the_duty_to_whoever_the_agreement_names(village):
    pond = steps.pond_in_service(village, responsible_name=BUYER.name, responsible_address=BUYER.address)

    assert (pond.responsible.name, pond.next_inspection_on) == (BUYER.name, date(2028, 3, 1))
    assert f"{pond} | {BUYER.name}" in text_of(pond.case.letters.get(kind="termination"))
    assert steps.addressees(pond.case.letters.filter(kind="upkeep_handed_over")) == [BUYER.name]
    assert fresh(pond.permit).state == "terminated"


def test_an_agreement_that_names_an_earlier_landowner_binds_todays(village):
    pond = steps.pond_in_service(village, owners=["Sid Seller"], responsible_name="Sid Seller")
    assert pond.responsible.party == pond.case.owner


def test_a_practice_added_after_approval_does_not_stop_the_agreement_from_being_recorded(village, permit):
    add_pond(village, permit.case)
    agreement = steps.approved(village, permit.case)
    add_pond(village, permit.case, name="Basin 2")

    steps.record(village, agreement)

    assert fresh(agreement).state == "recorded"
    assert not permit.findings.exists()  # It is offered for close-out once the addendum is recorded too.


def test_a_final_inspection_passes_only_with_its_plant_cover_or_with_all_the_soil_surfaced(village, permit):
    with refused("Enter the plant cover", field="cover_percent"):
        decide(village, permit, "final_inspection", "met", cover_percent=None)
    with refused("one or the other", field="cover_percent"):
        decide(village, permit, "final_inspection", "met", all_surfaced=True)
    report = decide(village, permit, "final_inspection", "met", cover_percent=None, all_surfaced=True)
    assert "all the soil is paved" in text_of(report)


def test_the_agreement_cannot_be_set_aside_while_there_is_a_pond(village, permit):
    settle_conditions(village, permit)
    add_pond(village, permit.case)
    with refused(r"required for Pond 1 .*195-12"):
        terminate(village, permit)
    with refused("required for Pond 1", field="status"):
        decide(village, permit, "agreement", "not_applicable")
