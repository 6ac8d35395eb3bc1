"""Building, inspecting, and closing out."""

from decimal import Decimal

from cases.law import law
from cases.models import Hold
from office.endings import termination
from permits.models import ReleaseFinding
from permits.models.bmps import Agreement, Practice, Responsibility, UpkeepNotice
from permits.models.close_out import CloseOutRequest
from permits.models.construction import Duty, LogPlace, Rainfall, Repair, Work
from permits.services.bmps import agreements, inventory, recordings, upkeep
from permits.services.construction import log, rainfall, stabilization
from permits.services.construction import repairs as site_repairs
from permits.services.construction import start as site_start
from permits.services.permit import close_out
from reviews.disturbance import disturbed_sq_ft
from tests.bmps.steps import POND
from tests.construction.steps import ALL_GOOD, FENCE_DOWN
from tests.simulation.moves import move

CONDITIONS = ("as_built", "verification", "agreement", "final_inspection")


def works(world):
    return world.all(Work, permit_id=tuple(each.pk for each in world.issued()))


def under_way(world):
    return [each for each in works(world) if each.start_on <= world.today and not each.stabilized_on]


def unstarted(world):
    return [each for each in world.permits("active") if not world.all(Work, permit_id=each.pk)]


@move(8, unstarted)
def give_notice_of_start(world, permit):
    start = {"start_on": world.ahead(0, 4), "disturbed_sq_ft": disturbed_sq_ft(permit), "confirmed": True}
    site_start.give_start_notice(permit, **start, **world.by(world.holder_or_clerk()))


@move(3, under_way)
def inspect(world, work):
    by_village, findings = world.one_in(4), world.pick([ALL_GOOD, ALL_GOOD, FENCE_DOWN])
    at = world.village.now - (world.today - world.lately(work.start_on))
    entry = log.Entry(at, "Sue Siteinspector", "Grading", findings, qualification="certified")
    user = world.village.inspector if by_village else world.holder_or_clerk()
    log.log_inspection(world.case, entry, by_village=by_village, **world.by(user))
    world.forgives_misses = at < world.village.now  # It was made on time after all, and shows as entered late.


@move(2, lambda world: bool(under_way(world)))
def it_rains(world):
    reading = {"ended_at": world.village.now, "inches": Decimal("0.50"), "confirmed": True}
    rainfall.record_for_village(**reading, **world.by("clerk"))


def heavy_rains(world):
    return world.all(Rainfall, case_id=None)[-2:] if under_way(world) else []


@move(2, heavy_rains)
def holder_enters_less_rain(world, heavy):
    reading = {"ended_at": heavy.ended_at, "inches": Decimal("0.10"), "confirmed": True}
    rainfall.record_for_site(world.case, **reading, **world.by(world.holder_or_clerk()))


@move(2, lambda world: any(each.log_required for each in under_way(world)))
def move_the_log(world):
    place = "portal" if len(world.all(LogPlace)) % 2 else "site"
    log.say_where_log_is(world.case, place=place, directions="The trailer.", **world.by(world.holder_or_clerk()))


@move(1, lambda world: bool(world.earlier.get("misses") and world.issued()))
def excuse_a_miss(world):
    misses = sorted(world.earlier.get("misses", []))[:1]
    log.excuse(world.case, misses, reason="The site was frozen.", **world.by("inspector"))
    world.forgives_misses = True


@move(3, lambda world: world.all(Repair, done_at=None) if world.issued() else [])
def repair(world, needed):
    site_repairs.complete(needed, note="Stood it up.", **world.by(world.holder_or_clerk()))


@move(1, under_way)
def start_a_stockpile(world, work):
    kind = world.pick(key for key in law().lists["site_duties"] if key != stabilization.REMOVAL)
    stabilization.start_duty(work.permit, kind, where="North end", **world.by(world.holder_or_clerk()))


@move(1, lambda world: world.all(Duty, done_on=None) if world.issued() else [])
def finish_a_duty(world, duty):
    stabilization.finish_duty(duty, note="Seeded.", **world.by(world.holder_or_clerk()))


