from datetime import date

from cases.access import locked
from permits.services.assurances import corrections, draws, estimates, releases, replacing
from permits.services.permit import issuance
from permits.terms import Terms
from tests.permits.steps import issue, receive
from tests.village import fresh

CREDIT = {
    "form": "letter_of_credit",
    "issuer": "Sample Bank",
    "issuer_address": "5 Vault St\nSampleton, WI 53000",
    "reference": "LC-7",
    "expires_on": date(2027, 9, 30),
}


def clerk(village):
    return village.by(village.clerk)


def phase(village, case, cents):
    """Another permit on the case that waits for its assurance, with room in its estimate for twice as much."""
    terms = Terms(expires_on=date(2029, 12, 31), engineer_waived=True, assurance_cents=cents, estimate_cents=2 * cents)
    return issuance.grant(
        case, terms=terms, work="Grading", plans=[], has_stormwater_plan=False, deemed=False, on=village.now.date()
    )


def in_force(village, cents=1000000, **instrument):
    permit = phase(village, village.file_on_paper().case if instrument.pop("paper", 0) else village.file().case, cents)
    receive(village, permit, cents, **instrument)
    issue(village, permit)
    return fresh(permit)


def estimate(village, case, by=None, **details):
    items = [
        estimates.Item(description="Silt fence", quantity="450.5", unit="ft", unit_cents=325),
        estimates.Item(description="Pond", quantity=1, unit_cents=1800000),
    ]
    details = {"items": items, "prepared_by": "Edna Engineer", **details}
    return estimates.save_estimate(case, **details, **village.by(by or village.owner))


def notice(village, permit, cents, **details):
    return draws.give_draw_notice(permit, cents=cents, reason="Seed the north slope.", **details, **clerk(village))


def draw(village, notice, cents, **details):
    return draws.draw(notice, cents=cents, **details, **clerk(village))


def release_part(village, permit, cents):
    with locked(permit.case):
        return releases.release_part(fresh(permit), cents=cents, reason="The pond is built.", **clerk(village))


def offer(village, permit, cents, **details):
    details = {"form": "cash", "provided_by": "Bea Buyer", **details}
    return replacing.receive_replacement(permit, cents=cents, **details, **clerk(village))


def transfer(village, permit):
    with locked(permit.case):
        return replacing.complete_replacement(fresh(permit), **clerk(village))


def reverse(village, entry):
    corrections.reverse(entry, reason="Wrong amount.", **clerk(village))


def standing(permit):
    """Required, held and owed."""
    permit = fresh(permit)
    return permit.assurance_cents, permit.held_cents, permit.assurance_owed_cents
