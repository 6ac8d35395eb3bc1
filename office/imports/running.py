"""Previews a spreadsheet, and brings it in: every row, or none.

Rows go in a few at a time, under a lease. An import that fails takes them out again. One that is killed cannot, so its
lease runs out, and the sweep has it finished.
"""

import logging
from collections.abc import Generator, Mapping
from datetime import date, datetime, timedelta
from functools import partial
from typing import Any

from django.db import OperationalError
from django.db.models import QuerySet
from django.utils import timezone

from accounts.models import User
from accounts.refusals import Refused, TryLater
from cases import files
from cases.changes import one_change
from cases.clock import day_of
from cases.formatting import count
from cases.models import Case, Document, Office
from cases.timeline import record as record_event
from office.imports import undoing
from office.imports.checks import as_stored, check_against_office, check_rows, site_key
from office.imports.columns import NOUNS
from office.imports.reading import Reading, Record, read
from office.jobs.turns import in_turns
from office.models import ImportedRow, ImportRun
from permits.models import Permit
from permits.services.bmps.inventory import Maintainer
from permits.services.bmps.old_records import add_old_practice
from permits.services.permit.old_records import RECORD_KEEPER, add_old_assurance, add_old_permit, open_old_case
from reviews.services.expiry_watch import reminder_stage

log = logging.getLogger(__name__)

LEASE = timedelta(minutes=2)
WILL_BE_FINISHED = "If it had begun, Stormdesk adds the rest of its rows by itself within a few minutes."


class PartlyImported(Refused):
    """It failed, and not all of its rows could be taken out again."""


def preview(
    kind: str, content: bytes, *, sheet: str = "", chosen: Mapping[str, str] | None = None, today: date
) -> Reading:
    reading = read(kind, content, sheet=sheet, chosen=chosen)
    check_rows(reading, today)
    check_against_office(reading)
    return reading


def bring_in(reading: Reading, document: Document, *, actor: User, now: datetime) -> Generator[int, None, None]:
    """Yields how many rows are done. They go in a few at a time, and come out again unless all do."""
    RECORD_KEEPER.require(actor)
    check_against_office(reading)
    if reading.problems:
        raise Refused(str(reading.problems[0]))
    if not (records := reading.new):
        return
    source = {"kind": reading.kind, "document": document, "sheet": reading.sheet, "chosen": reading.chosen}
    run = ImportRun.objects.create(
        **source, actor=actor, ran_at=now, planned=len(records), leased_until=timezone.now() + LEASE
    )
    try:
        yield from _add_rows(run, records)
    except BaseException:
        _take_back(run)
        raise


def cut_short() -> QuerySet[ImportRun]:
    return ImportRun.objects.filter(leased_until__lt=timezone.now(), undone=None)


def finish(run: ImportRun) -> Generator[int, None, None]:
    """Adds the rows that an import which was cut short did not get to. If they are refused, the others come out."""
    try:
        content, today = files.read(run.document), day_of(run.ran_at)
        reading = preview(run.kind, content, sheet=run.sheet, chosen=run.chosen, today=today)
        if reading.problems:
            raise Refused(str(reading.problems[0]))
        yield from _add_rows(run, reading.new)
    except (TryLater, OperationalError):  # The next sweep asks again.
        raise
    except Exception:
        try:
            undoing.take_back(run, each_turn=partial(_renew, run))
        except Refused:  # It can go neither on nor back without losing someone's work. The Import page says so.
            _note(run, leased_until=None)
        raise


def _add_rows(run: ImportRun, records: list[Record]) -> Generator[int, None, None]:
    for done in in_turns(records, partial(_add_row, run)):
        _renew(run)
        yield done
    if added := run.rows.count():
        _note(run, leased_until=None, planned=added)
    else:  # Another import has just brought them all in.
        undoing.take_back(run)


def _renew(run: ImportRun) -> None:
    _note(run, leased_until=timezone.now() + LEASE)


def _note(run: ImportRun, **how_it_stands: object) -> None:
    ImportRun._base_manager.filter(pk=run.pk).update(**how_it_stands)  # Past the manager that keeps it permanent.


def _add_row(run: ImportRun, record: Record) -> None:
    with one_change():
        Office.objects.select_for_update().get()  # Two imports take turns, and the second finds the first one's rows.
        if ImportedRow.objects.filter(kind=run.kind, key=record.key).exists():
            record.known = True
            return
        add = {"permits": _permit, "assurances": _assurance, "bmps": _practice}[run.kind]
        try:
            what, made = add(record, run.actor, run.ran_at)
        except Refused as refusal:
            raise Refused(f"Row {record.row}: {refusal.message}") from refusal
        run.rows.create(row=record.row, kind=run.kind, key=record.key, values=as_stored(record), **made)
        old_number = record.values.get("old_number")
        detail = "\n".join(
            filter(None, [old_number and f"Its number was {old_number}.", record["notes"], *record.others])
        )
        summary = f"{what} imported from {run.document.name}, row {record.row}"
        record_event(made["case"], "imported", summary, detail=detail, actor=run.actor, now=run.ran_at)


