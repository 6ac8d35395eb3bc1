"""Small jobs that owners file for themselves, online and on paper."""

from datetime import timedelta

from cases.models import Hold
from cases.services import holds, notes
from cases.services.accounts import invitations
from cases.services.fees import account
from demo.cast import APPLICANT, Owner
from demo.folder import PERMIT_OUTLASTS_WORK, Folder
from demo.stage import TODAY, Stage, Story
from demo.stories.enforcement import go_before_the_board
from enforcement.services import appeals
from enforcement.services.hearings import Ruling
from office.endings import withdrawal
from ordinance.screening import Need
from reviews.answers import Answers
from reviews.models import ChecklistMark
from reviews.services import decisions, determinations, drafts, filing, late_records
from reviews.services.corrections import filings


def small_job(stage: Stage, owner: Owner, building: str, sq_ft: int, description: str, **answers: object) -> Folder:
    return Folder(
        stage,
        f"{owner.name.split()[-1]} {building}",
        owner,
        building=building,
        tax_keys=[f"EXLK 03{owner.line}.0{owner.line + 20}"],
        description=description,
        disturbed_sq_ft=sq_ft,
        new_impervious_sq_ft=sq_ft // 300 * 100,
        **answers,
    )


def in_force(stage: Stage) -> Story:
    yield 48
    job = small_job(stage, APPLICANT, "garage", 3600, "Build a detached three-car garage behind the house.")
    job.file()
    yield 47
    job.take_in()
    yield 43
    job.approve_permit("Street sweeping")
    yield 33
    job.write_in("The silt fence goes up on Monday and digging starts two days later. Do you need anything else?")
    yield 32
    job.write_back("No, that is all we need. Please post the permit where it can be seen from the road.")


def waiting_on_the_applicant(stage: Stage) -> Story:
    yield 8
    job = small_job(stage, APPLICANT, "horse barn", 7800, "Build a four-stall horse barn and level a paddock.")
    job.file()
    yield 7
    job.take_in()
    yield 3
    job.comment("Soil piles", on="sketch")
    job.comment("Redraw the sketch to scale, and give the size of the barn.", "195-9E(1)(b)", on="sketch")
    job.ask("Thank you for a clear application. We need only two things.")
    yield 1  # A change that was typed and not sent, which the answer page shows.
    drafts.save_step(job.application, "quantities", changes={"disturbed_sq_ft": 8400}, **job.as_filer)


def unfinished_draft(stage: Stage) -> Story:
    yield 2
    small_job(
        stage,
        APPLICANT,
        "pool house",
        3300,
        "Put in a swimming pool and a small pool house.",
        measures=[],
        covers=[],
        contractor={},
    ).start(with_documents=False)


def filed_today(stage: Stage) -> Story:
    yield TODAY
    owner = Owner("Tom Kowalski", "1290 Quarry Hill Road", 21)
    small_job(stage, owner, "pole barn", 3200, "Build a pole barn for a tractor and a boat.").file()


def one_day_left(stage: Stage) -> Story:
    yield 9
    owner = Owner("Priya Raman", "57 Tamarack Court", 22)
    job = small_job(stage, owner, "workshop", 4500, "Build a woodworking shop and extend the drive to it.")
    job.file()
    yield 8
    job.take_in()
    yield 2
    job.mark(ChecklistMark.Mark.MET, "195-9E(1)(a)", "195-9E(1)(b)", "195-9E(1)(c)")
    job.note(
        "Drove past. The lot is flat and drains to its own back yard. I see no reason not to approve.", stage.inspector
    )
    yield 1
    job.write_in("Our builder has an opening next week. Is there any news on the permit?")


def on_paper(stage: Stage) -> Story:
    """A determination comes first. The request for information has not been mailed, so the clock runs on."""
    yield 19
    owner = Owner("Walter Schroeder", "3344 Mill Creek Road", 23, online=False)
    job = small_job(stage, owner, "machine shed", 2700, "Build a machine shed on the slope above Mill Creek.")
    case = filing.open_case(Answers().changed(job.answers), **job.as_clerk)
    reason = "The work is under 3,000 square feet, but it is on a steep slope that drains straight to Mill Creek."
    determinations.determine(case, need=Need.EROSION_CONTROL, applies=True, reason=reason, **job.as_reviewer)
    yield 7
    job.file_on_paper(received_ago=9, case=case)
    reason = "The date beside the signature was keyed in, not the one on our stamp."
    filings.correct_filing(
        job.application,
        received_on=stage.ago(8),
        signed_on=stage.ago(9),
        signer=owner.name,
        reason=reason,
        **job.as_clerk,
    )
    job.take_in()
    yield 1
    phoned = "Mr. Schroeder phoned. He has no email yet, but would like a code to follow the case online."
    notes.send_message(case, text=phoned, received_on=stage.day, **job.as_clerk)
    stage.leave_in_tray(invitations.print_claim_code(case, **job.as_clerk))
    job.comment("Add Mill Creek to the sketch, with its distance from the digging.", "195-9E(1)(b)", on="sketch")
    job.comment("Show how water from the field uphill will be led around the bare soil.", "195-9C(2)")
    stage.leave_in_tray(job.ask())


