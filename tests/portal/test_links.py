"""Each link expires and works once. Those to a case, for joining or signing, are in tests/cases/test_parties.py."""

import re
from datetime import datetime, timedelta
from functools import partial

import pytest
from allauth.core.context import request_context
from django.contrib.auth.tokens import PasswordResetTokenGenerator
from django.utils import timezone

from accounts.models import User
from cases.models import Mail
from office.services import first_run, staff
from portal.public.sign_in import Adapter
from tests.cases.steps import at_once, refusals
from tests.portal.visitor import Visitor
from tests.reviews.support import refused
from tests.village import PASSWORD, fresh


def set_up(token, email="ada@example.org"):
    details = {"office_name": "Sampleton", "public_url": "https://permits.example", "name": "Ada"}
    return first_run.set_up(token, email=email, password=PASSWORD, **details)


def test_the_set_up_link_lasts_a_day_and_cannot_be_extended(db, monkeypatch):
    token, tomorrow = first_run.new_setup_token(), timezone.now() + timedelta(hours=24, seconds=1)
    assert Visitor().open(f"/setup/{token}/").forms
    monkeypatch.setattr(timezone, "now", lambda: tomorrow)
    for tried in (token, f"9{token[1:]}", f"9{token}"):
        assert "no longer works" in Visitor().open(f"/setup/{tried}/")
    with refused("expired"):
        set_up(token)


def test_of_two_uses_of_the_set_up_link_at_once_one_makes_an_administrator(transactional_db):
    token = first_run.new_setup_token()
    assert len(refusals(at_once(*(partial(set_up, token, f"{name}@example.org") for name in "ab")))) == 1
    assert User.objects.count() == 1


def test_of_two_uses_of_a_staff_invitation_at_once_one_joins(live_village):
    village = live_village
    token = staff.invite(name="Nina", email="nina@example.org", roles=["clerk"], **village.by(village.administrator))
    people = [village.user("Nina"), village.user("Nora")]
    assert len(refusals(at_once(*(partial(staff.accept, token, actor=each) for each in people)))) == 1
    assert sorted(fresh(each).is_clerk for each in people) == [False, True]


def test_of_two_uses_of_a_reset_link_at_once_one_sets_the_password(village, rf):
    first, second = fresh(village.owner), fresh(village.owner)  # As each request has it, once the link has passed.
    with request_context(rf.post("/")):
        Adapter().set_password(first, "the first phrase")
        with refused("just been changed"):
            Adapter().set_password(second, "the second phrase")
    assert fresh(village.owner).check_password("the first phrase")


@pytest.mark.parametrize(("hours", "works"), [(23, True), (25, False)])
def test_a_reset_link_lasts_a_day(village, visitor, monkeypatch, hours, works):
    visitor.open("/accounts/password/reset/").save(email=village.owner.email)
    link = re.search(r"https://permits\.example(/\S+)", Mail.objects.get().body)[1]
    later = datetime.now() + timedelta(hours=hours)  # noqa: DTZ005 - as Django's generator reads the time
    monkeypatch.setattr(PasswordResetTokenGenerator, "_now", lambda self: later)
    assert bool(visitor.open(link).forms) == works
