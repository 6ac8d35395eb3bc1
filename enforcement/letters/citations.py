"""A citation, with all that 195-13B(7)(b) lists."""

from dataclasses import dataclass, replace
from datetime import date, datetime
from pathlib import Path

from cases.formatting import date_and_time, dollars, lines, long_date
from cases.letters.wording import Text, Wording, numbered
from cases.models import Office, Party
from enforcement.models import CitationAuthority, LegalOffices, Violation

say = Wording(Path(__file__).with_suffix(".toml"))
BIRTH_DATE = "Date of birth"  # The label of the one fact that a public copy leaves out.
TIME_TO_APPEAR = "Time to appear"


@dataclass(frozen=True)
class Charge:
    """What the officer fills in."""

    defendant: Party
    allegations: str
    offense_at: datetime
    place: str
    court_at: datetime
    must_appear: bool = False
    born_on: date | None = None


def citation(number: str, violation: Violation, charge: Charge, deposit_cents: int, by: CitationAuthority) -> Text:
    offices, deposit, defendant = LegalOffices.load(), dollars(deposit_cents), charge.defendant
    facts = [
        ["Alleged violator", ", ".join(dict.fromkeys(filter(None, [defendant.name, defendant.organization])))],
        ["Address", defendant.address],
        [BIRTH_DATE, long_date(charge.born_on) if charge.born_on else ""],
        ["Offense", violation.title],
        ["Section violated", violation.section],
        ["Time of offense", date_and_time(charge.offense_at)],
        ["Place of offense", charge.place],
        ["Permit", violation.permit.number if violation.permit else ""],
        ["Issuing officer", f"{by.officer.name}, {by.title}"],
    ]
    court = [
        ["Court", f"{offices.court_name}\n{offices.court_address}"],
        [TIME_TO_APPEAR, date_and_time(charge.court_at)],
        ["Appearance", "Mandatory" if charge.must_appear else "Not mandatory"],
        ["Cash deposit", deposit],
    ]
    office = Office.load()
    text = say(
        "citation",
        number=number,
        must_appear=charge.must_appear,
        court_at=date_and_time(charge.court_at),
        deposit=deposit,
        facts=[row for row in facts if row[1]],
        allegations=charge.allegations,
        court=court,
        options=numbered([block["text"] for block in say("citation_options", deposit=deposit).blocks]),
        office=", ".join([office.display_name, *lines(office.address)]),
    )
    return replace(text, blocks=[*text.blocks, {"type": "fields", "rows": [["Your signature and the date", 1]]}])
