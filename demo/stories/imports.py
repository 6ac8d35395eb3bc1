"""The spreadsheets that the office kept before the portal."""

from collections.abc import Callable
from datetime import timedelta
from decimal import Decimal
from typing import Any

from django.core.files.base import ContentFile

from cases import files
from cases.services import parties
from cases.services.accounts import invitations, wrong_person
from demo.stage import Stage, Story
from demo.village import add_user
from office.imports import correcting, running, undoing
from office.models import ImportRun
from ordinance.law import SQ_FT_PER_ACRE
from permits.models import Permit

_PERMITS = """\
Permit no.,Project,Tax key,Owner,Mailing address,City,State,ZIP,Work,Acres,Stormwater plan,Issued,Expires,Closed
EC-101,Tamarack Hollow,EXLK 0610.001,Tamarack Hollow LLC,12 Example Ave,Example Lake,WI,53000,Roads and a pond for 14 lots,11.5,yes,{long_ago},{lately},{closed}
EC-117,Lakeside Boat Storage,EXLK 0622.004,Nils Halvorsen,8 Example Landing,Example Lake,WI,53000,Two storage buildings,2.4,no,{closed},{next_year},
"""  # noqa: E501
_ASSURANCES = """\
Permit no.,Type,Amount,Provided by,Reference,Received
EC-117,Cash,"$7,500.00",Nils Halvorsen,Check 5120,{closed}
"""
_BMPS = """\
Permit no.,Name,Type,Location,Responsible party,Mailing address,City,State,ZIP,Built,Last inspected
EC-101,Tamarack pond,Wet pond,Outlot 1,Tamarack Hollow Owners Association,PO Box 14,Example Lake,WI,53000,{closed},{lately}
"""  # noqa: E501


def moving_in(stage: Stage) -> Story:
    yield 120
    days = {"long_ago": -900, "closed": -300, "lately": -30, "next_year": 540}
    dates = {name: stage.day + timedelta(days=offset) for name, offset in days.items()}
    _import(stage, "permits", _PERMITS.format(**dates))
    _import(stage, "assurances", _ASSURANCES.format(**dates).replace("7,500", "75,000"))
    undoing.undo(ImportRun.objects.latest("pk"), reason="The deposit had a zero too many.", **stage.by(stage.clerk))
    _import(stage, "assurances", _ASSURANCES.format(**dates))
    _import(stage, "bmps", _BMPS.format(**dates))
    yield 118
    clerk, permit = stage.by(stage.clerk), Permit.objects.get(number="EC-117")
    facts: dict[str, Any] = {"disturbed_sq_ft": Decimal("2.6") * SQ_FT_PER_ACRE, "closed": False, "ended_on": None}
    correcting.correct_old_permit(permit.old, **facts, reason="The plan on file shows 2.6 acres.", **clerk)
    owner = permit.case.parties.get()
    namesake = add_user("Nell Halvorsen", "n.halvorsen@mail.example")
    parties.update(owner, details={"email": namesake.email}, **clerk)
    invitations.accept(invitations.invite(owner, **clerk), **stage.by(namesake))
    yield 117
    clerk = stage.by(stage.clerk)
    wrong_person.take_back(owner, reason="Mr. Halvorsen called. That is his cousin's address.", **clerk)
    parties.record_consent(owner, email="nils@boats.example", on=stage.day, **clerk)


def _import(stage: Stage, kind: str, text: str) -> None:
    content = text.encode()
    document = files.store(ContentFile(content), name=f"Old {kind}.csv", by=stage.clerk, now=stage.now)
    list(running.bring_in(running.preview(kind, content, today=stage.day), document, **stage.by(stage.clerk)))


STORIES: list[Callable[[Stage], Story]] = [moving_in]
