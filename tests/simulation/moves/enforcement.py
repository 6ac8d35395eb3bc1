"""Violations, their remedies, and appeals."""

from datetime import date, timedelta

from cases.clock import day_of
from cases.models import Letter
from enforcement.models import Action, Appeal, Citation, Cost, EmergencyWork, Order, Violation
from enforcement.services import appeals, emergencies, hearings, notices, orders, violations
from enforcement.services.hearings import Ruling
from office.endings import violations as endings
from permits.models import Permit
from reviews.models import Application, Decision
from tests.enforcement.steps import FINDINGS, cite
from tests.simulation.moves import move
from tests.village import fresh

PENDING = ("filed", "hearing_set")


def open_violations(world):
    return world.all(Violation, closed_on=None)


def unstayed(world):
    notices = {each.pk for each in world.all(Letter, kind="violation_notice")}
    stayed = any(each.letter_id in notices for each in world.all(Appeal, state=PENDING, peril_on=None))
    return [] if stayed else open_violations(world)


def without(kind):
    return lambda world: [
        each for each in unstayed(world) if not world.all(Order, violation_id=each.pk, kind=kind, lifted_on=None)
    ]


@move(2, lambda world: not open_violations(world))
def open_a_violation(world):
    permit = next(iter(world.issued()), None)
    facts = violations.Facts(
        practice="upkeep" if permit else "no_permit",
        description="Soil is washing into the ditch.",
        began_on=world.lately(permit.issued_on if permit else date(2027, 2, 1)),
        responsible=[world.case.owner],
        permit=permit and fresh(permit),
    )
    violations.open_violation(world.case, facts, **world.by("inspector"))


@move(3, lambda world: [each for each in unstayed(world) if len(world.all(Action, violation_id=each.pk)) < 2])
def write_a_notice(world, violation):
    actions = [("Stand the silt fence back up.", world.ahead(7, 2))]
    notices.write_notice(violation, actions=actions, **world.by("inspector"))


@move(4, without("stop_work"))
def order_work_stopped(world, violation):
    orders.stop_work(violation, reasons="Soil is reaching the lake.", **world.by("inspector"))


@move(3, lambda world: without("revocation")(world) if world.permits("active", "expired") else [])
def revoke(world, violation):
    permit = fresh(world.pick(world.permits("active", "expired") or world.all(Permit)))
    orders.revoke(violation, permit, reasons="Repeated failures.", due_on=world.ahead(5), **world.by("reviewer"))


@move(2, lambda world: world.all(Order, lifted_on=None))
def lift_an_order(world, order):
    orders.lift(order, reason="It is no longer needed.", **world.by("reviewer"))


@move(2, lambda world: [each for each in open_violations(world) if not world.all(EmergencyWork, violation_id=each.pk)])
def do_emergency_work(world, violation):
    work = {"ground": "threat", "finding": "The berm was failing.", "work": "Rebuilt the berm."}
    emergencies.record_work(violation, **work, **world.by("inspector"))


def uncollected(world):
    standing = tuple(each.pk for each in world.all(Violation) if each.state != "dismissed")
    work = world.all(EmergencyWork, violation_id=standing, set_aside=False)
    return [each for each in work if not world.all(Cost, work_id=each.pk)]


@move(4, uncollected)
def recover_its_cost(world, work):
    way = world.pick(emergencies.ways_to_recover(work.violation))
    emergencies.recover(work, way=way, cents=70000, description="Crew and stone.", **world.by("clerk"))


@move(1, lambda world: [] if world.all(Citation) else unstayed(world))
def write_a_citation(world, violation):
    now = world.village.now
    cite(world.village, violation, offense_at=now, court_at=now + timedelta(days=40))


@move(1, open_violations)
def report_a_fix(world, violation):
    violations.report_fix(violation, note="It is fixed.", **world.by(world.holder_or_clerk()))


