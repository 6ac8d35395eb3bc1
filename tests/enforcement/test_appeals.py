import pytest
from django.urls import reverse

from accounts.refusals import NeedsConfirmation, NotAllowed
from cases.services import holds
from cases.services.fees.account import balance
from enforcement.models import Action, Order
from enforcement.services import appeals, configuration, emergencies, hearings
from enforcement.services.hearings import Ruling
from office.standing.parts import violations as part
from permits.services.assurances import draws
from tests.enforcement import steps
from tests.permits import steps as permit_steps
from tests.reviews.support import april, bring_in, disapprove, letter_of, march, refused, words
from tests.shared.visitor import Visitor
from tests.standing.support import standing, the_task
from tests.village import fresh


@pytest.fixture
def disapproved(village):
    application = village.file()
    disapprove(village, application)
    return application


def test_an_adverse_letter_says_how_to_appeal_and_by_when_if_there_is_a_limit(village, violation):
    first = steps.notice(village, violation)
    assert "Appeal online at https://permits.example/appeal/ or on paper" in words(first)
    assert "must receive your appeal" not in words(first)

    configuration.set_appeal_limit(30, **village.by(village.administrator))
    order = steps.stop_work(village, violation)
    assert "We must receive your appeal by March 31, 2027." in words(order.letter)
    village.go_to(april(1))
    late = steps.appeal(village, order.letter)
    assert late.is_late and "whether to hear a late appeal" in words(late.letters.get())
    assert not steps.appeal(village, first).is_late


def test_a_reversed_disapproval_goes_on_to_issuance(village, disapproved):
    appeal = steps.appeal(village, letter_of(disapproved, "disapproval"))
    letter = steps.rule(village, appeal, "reversed", conditions=["Double the silt fence."])
    assert "The stormwater permit application is approved." in words(letter)
    permit = fresh(disapproved).permit
    assert permit.special_conditions == ["Double the silt fence."]
    permit_steps.set_terms(village, permit)
    permit_steps.issue(village, permit)
    assert fresh(permit).state == "active"


def test_a_variance_needs_each_of_its_findings(village, disapproved):
    appeal = steps.appeal(village, letter_of(disapproved, "disapproval"), seeks_variance=True)
    with refused("needs this finding"):
        steps.rule(village, appeal, "variance", findings={**steps.FINDINGS, "hardship": " "}, sets_aside=True)
    assert fresh(disapproved).state == "disapproved"
    letter = steps.rule(village, appeal, "variance", findings=steps.FINDINGS, sets_aside=True)
    assert all(found in words(letter) for found in steps.FINDINGS.values())
    assert fresh(disapproved).state == "approved"


def test_an_appeal_stays_an_order_unless_peril_is_certified_and_a_reversal_lifts_it(village, violation):
    order = steps.stop_work(village, violation)
    appeal = steps.appeal(village, order.letter)
    assert not Order.objects.in_force().exists()
    assert "on hold" in standing(village, violation).for_public().first[0].text

    certificate = appeals.certify_peril(appeal, facts="The bank may fall on a house.", **village.by(village.inspector))
    assert Order.objects.in_force().get() == order and not fresh(order.letter).stayed
    assert [each.name for each in certificate.deliveries.all()] == ["Olive Owner", "Board of Appeals"]

    steps.rule(village, appeal, "reversed")
    assert fresh(order).lifted_on == april(8) and fresh(violation).is_open


@pytest.mark.parametrize(
    ("ending", "state"), [("affirmed", "revoked"), ("withdrawn", "revoked"), ("reversed", "active")]
)
def test_a_permit_is_back_in_force_while_its_revocation_is_stayed(village, permit, violation, ending, state):
    appeal = steps.appeal(village, steps.revoke(village, violation).letter)
    assert fresh(permit).state == "active"
    if ending == "withdrawn":
        appeals.withdraw(appeal, **village.by(village.owner))
    else:
        steps.rule(village, appeal, ending)
    assert fresh(permit).state == state


def test_a_stayed_notice_is_not_overdue_and_allows_nothing_more_but_meeting_a_threat(village, violation):
    appeal = steps.appeal(village, village.post(steps.notice(village, violation)))
    village.go_to(march(10))
    assert not Action.objects.overdue(march(10)).exists()
    for step in (steps.stop_work, steps.notice, lambda *both: steps.emergency(*both, "refusal")):
        with refused("A-2027-0001 stays this violation"):
            step(village, violation)
    steps.emergency(village, violation)
    assert not fresh(violation.hold).lifted_on

    steps.rule(village, appeal, "modified", due_on=april(20))
    assert [Action.objects.overdue(april(day)).count() for day in (20, 21)] == [0, 1]


