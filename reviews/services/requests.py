"""Requests for information, and their answers. A request restarts the clock; it does not pause it."""

from collections.abc import Mapping, Sequence
from datetime import date, datetime

from django.db.models import Q

from accounts.models import User
from accounts.refusals import Refused, require_text
from cases.access import APPLICANT_OR_DESK, DESK, REVIEWER
from cases.clock import day_of
from cases.formatting import listed, long_date
from cases.letters.issuing import issue
from cases.letters.layout import Recipient
from cases.models import Document, Letter
from cases.services.fees.account import with_balance
from cases.timeline import record, true_date
from reviews.assessment import assess
from reviews.design.record import design_changed
from reviews.letters.common import authorities, comment_items, facts_of, say
from reviews.letters.receipts import answer_receipt, with_restart
from reviews.models import Application, Comment, CommentRound, InformationRequest, Submission
from reviews.services import agreements, comments, drafts, pending_changes, periods
from reviews.services.fees import assess_fee
from reviews.services.guards import acting_on, require_open, require_undecided
from reviews.services.lapses import record_lapses
from reviews.services.notice_effects import note_waiting
from reviews.services.staff_notices import tell_staff
from reviews.services.versions import Signature, freeze
from reviews.slips import asking_once
from reviews.steps import steps_for


def ask_applicant(
    application: Application, *, items: Sequence[str] = (), remarks: str = "", actor: User, now: datetime
) -> Letter:
    """The letter carries every open comment, and then `items`."""
    with acting_on(application, actor=actor, now=now, needs=REVIEWER) as application:
        require_undecided(application)
        asked = comments.gather(application, items, actor, letter="request")
        if all(each.weight == Comment.Weight.RECOMMENDATION for each in asked):
            raise Refused(f"Say what you need.{' A recommendation needs no answer.' if asked else ''}", field="items")
        text = say("request", **facts_of(application), remarks=remarks or None, comments=comment_items(asked))
        letter = issue(application.case, text, also=authorities(application), stops_clock=True, actor=actor, now=now)
        comments.put_in(letter, asked)
        application.requests.create(letter=letter, text=remarks, version=application.filed.version)
        note_waiting(letter, actor=actor, now=now)
        return letter


def ask_agency(application: Application, *, agency: Recipient, question: str, actor: User, now: datetime) -> Letter:
    """One letter asks the agency and tells the applicant, as 195-7F requires."""
    with acting_on(application, actor=actor, now=now, needs=REVIEWER) as application:
        require_undecided(application)
        require_text(agency.name, "Name the agency.", field=None)
        require_text(question, "Say what you need from them.", field="question")
        text = say("agency_request", **facts_of(application), agency=agency.name, question=question)
        copies = [agency, *authorities(application)]
        letter = issue(application.case, text, also=copies, stops_clock=True, actor=actor, now=now)
        application.requests.create(letter=letter, agency=agency.name, text=question, version=application.filed.version)
        note_waiting(letter, actor=actor, now=now)
        return letter


def rounds_to_answer(application: Application) -> list[CommentRound]:
    rounds = CommentRound.objects.filter(letter__request__in=application.open_requests())
    found = rounds.select_related("comment__document", "letter__request").order_by("comment__number", "pk")
    # A comment that was carried into a second request is answered once.
    return list({each.comment_id: each for each in found.defer("letter__html", "letter__content")}.values())