def _take_back(run: ImportRun) -> None:
    try:
        undoing.take_back(run, each_turn=partial(_renew, run))
    except Exception as error:
        log.exception("The rows of an import that failed could not be taken out")
        raise PartlyImported(f"The import stopped part of the way. {WILL_BE_FINISHED}") from error


def outcome(reading: Reading) -> str:
    known = len(reading.records) - len(reading.new)
    had = f" The office already had {count(known, NOUNS[reading.kind])}." if known else ""
    return f"Imported {count(len(reading.new), NOUNS[reading.kind])}.{had}"


def _permit(record: Record, actor: User, now: datetime) -> tuple[str, dict[str, Any]]:
    case = _open_case(record, record["owner"], record["issued_on"], actor)
    permit = add_old_permit(
        case,
        number=record["permit"],
        status=record["status"],
        work=record["work"] or "As described in the permit on file.",
        disturbed_sq_ft=record["acres"] if record["sq_ft"] is None else record["sq_ft"],
        has_stormwater_plan=bool(record["stormwater_plan"]),
        issued_on=record["issued_on"],
        expires_on=record["expires_on"],
        ended_on=record["ended_on"],
        reminded=reminder_stage(record["expires_on"], day_of(now)),  # One that is already due counts as sent.
        actor=actor,
        now=now,
    )
    return f"Permit {permit.number}", {"case": case, "old_permit": permit.old}


def _assurance(record: Record, actor: User, now: datetime) -> tuple[str, dict[str, Any]]:
    permit, home = _home(record, record["provided_by"], record["received_on"], actor)
    instrument = {key: record[key] or "" for key in ("form", "provided_by", "issuer", "issuer_address", "reference")}
    assurance = add_old_assurance(
        home["case"],
        permit,
        {**instrument, "expires_on": record["expires_on"]},
        cents=record["cents"],
        received_on=record["received_on"],
        released_on=record["released_on"],
        actor=actor,
        now=now,
    )
    return str(assurance), {**home, "assurance": assurance}


def _practice(record: Record, actor: User, now: datetime) -> tuple[str, dict[str, Any]]:
    permit, home = _home(record, record["owner"], record["since"] or record["inspected_on"] or day_of(now), actor)
    case = home["case"]
    details = {
        "name": record["name"],
        "kind": record["kind"],
        "state": record["status"] or "in_service",
        "permit": permit,
        "location": record["location"] or record["address"] or case.place or "Not recorded",
        "tax_keys": record["tax_keys"] or [],
        "drainage_sq_ft": record["drainage"],
        "older_agreement": record["agreement"] or "",
        "inspect_every_months": record["months"],
        "next_inspection_on": record["next_on"],
    }
    owner, address = case.owner, _mailing_address(record)
    if owner and str(owner).casefold() == record["owner"].casefold() and address in ("", owner.address):
        maintainer = Maintainer.of(owner)
    else:
        maintainer = Maintainer(record["owner"], address, record["phone"] or "")
    practice = add_old_practice(
        case,
        {name: value for name, value in details.items() if value is not None},
        maintainer=maintainer,
        since=record["since"],
        inspected_on=record["inspected_on"],
        actor=actor,
        now=now,
    )
    return str(practice), home


def _home(record: Record, owner: str, on: date, actor: User) -> tuple[Permit | None, dict[str, Any]]:
    """The row's permit and its case, or else the one case that all imported rows for that site share."""
    if record["permit"] and (permit := Permit.objects.filter(number__iexact=record["permit"]).first()):
        return permit, {"case": permit.case}
    site = site_key(record)
    earlier = ImportedRow.objects.filter(site=site).first()
    return None, {"case": earlier.case if earlier else _open_case(record, owner, on, actor), "site": site}


def _open_case(record: Record, owner: str, on: date, actor: User) -> Case:
    title = record["project"] or record["address"] or record["tax_keys"][0]
    funded = bool(record.values.get("publicly_funded"))
    contact = {key: record.values.get(key) or "" for key in ("phone", "email")}
    return open_old_case(
        {"title": title[:120], "address": record["address"] or "", "publicly_funded": funded},
        tax_keys=record["tax_keys"] or [],
        owner={"name": owner, "address": _mailing_address(record), **contact},
        on=on,
        actor=actor,
    )


def _mailing_address(record: Record) -> str:
    street, city, state, zip_code = (record.values.get(key) for key in ("street", "city", "state", "zip"))
    if not street:  # A town alone would pass for an address, and letters would be mailed to it.
        return ""
    town = ", ".join(filter(None, [city, " ".join(filter(None, [state, zip_code]))]))
    return "\n".join(filter(None, [street, town]))