def test_a_reversed_notice_dismisses_the_violation_and_its_orders(village, violation):
    letter, order = steps.notice(village, violation), steps.stop_work(village, violation)
    steps.rule(village, steps.appeal(village, letter), "reversed")
    assert fresh(violation).state == "dismissed" and fresh(order).lifted_on and fresh(violation.hold).lifted_on


def test_emergency_work_set_aside_gives_back_its_costs(village, permit, violation):
    work = steps.emergency(village, violation)
    emergencies.draw(steps.recover(village, work, "assurance", 100000), **village.by(village.clerk))
    waiting = steps.recover(village, work, "assurance", 20000)
    steps.recover(village, work, "bill", 3000)
    taxed = steps.recover(village, work, "special_charge", 400)
    appeal = steps.appeal(village, work.letter)
    assert fresh(waiting.letter).stayed
    with refused("stays the recovery"):
        emergencies.draw(waiting, **village.by(village.clerk))

    steps.rule(village, appeal, "reversed")
    assert balance(permit.case) == -100000  # What was drawn is now the holder's credit.
    assert not fresh(waiting).awaits_draw and fresh(taxed.special_charge).is_canceled
    with refused("set this work aside"):
        steps.recover(village, work, "bill")


def test_a_neighbors_appeal_stays_nothing_until_staff_match_it_and_never_opens_the_case(village):
    permit, neighbor = permit_steps.approved(village), village.user("Nora Neighbor")
    case, appeal = permit.case, steps.appeal_as_neighbor(village, neighbor)
    assert not case.holds.exists()

    village.go_to(march(3))
    appeals.match(appeal, case, letter=case.letters.get(kind="permit_approval"), **village.by(village.clerk))
    appeal = fresh(appeal)
    assert (appeal.filed_on, appeal.hold.blocks) == (march(1), "issuance")
    assert [each.name for each in appeal.letters.get().deliveries.all()] == ["Nora Neighbor", "Olive Owner"]
    with refused("cannot be lifted by hand"):
        holds.lift(appeal.hold, **village.by(village.clerk))
    with pytest.raises(NotAllowed):
        appeals.withdraw(appeal, **village.by(village.owner))
    visitor = Visitor(neighbor)
    assert "is stayed" in visitor.open(appeal) and visitor.open(case).status == 404

    steps.rule(village, appeal, "reversed")
    assert fresh(permit).state == "void"
    assert case.applications.get().state == "reversed"


def test_a_holder_who_appeals_a_condition_keeps_the_permit_and_staff_are_left_a_task(village, permit):
    appeal = steps.appeal(village, permit.case.letters.get(kind="permit"))
    assert standing(village, permit).may_work and "does not stay the permit" in words(appeal.letters.get())
    steps.rule(village, appeal, "reversed")
    assert fresh(permit).state == "active"
    assert steps.on_today(village, permit) == ["appeals.carry_out"]
    hearings.note_carried_out(fresh(appeal), note="Permit amended.", **village.by(village.clerk))
    assert not steps.on_today(village, permit)


def test_a_stay_never_stops_a_review_clock(village):
    application = village.file()
    steps.appeal(village, steps.stop_work(village, steps.violation_on(village, application.case)).letter)
    village.go_to(march(16))
    Visitor(village.owner).open(application.case)
    assert fresh(application).state == "deemed_approved"


def test_a_village_body_appeals_on_paper_with_the_true_date(village, permit):
    village.go_to(march(9))
    page = Visitor(village.clerk).open(permit.case, "appeal/")
    details = {"who": "village", "name": "Plan Commission", "on": "3/4/2027", "grounds": "Too near the creek."}
    details["letter"] = str(permit.case.letters.get(kind="permit").pk)
    assert "address for notices" in page.send(**details).problems
    assert "March 4, 2027" in page.save(**details, address="100 Main St")


