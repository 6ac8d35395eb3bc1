"""Takes a whole import out again, while nothing has been built on it.

This is the one place that deletes history. What goes is only a copy of a spreadsheet, which is itself kept, and its
permit numbers must be free for the corrected file. The database refuses to delete a row that anything else points to.
"""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime

from django.db import transaction
from django.db.models import F, Model, ProtectedError, Sum

from accounts.models import User
from accounts.refusals import Refused, require_text
from cases.access import is_party
from cases.changes import note_change, one_change
from cases.formatting import count, listed
from cases.models import Case, CaseParcel, Event, Letter, Office, Parcel, Party
from cases.models.search_card import IndexCard
from cases.timeline import record
from office.imports.columns import NOUNS
from office.jobs.turns import in_turns
from office.jobs.work import Progress
from office.models import ImportedRow, ImportRun, UndoneImport
from permits.models import Assurance, AssuranceEntry, Permit
from permits.models.bmps import Practice, Responsibility
from permits.models.old_permit import OldPermit
from permits.services.bmps.old_records import OLD_INSPECTION
from permits.services.permit.old_records import RECORD_KEEPER

UNDONE = "import_undone"
# What an import writes on a timeline, in nobody's name, beside each row's own line.
_OLD_FACTS = ("permit_issued", "permit_terminated", "permit_void", "permit_revoked", "permit_expired")
_OLD_MONEY = ("assurance_received", "assurance_released")
_MOST_NAMED = 5


@dataclass(frozen=True)
class _Share:
    """What one import added to one case."""

    case: Case
    rows: list[ImportedRow]
    opened_it: bool
    events: list[int]
    since: Event | None  # The first thing that has happened there since.


def require_undoable(run: ImportRun) -> None:
    _shares(run)


def undo(run: ImportRun, *, reason: str, actor: User, now: datetime, progress: Progress | None = None) -> None:
    """A few cases at a time. Each is tried first and rolled back, so that a refusal comes before any is taken out."""
    RECORD_KEEPER.require(actor)
    require_text(reason, "Say why the import is undone.", field="reason")
    shares, progress = _shares(run), progress or Progress()

    def rehearse(share: _Share) -> None:
        if is_party(actor, share.case):
            raise Refused(f"You are on the applicant's side of {share.case}. Ask a colleague to undo this.")
        with transaction.atomic():
            _take_out_afresh(run, share.case)
            transaction.set_rollback(True)

    def take_out(share: _Share) -> None:
        with one_change():
            _take_out_afresh(run, share.case)
            if not share.opened_it:
                summary = f"Import undone: {count(len(share.rows), NOUNS[run.kind])} from {run.document.name} taken out"
                record(share.case, UNDONE, summary, detail=reason, actor=actor, now=now)

    for stage, step in (("Checking the cases", rehearse), ("Taking the records out", take_out)):
        for done in in_turns(shares, step):
            progress(stage, done, len(shares))
    rows = sum(len(share.rows) for share in shares)
    UndoneImport.objects.create(run=run, rows=rows, reason=reason, actor=actor, undone_at=now)


def take_back(run: ImportRun, *, each_turn: Callable[[], None] = lambda: None) -> None:
    """For an import that has just failed. No trace of it is left."""

    def take_out(share: _Share) -> None:
        with one_change():
            _take_out_afresh(run, share.case)
            if not share.opened_it:
                note_change(share.case.pk, run.ran_at)

    for _ in in_turns(_shares(run), take_out):
        each_turn()
    _delete(ImportRun, pk=run.pk)


def _take_out_afresh(run: ImportRun, case: Case) -> None:
    """Others have been saving since the whole import was checked."""
    Office.objects.select_for_update().get()  # As an import does.
    list(Case.objects.select_for_update().filter(pk=case.pk))
    for share in _shares(run, case=case):
        try:
            _take_out(share, run.kind)
        except ProtectedError:
            raise _built_on(case) from None


def _built_on(case: Case) -> Refused:
    return Refused(f"This import can no longer be undone: other records on {case} now rest on it.")


