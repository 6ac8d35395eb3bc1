"""Marks on an application's checklist, one item at a time so that reviewers never overwrite each other."""

from collections.abc import Mapping
from datetime import datetime
from typing import Any

from accounts.models import User
from accounts.refusals import Refused
from cases.access import APPLICANT_OR_DESK, REVIEWER
from reviews.assessment import assess
from reviews.models import Application, ChecklistMark, Comment
from reviews.services import comments
from reviews.services.guards import acting_on, require_open, require_open_or_own_draft, require_version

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
        if section not in {item.section for item in assess(application).checklist_items}:
            raise Refused(f"{section} is not on this application's checklist.")
        if mark not in ("", *ChecklistMark.Mark.values):
            raise Refused("Mark it met, not met or not applicable.")
        row, _ = application.marks.get_or_create(section=section)
        if row.mark not in (seen, mark) and row.marked_by != actor:
            raise Refused(f"{row.marked_by} has just marked {section} “{row.get_mark_display() or 'open'}”.")
        row.mark, row.marked_by, row.marked_in = mark, actor, application.submission
        row.save()
        return row


def mark_and_draft(
    application: Application, section: str, *, actor: User, now: datetime, **marking: Any
) -> ChecklistMark:
    """An item that is not met gets a comment in its own words. Another mark removes that, unless it was edited."""
    with acting_on(application, actor=actor, now=now, needs=REVIEWER) as application:
        row = mark(application, section, actor=actor, now=now, **marking)
        if application.unsent_decision():
            return row
        asked = next(item.text for item in assess(application).checklist_items if item.section == section)
        text = f"Not met: {asked}"  # Some items are statements, which alone would tell the applicant the opposite.
        on_item = application.comments.filter(section=section, closed=False)
        if row.mark != ChecklistMark.Mark.NOT_MET:
            on_item.filter(text=text, number=None, revision=0, carried_from=None).delete()
        elif not on_item.exists():
            comments.add(application, text=text, section=section, actor=actor, now=now)
        return row


def mark_the_rest_met(application: Application, *, version: int | None, actor: User, now: datetime) -> int:
    """Those with no mark or met in an earlier version, unless a comment objects. Returns how many."""
    with acting_on(application, actor=actor, now=now, needs=REVIEWER) as application:
        require_open(application)
        require_version(application, version)
        met = {"mark": ChecklistMark.Mark.MET, "marked_by": actor, "marked_in": application.submission}
        settled = {
            row.section
            for row in application.marks.exclude(mark="")
            if row.mark != ChecklistMark.Mark.MET or row.marked_in_id == application.submission_id
        }
        objecting = application.comments.filter(closed=False).exclude(weight=Comment.Weight.RECOMMENDATION)
        settled.update(objecting.values_list("section", flat=True))
        rest = [item.section for item in assess(application).checklist_items if item.section not in settled]
        for section in rest:
            application.marks.update_or_create(section=section, defaults=met)
        return len(rest)


def note_sheets(application: Application, sheets: Mapping[str, str], *, actor: User, now: datetime) -> None:
    """The applicant says where in the plans each item is."""
    with acting_on(application, actor=actor, now=now, needs=APPLICANT_OR_DESK) as application:
        require_open_or_own_draft(application, actor)
        for section, sheet in sheets.items():
            if len(sheet) > LONGEST_SHEET_NOTE:
                raise Refused(f"Keep the sheet for {section} to {LONGEST_SHEET_NOTE} characters.")
            application.marks.update_or_create(section=section, defaults={"sheet": sheet})