def approved_by_silence(stage: Stage) -> Story:
    yield 14
    owner = Owner("Luis Ortega", "802 Orchard Drive", 24)
    job = small_job(stage, owner, "greenhouse", 5200, "Build a greenhouse on a slab, with a gravel work yard.")
    job.file()
    yield 13
    job.pay()


def lapse_corrected(stage: Stage) -> Story:
    yield 26
    owner = Owner("Edith Sorensen", "66 Old Schoolhouse Road", 25, online=False)
    job = small_job(stage, owner, "boat shed", 3900, "Build a boat shed and regrade the yard around it.")
    job.file_on_paper(received_ago=27)
    job.take_in(stage.second_reviewer)
    yield 20
    job.comment("Inlet protection", on="sketch")
    stage.leave_in_tray(letter := job.ask())
    yield 16  # The sweep finds that time has run out.
    yield 15
    letter.refresh_from_db()
    late_records.record_timely_notice(
        job.application,
        notice=letter,
        sent_on=stage.ago(19),
        reason="The letter was mailed in time, but nobody recorded it as sent.",
        documents=[job.upload("other", "Proof of mailing")],
        **job.as_clerk,
    )


def withdrawn_and_refunded(stage: Stage) -> Story:
    yield 58
    owner = Owner("Grace Yang", "214 Bluestem Trail", 26, online=False)
    job = small_job(stage, owner, "studio", 3400, "Build a pottery studio at the back of the lot.")
    job.signs_in_person = True
    job.file()
    yield 57
    job.pay()
    yield 55
    withdrawal.withdraw(
        job.application, reason="The bids came in too high. We may try again next year.", **job.as_filer
    )
    yield 53
    fee = job.application.fee_entries.get()
    account.reverse(fee, reason="withdrawn before review began", **job.as_clerk)
    account.refund(job.case, cents=fee.cents, payee=owner.name, reason="Application withdrawn", **job.as_clerk)


def disapproved_then_varied(stage: Stage) -> Story:
    yield 37
    owner = Owner("Derek Malone", "15 Cattail Point", 27)
    job = small_job(stage, owner, "storage barn", 9500, "Fill the low corner and build a barn.", fill_cu_yd=650)
    job.file()
    yield 36
    job.take_in(stage.second_reviewer)
    yield 30
    job.comment("The fill would block the swale and back water onto the lot next door.", "195-9C(17)", on="sketch")
    job.comment("The plan has nothing to keep the steep face of the fill from washing out.", "195-9C(5)")
    letter = decisions.disapprove(job.application, **job.as_reviewer)
    yield 24
    grounds = "The low corner is the only ground outside the setbacks. I can pipe the swale under the fill."
    appellant = appeals.Appellant.of_party(job.case.parties.get(role="owner"))
    appeal = appeals.file_on_case(
        job.case, appeals.Filing(grounds, letter, seeks_variance=True), appellant, **job.as_filer
    )
    ruling = Ruling(
        "variance",
        "The swale may be filled if its water is carried under the fill.",
        conditions=["Lay an 18-inch culvert in the swale before filling.", "Cover the face of the fill with mat."],
        findings={
            "public_interest": "With the culvert, no water backs onto the lot next door.",
            "special_conditions": "The swale crosses the only ground that lies outside the setbacks.",
            "hardship": "Without the fill, no part of the lot can take a building.",
        },
        sets_aside=True,
    )
    yield from go_before_the_board(job, appeal, ruling, heard_ago=3)


def expired_with_a_hold(stage: Stage) -> Story:
    yield 170
    owner = Owner("Frank Dombrowski", "977 Ridge Road", 28)
    finish_on = stage.ago(13) - PERMIT_OUTLASTS_WORK
    job = small_job(
        stage,
        owner,
        "shop",
        12000,
        "Build a repair shop and a gravel turnaround.",
        start_on=stage.day + timedelta(days=21),
        finish_on=finish_on,
    )
    job.file()
    yield 169
    job.take_in()
    yield 164
    job.approve_permit("Winter cover")
    yield 12
    job.note("The shop is up, but the bank behind it is bare and has washed into the road ditch.", stage.inspector)
    reason = "Clean the sediment out of the road ditch and stabilize the bank behind the shop."
    holds.place(job.case, blocks=Hold.Blocks.TERMINATION, reason=reason, **job.as_reviewer)


STORIES = [
    in_force,
    waiting_on_the_applicant,
    unfinished_draft,
    filed_today,
    one_day_left,
    on_paper,
    approved_by_silence,
    lapse_corrected,
    withdrawn_and_refunded,
    disapproved_then_varied,
    expired_with_a_hold,
]
