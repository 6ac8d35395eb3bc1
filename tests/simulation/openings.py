"""Where a run starts, and the deep states that it may reach. Chance alone would seldom get far."""

from cases.models import Delivery
from enforcement.models import Appeal, Violation
from ordinance.review import Kind
from permits.models import Assurance, Permit
from permits.models.bmps import Practice
from reviews.models import Application
from tests.ordinance.projects import ON_THE_CLOCK
from tests.simulation.world import ROUTES, SIZES, Project

# A move with nothing to act on is passed over, so that one opening suits paper and email alike.
_SEND = ["send_email", "mail_one_letter"]
_APPROVED = ["file", "pay", "approve", *_SEND]
_ISSUED = [*_APPROVED, "provide_an_assurance", "issue"]
_BUILDING = [*_ISSUED, "give_notice_of_start", "add_a_pond"]
_AGREED = ["hand_in_an_agreement", "carry_the_agreement_on", "carry_the_agreement_on"]
_CLOSING = [*_BUILDING, *_AGREED, "ask_to_close_out", "check_the_conditions"]
OPENINGS = {
    "filed": ["file"],
    "asked": ["file", "ask_the_applicant", "mail_without_recording"],
    "disapproved": ["file", "disapprove", *_SEND, "owner_appeals"],
    "approved by law": ["file", "weeks_pass", *_SEND],
    "approved": _APPROVED,
    "issued": _ISSUED,
    "stayed": [*_ISSUED, "neighbor_appeals"],
    "being sold": [*_ISSUED, "ask_to_transfer", "pay", "buyer_provides_an_assurance"],
    "drawn on": [*_ISSUED, "give_notice_of_a_draw", *_SEND, "draw"],
    "partly released": [*_ISSUED, "charge", "ask_for_a_partial_release", "approve"],
    "behind on its log": [*_BUILDING, "it_rains", "days_pass", "days_pass"],
    "building": _BUILDING,
    "stopped": [*_BUILDING, "open_a_violation", "order_work_stopped", "mail_one_letter"],
    "closing out": _CLOSING,
    "terminated": [*_CLOSING, "terminate"],
}
_OF_ANY_KIND = ("filed", "asked", "disapproved", "approved by law")


def any_opening(world):
    name = world.pick(OPENINGS)
    kind = world.pick([Kind.PERMIT] * 5 + list(ON_THE_CLOCK)) if name in _OF_ANY_KIND else Kind.PERMIT
    form = world.pick(["cash", "letter_of_credit", "bond"])
    route = world.pick(ROUTES[1:4] if name == "asked" else ROUTES)  # These three get a request on paper.
    return name, Project(route, world.pick(SIZES), kind, world.one_in(10), form, world.one_in(4))


def reached(world):
    """The name of each state that some record is in."""
    rows = (
        row
        for model in (Application, Permit, Assurance, Delivery, Violation, Appeal, Practice)
        for row in world.all(model)
    )
    states = {f"{type(row).__name__} {row.state}" for row in rows}
    states |= {f"{each.kind} granted" for each in world.all(Application, state=("approved", "deemed_approved"))}
    states |= {f"Status {world.standing.status.key}", *(f"Task {each.key}" for each in world.standing.tasks)}
    return states