def test_the_board_decides_only_after_a_hearing_that_was_published(village, violation):
    appeal, clerk = steps.appeal(village, steps.notice(village, violation)), village.clerk
    with pytest.raises(NeedsConfirmation, match="second time by March 3"):
        hearings.set_hearing(appeal, at=steps.at(march(10)), place="Hall", **village.by(clerk))
    hearings.set_hearing(appeal, at=steps.at(march(24)), place="Hall", **village.by(clerk))
    with refused("has not been held yet"):
        hearings.decide(appeal, Ruling("affirmed", "Yes."), **village.by(clerk))
    village.go_to(march(25))
    with pytest.raises(NeedsConfirmation, match="No published notice"):
        hearings.decide(appeal, Ruling("affirmed", "Yes."), **village.by(clerk))
    with pytest.raises(NeedsConfirmation, match="fall short"):
        dates = {"first_on": march(11), "second_on": march(18)}
        hearings.record_publication(appeal, newspaper="Times", **dates, **village.by(clerk))


def test_nobody_appeals_in_anothers_name_or_twice_or_on_another_case(village, violation):
    letter, engineer = steps.notice(village, violation), village.user("Edna Engineer")
    bring_in(village, violation.case, engineer)
    as_owner = appeals.Appellant.of_party(violation.case.owner)
    with pytest.raises(NotAllowed):
        appeals.file_on_case(violation.case, appeals.Filing("Wrong.", letter), as_owner, **village.by(engineer))
    elsewhere = steps.permitted(village).case.letters.get(kind="permit")
    with refused("not a decision on this case"):
        appeals.file_on_case(violation.case, appeals.Filing("Wrong.", elsewhere), as_owner, **village.by(village.owner))
    steps.appeal(village, letter)
    with refused("already appealing"):
        steps.appeal(village, letter)


def test_an_appeal_of_a_draw_notice_stays_the_draw(village, permit):
    clerk = village.by(village.clerk)
    notice = draws.give_draw_notice(permit, cents=1000, reason="Seed the slope.", ground="not_done", **clerk)
    assert "Appeal online" in words(notice.letter)

    steps.appeal(village, notice.letter)
    with refused("An appeal stays this draw"):
        draws.draw(fresh(notice), cents=1000, **clerk)


def test_a_stayed_permit_allows_only_erosion_control_inspection_and_repair(village, permit):
    appeal = steps.opposed(village, permit.versions.get().letter)

    public = standing(village, permit).for_public()
    assert (public.may_work, public.status.key) == (False, "stayed")
    assert "Only erosion control, inspection and repair" in public.item(permit).text
    assert "may go ahead" not in public.item(permit).text and "Nora" not in public.item(permit).text

    appeals.certify_peril(appeal, facts="The open cut may fail.", **village.by(village.inspector))
    assert standing(village, permit).may_work


def test_an_appeal_of_the_notice_leaves_its_stop_work_order_binding(village, permit, violation):
    letter = village.post(steps.notice(village, violation))
    steps.stop_work(village, violation)

    steps.appeal(village, letter)

    assert standing(village, permit).status.key == "stopped" and the_task(village, permit, part.ACTION).stayed
    page = Visitor(village.owner).open(violation)
    assert "The stop-work order is not stayed, and still binds." in page and "on hold" not in page


def test_the_offices_steps_follow_an_appeal_to_its_hearing(village, permit):
    appeal = steps.opposed(village, permit.versions.get().letter)
    assert steps.on_today(village, permit) == ["appeals.send_record", "appeals.set_hearing"]
    hearings.send_record(appeal, **village.by(village.clerk))
    hearings.set_hearing(appeal, at=steps.at(april(7), 18), place="Hall", **village.by(village.clerk))
    assert steps.on_today(village, permit) == ["appeals.publish", "appeals.hearing"]
    village.go_to(april(8))
    assert steps.on_today(village, permit) == ["appeals.record_decision"]


def test_a_neighbor_keeps_her_files_and_letters_once_her_appeal_is_matched(village, permit):
    neighbor = village.user("Nora Neighbor")
    survey = village.upload("survey.pdf", by=neighbor)
    appeal = steps.appeal_as_neighbor(village, neighbor, documents=[survey])
    appeals.match(appeal, permit.case, letter=permit.versions.get().letter, **village.by(village.clerk))
    receipt, visitor = appeal.letters.get(), Visitor(neighbor)

    links = [reverse("appeal_attachment", args=[appeal.number, survey.pk])]
    links.append(reverse("appeal_letter", args=[appeal.number, receipt.pk]))
    assert set(links) <= set(visitor.open(appeal).links)
    assert [visitor.open(each).body[:4] for each in links] == [b"%PDF"] * 2
    for name, other in (("appeal_letter", permit.versions.get().letter), ("appeal_attachment", permit.plans.first())):
        assert visitor.open(reverse(name, args=[appeal.number, other.pk])).status == 404
