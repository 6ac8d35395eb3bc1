"""Money held: one letter of credit for two phases, and a stalled site whose bond has been drawn on."""

from datetime import timedelta
from typing import Any

from cases.access import locked
from cases.services.fees import account
from demo.cast import ENGINEER, TOWN, Owner
from demo.folder import PERMIT_OUTLASTS_WORK, Folder
from demo.stage import Stage, Story
from ordinance.review import Kind
from permits.models import Assurance, Permit
from permits.services.assurances import (
    attorney,
    corrections,
    demands,
    draws,
    estimates,
    instruments,
    receiving,
    releases,
    replacing,
)
from permits.services.permit import issuance
from permits.terms import Terms


def _estimate(job: Folder, *items: tuple[str, int, str, int]) -> None:
    """Each item is its description, quantity, unit and price in cents."""
    fields = ("description", "quantity", "unit", "unit_cents")
    listed = [estimates.Item.model_validate(dict(zip(fields, item, strict=True))) for item in items]
    estimates.save_estimate(job.case, items=listed, prepared_by=ENGINEER.name, **job.as_filer)


def _approve(job: Folder, phase: str = "") -> Permit:
    cents = estimates.estimate_total(job.case)
    assert cents
    expires_on = job.answers["finish_on"] + PERMIT_OUTLASTS_WORK
    job.approve_agreement()
    job.approve(terms=Terms(expires_on=expires_on, phase=phase, assurance_cents=cents, estimate_cents=cents))
    job.pay()
    return job.case.permits.latest("pk")


def two_phases(stage: Stage) -> Story:
    yield 190
    owner = Owner("Nadia Brandt", "880 Quarry Road", 81, "Quarry Road Example Storage LLC", "llc")
    job = Folder(
        stage,
        "Quarry Road Storage",
        owner,
        tax_keys=["EXLK 0481.010"],
        description="Grade the site, then build four storage buildings and a wet detention pond.",
        disturbed_sq_ft=42000,
        new_impervious_sq_ft=26000,
    )
    job.file()
    _estimate(job, ("Silt fence", 1200, "ft", 350), ("Sediment trap", 1, "", 680000), ("Seed", 4500, "sq yd", 200))
    yield 184
    job.take_in()
    grading = _approve(job, "Grading")
    receiving.receive_for_phases(
        job.case,
        shares={grading: 2000000, None: 3000000},
        form=Assurance.Form.LETTER_OF_CREDIT,
        provided_by=owner.organization,
        issuer="Example Savings Bank",
        issuer_address=f"10 Sample Square\n{TOWN}",
        reference="SAMPLE-5081",
        expires_on=stage.ago(60),
        **job.as_clerk,
    )
    job.issue()
    credit = job.case.assurances.get()
    yield 90
    instruments.renew(credit, expires_on=stage.today + timedelta(days=24), **job.as_clerk)
    job.file_next(Kind.PERMIT, description="Build four storage buildings and a wet detention pond.")
    _estimate(job, ("Wet detention pond", 1, "", 2400000), ("Storm sewer", 120, "ft", 5000))
    yield 84
    job.take_in()
    buildings = _approve(job, "Buildings and pond")
    receiving.allocate(credit, permit=buildings, cents=3000000, **job.as_clerk)
    issuance.issue(buildings, **job.as_clerk)
    yield 56
    reason = "A retaining wall and its drain were added to the plans."
    receiving.require_more(buildings, cents=400000, estimate_cents=3400000, reason=reason, **job.as_reviewer)
    receiving.receive(buildings, form=Assurance.Form.CASH, cents=250000, provided_by=owner.name, **job.as_clerk)
    yield 50
    receiving.add_to(job.case.assurances.latest("pk"), permit=buildings, cents=150000, **job.as_clerk)
    yield 30
    account.charge(job.case, cents=18000, description="Extra site inspection", **job.as_clerk)
    with locked(job.case):
        releases.release_part(grading, cents=800000, reason="The slopes are seeded.", **job.as_reviewer)
    yield 16
    demand = job.case.demands.get()
    demands.record_answer(demand, cents=demand.cents, reference="70415", **job.as_clerk)
    yield 4
    escrow: dict[str, Any] = {"form": Assurance.Form.ESCROW, "issuer": "Sample Title Company", **job.as_clerk}
    replacing.receive_replacement(grading, cents=1200000, provided_by="Example Buyers LLC", **escrow)


def stalled(stage: Stage) -> Story:
    yield 150
    owner = Owner("Victor Lang", "47 Depot Street", 82, "Depot Street Sample Car Wash LLC", "llc")
    job = Folder(
        stage,
        "Depot Street Car Wash",
        owner,
        tax_keys=["EXLK 0482.010"],
        description="Build a car wash with parking and a rain garden.",
        disturbed_sq_ft=36000,
        new_impervious_sq_ft=23000,
    )
    job.file()
    _estimate(job, ("Silt fence", 800, "ft", 350), ("Rain garden", 1, "", 1120000))
    yield 144
    job.take_in()
    permit = _approve(job)
    provider: dict[str, Any] = {"provided_by": owner.organization, **job.as_clerk}
    credit: dict[str, Any] = {
        "form": Assurance.Form.LETTER_OF_CREDIT,
        "issuer": "Example Savings Bank",
        "reference": "SAMPLE-5082",
    }
    receiving.receive(permit, cents=1400000, expires_on=stage.ago(72), **credit, **provider)
    job.issue()
    yield 70
    instruments.write_off(job.case.assurances.get(), **job.as_clerk)
    yield 64
    provider |= job.as_clerk
    receiving.receive(permit, form=Assurance.Form.CASH, cents=30000, **provider)
    corrections.reverse(permit.assurance_entries.latest("pk"), reason="The check was for $3,000.", **job.as_clerk)
    receiving.receive(permit, form=Assurance.Form.CASH, cents=300000, **provider)
    surety: dict[str, Any] = {"issuer": "Specimen Surety Company", "issuer_address": f"200 Sample Plaza\n{TOWN}"}
    receiving.receive(permit, form=Assurance.Form.BOND, cents=1100000, reference="SAMPLE-7082", **surety, **provider)
    yield 32
    work = "Work has stopped. Replace the silt fence, and seed and mulch the bare ground."
    notice = draws.give_draw_notice(permit, cents=600000, reason=work, draw_from=stage.ago(22), **job.as_reviewer)
    yield 20
    draws.draw(notice, cents=385000, **job.as_clerk)  # The cash goes first, and the surety has yet to pay the rest.
    yield 3
    note = "A notice of a chapter 11 filing came in the mail."
    attorney.flag(job.case, kind="bankruptcy", note=note, **job.as_clerk)


STORIES = [two_phases, stalled]
