from datetime import date
from decimal import Decimal

from office.endings import termination
from permits.services.assurances import receiving
from permits.services.permit import close_out, issuance
from permits.terms import Terms
from reviews.services.lapses import settle
from tests.village import fresh

PAPERS = ("as_built", "verification", "agreement")


def receive(village, permit, cents, **details):
    details = {"form": "cash", "provided_by": "Olive Owner", "confirmed": True, **details}
    return receiving.receive(permit, cents=cents, **details, **village.by(village.clerk))


def issue(village, permit):
    return issuance.issue(permit, **village.by(village.clerk))


def set_terms(village, permit, **terms):
    terms = Terms(**{"expires_on": date(2027, 12, 31), "engineer_waived": True, **terms})
    return issuance.set_terms(permit, terms=terms, **village.by(village.reviewer))


def approved(village, cents=500000, application=None):
    """A permit that waits for its assurance."""
    return village.approve_permit(application or village.file(), assurance_cents=cents, estimate_cents=cents)


def secured(village, cents=500000, application=None):
    permit = approved(village, cents, application)
    receive(village, permit, cents)
    issue(village, permit)
    return fresh(permit)


def deemed(village, application):
    """For a small job filed on March 1, whose tenth working day is March 15."""
    village.go_to(date(2027, 3, 16))
    settle(application.case, village.now)
    return fresh(application).permit


def decide(village, permit, condition, status, note="Seen.", **details):
    if (condition, status) == ("final_inspection", "met"):
        details.setdefault("cover_percent", Decimal(90))
    return close_out.decide_condition(
        permit, condition, status=status, note=note, **details, **village.by(village.reviewer)
    )


def settle_conditions(village, permit, but=None):
    for condition in (*PAPERS, "final_inspection"):
        if condition != but:
            decide(village, permit, condition, "not_applicable" if condition in PAPERS else "met", "No pond was built.")


def terminate(village, permit):
    return termination.terminate(permit, in_full_compliance=True, **village.by(village.clerk))
