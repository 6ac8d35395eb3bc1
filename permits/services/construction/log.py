"""Entries in the inspection log, and the Village's own inspections (195-8A(5), (7))."""

import hashlib
import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from accounts.models import User
from accounts.refusals import Refused, require_text
from cases import outbox, photos
from cases.access import FIELD, working_on
from cases.clock import day_of
from cases.formatting import count, date_and_time, listed, long_date
from cases.law import law
from cases.letters.issuing import issue
from cases.models import Case, Document, Letter, Party
from cases.timeline import record
from ordinance.inspections import Owed
from ordinance.working_days import ONE_DAY
from permits.construction.record import Site, site_of, span_of
from permits.construction.schedule import Miss, miss_of, repair_due
from permits.construction.shortfalls import owed_key
from permits.letters.construction import about, inspection_report, repair_items, say
from permits.models.construction import Condition, Inspection, LogPlace, Repair, Strike
from permits.services.construction.guards import HOLDER_OR_FIELD, on_site, people_of, true_moment

MOST_PHOTOS = 12
_AS_TYPED = ("inspected_at", "finished_at", "inspector", "qualification", "credential", "weather", "phase", "notes")


@dataclass(frozen=True)
class Entry:
    """What an inspector writes down."""

    inspected_at: datetime
    inspector: str
    phase: str
    findings: Mapping[str, tuple[str, str]]  # A condition and a note, by practice. One left out is not in use.
    reason: str = Inspection.Reason.WEEKLY
    finished_at: datetime | None = None
    qualification: str = ""
    credential: str = ""
    weather: str = ""
    notes: str = ""
    photos: Sequence[Document] = ()

    @property
    def fingerprint(self) -> str:
        typed = replace(self, findings=dict(sorted(self.findings.items())), photos=())
        return hashlib.sha256(repr((typed, sorted(photo.sha256 for photo in self.photos))).encode()).hexdigest()


def log_inspection(case: Case, entry: Entry, *, by_village: bool = False, actor: User, now: datetime) -> Inspection:
    """The same entry sent twice is logged once. A Village inspection sends the holder its report."""
    needs = FIELD if by_village else HOLDER_OR_FIELD
    needs.require(actor, case)
    check_photos(entry.photos, for_letter=by_village)
    with on_site(case, actor=actor, now=now, needs=needs) as case:
        same = case.site_inspections.filter(fingerprint=entry.fingerprint, by_village=by_village, strike=None)
        if logged := same.first():
            return logged
        check_entry(case, entry, now)
        if not by_village and site_of(case, now).owes_log:
            _check_inspector(case, entry)
        inspection = Inspection(
            case=case,
            by_village=by_village,
            reason=Inspection.Reason(entry.reason),
            findings=_findings(entry),
            fingerprint=entry.fingerprint,
            recorded_by=actor,
            recorded_at=now,
            **{name: getattr(entry, name) for name in _AS_TYPED},
        )
        # The holder cannot know what the Village found until it says so.
        due_at = repair_due(now if by_village else entry.inspected_at)
        repairs = [
            Repair(
                inspection=inspection,
                practice=each["title"],
                needed=each["note"],
                due_at=due_at,
                awaits_report=by_village,
            )
            for each in inspection.findings
            if each["condition"] == Condition.REPAIR
        ]
        result = f"{count(len(repairs), 'repair')} needed" if repairs else "no repairs needed"
        record(
            case, "site_inspection", f"{inspection.title} by {entry.inspector}: {result}", actor=actor, now=now,
            detail="\n".join(map(str, repairs)), documents=entry.photos, on=day_of(entry.inspected_at), shared=True,
        )  # fmt: skip
        if by_village:
            inspection.report = issue(case, inspection_report(inspection, repairs, entry.photos), actor=actor, now=now)
        inspection.save()
        inspection.photos.set(entry.photos)
        Repair.objects.bulk_create(repairs)
        if not by_village:
            outbox.take_back(due_key(case))
            if repairs:
                text = say("repairs_found", **about(case), due=date_and_time(due_at), repairs=repair_items(repairs))
                outbox.tell([u for u in people_of(case) if u != actor], text, case=case, now=now, for_staff=False)
        return inspection


def strike(inspection: Inspection, *, reason: str, actor: User, now: datetime) -> None:
    with working_on(inspection.case, actor=actor, needs=FIELD) as case:
        require_text(reason, "Say what is wrong with the entry.", field="reason")
        if Strike.objects.filter(inspection=inspection).exists():
            raise Refused("This entry has already been struck.")
        Strike.objects.create(inspection=inspection, reason=reason, struck_on=day_of(now))
        summary = f"{inspection.title} of {long_date(inspection.inspected_at)} struck from the log"
        record(case, "site_inspection_struck", summary, detail=reason, actor=actor, now=now, shared=True)
        if Letter.objects.sent().filter(pk=inspection.report_id or 0).exists():
            issue(case, say("report_withdrawn", on=inspection.inspected_at, reason=reason), actor=actor, now=now)


def say_where_log_is(
    case: Case, *, place: str, address: str = "", directions: str = "", actor: User, now: datetime
) -> LogPlace:
    """A move counts from its own day, so it never erases what was missed here."""
    with on_site(case, actor=actor, now=now, needs=HOLDER_OR_FIELD) as case:
        place = LogPlace.Place(place)
        if place == LogPlace.Place.ONLINE:
            require_text(address, "Give the log's web address.", field="address")
        site = site_of(case, now)
        passed = [day_of(each.due_at) + ONE_DAY for each in site.not_made]  # One may have been due this morning.
        kept = case.log_places.create(
            place=place,
            address=address if place == LogPlace.Place.ONLINE else "",
            directions="" if place == LogPlace.Place.PORTAL else directions,
            since=max([site.today, *passed, *([site.log_place.since] if site.log_place else [])]),
        )
        record(case, "log_place", f"Inspection log kept: {place.label.lower()}", actor=actor, now=now, shared=True)
        return kept


