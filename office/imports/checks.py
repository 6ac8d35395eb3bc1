"""What a row must satisfy as a whole, and whether the office already has it."""

import hashlib
import re
from datetime import date
from typing import Any

from pydantic_core import to_jsonable_python

from cases.formatting import listed, long_date
from cases.models import Parcel
from office.imports.permit_numbers import Permits
from office.imports.reading import Reading, Record, Remark
from office.imports.values import plain
from office.models import ImportedRow
from permits.models import AssuranceEntry

_OUR_OWN = re.compile(r"SW-\d{4}-\d{4,}-P\d+")
_PAST = ("issued_on", "ended_on", "received_on", "released_on", "since", "inspected_on")
_AREA_TOLERANCE_SQ_FT = 2178  # Acres are often rounded to a tenth.


def check_rows(reading: Reading, today: date) -> None:
    """Needs no office."""
    check = {"permits": _permit, "assurances": _assurance, "bmps": _practice}[reading.kind]
    for record in [each for each in reading.records if each.sound]:
        for key in _PAST:
            if (day := record.values.get(key)) and day > today:
                reading.refuse(record, key, f"{long_date(day)} is in the future.")
        check(reading, record, today)
    _refuse_repeats(reading)
    if reading.kind == "permits" and (unsized := [each for each in reading.records if each.sound and _unsized(each)]):
        more = f", nor in {len(unsized) - 1} more" if unsized[1:] else ""
        reading.note(unsized[0], "acres", f"No area is given here{more}. The MS4 report lists such sites apart.")
    _sort(reading)


def check_against_office(reading: Reading) -> None:
    earlier = dict(ImportedRow.objects.filter(kind=reading.kind).values_list("key", "values"))
    permits = (found := Permits()).cases
    for record in [each for each in reading.records if each.sound and each.key not in earlier]:
        _find_permit(reading, record, found)
    _refuse_repeats(reading)
    by_hand = AssuranceEntry.objects.filter(kind="received", reversal=None, assurance__imported=None)
    received = set(by_hand.values_list("assurance__case", "assurance__form", "cents", "happened_on"))
    apart = False
    for record in [each for each in reading.records if each.sound]:
        number = record["permit"]
        if record.key in earlier:
            record.known = True
            if earlier[record.key] != as_stored(record):
                reading.note(record, "", "Imported before with other details. What the office has is not changed.")
        elif reading.kind == "permits":
            record.known = number in permits
            if not record.known and _OUR_OWN.fullmatch(number):
                reading.refuse(record, "permit", "The portal gives out numbers of this shape. Put OLD- in front of it.")
        elif number in permits:
            same = (permits[number], *map(record.values.get, ("form", "cents", "received_on")))
            record.known = same in received
        elif number and site_key(record):
            apart = True
            reading.note(record, "permit", f"The office has no permit {number}, so this gets a case of its own.")
        elif number:
            reading.refuse(record, "permit", f"The office has no permit {number}. Import the permits first.")
    if apart:
        text = "Import the permits first, if you have them. A row cannot be joined to its permit afterward."
        reading.notes.insert(0, Remark(text))
    _sort(reading)


def as_stored(record: Record) -> dict[str, Any]:
    return dict(to_jsonable_python(record.values))


def site_key(record: Record) -> str:
    """Rows with no permit share a case when this is the same. Empty if the row does not say where it is."""
    keys = sorted(map(Parcel.normalize, record["tax_keys"] or []))
    place = keys or plain(record["address"] or "")
    return _digest(place, plain(record["project"] or "")) if place else ""


def _permit(reading: Reading, record: Record, today: date) -> None:
    status, expires_on, ended_on = record["status"], record["expires_on"], record["ended_on"]
    if not site_key(record):
        reading.refuse(record, "address", "Give the site's address or its tax key.")
    _not_before(reading, record, "issued_on", "issued", "expires_on", "ended_on")
    if _has_two_areas(record):
        reading.refuse(record, "sq_ft", "This does not agree with the acres. Correct one, or leave one empty.")
    if status in ("terminated", "void"):
        if status == "terminated" and not ended_on:
            reading.note(record, "ended_on", "No closing date. The MS4 report counts it as active until it expired.")
    elif ended_on and status:
        reading.refuse(record, "status", f"It says {status}, but the permit has a closing date. Correct one of them.")
    elif not ended_on and not expires_on:
        reading.refuse(record, "expires_on", "A permit that has not been closed needs its expiry date.")
    elif status == "expired" and expires_on >= today:
        reading.refuse(record, "status", f"It says expired, but the permit runs until {long_date(expires_on)}.")
    elif status == "active" and expires_on < today:
        reading.note(record, "status", f"It ran out on {long_date(expires_on)}, so it comes in as expired.")


