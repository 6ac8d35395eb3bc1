"""Exemptions, contributions and determinations."""

from decimal import Decimal

import pytest

from cases.models import ContributionRate
from cases.services.fees import account
from ordinance.review import Kind
from ordinance.screening import Need
from reviews.answers import Answers
from reviews.assessment import assess
from reviews.services import contributions, determinations, filing
from tests.reviews.support import (
    approve,
    april,
    disapprove,
    due,
    letter_of,
    march,
    publish_fee,
    record_mailed,
    refused,
    state,
    sweep_on,
    words,
)
from tests.village import POLE_BARN, fresh

BASIN = [("Infiltration basin", 2500_00)]


def determine(village, case, need, applies, reason="It drains to the creek."):
    return determinations.determine(case, need=need, applies=applies, reason=reason, **village.by(village.reviewer))


def test_refusing_an_exemption_for_site_conditions_needs_a_finding(village):
    application = village.file(Kind.TECHNICAL_EXEMPTION)

    with refused(r"195-10E\(3\)"):
        disapprove(village, application, finding=" ")

    assert "The borings show sand." in words(
        disapprove(village, application, reasons=[], finding="The borings show sand.")
    )


def test_an_exemption_on_other_grounds_is_refused_with_ordinary_reasons(village):
    application = village.file(Kind.TECHNICAL_EXEMPTION, criteria=["off_site"])
    assert {"off_site_as_built", "off_site_agreement"} <= set(application.filed.answers.documents)

    disapprove(village, application)

    assert state(application) == "disapproved"


@pytest.mark.parametrize("criteria", [[], ["hardship"]])
def test_a_technical_exemption_is_granted_only_on_one_of_the_ordinances_criteria(village, criteria):
    with refused("Choose the criterion"):
        approve(village, village.file(Kind.TECHNICAL_EXEMPTION), criteria_met=criteria)


def test_no_significant_impact_is_a_ground_only_under_one_acre(village):
    under, at = (village.file(Kind.TECHNICAL_EXEMPTION, disturbed_sq_ft=sq_ft) for sq_ft in (43559, 43560))

    approve(village, under, criteria_met=["no_impact"])
    with refused(r"195-10E\(1\)\(b\)"):
        approve(village, at, criteria_met=["no_impact"])


@pytest.mark.parametrize("kind", [Kind.APPLICABILITY_EXEMPTION, Kind.TECHNICAL_EXEMPTION])
def test_an_exemption_letter_always_says_what_the_exemption_is_from(village, kind):
    assert "Peak flow" in words(approve(village, village.file(kind, provisions="Peak flow")))
    assert "Peak flow" not in words(approve(village, village.file(kind, provisions="Peak flow"), provisions="Less"))
    with refused("what the exemption is from"):
        approve(village, village.file_on_paper(kind, provisions=""))


def test_a_contribution_is_priced_from_the_schedule_in_force(village):
    old, new = (
        ContributionRate.objects.create(
            practice="Basin", unit="cubic foot", cents=cents, effective_on=day, set_by=village.administrator
        )
        for cents, day in ((3_25, march(1)), (9_00, april(1)))
    )

    lines = contributions.price_contribution({old.pk: Decimal("100.5"), new.pk: Decimal(1)}, march(31))

    assert lines == [("Basin: 100.5 at $3.25 per cubic foot", 326_63)]  # $326.625, rounded up.


def test_a_contribution_is_charged_when_the_exemption_goes_out(village):
    application = village.file_on_paper(Kind.TECHNICAL_EXEMPTION)
    letter = approve(village, application, watershed="Bark River", contribution=BASIN)
    assert account.balance(application.case) == 0

    record_mailed(village, letter)

    assert account.balance(application.case) == 2500_00
    assert "Total | $2,500.00" in words(letter)


