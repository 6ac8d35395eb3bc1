"""Engineered sites: plan review, exemptions and a public project."""

from decimal import Decimal

from cases.letters.layout import Recipient
from cases.models import ContributionRate
from cases.services.fees import account
from demo.cast import Owner
from demo.folder import Folder
from demo.stage import Stage, Story
from demo.village import SETTINGS, TOWN
from ordinance.review import Kind
from reviews.models import ChecklistMark
from reviews.services import checklist, contributions, decisions, requests
from reviews.services.lapses import settle

Mark = ChecklistMark.Mark


def second_round(stage: Stage) -> Story:
    """Five working days are left, and the next letter is half written."""
    yield 41
    job = Folder(
        stage,
        "Northgate Self Storage",
        Owner("Nora Eklund", "5100 Commerce Drive", 31, "Northgate Sample Storage LLC", "llc"),
        tax_keys=["EXLK 0412.003"],
        description="Build five storage buildings, paved aisles and a wet detention pond.",
        disturbed_sq_ft=139400,
        new_impervious_sq_ft=78000,
        excavation_cu_yd=5200,
    )
    job.file()
    sheets = {"195-10C(1)": "C-1", "195-10C(9)": "C-1", "195-9C(1)": "C-2", "195-10G(7)": "C-3"}
    checklist.note_sheets(job.application, sheets, **job.as_filer)
    yield 40
    job.take_in()
    yield 29
    job.mark(Mark.MET, *(f"195-10C({item})" for item in (1, 2, 3, 4, 6, 8, 9, 10)))
    job.mark(Mark.NOT_APPLICABLE, "195-10C(12)", "195-10C(13)")
    job.mark(Mark.NOT_MET, "195-9C(1)", "195-9C(9)", "195-10G(7)", "195-10G(8)")
    job.comment("Tracking pad", on="erosion_plan")
    job.comment("Dewatering", on="erosion_plan")
    job.comment("Maintenance access", on="stormwater_plan")
    job.comment("Soil borings", on="stormwater_plan")
    job.log("4.5", "First review of the plans and calculations")
    job.ask("The layout works well. Please answer each item and send revised sheets.")
    yield 24
    job.write_in("The drill rig cannot come until next week. May we send the borings with the rest?")
    yield 23
    job.write_back("Yes, please send everything together.")
    yield 15
    job.revise("erosion_plan", "stormwater_plan", disturbed_sq_ft=143700, new_impervious_sq_ft=80400)
    job.answer(
        "Added a 50-foot pad of clear stone, 12 inches deep, at the entrance.",
        "Pumped water will pass through a filter bag and then into the pond. We added a note.",
        "Added a paved lane in a 15-foot easement. It accounts for the larger areas in this version.",
        "We drilled one boring at the pond. It found no groundwater to 12 feet.",
        note="Revised erosion control and stormwater plans are attached.",
    )
    yield 4
    job.close_comments(but={4: "The boring's log has no ground elevation. Please add it."})
    job.mark(Mark.MET, "195-9C(1)", "195-9C(9)", "195-10G(7)")
    job.comment("Update the peak flows for the 2,400 square feet of new lane.", "195-10G(12)(c)", on="stormwater_plan")
    job.log("1.5", "Second review")
    job.note("Nearly there. Dana will check the outlet sizing before the letter goes.")
    yield 2
    job.reviewer = stage.second_reviewer
    job.comment("Add riprap where the outlet pipe meets the ditch.", "195-9C(7)", on="erosion_plan")


def waiting_on_an_agency(stage: Stage) -> Story:
    yield 22
    job = Folder(
        stage,
        "Marsh View Church parking",
        Owner("Samuel Okafor", "730 Marsh View Road", 32, "Marsh View Example Church", "corporation"),
        tax_keys=["EXLK 0388.014"],
        description="Add 90 parking spaces and a pond beside the marsh.",
        disturbed_sq_ft=61000,
        new_impervious_sq_ft=33500,
    )
    job.file()
    yield 21
    job.take_in(stage.second_reviewer)
    yield 11
    job.approve_agreement()
    name = "Example County Highway Department"
    agency = Recipient(name, [name, "20 Courthouse Square", TOWN], "highways@county.example")
    question = "The pond would drain to your road ditch. Can the culvert downstream carry the added flow?"
    requests.ask_agency(job.application, agency=agency, question=question, **job.as_reviewer)
    job.log("2", "Review of the outlet and the ditch downstream")


def exactly_one_acre(stage: Stage) -> Story:
    """Its preliminary review letter lapsed, and nobody has picked up the permit yet."""
    yield 64
    job = Folder(
        stage,
        "Lakeside Dental Clinic",
        Owner("Mei Tanaka", "240 Main Street", 33, "Lakeside Sample Dental LLC", "llc"),
        tax_keys=["EXLK 0351.027"],
        description="Build a one-story clinic with 28 parking spaces.",
        disturbed_sq_ft=43560,
        new_impervious_sq_ft=19800,
    )
    job.file(Kind.PRELIMINARY_LETTER)
    yield 63
    job.pay()
    yield 53
    settle(job.case, stage.now)
    yield 3
    job.file_next(Kind.PERMIT)