def _assurance(reading: Reading, record: Record, today: date) -> None:
    _placed(reading, record)
    _not_before(reading, record, "received_on", "received", "expires_on", "released_on")
    if record["form"] != "cash" and not record["issuer"]:
        reading.refuse(record, "issuer", "Name the bank or surety.")
    if record["status"] == "released" and not record["released_on"]:
        reading.refuse(record, "released_on", "Give the date that it was released, or delete the row.")
    elif record["status"] == "held" and record["released_on"]:
        reading.refuse(record, "status", "It says held, but has a date of release. Correct one of them.")
    elif record["form"] != "cash" and not record["released_on"] and (record["expires_on"] or today) < today:
        reading.note(record, "expires_on", "It has expired. It comes in as held, and shows on the queue.")


def _practice(reading: Reading, record: Record, today: date) -> None:
    _placed(reading, record)
    if not record["street"] and record["status"] in (None, "in_service"):
        reading.note(record, "street", "No mailing address. Add one before you send a notice.")


def _identity(kind: str, record: Record) -> tuple[str, list[object], str]:
    """The column to point at, what makes it the same record, and what to do about two."""
    if kind == "permits":
        return "permit", [record["permit"]], "Each permit needs a number of its own."
    if kind == "assurances":  # Not the amount, which changes in the spreadsheet as part is released.
        which = plain(record["reference"] or "") or record["received_on"]
        identity = [record["permit"] or site_key(record), record["form"], which]
        return "reference", identity, "If there really are two, give each its own reference."
    if record["old_number"]:
        return "old_number", [record["old_number"]], "Each BMP needs a number of its own."
    return "name", [record["permit"] or site_key(record), plain(record["name"])], "Give each its own name."


def _refuse_repeats(reading: Reading) -> None:
    first_with: dict[str, int] = {}
    for record in [each for each in reading.records if each.sound]:
        key, identity, advice = _identity(reading.kind, record)
        record.key = _digest(*identity)
        if first_with.setdefault(record.key, record.row) != record.row:
            reading.refuse(record, key, f"Row {first_with[record.key]} has this too. {advice}")


def _find_permit(reading: Reading, record: Record, permits: Permits) -> None:
    """A row that names the office's permit in other words gets the office's number, or is asked about."""
    number, on_site = record["permit"], permits.at(record["tax_keys"] or [])
    if number in permits.cases:
        return
    same = permits.same_as(number) if number else []
    if reading.kind == "permits":
        if same and permits.issued_on[same[0]] == record["issued_on"]:
            record.values["permit"] = same[0]
            reading.note(record, "permit", f"{number} is taken to be the office's {same[0]}, issued the same day.")
        elif same:
            reading.note(record, "permit", f"The office has {same[0]}, with another date. This comes in beside it.")
    elif len(same) == 1:
        record.values["permit"] = same[0]
        reading.note(record, "permit", f"{number} is taken to be the office's permit {same[0]}.")
    elif number and (likely := same or permits.like(number) or on_site):
        advice = "Write the number as the office has it, or empty the cell if this belongs to no permit here."
        text = f"The office has no permit {number}. Is it {listed(likely[:5], 'or')}? {advice}"
        reading.refuse(record, "permit", text)
    elif on_site:
        text = f"This gets a case of its own. If it belongs to {listed(on_site[:5], 'or')}, give that number."
        reading.note(record, "tax_keys", text)


def _placed(reading: Reading, record: Record) -> None:
    if not record["permit"] and not site_key(record):
        reading.refuse(record, "permit", "Give the permit number, or the site's address or tax key.")


def _not_before(reading: Reading, record: Record, start: str, verb: str, *keys: str) -> None:
    for key in keys:
        if record[key] and record[key] < record[start]:
            text = f"{long_date(record[key])} is before it was {verb}, on {long_date(record[start])}."
            reading.refuse(record, key, text)


def _has_two_areas(record: Record) -> bool:
    areas = record["acres"], record["sq_ft"]
    return None not in areas and abs(areas[0] - areas[1]) > _AREA_TOLERANCE_SQ_FT


def _unsized(record: Record) -> bool:
    return record["acres"] is None and record["sq_ft"] is None


def _digest(*parts: object) -> str:
    return hashlib.sha256(repr([str(part) for part in parts]).encode()).hexdigest()


def _sort(reading: Reading) -> None:
    for remarks in (reading.problems, reading.notes):
        remarks.sort(key=lambda remark: remark.row or 0)