@move(1, under_way)
def find_stabilized(world, work):
    stabilization.find_stabilized(work.permit, cover_percent=Decimal(85), **world.by("inspector"))
    world.forgives_misses = True  # One that was due earlier today.


@move(3, lambda world: world.project.size == "subdivision" and bool(world.permits()) and not world.all(Practice))
def add_a_pond(world):
    inventory.add(world.case, POND, **world.by("reviewer"))


def unrecorded(world):
    return [each for each in world.all(Agreement) if each.state in ("submitted", "approved")]


@move(4, lambda world: bool(world.all(Practice, state="planned")) and not world.all(Agreement))
def hand_in_an_agreement(world):
    clerk = world.village.clerk
    agreements.submit(world.case, [world.village.upload("agreement.pdf", clerk)], **world.by(clerk))


@move(4, lambda world: unrecorded(world) if world.all(Practice) else [])
def carry_the_agreement_on(world, agreement):
    user = world.village.clerk
    if agreement.state == "approved":
        copies = [world.village.upload("recorded.pdf", user)]
        details = {"document_number": "4700001", "recorded_on": world.today, "documents": copies}
        details |= {"plat_number": "4700000", "plat_recorded_on": world.today}
        recordings.record_agreement(agreement, **details, **world.by(user))
    else:
        agreements.review(agreement, unmet={}, confirmed=True, **world.by("reviewer"))


@move(2, lambda world: [each for each in world.issued() if not world.all(CloseOutRequest, permit_id=each.pk)])
def ask_to_close_out(world, permit):
    close_out.request_close_out(permit, **world.by(world.holder_or_clerk()))


def unsettled(world, permit):
    last = {each.condition: each.status for each in world.all(ReleaseFinding, permit_id=permit.pk)}
    return [each for each in CONDITIONS if last.get(each) not in ("met", "not_applicable")]


def closing_out(world):
    return [each for each in world.issued() if world.all(CloseOutRequest, permit_id=each.pk)]


@move(5, lambda world: [each for each in closing_out(world) if unsettled(world, each)])
def check_the_conditions(world, permit):
    by = world.by("reviewer")
    for condition in unsettled(world, permit):
        if world.one_in(12):
            close_out.decide_condition(permit, condition, status="not_met", note="Bare soil.", **by)
        elif condition == "final_inspection":
            close_out.decide_condition(permit, condition, status="met", note="Seen.", cover_percent=Decimal(90), **by)
            world.forgives_misses = True
        elif condition == "agreement" and world.all(Practice):
            close_out.decide_condition(permit, condition, status="met", **by)
        else:
            close_out.decide_condition(permit, condition, status="not_applicable", note="None is needed.", **by)


def checked_off(world):
    return [each for each in world.issued() if not unsettled(world, each)]


def nothing_in_the_way(world):
    return not (world.all(Hold, lifted_on=None) or world.open_applications() or world.all(Repair, done_at=None))


@move(10, lambda world: checked_off(world) if nothing_in_the_way(world) else [])
def terminate(world, permit):
    termination.terminate(permit, in_full_compliance=True, **world.by("clerk"))
    world.forgives_misses = True


@move(1, lambda world: [] if nothing_in_the_way(world) else checked_off(world))
def terminate_too_soon(world, permit):
    terminate(world, permit)


def ponds(world):
    return [each for each in world.all(Practice, state="in_service") if each.responsibilities.exists()]


@move(2, lambda world: [] if world.all(UpkeepNotice) else ponds(world))
def require_a_pond_repair(world, pond):
    repairs = {"needs_report": False, "repairs": "Clear the outlet.", "due_on": world.ahead(30)}
    upkeep.require(pond, **repairs, **world.by("inspector"))


@move(1, lambda world: world.all(Practice, state="in_service"))
def pond_changes_hands(world, pond):
    buyer = inventory.Maintainer(f"Owner {len(world.all(Responsibility))}", "9 Outlot Ct\nSampleton, WI 53000")
    inventory.change_responsible(pond, buyer, **world.by("clerk"))
