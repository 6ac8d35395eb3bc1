"""The changes that would go in with the next answer, whoever typed them."""

import hashlib
from dataclasses import dataclass
from datetime import datetime

from accounts.models import User
from cases.access import APPLICANT_OR_DESK
from ordinance.submittals import Submittal
from reviews.assessment import Assessment, assess
from reviews.models import Application, WorkingCopy
from reviews.services import drafts
from reviews.services.guards import acting_on, require_open
from reviews.steps import Step
from reviews.versions import ChangedAnswer


@dataclass(frozen=True)
class Change:
    step: str
    title: str
    rows: list[ChangedAnswer]
    unfinished: bool


def changes_in(copy: WorkingCopy) -> list[Change]:
    if not (copy.changes or copy.typed):
        return []
    application, found = copy.application, []
    before, after = (
        assess(application, drafts.answers_before(application)),
        assess(application, drafts.working_answers(copy)),
    )
    for step in application.legal_kind.steps:
        touched = step.key in copy.typed or copy.changes.keys() & step.answer_names
        if touched and (step.applies(before) or step.applies(after)):
            old, new = (dict(step.rows(each)) for each in (before, after))
            rows = [ChangedAnswer(label, old.get(label, ""), new.get(label, "")) for label in {**old, **new}]
            # A new revision often has the old one's name.
            swapped = {each.entry.title for each in after.submittals if _files(before, each) != _files(after, each)}
            rows = [row for row in rows if row.old != row.new or (step.key == "documents" and row.label in swapped)]
            if rows or step.key in copy.typed:
                found.append(Change(step.key, step.title, rows, step.key in copy.typed))
    return found


def _files(found: Assessment, submittal: Submittal) -> list[int]:
    return found.to_file.documents.get(submittal.kind, [])


def fingerprint(changes: list[Change]) -> str:
    """The files are left out, since the page that sends the answer changes them itself."""
    return hashlib.sha256(repr([each for each in changes if each.step != "documents"]).encode()).hexdigest()


def drop(application: Application, step: Step, *, actor: User, now: datetime) -> None:
    """Puts one step back as it was filed."""
    with acting_on(application, actor=actor, now=now, needs=APPLICANT_OR_DESK) as application:
        require_open(application)
        copy = drafts.working_copy(application, actor)
        copy.changes = {name: value for name, value in copy.changes.items() if name not in step.answer_names}
        copy.typed.pop(step.key, None)
        copy.save()
