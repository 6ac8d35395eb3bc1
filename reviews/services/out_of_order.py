"""A request that is recorded as sent only after a new version has come in. Call inside the case's lock."""

from datetime import date

from accounts.refusals import Refused
from cases.formatting import long_date
from cases.models import Letter
from reviews.models import InformationRequest, Submission


class WasItTheAnswer(Refused):
    """Only a person can say, and the clock turns on it."""


def possible_answer(letter: Letter) -> Submission | None:
    """The first version to come in since this request to the applicant was written."""
    request = _waiting_request(letter)
    return _version_since(request, letter.dated) if request else None


def ask_if_answered(letter: Letter, *, on: date, answered: bool | None) -> None:
    """Before the letter is recorded as sent on that day."""
    if request := _waiting_request(letter):
        note_answer(request, on=on, answered=answered)


def note_answer(request: InformationRequest, *, on: date, answered: bool | None) -> None:
    if not (version := _version_since(request, on)):
        return
    if answered is None:
        raise WasItTheAnswer(
            f"Version {version.version} came in on {long_date(version.received_on)}, after this request left. "
            "Say whether it was the answer. If so, a new review period has been running since that day.",
            field="answered",
        )
    if answered:
        request.told_on, request.answered_on = on, version.received_on
        request.save()


def _waiting_request(letter: Letter) -> InformationRequest | None:
    return InformationRequest.objects.filter(letter=letter, agency="", told_on=None).first()


def _version_since(request: InformationRequest, day: date) -> Submission | None:
    later = Submission.objects.filter(application=request.application_id, version__gt=request.version)
    return later.filter(received_on__gte=day).order_by("received_on", "version").first()
