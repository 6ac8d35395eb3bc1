"""Maintenance agreements, and ponds long after their permits."""

from datetime import date, timedelta
from decimal import Decimal
from typing import Any

from demo.cast import ENGINEER, Owner
from demo.folder import POND, Folder
from demo.stage import Stage, Story
from demo.village import TOWN
from office.bmps.own_case import add_older
from office.endings import termination
from ordinance.law import SQ_FT_PER_ACRE
from permits.readiness import AGREEMENT, FINAL_INSPECTION, VERIFICATION
from permits.services.bmps import agreements, inventory, modifications, upkeep
from permits.services.bmps.inventory import Maintainer
from permits.services.permit import close_out
from permits.services.permit.close_out import Certifier
from reviews.services.agreements import add_comments


def _filed(stage: Stage, title: str, owner: Owner, work: str, *listed: dict[str, object]) -> Folder:
    tax_keys = [f"EXLK 05{owner.line}.010"]
    sizes: dict[str, Any] = {"disturbed_sq_ft": 80000, "new_impervious_sq_ft": 36000}
    job = Folder(stage, title, owner, tax_keys=tax_keys, description=work, **sizes)
    job.start()
    job.invite_owner()
    for details in listed:
        inventory.add(job.case, details, **job.as_filer)
    terms = {
        "owners": [owner.organization],
        "tax_keys": tax_keys,
        "legal_description": f"Lot 1 of Example Certified Survey Map {owner.line}, a made-up parcel.",
        "responsible_name": owner.organization,
        "responsible_address": owner.person.address,
        "drafted_by": ENGINEER.name,
        "return_to": f"{owner.organization}\n{owner.person.address}",
    }
    agreements.save_draft(job.case, terms, **job.as_filer)
    job.submit()
    return job


def agreement_in_review(stage: Stage) -> Story:
    yield 9
    owner = Owner("Nadia Brandt", "88 Depot Street", 81, "Depot Street Example Shops LLC", "llc")
    garden = {"name": "Rain garden", "kind": "bioretention", "location": "Along Depot Street", "plantings": True}
    shared = {**POND, "access_ft": Decimal(12), "shared": True}
    work = "Build two shops with shared parking, a rain garden and a wet detention pond."
    job = _filed(stage, "Depot Street shops", owner, work, shared, {**garden, "access_ft": Decimal(15)})
    yield 5
    job.take_in()
    agreement = job.case.agreements.get()
    unmet = {"access": "Widen the easement to Pond 1 from 12 ft to at least 15 ft."}
    agreements.review(agreement, unmet=unmet, **job.as_reviewer)
    add_comments(agreement, unmet, **job.as_reviewer)
    job.ask()
    yield 1
    inventory.update(job.case.practices.earliest("pk"), {"access_ft": Decimal(15)}, **job.as_filer)
    corrected = job.upload("maintenance_agreement", revision=1)
    agreements.submit(job.case, [corrected], note="The easement is now 15 ft wide.", **job.as_filer)


def sold_after_termination(stage: Stage) -> Story:
    yield 240
    owner = Owner("Hugh Lindqvist", "12 Orchard Way", 82, "Orchard Way Sample Offices LLC", "llc")
    job = _filed(stage, "Orchard Way offices", owner, "Build an office with parking and a wet detention pond.", POND)
    yield 235
    job.take_in()
    agreement = job.case.agreements.get()
    agreements.review(agreement, unmet={}, **job.as_reviewer)
    job.approve_permit()
    yield 110
    job.record_agreement()
    close_out.request_close_out(job.permit, **job.as_filer)
    engineer = Certifier(ENGINEER.name, "Engineer licensed in Wisconsin")
    for condition, name in (("as_built", "As-built survey"), (VERIFICATION, "Verification of construction")):
        documents = [job.upload(condition, name)]
        close_out.submit_evidence(job.permit, condition, documents=documents, certifier=engineer, **job.as_filer)
    yield 105
    for condition in ("as_built", VERIFICATION, AGREEMENT):
        close_out.decide_condition(job.permit, condition, status="met", **job.as_reviewer)
    found: dict[str, Any] = {
        "status": "met",
        "note": "The grass is thick and the outlet is clear.",
        "cover_percent": Decimal(90),
    }
    close_out.decide_condition(job.permit, FINAL_INSPECTION, **found, **stage.by(stage.inspector))
    termination.terminate(job.permit, in_full_compliance=True, **job.as_clerk)
    yield 40
    pond, buyer = job.case.practices.get(), Maintainer("Specimen Property Trust", f"500 Market Street\n{TOWN}")
    inventory.change_responsible(pond, buyer, note="Sold by warranty deed.", **job.as_clerk)
    yield 8
    upkeep.inspect(
        pond,
        passed=False,
        found="Muskrats have burrowed into the bank beside the outlet.",
        repairs="Fill the burrows and reseed the bank.",
        needs_report=True,
        due_on=stage.day + timedelta(days=45),
        **stage.by(stage.inspector),
    )
    change: dict[str, Any] = {
        "text": "The bank is to be checked for burrows each spring and fall.",
        "reason": "Muskrats have moved in.",
    }
    modifications.propose(agreement, **change, keeps_provisions=True, **job.as_reviewer)


def older_ponds(stage: Stage) -> Story:
    yield 70
    clerk, inspector = (lambda: stage.by(stage.clerk)), (lambda: stage.by(stage.inspector))
    association = Maintainer("Mill Creek Example Owners Association", f"7 Millrace Court\n{TOWN}")
    details = {
        **POND,
        "name": "Mill Creek pond",
        "location": "Outlot 1, Millrace Court",
        "drainage_sq_ft": SQ_FT_PER_ACRE * 14,
        "shared": True,
        "on_outlot": True,
        "tax_keys": [f"EXLK 0583.00{lot}" for lot in range(1, 7)],
        "older_agreement": "Document EXAMPLE-2260",
    }
    pond = add_older(details, maintainer=association, since=date(2004, 6, 1), **clerk())
    basin = {**details, "name": "Mill Creek basin", "kind": "dry_pond", "location": "Outlot 2, Millrace Court"}
    due = stage.today - timedelta(days=3)
    inventory.add_existing(pond.case, basin, maintainer=association, next_inspection_on=due, **clerk())
    found: dict[str, Any] = {
        "found": "Brush has blocked the outlet.",
        "repairs": "Clear the outlet and the trash rack.",
    }
    notice = upkeep.inspect(pond, passed=False, **found, due_on=stage.day + timedelta(days=30), **inspector())
    yield 8
    done: dict[str, Any] = {
        "work": "Cleared the outlet and the trash rack.",
        "done_by": "Specimen Excavating Inc.",
        "cents": 184000,
    }
    work = upkeep.record_work(pond, notice=notice, **done, **inspector())
    upkeep.charge_for(work, pay_by=stage.day + timedelta(days=45), **clerk())


STORIES = [agreement_in_review, sold_after_termination, older_ponds]
