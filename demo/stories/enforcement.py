"""An unpermitted site, citations, emergency work, appeals and a revoked permit. The amounts are examples."""

from collections.abc import Generator
from datetime import datetime, time, timedelta
from typing import Any

from demo.cast import Owner
from demo.folder import Folder
from demo.people import user_for
from demo.stage import TODAY, Stage, Story
from demo.stories.construction import give_start_notice, photo
from demo.village import TOWN
from enforcement.letters.citations import Charge
from enforcement.models import Appeal, Violation
from enforcement.services import (
    appeals,
    citations,
    complaints,
    configuration,
    court,
    emergencies,
    hearings,
    notices,
    orders,
    sites,
    violations,
)
from enforcement.services.hearings import Ruling
from office.endings.violations import close
from permits.models import Assurance


def _evening(stage: Stage, *, days_from_today: int) -> datetime:
    day = stage.today + timedelta(days=days_from_today)
    wednesday = day + timedelta(days=(2 - day.weekday()) % 7)
    return datetime.combine(wednesday, time(18), stage.now.tzinfo)


def _set_up(stage: Stage) -> None:
    acting = stage.by(user_for("administrator"))
    configuration.set_offices(
        court_name="Example Municipal Court",
        court_address=f"12 Courthouse Square\n{TOWN}",
        attorney_name="Sample and Specimen Law Office",
        attorney_address=f"40 Brief Street\n{TOWN}",
        **acting,
    )
    deposits = {"no_permit": 50000, "no_start_notice": 20000, "conditions": 30000, "upkeep": 30000}
    configuration.set_deposits({**deposits, "notice_ignored": 50000}, effective_on=stage.day, **acting)
    configuration.authorize(stage.inspector, title="Code Inspector", granted_in="Example resolution 12", **acting)


def unpermitted_site(stage: Stage) -> Story:
    yield 60
    _set_up(stage)
    yield 14
    complaint = complaints.take(
        subject="no_permit",
        place="55 Quarry Road",
        description="Dump trucks have been coming since the weekend, and the ditch runs brown.",
        photos=[photo(stage, "From the road.jpg", None)],
        reporter="Nora Feldt",
        contact="262-555-0181",
        actor=None,
        now=stage.now,
    )
    yield 13
    site = sites.Site(
        "Filling on Quarry Road", "55 Quarry Road", ["EXLK 0882.004"], "Dale Rusk", f"55 Quarry Road\n{TOWN}"
    )
    case = complaints.open_case(complaint, site, **stage.by(stage.inspector))
    found = "About half an acre has been stripped and filled with no permit. Soil is washing into the road ditch."
    evidence = [photo(stage, "Fill above the ditch.jpg", stage.inspector)]
    facts = violations.Facts("no_permit", found, stage.day, list(case.parties.all()), evidence=evidence)
    violation = violations.open_violation(case, facts, complaint=complaint, **stage.by(stage.inspector))
    actions = [("Put up silt fence along the ditch.", stage.ago(9)), ("Apply for a stormwater permit.", stage.ago(3))]
    notice = notices.write_notice(violation, actions=actions, **stage.by(stage.inspector))
    yield 10
    notices.check_receipt(notice, how="phone", received=True, note="Mr. Rusk has it.", **stage.by(stage.clerk))
    yield 8
    seen_at, fence = stage.now, violation.actions.earliest("due_on")
    finding = "The silt fence is up, but filling goes on."
    violations.find_unfixed(violation, finding=finding, done=[fence.pk], **stage.by(stage.inspector))
    orders.stop_work(violation, reasons="Filling has gone on since our notice.", **stage.by(stage.inspector))
    yield 7
    again = complaints.take(subject="runoff", place="Quarry Road", **stage.by(stage.clerk))
    complaints.link(again, case, **stage.by(stage.clerk))
    complaints.add_to(again, violation, **stage.by(stage.clerk))
    allegations = "Spread fill over about half an acre with no stormwater permit."
    charge = Charge(case.parties.get(), allegations, seen_at, case.address, _evening(stage, days_from_today=20))
    citations.cite(violation, charge, **stage.by(stage.inspector))
    yield TODAY
    complaints.take(subject="mud", place="Ridge Road at Main Street", actor=None, now=stage.now)


