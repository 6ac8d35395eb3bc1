"""What the office does about a design summary, and the limits that it sets."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from datetime import datetime
from decimal import Decimal
from typing import Any

from django.db import transaction

from accounts.models import Role, User
from accounts.refusals import Refused, require_text
from cases.access import REVIEWER, Who
from cases.clock import day_of
from cases.law import law
from cases.settings_log import Subject, record_change
from cases.timeline import record as add_event
from cases.timeline import true_date
from ordinance.design.findings import Check
from ordinance.design.rows import STORMS, key_of
from ordinance.design.stricter import STANDARDS
from reviews.design import record
from reviews.models import Application, Comment
from reviews.models.design import ReleaseRate
from reviews.services import comments
from reviews.services.acting import acting_on, require_undecided

RATE_KEEPERS = Who("an administrator or reviewer", (Role.ADMINISTRATOR, Role.REVIEWER))
_HIGHEST_RATE = 100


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
        summary = f"Accepted as the maximum extent practicable: {check.name}"
        add_event(application.case, "practicable", summary, detail=reason, actor=actor, now=now)


def take_back(application: Application, key: str, *, seen: int | None = None, actor: User, now: datetime) -> None:
    with _on_miss(application, key, seen, actor, now) as (application, line):
        if application.design_marks.filter(**_of(line.check), comment=None).delete()[0]:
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


def keep_rate(rate: ReleaseRate, *, actor: User, now: datetime) -> None:
    """Summaries already filed keep the answers that they were given."""
    RATE_KEEPERS.require(actor)
    require_text(rate.watershed, "Name the watershed.", field="watershed")
    true_date(rate.approved_on, now, field="approved_on")
    others = ReleaseRate.objects.exclude(pk=rate.pk).values_list("watershed", flat=True)
    if key_of(rate.watershed) in map(key_of, others):
        raise Refused("This watershed already has release rates. Edit those.", field="watershed")
    if not rate.by_storm:
        raise Refused("Enter a rate for at least one storm.", field=f"rate_{STORMS[-1]}")
    for years, cfs in rate.by_storm.items():
        if cfs > _HIGHEST_RATE:
            raise Refused(f"Enter a rate up to {_HIGHEST_RATE} cfs an acre.", field=f"rate_{years}")
    rates = [(f"{years}-year storm, cfs an acre", "", str(cfs)) for years, cfs in rate.by_storm.items()]
    with transaction.atomic():
        rate.save()
        record_change(Subject.RELEASE_RATES, f"Release rates set for {rate.watershed}", rates, actor=actor, now=now)


def remove_rate(rate: ReleaseRate, *, actor: User) -> None:
    RATE_KEEPERS.require(actor)
    with transaction.atomic():
        record_change(Subject.RELEASE_RATES, f"Release rates removed for {rate.watershed}", actor=actor)
        rate.delete()