def answer(
    application: Application,
    *,
    replies: Mapping[int, str] | None = None,
    note: str = "",
    on: date | None = None,
    seen: str = "",
    confirmed: bool = False,
    actor: User,
    now: datetime,
) -> Letter:
    """Sends in the working copy as a new version, with `replies` by comment number.

    It answers every request open to the applicant. If none is, the clock runs on as before.
    `seen` is the `pending.fingerprint` of the changes that the sender was shown.
    """
    with acting_on(application, actor=actor, now=now, needs=APPLICANT_OR_DESK) as application:
        require_open(application)
        case, copy, replies = application.case, drafts.working_copy(application, actor), replies or {}
        on = true_date(on if copy.by_staff else None, now, not_before=application.received_on)
        open_then = Q(told_on__lte=on) & (Q(answered_on=None) | Q(answered_on__gt=on))
        asked, doubts = application.requests.filter(open_then, agency=""), _doubts_about(on, application)
        found = assess(application, drafts.working_answers(copy))
        answers = found.answers
        rounds = [each for each in rounds_to_answer(application) if (each.letter.request.told_on or on) <= on]
        if seen and seen != pending_changes.fingerprint(pending_changes.changes_in(copy)):
            raise Refused("Someone changed the application after you opened this page. Check the changes first.")
        filed = application.filed.answers.documents
        if removed := [each.entry.title.lower() for each in found.missing_documents if filed.get(each.kind)]:
            raise Refused(f"The application must have its {listed(removed)}. Keep the file, or attach a new one.")
        if unfinished := [step.title for step in steps_for(found) if step.key in copy.typed]:
            raise Refused(f"A change that you started is not finished. Open: {listed(unfinished)}.")
        awaited = {each.comment.number for each in rounds}
        unawaited = {number: reply for number, reply in replies.items() if number not in awaited}
        note = "\n".join([note, *_not_yet_said(application, unawaited)]).strip()
        repeated = not asked.exists() and note == application.filed.note
        replied = any(reply.strip() for number, reply in replies.items() if number in awaited)
        changed = found.to_file != application.filed.answers or (not copy.by_staff and design_changed(application))
        if not changed and (repeated or not note) and not replied:
            raise Refused("Nothing has changed. Write an answer or attach a document.")

        for each in rounds:
            each.reply, each.replied_on = replies.get(each.comment.number or 0, ""), on
            each.save()
        was_asked = bool(asked.update(answered_on=on))
        method = Submission.Method.PAPER if copy.by_staff else Submission.Method.ONLINE
        version = freeze(application, answers, Signature(method), note=note, on=on, actor=actor, now=now).version
        application.working_copies.filter(by_staff=copy.by_staff).delete()
        restarted = was_asked and periods.follow_requests(application)
        with asking_once(doubts, confirmed=confirmed):
            if was_asked:
                periods.confirm_if_past(application, day_of(now), confirmed=confirmed)
        how = f" on paper, keyed in by {actor.name}" if copy.by_staff else ""
        summary = f"{'Answer' if was_asked else 'Changes'} received{how} (version {version})"
        detail = with_restart(note, application, restarted)
        record(case, "answered", summary, detail=detail, actor=actor, now=now, on=on, shared=True)
        repriced = assess_fee(application, now)
        agreements.take_up(application, now)
        text = answer_receipt(application, on, restarted=restarted)
        text = with_balance(text, case) if repriced else text
        letter = issue(case, text, about=[application, application.clock], actor=actor, now=now)
        unmoved = application.state == Application.State.IN_REVIEW and not restarted
        tell_staff(
            application,
            "answer_notice",
            now=now,
            but=actor,
            restarted=restarted,
            unmoved=unmoved,
            resized=unmoved and int(assess(application).review_length) != application.clock.length,
            decided=application.unsent_decision() is not None,
        )
        record_lapses(case, now)
        return letter


def _doubts_about(on: date, application: Application) -> list[str]:
    """For paper that is keyed in after later things were."""
    later = application.open_requests().filter(agency="", told_on__gt=on).values_list("told_on", flat=True)
    doubts = [f"That is before our request of {long_date(day)}, so it does not answer it." for day in later if day]
    if on < (latest := application.filed).received_on:
        doubts.append(f"That is before version {latest.version} came in, yet this will be the version under review.")
    return doubts


def _not_yet_said(application: Application, replies: Mapping[int, str]) -> list[str]:
    """Replies to items that a colleague answered first. They go in the note, so that nothing typed is lost."""
    said = set(CommentRound.objects.filter(comment__application=application).values_list("comment__number", "reply"))
    return [f"Item {number}: {text}" for number, text in replies.items() if text.strip() and (number, text) not in said]


def record_agency_answer(
    request: InformationRequest,
    *,
    on: date,
    note: str = "",
    documents: Sequence[Document] = (),
    confirmed: bool = False,
    actor: User,
    now: datetime,
) -> Letter:
    with acting_on(request.application, actor=actor, now=now, needs=DESK) as application:
        require_open(application)
        waiting = application.open_requests().filter(pk=request.pk).exclude(agency="")
        if not (current := waiting.first()):
            raise Refused("That request is not waiting for an answer.")
        case, on = application.case, true_date(on, now, not_before=current.told_on)
        waiting.update(answered_on=on)
        restarted = periods.follow_requests(application)
        periods.confirm_if_past(application, day_of(now), confirmed=confirmed)
        detail = with_restart(note, application, restarted)
        summary = f"{request.agency} answered"
        record(case, "answered", summary, detail=detail, documents=documents, actor=actor, now=now, on=on, shared=True)
        text = answer_receipt(application, on, restarted=restarted, agency=request.agency)
        letter = issue(
            case, text, about=[application, application.clock], also=authorities(application), actor=actor, now=now
        )
        tell_staff(application, "agency_answer_notice", now=now, but=actor, agency=request.agency, restarted=restarted)
        record_lapses(case, now)
        return letter
