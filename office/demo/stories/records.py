"""The spreadsheets that the office kept before the portal."""

from collections.abc import Callable
from datetime import timedelta

from django.core.files.base import ContentFile

from cases import files
from office.demo.stage import Stage, Story
from office.importing import running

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
    for kind, text in (("permits", _PERMITS), ("assurances", _ASSURANCES), ("bmps", _BMPS)):
        content = text.format(**dates).encode()
        document = files.store(ContentFile(content), name=f"Old {kind}.csv", by=stage.clerk, now=stage.now)
        list(running.bring_in(running.preview(kind, content, today=stage.day), document, **stage.by(stage.clerk)))


STORIES: list[Callable[[Stage], Story]] = [moving_in]
