"""The notices that a holder owes as the work goes on (195-8A(4)), and the office's oversight of it."""

from collections.abc import Sequence
from datetime import date, datetime

from accounts.models import User
from accounts.refusals import Refused, ask_once, require_text
from cases.access import FIELD, REVIEWER
from cases.calendar import office_calendar
from cases.clock import day_of
from cases.formatting import count, long_date
from cases.law import law
from cases.letters.issuing import issue
from cases.models import Document, Letter
from cases.timeline import record, true_date
from ordinance.site_duties import finished_notice_due
from permits import unlikely_entries
from permits.letters.construction import about, say
from permits.models import Permit
from permits.models.construction import NoticePoint, SiteNotice
from permits.services.construction.guards import HOLDER_OR_FIELD, day_told, tell_staff, under_permit
from permits.services.guards import acting_on

Kind = SiteNotice.Kind
MEETING, WAIVER = "preconstruction_meeting", "engineer_waived"
_LONGEST_LEAD = 20  # Working days.


def give_notice(
    permit: Permit,
    kind: str,
    *,
    what: str = "",
    happens_on: date | None = None,
    point: NoticePoint | None = None,
    notified_on: date | None = None,
    documents: Sequence[Document] = (),
    confirmed: bool = False,
    actor: User,
    now: datetime,
) -> SiteNotice:
    with under_permit(permit, actor=actor, now=now, needs=HOLDER_OR_FIELD) as permit:
        kind, told = Kind(kind), day_told(permit, notified_on, actor, now)
        happens_on = happens_on or told
        if kind == Kind.POINT:
            if not point or point.permit_id != permit.pk:
                raise Refused("Choose the step.", field="point")
            what = "\n".join(filter(None, [point.step, what.strip()]))
        late = is_late(permit, kind, point if kind == Kind.POINT else None, happens_on, told)
        require_text(what, "Say what and where.", field="what")
        long_ago, far_off = (
            check("Its date", happens_on, day_of(now), unlikely_entries.HALF_YEAR)
            for check in (unlikely_entries.long_ago, unlikely_entries.far_off)
        )
        ask_once(long_ago, far_off, confirmed=confirmed)
        summary = f"{kind.label}, {long_date(happens_on)}{' (late notice)' if late else ''}"
        event = record(
            permit.case, "site_notice", summary, detail=what, documents=documents, actor=actor, now=now, on=told,
            shared=True,
        )  # fmt: skip
        tell_staff(permit.case, say("site_news", **about(permit.case), news=summary, detail=what), now=now, but=actor)
        return permit.site_notices.create(
            kind=kind, point=point, what=what, happens_on=happens_on, notified_on=told, late=late, event=event
        )


def is_late(permit: Permit, kind: str, point: NoticePoint | None, happens_on: date, told: date) -> bool:
    """Refuses a date that cannot be."""
    if happens_on < permit.approved_on:
        raise Refused(f"The permit was not approved until {long_date(permit.approved_on)}.", field="happens_on")
    if point:
        return happens_on < office_calendar(told).add_working_days(told, point.working_days)
    if happens_on > told:
        raise Refused(f"This cannot be later than the notice itself, {long_date(told)}.", field="happens_on")
    return kind == Kind.FINISHED and told > finished_notice_due(happens_on, office_calendar(told), law())


def answer_notice(notice: SiteNotice, *, answer: str = "", actor: User, now: datetime) -> Letter | None:
    """Takes it off the queue. Any answer, such as that a drain tile must be reconnected, goes out as a letter."""
    with acting_on(notice.permit, actor=actor, now=now, needs=FIELD) as permit:
        notice = permit.site_notices.get(pk=notice.pk)
        if notice.answered_on:
            raise Refused(f"This notice was dealt with on {long_date(notice.answered_on)}.")
        notice.answered_on, notice.answer = day_of(now), answer.strip()
        notice.save()
        title = notice.get_kind_display()
        summary = f"Notice {'answered' if notice.answer else 'seen'}: {title.lower()}"
        record(permit.case, "site_notice_answered", summary, detail=notice.answer, actor=actor, now=now, shared=True)
        if not notice.answer:
            return None
        text = say(
            "site_notice_answer",
            subject=title.lower(),
            on=notice.notified_on,
            what=notice.what,
            answer=notice.answer,
            drain_tile=notice.kind == Kind.DRAIN_TILE,
        )
        return issue(permit.case, text, about=[permit, notice], actor=actor, now=now)


def add_notice_points(permit: Permit, *, steps: Sequence[str], working_days: int, actor: User, now: datetime) -> Letter:
    with acting_on(permit, actor=actor, now=now, needs=FIELD) as permit:
        check_lead(working_days)
        known = set(permit.notice_points.values_list("step", flat=True))
        if not (steps := [step for step in dict.fromkeys(steps) if step not in known]):
            raise Refused("Name a step that is not on the list yet.", field="steps")
        if max(map(len, steps)) > 200:
            raise Refused("Keep each step to 200 characters.", field="steps")
        NoticePoint.objects.bulk_create(NoticePoint(permit=permit, step=s, working_days=working_days) for s in steps)
        summary, detail = f"More notices required under permit {permit.number}", "\n".join(steps)
        record(permit.case, "notice_points", summary, detail=detail, actor=actor, now=now, shared=True)
        text = say("notice_points", number=permit.number, steps=points_table(permit))
        return issue(permit.case, text, about=[permit], actor=actor, now=now)


def check_lead(working_days: int) -> None:
    if not 0 <= working_days <= _LONGEST_LEAD:
        raise Refused(f"Enter from 0 to {_LONGEST_LEAD} working days.", field="working_days")


def points_table(permit: Permit) -> list[list[str]]:
    return [["Step", "Tell us"], *([point.step, lead_time(point)] for point in permit.notice_points.all())]


def lead_time(point: NoticePoint) -> str:
    return f"{count(point.working_days, 'working day')} ahead" if point.working_days else "By the same day"


def record_meeting(
    permit: Permit,
    *,
    attendees: str,
    notes: str = "",
    on: date | None = None,
    documents: Sequence[Document] = (),
    actor: User,
    now: datetime,
) -> None:
    """It may come before the permit is issued (195-8A(12))."""
    with acting_on(permit, actor=actor, now=now, needs=FIELD) as permit:
        require_text(attendees, "Say who came.", field="attendees")
        summary, detail = f"Preconstruction meeting for permit {permit.number}", f"Present: {attendees}\n{notes}"
        record(
            permit.case, MEETING, summary, detail=detail.strip(), documents=documents, actor=actor, now=now,
            on=true_date(on, now, not_before=permit.case.opened_on), shared=True,
        )  # fmt: skip


def waive_engineer(permit: Permit, *, reason: str, part: str = "", actor: User, now: datetime) -> Letter:
    """In whole, or only for the `part` named (195-8A(6))."""
    with acting_on(permit, actor=actor, now=now, needs=REVIEWER) as permit:
        if permit.engineer_waived:
            raise Refused("The project engineer has already been waived.")
        require_text(reason, "Say why the risk is limited and no oversight is needed.", field="reason")
        if not (part := part.strip()):
            permit.engineer_waived = True
            permit.save()
        summary = f"Project engineer waived {'in part ' if part else ''}for permit {permit.number}"
        text = say("engineer_waiver", number=permit.number, reason=reason, part=part or None)
        letter, detail = issue(permit.case, text, about=[permit], actor=actor, now=now), f"{part}\n{reason}".strip()
        record(permit.case, WAIVER, summary, detail=detail, letter=letter, actor=actor, now=now, shared=True)
        return letter