def excuse(case: Case, misses: Collection[Miss], *, reason: str, actor: User, now: datetime) -> None:
    """They stay in the log, marked as excused."""
    with on_site(case, actor=actor, now=now, needs=FIELD) as case:
        require_text(reason, "Give the reason.", field="reason")
        site = site_of(case, now)
        chosen = {miss_of(each): each for each in site.missed if miss_of(each) in misses}
        if not chosen or chosen.keys() != set(misses):
            raise Refused("Choose from the inspections that are missed and not excused yet.", field="misses")
        for (due_on, after_rain), owed in chosen.items():
            case.excuses.create(due_on=due_on, after_rain=after_rain, reason=reason, excused_on=site.today, actor=actor)
            outbox.take_back(missed_key(site, owed))
        summary = f"{count(len(chosen), 'missed inspection')} excused"
        detail = f"Due {listed(long_date(due_on) for due_on, _ in chosen)}.\n{reason}"
        record(case, "inspections_excused", summary, detail=detail, actor=actor, now=now, shared=True)


def require_log(case: Case, *, reason: str, actor: User, now: datetime) -> Letter:
    """For a site that turns out larger than its application said, or has a stormwater BMP with no stormwater plan."""
    with on_site(case, actor=actor, now=now, needs=FIELD) as case:
        require_text(reason, "Give the reason.", field="reason")
        site, today = site_of(case, now), day_of(now)
        running = [work for work in site.works if today < span_of(work).last]
        if site.owes_log or not running:
            raise Refused("This site already owes a log." if running else "No work is under way on this site.")
        for work in running:
            work.log_required, work.log_from = True, today
            work.save()
        record(case, "log_required", "Inspection log required", detail=reason, actor=actor, now=now, shared=True)
        rain, hours = law().figures["inspection_rain"], law().figures["rain_inspection"]
        text = say("log_required", reason=reason, rain=rain, hours=hours)
        return issue(case, text, about=running, actor=actor, now=now)


def due_key(case: Case) -> str:
    """Starts the key of each mail that says an inspection is due."""
    return f"inspection-due:{case.pk}:"


def missed_key(site: Site, owed: Owed) -> str:
    return f"{due_key(site.case)}missed:{owed_key(site, owed)}"


def check_photos(documents: Sequence[Document], *, for_letter: bool = False) -> None:
    """Call before taking the case's lock: unpacking photos is slow."""
    if len(documents) > MOST_PHOTOS:
        raise Refused(f"Attach up to {MOST_PHOTOS} photos. This has {len(documents)}.", field="photos")
    for document in documents:
        try:
            photos.reduced(document, photos.PRINTED if for_letter else photos.THUMBNAIL)
        except photos.NotAPhoto as refusal:
            raise Refused(refusal.message, field="photos") from refusal


def check_entry(case: Case, entry: Entry, now: datetime) -> None:
    require_text(entry.inspector, "Name the inspector.", field="inspector")
    require_text(entry.phase, "Say what stage the work has reached.", field="phase")
    true_moment(entry.inspected_at, now, field="day")
    issued_on = min(permit.issued_on for permit in case.permits.all() if permit.issued_on)
    if day_of(entry.inspected_at) < issued_on:
        raise Refused(f"The permit was not in force until {long_date(issued_on)}.", field="day")
    if entry.finished_at and true_moment(entry.finished_at, now, field="finished") < entry.inspected_at:
        raise Refused("The inspection cannot end before it began.", field="finished")


def require_independent(case: Case, inspector: str) -> None:
    section = law().cite("routine_inspection")
    for installer in case.parties.filter(role=Party.Role.CONTRACTOR, ended_on=None).select_related("user"):
        for name in map(_name_parts, [installer.name, installer.user.name if installer.user else ""]):
            if name and name == _name_parts(inspector):
                message = f"{installer.name} installs this site's practices, so someone else must inspect ({section})."
                raise Refused(message, field="inspector")


def _check_inspector(case: Case, entry: Entry) -> None:
    require_independent(case, entry.inspector)
    section = law().cite("routine_inspection")
    if entry.qualification not in law().lists["inspector_qualifications"]:
        raise Refused(f"A qualified professional must inspect this site ({section}).", field="qualification")


def _name_parts(name: str) -> set[str]:
    """Without order, capitals, initials or credentials: "GRADER, Gus A., P.E." is Gus Grader."""
    return {part for part in re.findall(r"\w{2,}", name.casefold()) if part not in ("pe", "cpesc", "mr", "ms", "mrs")}


def _findings(entry: Entry) -> list[dict[str, str]]:
    practices, found = law().lists["inspected_practices"], []
    if unknown := entry.findings.keys() - practices.keys():
        raise Refused(f"“{min(unknown)}” is not one of the practices on the form.")
    for key, practice in practices.items():
        condition, note = entry.findings.get(key, (Condition.UNUSED, ""))
        if condition in (Condition.REPAIR, Condition.FIXED):
            require_text(note, "Say what and where.", field=f"{key}_note")
        found.append({"key": key, "title": practice.title, "condition": Condition(condition).value, "note": note})
    if all(each["condition"] == Condition.UNUSED for each in found):
        require_text(entry.notes, "No practice is marked as in use. Say what you found.", field="notes")
    return found
