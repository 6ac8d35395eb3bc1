"""Sites being worked: one with its log here, one that keeps it elsewhere, and one that began without notice."""

from collections.abc import Callable, Generator
from datetime import timedelta
from decimal import Decimal
from typing import Any

from django.core.files.base import ContentFile

from accounts.models import User
from cases import files
from cases.models import Document
from demo.cast import ENGINEER, Owner
from demo.drawings.snapshot import fence_photo
from demo.folder import Folder
from demo.stage import TODAY, Stage, Story
from permits.construction.record import site_of
from permits.construction.schedule import miss_of
from permits.models.construction import Inspection
from permits.services.construction import log, notices, rainfall, repairs, stabilization, start, work_corrections
from permits.services.correcting import Fixing
from reviews.disturbance import disturbed_sq_ft

_IN_USE = ("silt_fence", "tracking_pad", "off_site", "inlets", "basins", "stockpiles", "plan")


def _permitted(stage: Stage, ago: int, title: str, owner: Owner, **answers: Any) -> Generator[int, None, Folder]:
    yield ago
    job = Folder(stage, title, owner, tax_keys=[f"EXLK 06{owner.line}.020"], **answers)
    job.file()
    yield ago - 6
    job.take_in()
    job.approve_permit()
    return job


def give_start_notice(job: Folder, ago: int) -> None:
    area = disturbed_sq_ft(job.permit)
    start.give_start_notice(job.permit, start_on=job.stage.ago(ago), disturbed_sq_ft=area, **job.as_filer)


def photo(stage: Stage, name: str, by: User | None, *, fallen: bool = True) -> Document:
    return files.store(ContentFile(fence_photo(fallen=fallen)), name=name, by=by, now=stage.now)


def _inspect(
    job: Folder, phase: str, reason: str = "weekly", *, village: bool = False, days_late: int = 0, **faults: str
) -> Inspection:
    acting = job.stage.by(job.stage.inspector) if village else job.as_filer
    entry = log.Entry(
        inspected_at=acting["now"] - timedelta(days=days_late),
        inspector=acting["actor"].name if village else ENGINEER.name,
        qualification="" if village else "engineer",
        reason="other" if village else reason,
        phase=phase,
        findings={key: ("repair", faults[key]) if key in faults else ("good", "") for key in _IN_USE},
        photos=[photo(job.stage, "Fence down.jpg", acting["actor"])] if "silt_fence" in faults else [],
    )
    return log.log_inspection(job.case, entry, by_village=village, **acting)


def _rain(stage: Stage, inches: str) -> None:
    rainfall.record_for_village(
        ended_at=stage.now - timedelta(hours=3),
        inches=Decimal(inches),
        note="Gauge at the Village Hall",
        confirmed=True,
        **stage.by(stage.clerk),
    )


def log_kept_here(stage: Stage) -> Story:
    owner = Owner("Dana Whitcomb", "700 Foundry Road", 61, "Foundry Road Flex Space LLC", "llc")
    work = "Build two shop buildings, their parking and a wet pond."
    job = yield from _permitted(
        stage, 40, "Foundry Road shops", owner, description=work, disturbed_sq_ft=130000, new_impervious_sq_ft=52000
    )
    inspector = stage.by(stage.inspector)
    agreed = "The pond is dug first, and serves as the sediment basin."
    notices.record_meeting(job.permit, attendees="Iris Novak, Pat Sample, Gus Halvorsen", notes=agreed, **inspector)
    steps = ["Placing the pond's clay liner", "Backfilling the outlet pipe"]
    notices.add_notice_points(job.permit, steps=steps, working_days=2, **inspector)
    yield 20
    give_start_notice(job, 16)
    log.say_where_log_is(job.case, place="portal", **job.as_filer)
    yield 14
    _inspect(job, "Stripping topsoil")
    stabilization.start_duty(job.permit, "stockpile", where="Topsoil by the north line", **job.as_filer)
    stabilization.start_duty(job.permit, "channels", where="Swale along Foundry Road", **job.as_filer)
    yield 12
    _rain(stage, "1.2")
    found = _inspect(job, "Digging the pond", "rain", silt_fence="Twenty feet is down at the southeast corner.")
    mended = [photo(stage, "Fence.jpg", job.as_filer["actor"], fallen=False)]
    repairs.complete(found.repairs.get(), note="Trenched in and staked again.", photos=mended, **job.as_filer)
    yield 9
    _inspect(job, "Digging the pond", days_late=2)
    _rain(stage, "0.3")
    yield 7
    _rain(stage, "0.8")  # Nobody inspects for this one.
    yield 5
    _inspect(job, "Rough grading")
    yield 2
    _inspect(job, "Utilities")
    found = _inspect(job, "Utilities", village=True, tracking_pad="The stone is packed with mud. Top it up.")
    yield 1
    weather = "The lane is too soft for the stone truck. We need three dry days."
    repairs.ask_for_time(found.repairs.get(), weather=weather, **job.as_filer)
    tile = "A six-inch clay tile, running, in the sewer trench 40 feet from the road."
    notices.give_notice(job.permit, "drain_tile", what=tile, **job.as_filer)
    yield TODAY
    ended_at = stage.now - timedelta(hours=2)
    rainfall.record_for_site(job.case, ended_at=ended_at, inches=Decimal("0.65"), **job.as_filer)


def log_kept_on_site(stage: Stage) -> Story:
    owner = Owner("Martin Oakes", "55 Chapel Hill Road", 62, "Chapel Hill Youth Soccer Inc.", "corporation")
    work = "Grade and seed two soccer fields, with a rain garden."
    job = yield from _permitted(stage, 80, "Chapel Hill soccer fields", owner, description=work, disturbed_sq_ft=150000)
    reason = "The site is flat and far from water, and nothing is built on it."
    notices.waive_engineer(job.permit, reason=reason, **job.as_reviewer)
    give_start_notice(job, 70)
    yield 62
    log.say_where_log_is(job.case, place="site", directions="In the mailbox at the gate.", **job.as_filer)
    missed = [miss_of(each) for each in site_of(job.case, stage.now).missed]
    log.excuse(job.case, missed, reason="We have seen the paper log, and it is complete.", **stage.by(stage.inspector))
    yield 34
    late = notices.give_notice(job.permit, "finished", what="Rain garden", happens_on=stage.ago(38), **job.as_filer)
    notices.answer_notice(late, **stage.by(stage.inspector))
    yield 5
    _inspect(job, "Seeded and growing", village=True)
    stabilization.find_stabilized(job.permit, cover_percent=Decimal(85), **stage.by(stage.inspector))


def begun_without_notice(stage: Stage) -> Story:
    owner = Owner("Tess Albright", "31 Larkspur Court", 63)
    built = "Build a detached workshop and its drive."
    job = yield from _permitted(
        stage, 20, "Albright workshop", owner, building="workshop", description=built, disturbed_sq_ft=4200
    )
    yield 2
    work = start.record_start_without_notice(
        job.permit,
        start_on=stage.day,
        disturbed_sq_ft=disturbed_sq_ft(job.permit),
        note="The topsoil is stripped. The silt fence is up.",
        **stage.by(stage.inspector),
    )
    yield 1
    why = Fixing("The excavator's ticket shows an earlier day.", **stage.by(stage.inspector))
    work_corrections.start(work, {"start_on": stage.ago(4), "notified_on": None}, why)


STORIES: list[Callable[[Stage], Story]] = [log_kept_here, log_kept_on_site, begun_without_notice]
