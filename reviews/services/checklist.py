"""Marks on an application's checklist, one item at a time so that reviewers never overwrite each other."""

from collections.abc import Mapping
from datetime import datetime

from accounts.models import User
from accounts.refusals import Refused
from cases.access import APPLICANT_OR_DESK, REVIEWER
from reviews.assessment import assess
from reviews.models import Application, ChecklistMark
from reviews.services.acting import acting_on, require_open, require_open_or_own_draft, require_version

LONGEST_SHEET_NOTE = 60


def mark(
    application: Application,
    section: str,
    *,
    mark: str,
    seen: str,
    version: int | None = None,
    actor: User,
    now: datetime,
) -> ChecklistMark:
    """`seen` is the mark that the reviewer's page showed."""
    with acting_on(application, actor=actor, now=now, needs=REVIEWER) as application:
        require_open(application)
        require_version(application, version)
        if section not in {item.section for group in assess(application).checklist for item in group.items}:
            raise Refused(f"{section} is not on this application's checklist.")
        if mark not in ("", *ChecklistMark.Mark.values):
            raise Refused("Mark it met, not met or not applicable.")
        row, _ = application.marks.get_or_create(section=section)
        if row.mark not in (seen, mark) and row.marked_by != actor:
            raise Refused(f"{row.marked_by} has just marked {section} “{row.get_mark_display() or 'open'}”.")
        row.mark, row.marked_by, row.marked_in = mark, actor, application.submission
        row.save()
        return row


def note_sheets(application: Application, sheets: Mapping[str, str], *, actor: User, now: datetime) -> None:
    """The applicant says where in the plans each item is."""
    with acting_on(application, actor=actor, now=now, needs=APPLICANT_OR_DESK) as application:
        require_open_or_own_draft(application, actor)
        for section, sheet in sheets.items():
            if len(sheet) > LONGEST_SHEET_NOTE:
                raise Refused(f"Keep the sheet for {section} to {LONGEST_SHEET_NOTE} characters.")
            application.marks.update_or_create(section=section, defaults={"sheet": sheet})
