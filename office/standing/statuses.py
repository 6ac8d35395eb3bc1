"""The one word for where an application, a permit or a whole case stands."""

from typing import NamedTuple

from permits.models import Permit
from reviews.models import Application


class Status(NamedTuple):
    key: str
    label: str
    tone: str  # "bad", "wait", "busy", "good" or "plain".


STOPPED = Status("stopped", "Stop-work order", "bad")
REVOKED = Status("revoked", Permit.State.REVOKED.label, "bad")
STAYED = Status("stayed", "Stayed by an appeal", "wait")
EXPIRED = Status("expired", Permit.State.EXPIRED.label, "wait")
ACTIVE = Status("active", Permit.State.ACTIVE.label, "good")
UNISSUED = Status("unissued", Permit.State.APPROVED.label, "wait")
IN_REVIEW = Status("in_review", Application.State.IN_REVIEW.label, "busy")
WAITING = Status("waiting", Application.State.WAITING.label, "busy")
TERMINATED = Status("terminated", Permit.State.TERMINATED.label, "plain")
VOID = Status("void", Permit.State.VOID.label, "plain")
APPROVED = Status("approved", "Approved, with no permit", "plain")
DEEMED_APPROVED = Status("deemed_approved", Application.State.DEEMED_APPROVED.label, "wait")
LAPSED = Status("lapsed", Application.State.LAPSED.label, "plain")
DISAPPROVED = Status("disapproved", Application.State.DISAPPROVED.label, "plain")
REVERSED = Status("reversed", Application.State.REVERSED.label, "plain")
WITHDRAWN = Status("withdrawn", Application.State.WITHDRAWN.label, "plain")
DRAFT = Status("draft", Application.State.DRAFT.label, "plain")
NONE = Status("none", "No application", "plain")

# Most pressing first, as lists sort them. An item may change a label or a tone, with `_replace`, but not a key.
LIVE_PERMIT = (STOPPED, REVOKED, STAYED, EXPIRED, ACTIVE, UNISSUED)
OPEN = (*LIVE_PERMIT, IN_REVIEW, WAITING)
_DECIDED = (APPROVED, DEEMED_APPROVED, LAPSED, DISAPPROVED, REVERSED, WITHDRAWN)
STATUSES = {each.key: each for each in (*OPEN, TERMINATED, VOID, *_DECIDED, DRAFT, NONE)}
RANK = {key: place for place, key in enumerate(STATUSES)}


def of_permit(state: str) -> Status:
    return UNISSUED if state == Permit.State.APPROVED else STATUSES[state]
