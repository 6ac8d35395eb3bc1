"""Plats and survey maps, and the house lots that come of them."""

from datetime import timedelta

from cases.models import Hold
from cases.services import holds, sites
from demo.cast import APPLICANT, Owner
from demo.folder import Folder
from demo.stage import Stage, Story
from ordinance.review import Kind
from permits.models import Assurance
from reviews.models import ChecklistMark, Comment
from reviews.services import housekeeping, recounts

_FARM = "EXLK 0460.001"


def _lot_key(lot: int) -> str:
    return f"EXLK 0460.{100 + lot}"


def subdivision(stage: Stage) -> Story:
    yield 190
    job = Folder(
        stage,
        "Sandhill Meadows",
        Owner("Martin Keller", "88 Commerce Drive", 41, "Sandhill Sample Homes LLC", "llc"),
        address="2600 Sandhill Road",
        tax_keys=[_FARM],
        description="Divide a farm field into eight house lots, with a new road and a wet detention pond.",
        land_division="subdivision",
        new_road=True,
        disturbed_sq_ft=392040,
        new_impervious_sq_ft=38000,
        other_impervious_sq_ft=48000,
    )
    job.file(Kind.PRELIMINARY_LETTER)
    yield 189
    job.take_in()
    housekeeping.schedule_meeting(job.application, on=stage.ago(178), **job.as_clerk)
    yield 182
    job.comment("Wetland boundary", on="site_map")
    job.comment("Put the pond on an outlot, not on a house lot.", "195-10F", weight=Comment.Weight.OBJECTION)
    job.comment("Consider grass swales in place of curb and gutter.", "195-10B", weight=Comment.Weight.RECOMMENDATION)
    job.approve(remarks="The site can meet the ordinance if the items below are addressed.")
    yield 150
    job.file_next(Kind.PERMIT, "site_map")
    yield 149
    job.take_in()
    yield 138
    job.close_comments()
    job.comment("Maintenance access", on="stormwater_plan")
    job.log("6", "First review of the plans and calculations")
    job.ask()
    yield 130
    job.revise("stormwater_plan")
    job.answer("The lane now runs from the end of the road to the outlet, in a 20-foot easement.")
    yield 122
    job.close_comments()
    job.log("1.5", "Second review")
    job.approve_permit("Meeting before work", "Pond first", secured=True, impervious_allowance_sq_ft=48000)
    reason = "The county has not yet approved the new road's connection to Sandhill Road."
    hold = holds.place(job.case, blocks=Hold.Blocks.ISSUANCE, reason=reason, **job.as_reviewer)
    yield 120
    job.file_next(Kind.CERTIFICATION, plat_version="Final plat, first submittal")
    yield 119
    job.take_in()
    yield 114
    job.mark(ChecklistMark.Mark.MET)
    job.approve()
    yield 110
    holds.lift(hold, **job.as_reviewer)
    job.secure(Assurance.Form.LETTER_OF_CREDIT, "Example Savings Bank")
    job.issue()
    yield 95
    sites.split_parcel(job.case, tax_key=_FARM, into=[_lot_key(lot) for lot in range(1, 10)], **job.as_clerk)

    yield 35
    first = _house(job, 3, Owner("Joy Abara", "41 Linden Street", 42), hard_sq_ft=5400)
    yield 34
    first.take_in()
    yield 31
    first.approve_permit("Street sweeping")
    yield 5
    _house(job, 6, Owner("Ben Lindgren", "390 Depot Street", 43), hard_sq_ft=6100)


def _house(parent: Folder, lot: int, owner: Owner, *, hard_sq_ft: int) -> Folder:
    job = Folder(
        parent.stage,
        f"{parent.title}, lot {lot}",
        owner,
        building="house",
        address=f"{100 + 4 * lot} Crane Court",
        tax_keys=[_lot_key(lot)],
        subdivision=parent.case.number,
        activity="one_two_family",
        description="Build a single-family house with an attached garage and a driveway.",
        disturbed_sq_ft=3 * hard_sq_ft,
        new_impervious_sq_ft=hard_sq_ft,
    )
    job.file()
    return job


def extended(stage: Stage) -> Story:
    yield 21
    job = Folder(
        stage,
        "Fox Run survey map",
        Owner("Helen Voss", "1750 Fox Run Road", 44, "Voss Family Example Trust", "other"),
        tax_keys=["EXLK 0471.005"],
        description="Divide 14 acres into four lots on a short private road.",
        land_division="csm",
        new_road=True,
        disturbed_sq_ft=96000,
        new_impervious_sq_ft=14000,
        other_impervious_sq_ft=20000,
        waiver_requests=["preliminary_erosion_plan"],
    )
    job.file(Kind.PRELIMINARY_LETTER)
    yield 20
    job.take_in(stage.second_reviewer)
    reason = "The road is short and the ground is nearly flat. The permit application must still have the plan."
    housekeeping.waive(job.application, plans=["preliminary_erosion_plan"], reason=reason, **job.as_reviewer)
    yield 16
    job.comment("Contours", on="site_map")
    job.ask()
    yield 6
    job.revise("site_map")
    job.answer("The map now has 1-foot contours from our own survey.")
    yield 2
    recounts.record_extension(
        job.application,
        authority="Village Plan Commission",
        requested_on=stage.ago(4),
        until=stage.ago(2) + timedelta(weeks=5),
        note="The owner wants to move the road to save a stand of oaks.",
        **job.as_clerk,
    )


def waiting_for_a_signature(stage: Stage) -> Story:
    yield 1
    job = Folder(
        stage,
        "Brandt back pasture survey map",
        APPLICANT,
        tax_keys=["EXLK 0311.032"],
        description="Divide the back pasture into two lots with a shared driveway.",
        land_division="csm",
        disturbed_sq_ft=52000,
        new_impervious_sq_ft=7500,
        other_impervious_sq_ft=9000,
    )
    job.start(Kind.PRELIMINARY_LETTER)
    job.invite_owner()


STORIES = [subdivision, extended, waiting_for_a_signature]