@move(2, open_violations)
def close_a_violation(world, violation):
    done = [each.pk for each in world.all(Action, violation_id=violation.pk, replaced=False, done_on=None)]
    endings.close(violation, finding="The fence stands.", done=done, confirmed=True, **world.by("inspector"))


@move(1, open_violations)
def dismiss_a_violation(world, violation):
    endings.dismiss(violation, reason="It was the next lot.", **world.by("reviewer"))


def unappealed(world, letters):
    appealed = {each.letter_id for each in world.all(Appeal)}
    few = len(world.all(Appeal, state=PENDING)) < 2
    return [
        each for each in reversed(letters) if few and each.sent_on and not each.canceled and each.pk not in appealed
    ]


def grants(world):
    granted = world.all(Application, state=("approved", "deemed_approved"), about_permit_id=None)
    letters = [each.lapse_letter_id for each in granted]
    letters += [
        each.letter_id for each in world.all(Decision, application_id=tuple(a.pk for a in granted), approves=True)
    ]
    return unappealed(world, world.all(Letter, pk=tuple(letters)))


@move(2, grants)
def neighbor_appeals(world, letter):
    neighbor, grounds = world.village.neighbor, "It will flood my yard."
    appellant = appeals.Appellant("aggrieved", neighbor.name, "8 Downhill Dr\nSampleton, WI 53000")
    if world.one_in(2):
        filing = appeals.Filing(grounds, decision="The barn on Sample Road")
        appeal = appeals.file_from_outside(filing, appellant, **world.by(neighbor))
        appeals.match(appeal, world.case, letter=letter, **world.by("clerk"))
    else:
        appeals.file_on_case(world.case, appeals.Filing(grounds, letter), appellant, **world.by("clerk"))


@move(3, lambda world: unappealed(world, world.all(Letter, appealable=True))[:2])
def owner_appeals(world, letter):
    filing, appellant = appeals.Filing("The office has it wrong.", letter), appeals.Appellant.of_party(world.case.owner)
    appeals.file_on_case(world.case, filing, appellant, **world.by(world.owner_or_clerk()))


@move(1, lambda world: world.all(Appeal, state=PENDING, peril_on=None))
def certify_peril(world, appeal):
    appeals.certify_peril(appeal, facts="The bank is giving way.", **world.by("inspector"))


@move(1, lambda world: world.all(Appeal, state=PENDING))
def withdraw_an_appeal(world, appeal):
    appeals.withdraw(appeal, **world.by("clerk"))


@move(6, lambda world: world.all(Appeal, state="filed"))
def set_a_hearing(world, appeal):
    at = world.village.now + timedelta(days=world.pick([0, 0, 3, 21]))
    hearings.set_hearing(appeal, at=at, place="Village Hall", confirmed=True, **world.by("clerk"))


@move(
    7, lambda world: [each for each in world.all(Appeal, state="hearing_set") if each.hearing_at <= world.village.now]
)
def board_decides(world, appeal):
    outcome = world.pick(["reversed", "reversed", "reversed", "affirmed", "modified", "variance"])
    ruling = Ruling(outcome, "So decided, 4 to 1.", findings=FINDINGS, sets_aside=outcome == "variance")
    on = world.lately(day_of(appeal.hearing_at or world.village.now))
    hearings.decide(appeal, ruling, on=on, confirmed=True, **world.by("clerk"))
    world.forgives_misses = True  # A void permit's site owed nothing.


@move(2, lambda world: world.all(Appeal, left_to_staff=True))
def carry_out_the_decision(world, appeal):
    hearings.note_carried_out(appeal, note="Done by hand.", **world.by("clerk"))


@move(2, lambda world: world.all(Appeal, state=("reversed", "modified", "variance"), court_on=None))
def court_undoes_the_board(world, appeal):
    hearings.record_court_order(appeal, remanded=world.one_in(3), text="So ordered.", **world.by("clerk"))
