"""Appeals: what they stay, what their decisions took away, and the office's steps on the way to a hearing."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime

from django.urls import reverse

from accounts.models import Role
from cases.clock import day_of
from cases.formatting import date_and_time, long_date, sentence
from cases.law import law
from enforcement.models import Appeal, Consequence
from enforcement.services import stays
from office.standing import statuses
from office.standing.facts import Facts
from office.standing.shapes import Alert, Link, Standing, Stop
from office.standing.tasks import DeadlineKind, LooseTask, Ref, Task, TaskKind, Turn, task
from ordinance.enforcement import last_day_to_publish
from permits.models import Permit
from reviews.models import Application

_DESK = (Role.CLERK, Role.REVIEWER)

MATCH = TaskKind("appeals.match", Turn.OFFICE, _DESK, "Match it")
SEND_RECORD = TaskKind("appeals.send_record", Turn.OFFICE, _DESK, "Record it")
SET_HEARING = TaskKind("appeals.set_hearing", Turn.OFFICE, _DESK, "Set the hearing")
PUBLISH = TaskKind("appeals.publish", Turn.OFFICE, _DESK, "Record the notice")
HEARING = TaskKind("appeals.hearing", Turn.OUTSIDE, _DESK, "See the appeal", deadline=DeadlineKind.HEARING, shared=True)
RECORD_DECISION = TaskKind("appeals.record_decision", Turn.OFFICE, _DESK, "Record it", deadline=DeadlineKind.HEARING)
CARRY_OUT = TaskKind("appeals.carry_out", Turn.OFFICE, _DESK, "See the appeal")


def add(facts: Facts, standing: Standing) -> None:
    appeals = list(facts.case.appeals.all())
    for appeal in appeals:
        if appeal.is_pending:
            _add_stay(facts, standing, appeal)
            standing.tasks += _steps(facts, appeal)
        elif appeal.left_to_staff and appeal.sets_aside:
            _add_bar(facts, standing, appeal)
        if appeal.left_to_staff:
            text = f"Put the decision in appeal {appeal.number} into effect."
            standing.tasks.append(task(CARRY_OUT, appeal, text, appeal.get_absolute_url(), urgent=True))
    if appeals:
        _say_why(standing, {each.pk: each for each in appeals})


def loose_tasks(now: datetime) -> list[LooseTask]:
    text = "Match it to its case today: an appeal stays the decision."
    return [
        LooseTask(f"{each.name}, {each.number}", task(MATCH, each, text, each.get_absolute_url(), urgent=True))
        for each in Appeal.objects.filter(state=Appeal.State.RECEIVED)
    ]


def _link(appeal: Appeal) -> Link:
    return Link(f"See appeal {appeal.number}", appeal.get_absolute_url())


def _opposed(facts: Facts, appeal: Appeal) -> list[Ref]:
    """With the later phases, which rest on the same approval."""
    phases = [each for each in facts.permits if appeal.permit_id and appeal.permit_id in (each.pk, each.first_phase_id)]
    found = [Ref.to(each) for each in phases if each.is_open]
    for each in facts.applications:
        if each.pk == appeal.application_id and not each.permit_id:
            found += [Ref.to(each), *([Ref.to(each.shoreland_permit)] if each.shoreland_permit else [])]
    return found


def _add_stay(facts: Facts, standing: Standing, appeal: Appeal) -> None:
    link, barred = _link(appeal), _opposed(facts, appeal) if appeal.stays else []
    why = f"An appeal filed on {long_date(appeal.filed_on)} stays this approval until the Board of Appeals decides."
    if appeal.permit_id:
        why += " Only erosion control, inspection and repair may go on."
    standing.stops += [Stop(statuses.STAYED, why, link, each) for each in barred]
    if barred:
        return
    stay = "It is stayed until the Board of Appeals decides." if appeal.stays else "It is not stayed."
    if stays.is_about_conditions(appeal):
        stay = "An appeal of a condition does not stay it."
    standing.alerts.append(Alert(f"Under appeal: {sentence(appeal.decision)} {stay}", link, about=Ref.to(appeal)))


def _add_bar(facts: Facts, standing: Standing, appeal: Appeal) -> None:
    """The right to work has ended, even if the record cannot say so yet."""
    why = f"Its approval was reversed in appeal {appeal.number}, so no work may go ahead under it."
    revoked = {Ref.to(each) for each in facts.permits if each.state == Permit.State.REVOKED}
    barred = [each for each in _opposed(facts, appeal) if each not in revoked and appeal.permit_id]
    standing.stops += [
        Stop(statuses.REVOKED._replace(label="Reversed on appeal"), why, _link(appeal), each) for each in barred
    ]


def _say_why(standing: Standing, appeals: dict[int, Appeal]) -> None:
    """On each permit and application that a decision took away, in words that the public may read."""
    kinds = (Consequence.Kind.PERMIT_TAKEN, Consequence.Kind.PERMIT_FELL, Consequence.Kind.GRANT_REVERSED)
    whys = {}
    for made in Consequence.objects.filter(appeal__in=appeals, kind__in=kinds, undone_on=None):
        appeal, on = appeals[made.appeal_id], long_date(made.happened_on)
        by = "A court" if appeal.state == Appeal.State.OVERTURNED else "The Board of Appeals"
        why = f"{by} reversed its approval on {on}, in appeal {appeal.number}."
        if made.kind == Consequence.Kind.PERMIT_FELL:
            why = f"It has had no approval since {on}, after appeal {appeal.number}."
        if made.permit_id:
            whys[Ref(Permit._meta.label, made.permit_id)] = why
        elif made.application_id:
            whys[Ref(Application._meta.label, made.application_id)] = f"That was on {on}, in appeal {appeal.number}."
    for place, item in enumerate(standing.items):
        if why := whys.get(item.about, ""):
            staff_text = item.staff_text and f"{item.staff_text} {why}"
            standing.items[place] = replace(item, text=f"{item.text} {why}", staff_text=staff_text)


def _steps(facts: Facts, appeal: Appeal) -> Iterator[Task]:
    number, at = appeal.number, appeal.hearing_at

    def page(name: str) -> str:
        return reverse(name, args=[number])

    name = f"Hearing on appeal {number}"
    if at and facts.passed(day_of(at)):
        text = f"Record what the Board of Appeals decided in appeal {number}."
        yield task(RECORD_DECISION, appeal, text, page("decide_appeal"), due=at, listed_as=name)
        return
    if not appeal.record_sent_on:
        text = f"Send the case file for appeal {number} to the Board of Appeals."
        yield task(SEND_RECORD, appeal, text, page("send_appeal_record"))
    if not at:
        yield task(SET_HEARING, appeal, f"Set the hearing on appeal {number}.", page("set_hearing"))
        return
    if not appeal.last_published_on:
        text = f"Publish the notice of the hearing on appeal {number} twice, and record it."
        yield task(PUBLISH, appeal, text, page("record_publication"), due=last_day_to_publish(day_of(at), law()))
    text = sentence(f"The Board of Appeals hears appeal {number} on {date_and_time(at)}")
    yield task(HEARING, appeal, text, appeal.get_absolute_url(), due=at, who="The Board of Appeals", listed_as=name)
