"""Finished sites, at three points on the way to the termination letter."""

from collections.abc import Generator
from decimal import Decimal

from demo.cast import Owner
from demo.folder import Folder
from demo.stage import Stage, Story
from office.endings import termination
from permits.models import Assurance, ReleaseFinding
from permits.readiness import FINAL_INSPECTION
from permits.services.permit import close_out

Status = ReleaseFinding.Status

# The drawing and the file name of each release condition's evidence.
_EVIDENCE = {
    "as_built": ("as_built", "As-built survey"),
    "verification": ("verification", "Verification of construction"),
}


def _permitted(
    stage: Stage, ago: int, title: str, owner: Owner, work: str, form: Assurance.Form, issuer: str = ""
) -> Generator[int, None, Folder]:
    yield ago
    job = Folder(
        stage,
        title,
        owner,
        tax_keys=[f"EXLK 04{owner.line}.010"],
        description=work,
        disturbed_sq_ft=1500 * owner.line,
        new_impervious_sq_ft=700 * owner.line,
        finish_on=stage.ago(25),
    )
    job.file()
    yield ago - 1
    job.take_in()
    yield ago - 12
    job.log("3", "Review of the plans and calculations")
    job.approve_permit("Pond first", secured=True)
    yield ago - 17
    job.pay()
    job.secure(form, issuer)
    job.issue()
    return job


def _send_in(job: Folder, *conditions: str) -> None:
    for condition in conditions:
        if condition == "agreement":
            job.record_agreement()
        else:
            documents = [job.upload(*_EVIDENCE[condition])]
            close_out.submit_evidence(job.permit, condition, documents=documents, **job.as_filer)


def _accept(job: Folder, *conditions: str) -> None:
    for condition in conditions:
        close_out.decide_condition(job.permit, condition, status=Status.MET, **job.as_reviewer)


def _inspect(job: Folder, status: ReleaseFinding.Status, note: str) -> None:
    stage = job.stage
    cover = Decimal(90 if status == Status.MET else 75)
    close_out.decide_condition(
        job.permit, FINAL_INSPECTION, status=status, note=note, cover_percent=cover, **stage.by(stage.inspector)
    )


def terminated(stage: Stage) -> Story:
    owner = Owner("Irene Walsh", "600 Main Street", 51, "Example Lake Feed and Seed Inc.", "corporation")
    work = "Build a warehouse, a loading dock and a wet detention pond."
    job = yield from _permitted(stage, 235, "Feed and Seed warehouse", owner, work, Assurance.Form.CASH)
    yield 23
    _send_in(job, *_EVIDENCE, "agreement")
    yield 18
    _accept(job, *_EVIDENCE, "agreement")
    yield 10
    _inspect(job, Status.MET, "The grass is established, the outlet is clear and the silt fence is gone.")
    yield 1
    stage.leave_in_tray(termination.terminate(job.permit, in_full_compliance=True, **job.as_clerk))


def ready_to_terminate(stage: Stage) -> Story:
    owner = Owner("Owen Pritchard", "3020 Ridge Road", 52, "Ridge Road Sample Veterinary LLC", "llc")
    work = "Build an animal hospital with parking and a wet detention pond."
    form, bank = Assurance.Form.LETTER_OF_CREDIT, "Example Savings Bank"
    job = yield from _permitted(stage, 220, "Ridge Road Animal Hospital", owner, work, form, bank)
    yield 24
    _send_in(job, *_EVIDENCE, "agreement")
    yield 19
    _accept(job, *_EVIDENCE, "agreement")
    _inspect(job, Status.NOT_MET, "The pond's north bank has washed out. Repair it and cover it with erosion mat.")
    yield 2
    _inspect(job, Status.MET, "The north bank is repaired and the whole site is stable.")


def midway(stage: Stage) -> Story:
    owner = Owner("Celia Marsh", "145 Schoolhouse Road", 53, "Little Acorns Example Preschool Inc.", "corporation")
    work = "Build a preschool with a drop-off lane, a playground and a wet detention pond."
    form, surety = Assurance.Form.BOND, "Specimen Surety Company"
    job = yield from _permitted(stage, 205, "Little Acorns Preschool", owner, work, form, surety)
    yield 12
    _send_in(job, "as_built")
    yield 9
    _accept(job, "as_built")
    yield 3
    _send_in(job, "verification")
    note = "The site is ready. Any morning before the children arrive is best."
    close_out.submit_evidence(job.permit, FINAL_INSPECTION, note=note, **job.as_filer)


STORIES = [terminated, ready_to_terminate, midway]