def disapproved_and_refiled(stage: Stage) -> Story:
    yield 56
    job = Folder(
        stage,
        "Hillcrest contractor yard",
        Owner("Boyd Nyquist", "4420 Hillcrest Road", 34, "Hillcrest Sample Paving Inc.", "corporation"),
        tax_keys=["EXLK 0430.008"],
        description="Grade a yard for trucks and materials, draining to the east lot line.",
        disturbed_sq_ft=87000,
        new_impervious_sq_ft=52000,
    )
    job.file()
    yield 55
    job.take_in()
    yield 44
    job.comment("The outlet would send a new stream onto the farm to the east.", "195-10D(6)", on="stormwater_plan")
    job.comment("The pond has too little storage to hold peak flows to today's rates.", "195-10G(12)(c)")
    decisions.disapprove(job.application, **job.as_reviewer)
    yield 5
    job.file_next(
        Kind.PERMIT,
        "site_map",
        "stormwater_plan",
        revises=job.application,
        description="Grade a smaller yard for trucks and materials, with a larger pond that drains to the road ditch.",
        new_impervious_sq_ft=44000,
    )
    yield 4
    job.take_in(stage.second_reviewer)
    job.approve_agreement()


def exempted_and_approved(stage: Stage) -> Story:
    """A technical exemption with a contribution, then a permit that waits for its fees and its assurance."""
    yield 78
    watershed = "Mill Creek"
    job = Folder(
        stage,
        "Old Creamery Market",
        Owner("Alice Fontaine", "18 Depot Street", 35, "Old Creamery Example LLC", "llc"),
        tax_keys=["EXLK 0349.002", "EXLK 0349.003"],
        description="Rebuild the old creamery as a market, with a new parking lot and pond.",
        disturbed_sq_ft=56600,
        new_impervious_sq_ft=26000,
        provisions="The infiltration standard, 195-10D(3)",
        criteria=["site_conditions"],
        special_consideration=["redevelopment"],
        justification="Test pits found bedrock within three feet of the surface on all of the open ground.",
        exempt_sq_ft=26000,
        watershed=watershed,
    )
    job.file(Kind.TECHNICAL_EXEMPTION)
    yield 77
    job.take_in()
    yield 66
    basin = ContributionRate.objects.get(practice="Infiltration basin")
    job.approve(
        provisions="The infiltration standard, 195-10D(3)",
        criteria_met=["site_conditions"],
        conditions=["Every other stormwater standard still applies."],
        watershed=watershed,
        contribution=contributions.price_contribution({basin.pk: Decimal(1100)}, stage.day),
    )
    yield 60
    job.pay()
    yield 20
    job.file_next(Kind.PERMIT)
    yield 6
    job.log("3.25", "Review of the plans and calculations")
    job.approve_permit("Meeting before work", "Pond first", secured=True)
    account.send_invoice(job.case, **job.as_clerk)


def regulated_by_the_county(stage: Stage) -> Story:
    yield 88
    job = Folder(
        stage,
        "Prairie Gas main extension",
        Owner("Victor Lang", "1 Utility Park", 36, "Prairie Example Gas Company", "utility"),
        address="",
        right_of_way="County Line Road, from Ridge Road to the north village limit",
        description="Lay the last 900 feet of a gas main that lies mostly outside the village.",
        disturbed_sq_ft=9000,
        linear_ft=900,
        open_cut_ft=900,
        agency="Example County Land Resources",
        agency_contact="Joan Pruitt, 262-555-0160",
        provisions="The erosion control requirements. The county's permit covers the whole line.",
    )
    job.file(Kind.APPLICABILITY_EXEMPTION)
    yield 87
    job.take_in(stage.second_reviewer)
    yield 82
    job.approve(provisions="The erosion control requirements", conditions=["Send us the county's inspection reports."])


def public_road(stage: Stage) -> Story:
    yield 72
    job = Folder(
        stage,
        "Orchard Drive ditches and culverts",
        Owner("Renee Castillo", "100 Village Hall Road", 37, str(SETTINGS["name"]), "government", online=False),
        address="",
        right_of_way="Orchard Drive, both sides, from Main Street to Ridge Road",
        tax_keys=[f"EXLK 0324.{lot:03}" for lot in range(40, 52)],
        description="Regrade the ditches and replace twelve driveway culverts.",
        publicly_funded=True,
        disturbed_sq_ft=74000,
        linear_ft=3700,
        open_cut_ft=3700,
    )
    job.file()
    yield 71
    job.take_in(stage.second_reviewer)
    yield 61
    job.log("2", "Review of the ditch linings")
    job.approve_permit("Meeting before work", "Street sweeping")


STORIES = [
    second_round,
    waiting_on_an_agency,
    exactly_one_acre,
    disapproved_and_refiled,
    exempted_and_approved,
    regulated_by_the_county,
    public_road,
]
