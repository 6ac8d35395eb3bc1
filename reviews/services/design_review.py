"""What a reviewer does about a design summary."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from datetime import datetime
from decimal import Decimal
from typing import Any

from django.db.models import F, QuerySet

from accounts.models import User
from accounts.refusals import Refused, require_text
from cases.access import REVIEWER
from cases.clock import day_of
from cases.law import law
from cases.timeline import record as add_event
from ordinance.design.findings import Check
from ordinance.design.stricter import STANDARDS
from reviews.design import record
from reviews.models import Application, Comment
from reviews.services import comments
from reviews.services.guards import acting_on, require_undecided


@contextmanager
def _on_miss(
    application: Application, key: str, seen: int | None, actor: User, now: datetime
) -> Iterator[tuple[Application, record.Line]]:
    """`seen` is the summary that the reviewer's page showed, so that nobody rules on figures they have not seen."""
    with acting_on(application, actor=actor, now=now, needs=REVIEWER) as application:
        require_undecided(application)
        design = record.filed(application)
        if design and seen not in (None, design.pk):
            raise Refused("The design summary changed after you opened this page. Look at it again first.")
        lines = record.marked(design) if design else []
        if not (line := next((each for each in lines if each.check.key == key and each.check.misses), None)):
            raise Refused("The design summary does not miss that standard.")
        yield application, line


def _of(check: Check) -> dict[str, Any]:
    return {"key": check.key, "required": check.required, "given": check.given}


def _comments_on(application: Application, key: str) -> QuerySet[Comment]:
    """About this standard, with these figures or earlier ones."""
    return application.comments.filter(pk__in=application.design_marks.filter(key=key).values("comment"))


def comment_on(application: Application, key: str, *, seen: int | None = None, actor: User, now: datetime) -> Comment:
    """Drafts a comment about the miss, once."""
    with _on_miss(application, key, seen, actor, now) as (application, line):
        if line.comment:
            return line.comment
        check = line.check
        required, given = (words[:1].lower() + words[1:] for words in (check.required, check.given))
        text = " ".join(filter(None, [f"{check.name}. Required: {required}. Given: {given}.", check.note]))
        ask = "Revise the design, or explain why this is the most that is practicable"
        text = f"{text} {ask if check.allows_practicable else 'Revise the design'}."
        comment = comments.add(application, text=text, section=check.section, actor=actor, now=now)
        application.design_marks.create(**_of(check), comment=comment, marked_by=actor)
        return comment


def accept(
    application: Application, key: str, *, reason: str, seen: int | None = None, actor: User, now: datetime
) -> None:
    """As the maximum extent practicable. The applicant learns of it from the decision."""
    with _on_miss(application, key, seen, actor, now) as (application, line):
        check = line.check
        if not check.allows_practicable:
            raise Refused(f"{check.section} makes no allowance for what is practicable.")
        require_text(reason, "Say why no more is practicable.", field="reason")
        application.design_marks.update_or_create(
            **_of(check), comment=None, defaults={"accepted_because": reason, "marked_by": actor}
        )
        _comments_on(application, key).update(closed=True, follow_up="", revision=F("revision") + 1)
        summary = f"Accepted as the maximum extent practicable: {check.name}"
        add_event(application.case, "practicable", summary, detail=reason, actor=actor, now=now)


def take_back(application: Application, key: str, *, seen: int | None = None, actor: User, now: datetime) -> None:
    with _on_miss(application, key, seen, actor, now) as (application, line):
        if application.design_marks.filter(**_of(line.check), comment=None).delete()[0]:
            if line.comment:
                Comment.objects.filter(pk=line.comment.pk).update(closed=False, revision=F("revision") + 1)
            summary = f"No longer accepted as practicable: {line.check.name}"
            add_event(application.case, "practicable", summary, actor=actor, now=now)


def set_stricter(
    application: Application, values: Mapping[str, Decimal], *, reason: str, actor: User, now: datetime
) -> None:
    """For the whole site. Summaries still under review are checked again, and decided ones stay as they were."""
    with acting_on(application, actor=actor, now=now, needs=REVIEWER) as application:
        require_undecided(application)
        case = application.case
        for key, value in values.items():
            if STANDARDS[key].unit(law()) == "percent" and value > 100:
                raise Refused("Enter a number up to 100.", field=key)
            if not STANDARDS[key].tightens(value, law()):
                raise Refused("The ordinance already requires this much. A site's value must be stricter.", field=key)
        if not values and not record.described(case.stricter_values.last()):
            raise Refused("Enter at least one value.")
        require_text(reason, "Say what needs the added protection.", field="reason")
        stored = {key: str(value) for key, value in values.items()}
        stricter = case.stricter_values.create(stored_values=stored, reason=reason, set_by=actor, set_on=day_of(now))
        summary = f"Stricter values {'set' if values else 'lifted'} for this site ({law().cite('stricter_values')})"
        detail = "\n".join([*record.described(stricter), reason])
        add_event(case, "stricter_values", summary, detail=detail, actor=actor, now=now, shared=True)
        for each in case.applications.all():
            if each.is_open and not each.unsent_decision() and (design := record.filed(each)):
                record.put_on_record(
                    each,
                    design.summary,
                    version=design.version,
                    by_staff=design.entered_by_staff,
                    on=design.received_on,
                )