def _permitted(
    stage: Stage, ago: int, title: str, owner: Owner, *, start_ago: int, secured: bool
) -> Generator[int, None, Folder]:
    yield ago
    answers = {"tax_keys": [f"EXLK 08{owner.line}.001"], "description": "Build a shop and its drive."}
    job = Folder(stage, title, owner, building="Shop", disturbed_sq_ft=14000, **answers)
    job.file()
    yield ago - 4
    job.take_in()
    job.pay()
    job.approve_permit(secured=secured)
    if secured:
        job.secure(Assurance.Form.CASH)
        job.issue()
    give_start_notice(job, start_ago)
    return job


def _fence_down(job: Folder, found: str) -> Violation:
    stage, people = job.stage, list(job.case.parties.filter(role="owner"))
    evidence = [photo(stage, "Fence down.jpg", stage.inspector)]
    facts = violations.Facts("upkeep", found, stage.day, people, job.permit, evidence=evidence)
    return violations.open_violation(job.case, facts, **stage.by(stage.inspector))


def emergency_under_appeal(stage: Stage) -> Story:
    owner = Owner("Vince Carmody", "18 Bluff Lane", 83)
    job = yield from _permitted(stage, 48, "Carmody boat shop", owner, start_ago=40, secured=True)
    yield 20
    violation = _fence_down(job, "The silt fence above the lake is flat, and the bank is washing out.")
    photos = [photo(stage, "After the work.jpg", stage.inspector, fallen=False)]
    why, what = "Heavy rain was due that night.", "Public Works rebuilt the fence and covered the bank with mat."
    work = emergencies.record_work(
        violation, ground="threat", finding=why, work=what, photos=photos, **stage.by(stage.inspector)
    )
    actions = [("Seed the bank and keep the fence up.", stage.ago(4))]
    notices.write_notice(violation, actions=actions, **stage.by(stage.inspector))
    yield 17
    cost = emergencies.recover(work, way="assurance", cents=94000, description="Crew, fence and mat.", **job.as_clerk)
    yield 12
    emergencies.draw(cost, **job.as_clerk)
    yield 6
    filing = appeals.Filing("My landscaper was on the way, and would have done it for half the cost.", work.letter)
    appellant = appeals.Appellant.of_party(job.case.parties.get(role="owner"))
    appeal = appeals.file_on_case(job.case, filing, appellant, **job.as_filer)
    yield 5
    hearings.set_hearing(appeal, at=_evening(stage, days_from_today=21), place="Village Hall", **job.as_clerk)
    photos = [photo(stage, "Seeded bank.jpg", owner.user, fallen=False)]
    violations.report_fix(violation, note="The bank is seeded and mulched.", photos=photos, **job.as_filer)


def _neighbor_appeals(job: Folder) -> Story:
    yield 50
    filing = appeals.Filing("The new drive will send its water onto my lot.", job.permit.versions.get().letter)
    neighbor = appeals.Appellant("aggrieved", "Owen Platt", f"910 Marsh Road\n{TOWN}")
    appeal = appeals.file_on_case(job.case, filing, neighbor, **job.as_clerk)
    ruling = Ruling("affirmed", "The plans drain the drive to the road ditch, away from the appellant's lot.")
    yield from go_before_the_board(job, appeal, ruling, heard_ago=33)


def go_before_the_board(job: Folder, appeal: Appeal, ruling: Ruling, *, heard_ago: int) -> Story:
    stage = job.stage
    hearings.send_record(appeal, **job.as_clerk)
    heard_on = stage.ago(heard_ago)
    at = datetime.combine(heard_on, time(18), stage.now.tzinfo)
    hearings.set_hearing(appeal, at=at, place="Village Hall", **job.as_clerk)
    yield heard_ago - 1
    first, second = (heard_on - timedelta(weeks=weeks) for weeks in (2, 1))
    hearings.record_publication(appeal, newspaper="Example Times", first_on=first, second_on=second, **job.as_clerk)
    hearings.decide(appeal, ruling, on=heard_on, **job.as_clerk)


