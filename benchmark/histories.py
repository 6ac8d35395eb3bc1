"""Finished cases, played through the services once each, of which the scratch office's past is made."""

from collections.abc import Callable, Generator
from datetime import datetime
from decimal import Decimal
from typing import Any

from cases.models import Case
from demo.cast import ENGINEER, Owner
from demo.folder import Folder
from demo.stage import Stage, Story
from enforcement.services import notices, violations
from office.endings import termination
from office.endings.violations import close
from office.letters import deliveries
from permits.models import Assurance
from permits.readiness import AGREEMENT, FINAL_INSPECTION, VERIFICATION, condition_entries
from permits.services.construction import log, start
from permits.services.permit import close_out
from reviews.disturbance import disturbed_sq_ft
from reviews.services import decisions, filing

Telling = Generator[int, None, Folder]


def _filed(stage: Stage, line: int, *, building: str = "garage", **answers: Any) -> Telling:
    yield 120
    firm = ("", "individual") if building else (f"Example Holdings {line} LLC", "llc")
    owner = Owner(f"Specimen Owner{line}", f"{line} Specimen Road", line, *firm)
    answers = {"disturbed_sq_ft": 4000, "description": "Build, and grade the yard.", **answers}
    job = Folder(stage, f"Specimen {line}", owner, building=building, tax_keys=[f"EXLK 09{line}.001"], **answers)
    job.file()
    yield 116
    job.take_in()
    return job


def _terminate(job: Folder, *evidence: str) -> None:
    stage = job.stage
    for condition in evidence:
        documents = [] if condition == AGREEMENT else [job.upload(condition, "Close-out document")]
        close_out.decide_condition(job.permit, condition, status="met", documents=documents, **job.as_reviewer)
    found: dict[str, Any] = {"status": "met", "note": "The site is stable.", "cover_percent": Decimal(90)}
    close_out.decide_condition(job.permit, FINAL_INSPECTION, **found, **stage.by(stage.inspector))
    for condition in set(condition_entries()) - set(job.permit.findings.values_list("condition", flat=True)):
        note = "The plan has no permanent practice."
        close_out.decide_condition(job.permit, condition, status="not_applicable", note=note, **job.as_reviewer)
    termination.terminate(job.permit, in_full_compliance=True, **job.as_clerk)


def _home(stage: Stage) -> Telling:
    job = yield from _filed(stage, 91)
    job.approve_permit()
    yield 40
    _terminate(job)
    return job


def _home_in_violation(stage: Stage) -> Telling:
    job = yield from _filed(stage, 92)
    job.approve_permit()
    yield 80
    owners = list(job.case.parties.filter(role="owner"))
    facts = violations.Facts("upkeep", "The silt fence is down.", stage.day, owners, job.permit)
    violation = violations.open_violation(job.case, facts, **stage.by(stage.inspector))
    notice = notices.write_notice(violation, actions=[("Mend the fence.", stage.ago(70))], **job.as_reviewer)
    yield 72
    notices.check_receipt(notice, how="return_receipt", received=True, **job.as_clerk)
    close(violation, finding="The fence is up again.", confirmed=True, **stage.by(stage.inspector))
    yield 40
    _terminate(job)
    return job


def _business(stage: Stage) -> Telling:
    """With an assurance, a log of inspections and a pond."""
    job = yield from _filed(stage, 93, building="", disturbed_sq_ft=80000, new_impervious_sq_ft=36000)
    job.approve_permit("Pond first", secured=True)
    yield 110
    job.pay()
    job.secure(Assurance.Form.BOND, "Specimen Surety Company")
    job.issue()
    area = disturbed_sq_ft(job.permit)
    start.give_start_notice(job.permit, start_on=stage.ago(100), disturbed_sq_ft=area, **job.as_filer)
    for ago in range(100, 60, -5):
        yield ago
        findings = {"silt_fence": ("good", ""), "tracking_pad": ("good", "")}
        entry = log.Entry(
            inspected_at=stage.now,
            inspector=ENGINEER.name,
            qualification="engineer",
            reason="weekly",
            phase="Grading",
            findings=findings,
        )
        log.log_inspection(job.case, entry, by_village=False, **job.as_filer)
    yield 58
    job.record_agreement()
    _terminate(job, "as_built", VERIFICATION, AGREEMENT)
    return job


def _withdrawn(stage: Stage) -> Telling:
    job = yield from _filed(stage, 94)
    filing.withdraw(job.application, reason="The bids came in too high.", **job.as_filer)
    return job


def _disapproved(stage: Stage) -> Telling:
    job = yield from _filed(stage, 95)
    job.comment("The fill would block the swale.", "195-9C(17)", on="sketch")
    decisions.disapprove(job.application, **job.as_reviewer)
    return job


# How many of every twenty finished cases went each way.
_SHARES = {_home: 11, _business: 2, _home_in_violation: 1, _withdrawn: 4, _disapproved: 2}


def play(present: datetime) -> list[Case]:
    """Returns each case as many times as its share."""
    stage, cases = Stage(present), list[Case]()
    for delivery in deliveries.tray(stage.clerk):
        stage.leave_in_tray(delivery.letter)

    def story(history: Callable[[Stage], Telling], share: int) -> Callable[[Stage], Story]:
        def told(stage: Stage) -> Story:
            job = yield from history(stage)
            cases.extend([job.case] * share)

        return told

    stage.play([story(history, share) for history, share in _SHARES.items()])
    return cases