def _shares(run: ImportRun, **only: Case) -> list[_Share]:
    if UndoneImport.objects.filter(run=run).exists():
        raise Refused("This import has been undone.")
    cases = run.rows.filter(**only).values("case")
    rows, events = defaultdict(list), defaultdict(list)
    for row in ImportedRow.objects.filter(case__in=cases).select_related("case").order_by("pk"):
        rows[row.case].append(row)
    for event in Event.objects.filter(case__in=cases).exclude(kind=UNDONE).order_by("pk"):
        events[event.case_id].append(event)
    shares = [_share(run, case, its_rows, events[case.pk]) for case, its_rows in rows.items()]
    if used := [f"{share.case} (“{share.since.summary}”)" for share in shares if share.since]:
        named = [*used[:_MOST_NAMED], *([f"{len(used) - _MOST_NAMED:,} more"] if used[_MOST_NAMED:] else [])]
        advice = "Undo any later import first. Otherwise, correct each record on its own page."
        raise Refused(f"This import cannot be undone, as more has happened on {listed(named)}. {advice}")
    return shares


def _share(run: ImportRun, case: Case, rows: list[ImportedRow], events: list[Event]) -> _Share:
    """Each row ended with one line of the kind "imported", so a case's rows and those lines pair off in order."""
    lines = [event.pk for event in events if event.kind == "imported"]
    places = [place for place, row in enumerate(rows) if row.run_id == run.pk]
    after, last = lines[places[0] - 1] if places[0] else 0, lines[places[-1]]
    ours = [
        event.pk
        for event in events
        if after < event.pk <= last
        and event.recorded_at == run.ran_at
        and (event.pk in lines or (not event.actor_id and event.kind in (*_OLD_FACTS, *_OLD_MONEY, OLD_INSPECTION)))
    ]
    opened_it = places[0] == 0 and bool(rows[0].old_permit_id or rows[0].site)
    # Someone may have saved between two of its rows.
    later = (each for each in events if each.pk > last or (each.pk > ours[0] and each.recorded_at != run.ran_at))
    since = next(later, None)
    return _Share(case, [rows[place] for place in places], opened_it, ours, since)


def _take_out(share: _Share, kind: str) -> None:
    case, rows = share.case, share.rows
    _delete(ImportedRow, pk__in=[row.pk for row in rows])
    _delete(Event, pk__in=share.events)
    if kind == "assurances":
        _take_out_assurances(case, list(case.assurances.filter(pk__in=[row.assurance_id for row in rows])))
    elif kind == "bmps":
        practices = list(case.practices.order_by("-pk")[: len(rows)])
        if [each.name for each in reversed(practices)] != [row.values["name"] for row in rows]:
            raise _built_on(case)
        _require_no_letters(case, practices)
        _delete(Responsibility, practice__in=practices)
        _delete(Practice, pk__in=[each.pk for each in practices])
    if share.opened_it:
        _take_out_case(case)
    else:
        IndexCard.rewrite(case.pk, case.pk)


def _take_out_assurances(case: Case, assurances: list[Assurance]) -> None:
    _require_no_letters(case, assurances)
    entries = AssuranceEntry.objects.filter(assurance__in=assurances)
    for permit, raised in (
        entries.exclude(permit=None).order_by().values_list("permit").annotate(Sum("required_change"))
    ):
        Permit.objects.filter(pk=permit).update(assurance_cents=F("assurance_cents") - raised)
    _delete(AssuranceEntry, assurance__in=assurances)
    _delete(Assurance, pk__in=[each.pk for each in assurances])


def _take_out_case(case: Case) -> None:
    parcels = list(case.parcels.values_list("parcel", flat=True))
    _delete(Event, case=case, kind=UNDONE)
    _delete(OldPermit, permit__case=case)
    for model in (Permit, Party, CaseParcel):
        _delete(model, case=case)
    _delete(Case, pk=case.pk)
    # Or a misread tax key would lend its spelling to the corrected one.
    _delete(Parcel, pk__in=parcels, cases=None, pieces=None, split_from=None)


def _require_no_letters(case: Case, subjects: list[Assurance] | list[Practice]) -> None:
    if any(Letter.objects.about(each).exists() for each in subjects):
        raise _built_on(case)


def _delete(model: type[Model], **which: object) -> None:
    model._base_manager.filter(**which).delete()  # Past the managers that keep history from being deleted.
