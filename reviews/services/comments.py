"""Review comments. They stay private until a letter carries them."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime
from typing import Any, Literal

from django.db.models import F, Max, QuerySet

from accounts.models import User
from accounts.refusals import Refused, require_text
from cases.access import REVIEWER
from cases.models import Audience, Case, Letter
from ordinance.review import Kind
from reviews.models import Application, Comment, CommentRound
from reviews.models.application import OPEN
from reviews.services.guards import acting_on, require_undecided

LetterKind = Literal["request", "approval", "disapproval"]


def add(application: Application, *, actor: User, now: datetime, **details: Any) -> Comment:
    """`details` are the text and any of weight, section, document and page."""
    with acting_on(application, actor=actor, now=now, needs=REVIEWER) as application:
        require_undecided(application)
        return _checked(Comment(application=application, author=actor, **details))


def edit(comment: Comment, *, revision: int, actor: User, now: datetime, **details: Any) -> None:
    with _changing(comment, revision, actor, now) as comment:
        _require_unsent(comment)
        for name, value in details.items():
            setattr(comment, name, value)
        comment.reason_only = False
        _checked(comment)


def delete(comment: Comment, *, revision: int, actor: User, now: datetime) -> None:
    with _changing(comment, revision, actor, now) as comment:
        _require_unsent(comment)
        if comment.carried_from_id:
            raise Refused("This comes from the preliminary review letter. Close it once it is met.")
        comment.delete()


def close(comment: Comment, *, revision: int, actor: User, now: datetime) -> None:
    with _changing(comment, revision, actor, now) as comment:
        comment.closed, comment.follow_up = True, ""
        comment.save()


def carry(comment: Comment, *, follow_up: str, revision: int, actor: User, now: datetime) -> None:
    """Keeps it open for the next letter, saying what is still wanted."""
    with _changing(comment, revision, actor, now) as comment:
        comment.closed, comment.follow_up = False, follow_up
        comment.save()


@contextmanager
def _changing(comment: Comment, revision: int, actor: User, now: datetime) -> Iterator[Comment]:
    with acting_on(comment.application, actor=actor, now=now, needs=REVIEWER) as application:
        require_undecided(application)
        current = application.comments.filter(pk=comment.pk).first()
        if current is None:
            raise Refused("Someone has deleted this comment.")
        if current.revision != revision:
            raise Refused(f"Someone changed this comment after you opened it. It now reads: {current.text}")
        current.revision += 1
        yield current


def _require_unsent(comment: Comment) -> None:
    if comment.number:
        raise Refused("This comment is in a letter, so its words are fixed. Close it or carry it forward.")


def _checked(comment: Comment) -> Comment:
    document = comment.document
    require_text(comment.text, "Write the comment.", field="text")
    if comment.page and not document:
        raise Refused("Choose the document that the page is in.", field="document")
    # The letter names the document, so it cannot be one of staff's private files.
    if document and not comment.application.case.documents.filter(pk=document.pk, audience=Audience.EVERYONE).exists():
        raise Refused("Choose a document on this case that the applicant can see.", field="document")
    if document and document.pages and comment.page and comment.page > document.pages:
        raise Refused(f"{document.name} ends at page {document.pages}.", field="page")
    comment.save()
    return comment


def going_in(letter: LetterKind, application: Application) -> QuerySet[Comment]:
    """The open comments that such a letter would carry. A request repeats only those that have been carried forward."""
    going = application.comments.filter(closed=False).select_related("document")
    if letter == "request":
        unanswered = application.requests.filter(answered_on=None, letter__canceled=False)
        asked = CommentRound.objects.filter(letter__request__in=unanswered).values("comment")
        return going.exclude(pk__in=asked, follow_up="")
    return going.filter(reason_only=False) if letter == "approval" else going


def gather(application: Application, typed: Sequence[str], actor: User, *, letter: LetterKind) -> list[Comment]:
    """Numbers the comments for a letter: those still open, then any typed just now. Call inside the case's lock."""
    for text in filter(str.strip, typed):
        if not application.comments.filter(text=text, reason_only=True, closed=False).update(reason_only=False):
            application.comments.create(text=text, author=actor)
    found = list(going_in(letter, application))
    last = application.comments.aggregate(last=Max("number"))["last"] or 0
    unnumbered = [comment for comment in found if comment.number is None]
    for number, comment in enumerate(unnumbered, last + 1):
        comment.number = number
    Comment.objects.bulk_update(unnumbered, ["number"])
    return found


def put_in(letter: Letter, sent: Sequence[Comment]) -> None:
    CommentRound.objects.bulk_create(
        CommentRound(comment=each, letter=letter, follow_up=each.follow_up) for each in sent
    )
    Comment.objects.filter(pk__in=[each.pk for each in sent]).update(
        follow_up="", reason_only=False, revision=F("revision") + 1
    )


def take_out(letter: Letter) -> None:
    """Makes drafts again of the comments in a letter that never went."""
    for each in letter.comment_rounds.select_related("comment"):
        comment = each.comment
        comment.follow_up = comment.follow_up or each.follow_up
        each.delete()
        if not comment.rounds.exists():
            comment.number, comment.reason_only = None, letter.kind == "disapproval" and not comment.carried_from_id
        comment.save()


def preliminary_requirements(case: Case) -> list[Comment]:
    """What the case's latest preliminary review letter required or objected to (195-7B(2)(b))."""
    issued = case.applications.filter(kind=Kind.PRELIMINARY_LETTER, state=Application.State.APPROVED).last()
    if issued is None:
        return []
    # Only what the letter carried: one written outside the portal leaves its drafts here unsent.
    sent = issued.comments.filter(rounds__letter__decision__effective_on__isnull=False)
    return list(sent.exclude(weight=Comment.Weight.RECOMMENDATION))


def carry_requirements(case: Case) -> None:
    """Puts them before the permit's reviewer, once. Call inside the case's lock."""
    for application in case.applications.filter(kind=Kind.PERMIT, state__in=OPEN):
        for source in preliminary_requirements(case):
            copied = {name: getattr(source, name) for name in ("text", "section", "weight", "author")}
            application.comments.get_or_create(carried_from=source, defaults=copied)
