"""A mail server that takes each letter at once, so that a made-up story can go straight on."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime

from django.db.models import QuerySet

from cases import changes
from cases.letters import routing
from cases.letters.checking import check_waiting
from cases.models import Mail
from office.letters import emailed_letters


def accept_letters(mail: QuerySet[Mail], now: datetime) -> None:
    while each := mail.filter(state=Mail.State.QUEUED).exclude(letter=None).select_related("letter__case").first():
        with changes.one_change():
            body = routing.early_notice(each) + each.body
            Mail.objects.filter(pk=each.pk).update(state=Mail.State.SENT, sent_at=now, body=body)
            emailed_letters.accepted(each, now)
            assert each.letter
            check_waiting(each.letter.case_id, now)


@contextmanager
def emailed_at_once() -> Iterator[None]:
    def accept(case_id: int, now: datetime) -> None:
        accept_letters(Mail.objects.filter(case=case_id), now)

    changes.mend.append(accept)
    try:
        yield
    finally:
        changes.mend.remove(accept)
