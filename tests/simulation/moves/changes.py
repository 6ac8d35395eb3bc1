"""Issuing a permit, and changing it."""

from datetime import timedelta

from cases.models import Hold, Party
from cases.services import holds
from office.endings import transfers
from ordinance.review import Kind
from permits.models import Permit
from permits.services.permit import amendments, issuance
from permits.terms import Terms
from reviews.services import permit_changes
from tests.simulation.moves import move
from tests.simulation.moves.applications import terms
from tests.village import CONTRACTOR, ENGINEER

BUYER = {"name": "Nina Newowner", "address": "9 New St\nSampleton, WI 53000", "phone": "262-555-0109"}


def ready(world):
    paid_up = world.balance <= 0 and not world.all(Hold, blocks="issuance", lifted_on=None)
    secured = [each for each in world.permits("approved") if world.held(each) >= (each.assurance_cents or 0)]
    return [each for each in secured if paid_up and each.expires_on and each.expires_on >= world.today]


@move(20, ready)
def issue(world, permit):
    issuance.issue(permit, **world.by("clerk"))


def without_terms(world):
    late = [each for each in world.permits("approved") if each.expires_on and each.expires_on < world.today]
    return late + [each for each in world.permits("approved", "active") if not each.expires_on]


@move(8, without_terms)
def set_terms(world, permit):
    issuance.set_terms(permit, terms=terms(world), **world.by("reviewer"))


@move(1, lambda world: world.permits("active") if len(world.all(Permit)) < 2 else [])
def add_a_phase(world, permit):
    phase = {"terms": terms(world, phase="Phase 2"), "work": "The back lots.", "has_stormwater_plan": False}
    issuance.add_phase(permit, **phase, **world.by("reviewer"))


def amendable(world):
    return [each for each in world.permits("active", "expired") if each.expires_on]


def free_for(kind, permits):
    return lambda world: [] if any(each.kind == kind for each in world.open_applications()) else permits(world)


def apply_for(world, permit, kind, user=None, **request):
    user, request = user or world.owner_or_clerk(), {"change": "As explained.", **request}
    received_on = world.lately(permit.approved_on)
    permit_changes.apply_for(permit, kind, request=request, signer=user.name, received_on=received_on, **world.by(user))


@move(2, free_for(Kind.AMENDMENT, amendable))
def ask_for_more_time(world, permit):
    apply_for(world, permit, Kind.AMENDMENT, requested_expiry=max(permit.expires_on, world.today) + timedelta(days=90))


@move(1, free_for(Kind.PLAN_CHANGE, amendable))
def ask_to_change_plans(world, permit):
    user = world.owner_or_clerk()
    plans = {"revised_plans": [world.village.upload("revised.pdf", user).pk]}
    apply_for(world, permit, Kind.PLAN_CHANGE, user, documents=plans)


@move(2, free_for(Kind.TRANSFER, lambda world: world.issued()))
def ask_to_transfer(world, permit):
    buyer = {**BUYER, "email": world.pick(["", world.village.buyer.email])}
    apply_for(world, permit, Kind.TRANSFER, new_owner=buyer, new_contractor=CONTRACTOR, new_engineer=ENGINEER)


@move(5, free_for(Kind.PARTIAL_RELEASE, lambda world: [each for each in world.issued() if world.held(each) > 9]))
def ask_for_a_partial_release(world, permit):
    apply_for(world, permit, Kind.PARTIAL_RELEASE, release_cents=world.held(permit) * world.pick([6, 2]) // 10)


@move(2, amendable)
def office_adds_a_condition(world, permit):
    conditions = [*permit.special_conditions, f"Condition {len(permit.special_conditions) + 1} of the office."]
    expires_on = max(permit.expires_on, world.today)
    amended = Terms(expires_on=expires_on, special_conditions=conditions, engineer_waived=permit.engineer_waived)
    amendments.amend(permit, terms=amended, reason="The neighbors' wells.", **world.by("reviewer"))


@move(1, lambda world: bool(world.issued()) and len(world.all(Party, role="owner")) < 2)
def land_passes_by_law(world):
    owner = {**BUYER, "name": "Hal Heir"}
    transfers.record_involuntary(world.case, owner=owner, cause="Inherited.", on=world.today, **world.by("clerk"))


@move(1, lambda world: bool(world.permits()) and not world.all(Hold, lifts_itself=False))
def place_a_hold(world):
    holds.place(world.case, blocks=world.pick(Hold.Blocks.values), reason="A county permit.", **world.by("clerk"))


@move(4, lambda world: world.all(Hold, lifts_itself=False, lifted_on=None))
def lift_a_hold(world, hold):
    holds.lift(hold, **world.by("clerk"))
