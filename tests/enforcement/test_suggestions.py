from datetime import date
from decimal import Decimal

from cases.models import Case
from enforcement.models import Violation
from enforcement.services import violations
from enforcement.suggestions import suggestions
from office import background
from permits.services.construction import start
from tests.enforcement import steps
from tests.permits.steps import decide
from tests.reviews.support import march
from tests.shared.visitor import Visitor
from tests.standing.support import standing


def seen(village):
    return {each.key.partition(":")[0]: each for each in suggestions(Case.objects.all(), village.now)}


def test_the_portal_suggests_what_it_sees_and_opens_nothing(village, permit):
    acre = {"start_on": march(1), "disturbed_sq_ft": Decimal(50000)}
    start.record_start_without_notice(permit, **acre, **village.by(village.inspector))
    steps.inspect(village, permit.case)
    assert set(seen(village)) == {"start", "inspection"}

    village.go_to(march(12))
    assert {key: each.practice for key, each in seen(village).items()} == {
        "start": "no_start_notice",
        "inspection": "upkeep",
        "repair": "upkeep",
        "weekly": "conditions",
    }
    village.go_to(date(2027, 12, 31))
    assert "expired" not in seen(village)
    village.go_to(date(2028, 1, 1))
    background.sweep(village.now)
    assert seen(village)["expired"].on == date(2028, 1, 1)
    assert not Violation.objects.exists()


def test_the_offices_list_follows_the_stored_standing_as_time_passes(village, standing_at_once, permit, client):
    def listed():
        standing(village, permit)
        return {each.key.partition(":")[0] for each in client.get("/office/enforcement/").context["suggestions"]}

    start.record_start_without_notice(
        permit, start_on=march(1), disturbed_sq_ft=Decimal(50000), **village.by(village.inspector)
    )
    steps.inspect(village, permit.case)
    client.force_login(village.clerk)
    assert listed() == {"start", "inspection"}
    village.go_to(march(12))
    assert listed() == {"start", "inspection", "repair", "weekly"}


def test_a_suggestion_fills_in_the_form_and_goes_once_taken_up_or_passed_over(village, permit):
    picture = steps.photo(village, by=village.inspector)
    steps.inspect(village, permit.case, photos=[picture])
    decide(village, permit, "final_inspection", "not_met", "Bare soil.")
    inspector, found = Visitor(village.inspector), seen(village)

    inspector.open(permit.case, f"enforcement/open/?suggestion={found['inspection'].key}").save()
    violation = Violation.objects.get()
    assert (violation.section, violation.permit) == ("195-13A(5) and 195-8A(8)", permit)
    assert list(violation.evidence.all()) == [picture]
    inspector.open(permit.case, f"enforcement/pass-over/?suggestion={found['final'].key}").save(reason="Seeded today.")
    assert seen(village) == {}


def test_only_a_notice_that_was_served_can_be_ignored(village, violation):
    letter = steps.notice(village, violation)
    village.go_to(march(8))
    assert seen(village) == {}
    steps.serve(village, letter, on=march(1))
    assert (seen(village)["ignored"].practice, seen(village)["ignored"].on) == ("notice_ignored", march(6))


def test_passing_over_one_ignored_notice_does_not_hide_the_next(village, violation):
    steps.serve(village, steps.notice(village, violation))
    village.go_to(march(8))
    passed = {"text": "Ignored.", "reason": "It rained all week."}
    violations.pass_over(violation.case, seen(village)["ignored"].key, **passed, **village.by(village.inspector))
    assert seen(village) == {}

    steps.serve(village, steps.notice(village, violation, due=march(12)))
    village.go_to(march(15))
    assert seen(village)["ignored"].on == march(13)