def revoked_and_referred(stage: Stage) -> Story:
    owner = Owner("Gail Torrance", "902 Marsh Road", 84)
    job = yield from _permitted(stage, 55, "Torrance machine shop", owner, start_ago=32, secured=False)
    yield from _neighbor_appeals(job)
    yield 30
    violation = _fence_down(job, "The silt fence is down, and soil has spread over Marsh Road.")
    repair = {"place": "Marsh Road at the drive", "reasons": "Trucks have tracked soil 300 feet.", "work": "Sweep it."}
    order = orders.order_repair(violation, is_public=True, due_on=stage.day, **repair, **stage.by(stage.inspector))
    court_at = datetime.combine(stage.ago(12), time(18), stage.now.tzinfo)
    allegations = "Left the silt fence down, so that soil spread over Marsh Road."
    charge = Charge(violation.responsible.get(), allegations, stage.now, job.case.address, court_at)
    cited = citations.cite(violation, charge, **stage.by(stage.inspector))
    yield 28
    deposit = cited.deposit_cents
    citations.take_deposit(
        cited, cents=deposit, payer=owner.name, method="Check 2217", statement_signed=True, **job.as_clerk
    )
    orders.lift(order, reason="The road is clean.", **stage.by(stage.inspector))
    close(violation, finding="The fence is up again.", **stage.by(stage.inspector))
    yield 11
    plea = "She did not appear, and the court accepted the deposit."
    citations.record_outcome(
        cited, outcome="no_contest", judgment_cents=deposit, note=plea, on=court_at.date(), **job.as_clerk
    )
    violation = _fence_down(job, "The silt fence has been taken out, and soil is reaching the marsh.")
    reasons = "This is the second failure, and the holder has said that the fence will not go back."
    due_on = stage.today + timedelta(days=7)
    notice = notices.write_notice(violation, actions=[("Put the fence back.", due_on)], **job.as_reviewer)
    orders.revoke(violation, job.permit, reasons=reasons, due_on=due_on, **job.as_reviewer)
    yield 4
    notices.check_receipt(notice, how="return_receipt", received=True, **job.as_clerk)
    court.refer(violation, relief=["injunction", "nuisance"], reasons="Grading has not stopped.", **job.as_reviewer)


def _engineered(stage: Stage, ago: int, title: str, owner: Owner, work: str) -> Generator[int, None, Folder]:
    """On the engineer's list of clients."""
    yield ago
    answers: dict[str, Any] = {
        "tax_keys": [f"EXLK 08{owner.line}.001"],
        "description": work,
        "sequence": "Put up the silt fence, strip the topsoil, grade, then lay the stone.",
        "controls": "Silt fence along the low side, and a stone pad at the road.",
        "stabilization": "Seed and mulch within a week of final grading.",
    }
    job = Folder(stage, title, owner, disturbed_sq_ft=16000, **answers)
    job.file()
    yield ago - 3
    job.take_in()
    job.pay()
    job.approve_permit(secured=False)
    return job


def stopped_under_permit(stage: Stage) -> Story:
    owner = Owner("Lena Okafor", "31 Kettle Court", 85)
    job = yield from _engineered(stage, 14, "Okafor riding ring", owner, "Grade a riding ring and its drive.")
    give_start_notice(job, 6)
    yield 2
    violation = _fence_down(job, "Grading has begun with no silt fence, and soil is reaching the ditch.")
    actions = [("Put up the silt fence that the plans show.", stage.today + timedelta(days=5))]
    notices.write_notice(violation, actions=actions, **stage.by(stage.inspector))
    orders.stop_work(violation, reasons="Soil leaves the site with every rain.", **stage.by(stage.inspector))


def stayed_by_a_neighbor(stage: Stage) -> Story:
    owner = Owner("Martin Sayle", "77 Overlook Road", 86)
    job = yield from _engineered(stage, 13, "Sayle hillside drive", owner, "Cut a new drive into the hillside.")
    yield 4
    filing = appeals.Filing("The cut will undermine the bank below my house.", job.permit.versions.get().letter)
    neighbor = appeals.Appellant("aggrieved", "Ruth Lindqvist", f"81 Overlook Road\n{TOWN}")
    appeals.file_on_case(job.case, filing, neighbor, **job.as_clerk)


def reversed_on_appeal(stage: Stage) -> Story:
    owner = Owner("Neil Brandvold", "6 Shore Path", 87)
    job = yield from _engineered(stage, 36, "Brandvold sport court", owner, "Level a pad for a sport court.")
    yield 30
    filing = appeals.Filing("The pad fills the swale that drains my lot.", job.permit.versions.get().letter)
    neighbor = appeals.Appellant("aggrieved", "Dora Whitlock", f"8 Shore Path\n{TOWN}")
    appeal = appeals.file_on_case(job.case, filing, neighbor, **job.as_clerk)
    ruling = Ruling("reversed", "The plans do not show where the swale's water will go.")
    yield from go_before_the_board(job, appeal, ruling, heard_ago=12)


STORIES = [
    reversed_on_appeal,
    unpermitted_site,
    emergency_under_appeal,
    revoked_and_referred,
    stopped_under_permit,
    stayed_by_a_neighbor,
]
