"""Maintenance agreements, the ponds and other practices that they cover, and special charges."""

from collections.abc import Iterator
from datetime import timedelta

from django.urls import reverse

from accounts.models import Role
from cases.access import DESK, FIELD
from cases.formatting import dollars, long_date, sentence
from cases.law import law
from enforcement.models import PassedOver
from enforcement.models.remedies import UPKEEP_COST_KEY
from office.standing.facts import Facts
from office.standing.shapes import Standing
from office.standing.tasks import DeadlineKind, Task, TaskKind, Turn, task
from ordinance.working_days import ONE_DAY
from permits.models.bmps import Agreement, Modification, Practice, UpkeepNotice, VillageWork

REVIEW_AGREEMENT = TaskKind("bmps.review_agreement", Turn.OFFICE, (Role.REVIEWER,), "Review", shared=True)
CHANGE_AGREEMENT = TaskKind("bmps.change_agreement", Turn.APPLICANT, button="See the agreement")
RECORD_AGREEMENT = TaskKind("bmps.record_agreement", Turn.APPLICANT, button="See the agreement")
MODIFY = TaskKind("bmps.modify", Turn.OFFICE, (Role.REVIEWER,), "Decide")
INSPECT = TaskKind("bmps.inspect", Turn.OFFICE, FIELD.staff, deadline=DeadlineKind.BMP_INSPECTION)
MAINTAIN = TaskKind("bmps.maintain", Turn.APPLICANT, FIELD.staff, "See the notice", deadline=DeadlineKind.BMP_NOTICE)
OWNER_MAINTAINS = TaskKind("bmps.owner_maintains", Turn.OUTSIDE, FIELD.staff, deadline=DeadlineKind.BMP_NOTICE)
SEND_AGAIN = TaskKind("bmps.send_again", Turn.OFFICE, FIELD.staff, "Send it again")
REVIEW_ANSWER = TaskKind("bmps.review_answer", Turn.OFFICE, FIELD.staff, "Review")
CHARGE = TaskKind("bmps.charge", Turn.OFFICE, DESK.staff)
COLLECT = TaskKind("bmps.collect", Turn.OFFICE, (Role.CLERK,), "Record it")
_LOOK_AHEAD = timedelta(days=14)


def add(facts: Facts, standing: Standing) -> None:
    for agreement in facts.case.agreements.all():
        standing.tasks += _agreement(agreement)
    if practices := {each.pk: each for each in facts.case.practices.exclude(state=Practice.State.PLANNED)}:
        standing.tasks += _upkeep(practices)
    for charge in facts.case.special_charges.filter(steps=None):
        text = f"Record special charge {charge.number} of {dollars(charge.cents)} as paid, or put it on the tax roll."
        path, from_on = (
            reverse("special_charge_outcome", args=[charge.number]),
            charge.pay_by and charge.pay_by + ONE_DAY,
        )
        standing.tasks.append(task(COLLECT, charge, text, path, from_on=from_on, cents=charge.cents))


def _agreement(agreement: Agreement) -> Iterator[Task]:
    page, name = agreement.get_absolute_url(), agreement.name
    match agreement.state:
        case Agreement.State.SUBMITTED:
            yield task(REVIEW_AGREEMENT, agreement, f"The {name} has been sent in for review.", page)
        case Agreement.State.CHANGES_NEEDED:
            yield task(CHANGE_AGREEMENT, agreement, f"The {name} needs changes.", page)
        case Agreement.State.APPROVED:
            yield task(RECORD_AGREEMENT, agreement, f"The {name} is approved, and must now be recorded.", page)
        case Agreement.State.RECORDED:
            for change in Modification.objects.filter(agreement=agreement, effective_on=None, dropped_on=None):
                if first_day := change.first_day:
                    text = f"A change to the {name} can take effect from {long_date(first_day)}. Adopt it or drop it."
                    yield task(MODIFY, change, text, page, from_on=first_day)


def _upkeep(practices: dict[int, Practice]) -> Iterator[Task]:
    for practice in practices.values():
        if due := practice.next_inspection_on:
            text, page = f"Inspect {practice}. {sentence(practice.location)}", practice.get_absolute_url()
            yield task(
                INSPECT, practice, text, page, due=due, from_on=due - _LOOK_AHEAD, listed_as=f"Inspect {practice}"
            )
    notices = UpkeepNotice.objects.open().filter(practice__in=practices).select_related("sent_to__party", "letter")
    for notice in notices.defer("letter__html", "letter__content", "letter__facts"):
        yield _notice(notice, practices[notice.practice_id])
    uncharged = VillageWork.objects.filter(
        ~PassedOver.exists_for(UPKEEP_COST_KEY), charge=None, cents__gt=0, entry__notice__practice__in=practices
    )
    for work in uncharged.select_related("entry"):
        practice = practices[work.entry.practice_id]
        text = f"The {law().government}'s work on {practice} cost {dollars(work.cents)}. Charge it, or recover nothing."
        yield task(CHARGE, work, text, practice.get_absolute_url(), cents=work.cents, part_of=[practice])


def _notice(notice: UpkeepNotice, practice: Practice) -> Task:
    page, responsible, part_of = practice.get_absolute_url(), practice.responsible, [practice]
    if notice.state == UpkeepNotice.State.ANSWERED:
        return task(
            REVIEW_ANSWER, notice, f"The owner says that the work on {practice} is done.", page, part_of=part_of
        )
    if notice.sent_to != responsible or (notice.letter.canceled and not notice.letter.sent_on):
        text = f"The notice to maintain {practice} has not reached whoever is responsible for it."
        return task(SEND_AGAIN, notice, text, reverse("decide_upkeep_notice", args=[notice.pk]), part_of=part_of)
    on_case = notice.sent_to.on_case
    return task(
        MAINTAIN if on_case else OWNER_MAINTAINS,
        notice,
        f"{notice.title} for {practice}.",
        page,
        due=notice.due_on if notice.letter.sent_on else None,
        who="" if on_case else notice.sent_to.name,
        listed_as=f"{notice.title} due: {practice}",
        part_of=part_of,
    )