def test_contributions_are_totaled_by_watershed_less_reversals(village):
    for watershed in ("Bark River", " bark  river", "Mason Creek", "Mason Creek"):
        application = village.file(Kind.TECHNICAL_EXEMPTION)
        approve(village, application, watershed=watershed, contribution=BASIN)
    account.reverse(application.contributions.get().entry, reason="Built after all.", **village.by(village.clerk))

    assert contributions.contributions_by_watershed() == {"Bark River": 5000_00, "Mason Creek": 2500_00}


@pytest.mark.parametrize(
    ("answers", "details", "why"),
    [
        ({"publicly_funded": True}, {}, "Publicly funded"),
        ({}, {"watershed": " "}, "Name the watershed"),
        ({}, {"contribution": [("Basin", -5_00)]}, "more than zero"),
    ],
)
def test_a_contribution_needs_private_funding_a_watershed_and_an_amount(village, answers, details, why):
    application = village.file(Kind.TECHNICAL_EXEMPTION, **answers)

    with refused(why):
        approve(village, application, **{"watershed": "Bark River", "contribution": BASIN, **details})


def test_no_other_kind_of_approval_charges_a_contribution(village):
    application = village.file(Kind.APPLICABILITY_EXEMPTION)

    approve(village, application, watershed="Bark River", contribution=BASIN)

    assert account.balance(application.case) == 0


@pytest.mark.parametrize("public", [False, True])
def test_only_a_private_site_is_warned_of_a_contribution_still_to_come(village, public):
    granted, deemed = (village.file(Kind.TECHNICAL_EXEMPTION, publicly_funded=public) for _ in range(2))
    letter = approve(village, granted)
    sweep_on(village, march(30))

    for each in (letter, letter_of(deemed, "deemed_approval")):
        assert ("195-10E(4)" in words(each)) is not public


def test_an_exemption_approved_by_law_is_invoiced_for_its_contribution_afterward(village):
    application = village.file(Kind.TECHNICAL_EXEMPTION)
    with refused("has been granted"):
        contributions.add_contribution(application, watershed="Bark River", lines=BASIN, **village.by(village.reviewer))
    village.go_to(march(30))

    invoice = contributions.add_contribution(
        application, watershed="Bark River", lines=BASIN, **village.by(village.reviewer)
    )

    assert "Amount due: $2,500.00" in words(invoice)


@pytest.mark.parametrize(
    ("need", "applies", "section"),
    [
        (Need.EROSION_CONTROL, True, "195-6A(5)"),
        (Need.STORMWATER_MANAGEMENT, True, "195-6B(4)"),
        (Need.PRELIMINARY_LETTER, True, "195-7B(2)(a)[4]"),
        (Need.CERTIFICATION, True, "195-7D(1)(c)"),
        (Need.EROSION_CONTROL, False, "195-6C(3)"),
    ],
)
def test_a_determination_can_come_before_any_application_and_cites_its_section(village, need, applies, section):
    case = filing.open_case(Answers.model_validate(POLE_BARN), **village.by(village.clerk))

    text = words(determine(village, case, need, applies))

    assert f"({section})" in text
    assert "It drains to the creek." in text
    assert ("Do not disturb" in text) is (section in ("195-6A(5)", "195-6B(4)"))


def test_a_determination_changes_what_is_asked_and_charged_but_moves_no_deadline(village):
    publish_fee(village, "stormwater_plan", flat_cents=400_00)
    application = village.file()
    findings = application.filed.findings

    determine(village, application.case, Need.STORMWATER_MANAGEMENT, True)

    assert "stormwater_plan" in [each.kind for each in assess(fresh(application)).missing_documents]
    assert (account.balance(application.case), due(application)) == (400_00, march(15))
    assert fresh(application).filed.findings == findings

    determine(village, application.case, Need.STORMWATER_MANAGEMENT, False, "It drains elsewhere.")
    assert account.balance(application.case) == 0


def test_a_determination_needs_a_reason(village):
    with refused("Give the reason"):
        determine(village, village.file().case, Need.EROSION_CONTROL, False, " ")
