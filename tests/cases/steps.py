"""Steps and checks that the tests of cases, permits and the office share."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from threading import Barrier

import pytest
from django.db import connection

from accounts.refusals import Refused
from cases.letters.wording import plain_text
from cases.models import Mail, Party
from cases.services import parties
from cases.services.accounts import invitations
from cases.services.fees import account
from tests.village import ENGINEER


@contextmanager
def refused(words, *, field=None):
    with pytest.raises(Refused, match=words) as caught:
        yield
    assert field is None or caught.value.field == field


def name_engineer(village, case, email="edna@sampleton.example"):
    details = {**ENGINEER, "email": email}
    return parties.add(case, role=Party.Role.ENGINEER, details=details, **village.by(village.clerk))


def join(village, case, user):
    """Puts the user on the case as its engineer."""
    token = invitations.invite(name_engineer(village, case, user.email), **village.by(village.clerk))
    return invitations.accept(token, **village.by(user))


def charge(village, case, cents):
    return account.charge(case, cents=cents, description="Review fee", confirmed=True, **village.by(village.clerk))


def pay(village, case, cents, **details):
    details = {"method": "Check", "payer": "Olive Owner", "confirmed": True, **details}
    return account.record_payment(case, cents=cents, **details, **village.by(village.clerk))


def text_of(letter):
    return plain_text(letter.content["blocks"])


def waiting_for(address):
    return Mail.objects.filter(to=address, state="queued")


def at_once(*jobs):
    """Runs each job in its own thread and connection. Returns each one's result, or its refusal."""
    start = Barrier(len(jobs))

    def run(job):
        start.wait()
        try:
            return job()
        except Refused as refusal:
            return refusal
        finally:
            connection.close()

    with ThreadPoolExecutor(len(jobs)) as pool:
        return list(pool.map(run, jobs))


def refusals(results):
    return [result for result in results if isinstance(result, Refused)]
