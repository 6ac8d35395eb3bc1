"""A two-phase site that changes its plans, its dates and its owner, and two lots on the lake."""

from datetime import timedelta
from decimal import Decimal
from typing import Any

from demo.cast import ENGINEER, EXCAVATOR, Owner
from demo.folder import Folder
from demo.stage import Stage, Story
from ordinance.review import Kind
from permits.models import Assurance, Permit
from permits.services.assurances import replacing
from permits.services.permit import issuance
from permits.terms import Terms
from reviews.approval import Approval
from reviews.models import Application
from reviews.services import decisions, filing, permit_changes


def _apply(job: Folder, permit: Permit, kind: Kind, owner: Owner, **request: Any) -> Application:
    return permit_changes.apply_for(permit, kind, request=request, signer=owner.name, **job.stage.by(owner.user))


def business_park(stage: Stage) -> Story:
    owner = Owner("Leon Fischer", "8200 Quarry Road", 71, "Quarry Road Sample Partners LLC", "llc")
    buyer = Owner("Amara Osei", "15 Market Street", 72, "Osei Example Holdings LLC", "llc")
    yield 110
    job = Folder(
        stage,
        "Quarry Road business park",
        owner,
        tax_keys=["EXLK 0471.010"],
        description="Grade the site, then build two shops, their parking and a wet pond.",
        disturbed_sq_ft=152_000,
        new_impervious_sq_ft=61_000,
        finish_on=stage.today + timedelta(days=30),
    )
    job.file()
    yield 98
    job.take_in()
    job.approve_permit(
        "Pond first", secured=True, phase="Phase A: grading", expires_on=stage.today + timedelta(days=40)
    )
    job.secure(Assurance.Form.CASH)
    job.issue()
    first = job.permit
    terms = Terms(expires_on=stage.today + timedelta(days=400), phase="Phase B: buildings")
    work = "Build the two shops and their parking."
    issuance.add_phase(first, terms=terms, work=work, has_stormwater_plan=True, **job.as_reviewer)
    yield 50
    sheets = {"revised_plans": [job.upload("erosion_plan", "Erosion control plan", revision=2, by=owner.user).pk]}
    text = "Move the tracking pad to the north drive, away from the culvert."
    change = _apply(job, first, Kind.PLAN_CHANGE, owner, change=text, documents=sheets)
    yield 46
    replaced = [plan.pk for plan in first.plans.all() if "erosion" in plan.label]
    decisions.approve(change, approval=Approval(superseded=replaced), **job.as_reviewer)
    yield 30
    text = "The pond is dug and its outlet is in."
    release = _apply(job, first, Kind.PARTIAL_RELEASE, owner, change=text, release_cents=5000_00)
    yield 27
    decisions.approve(release, approval=Approval(release_cents=4000_00), **job.as_reviewer)
    yield 20
    bidder = Owner("Victor Hale", "9 Depot Street", 74, "Hale Sample Builders LLC", "llc")
    people = {"new_owner": bidder.person, "new_contractor": EXCAVATOR, "new_engineer": ENGINEER}
    sale = _apply(job, first, Kind.TRANSFER, owner, change="We have accepted an offer for the land.", **people)
    cents = replacing.replacement_owed_cents(Permit.objects.get(pk=first.pk))
    replacing.receive_replacement(first, form=Assurance.Form.CASH, cents=cents, provided_by=bidder.name, **job.as_clerk)
    yield 12
    filing.withdraw(sale, reason="The buyer's financing fell through.", **job.stage.by(owner.user))
    yield 4
    until, text = stage.today + timedelta(days=160), "Rock slowed the grading. We need another season."
    _apply(job, first, Kind.AMENDMENT, owner, change=text, requested_expiry=until)
    yield 2
    people = {"new_owner": buyer.person, "new_contractor": EXCAVATOR, "new_engineer": ENGINEER}
    _apply(job, first, Kind.TRANSFER, owner, change="The land is being sold next month.", **people)


def _lake_lot(
    stage: Stage, title: str, owner: Owner, work: str, surfaces: list[tuple[str, int, str, str]], **lot: Any
) -> Folder:
    listed = [dict(zip(("name", "sq_ft", "plan", "counts"), each, strict=True)) for each in surfaces]
    keys = [f"EXLK 04{owner.line}.020"]
    job = Folder(
        stage,
        title,
        owner,
        tax_keys=keys,
        description=work,
        lot_position="riparian",
        surfaces=listed,
        disturbed_sq_ft=0,
        **lot,
    )
    job.file(Kind.SHORELAND)
    return job


def lake_garage(stage: Stage) -> Story:
    yield 14
    surfaces = [
        ("House", 2100, "stays", "counted"),
        ("Driveway", 1500, "stays", "counted"),
        ("Garage", 720, "new", "treated"),
    ]
    work = "Add a garage whose roof drains to a rain garden."
    job = _lake_lot(
        stage,
        "Novak lake garage",
        Owner("Petra Novak", "61 Shore Drive", 73),
        work,
        surfaces,
        lot_sq_ft=Decimal(20_000),
    )
    yield 6
    job.take_in()
    job.approve()


def lake_patio(stage: Stage) -> Story:
    yield 3
    surfaces = [
        ("Cottage", 1900, "stays", "counted"),
        ("Driveway", 1100, "stays", "counted"),
        ("Old patio", 400, "goes", "counted"),
        ("New patio", 400, "new", "counted"),
    ]
    lot = {"lot_sq_ft": 10_000, "lawful_existing_sq_ft": 3400, "existing_work": "replace"}
    _lake_lot(
        stage,
        "Whitfield lake patio",
        Owner("Tom Whitfield", "88 Shore Drive", 74),
        "Replace the cracked patio.",
        surfaces,
        **lot,
    )


STORIES = [business_park, lake_garage, lake_patio]
