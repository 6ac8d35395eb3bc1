"""Each link expires and works once. Those to a case, for joining or signing, are in tests/cases/test_parties.py."""

from datetime import datetime, timedelta
from functools import partial

import pytest
from allauth.core.context import request_context
from django.contrib.auth.tokens import PasswordResetTokenGenerator
from django.utils import timezone

from accounts.models import User
from cases.models.office import SettingsChange
from office.accounts import api_tokens, staff
from office.settings import first_run
from portal.public.sign_in import Adapter
from tests.cases.steps import at_once, refusals
from tests.reviews.support import refused
from tests.shared.visitor import Visitor
from tests.signing_in import enroll, reset_link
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


def test_setting_up_takes_the_address_from_whoever_signed_up_with_it_first(village):
    User.objects.update(is_administrator=False)
    enroll(village, village.owner)
    token = api_tokens.make("Kept", **village.by(village.owner))
    assert not set_up(first_run.new_setup_token(), village.owner.email).has_two_factor
    assert api_tokens.use(token, village.now) is None


@pytest.mark.parametrize(("who", "still_works"), [("owner", False), ("clerk", True)])
def test_a_reset_revokes_an_applicants_tokens(village, visitor, who, still_works):
    token = api_tokens.make("Kept", **village.by(user := getattr(village, who)))
    visitor.open(reset_link(user)).save(password1="a new long phrase", password2="a new long phrase")
    assert bool(api_tokens.use(token, village.now)) == still_works


def test_of_two_uses_of_a_staff_invitation_at_once_one_joins(live_village):
    village = live_village
    token = staff.invite(
        name="Nina", email="nina@sampleton.example", roles=["clerk"], **village.by(village.administrator)
    )
    people = [nina := village.user("Nina"), fresh(nina)]
    assert len(refusals(at_once(*(partial(staff.accept, token, actor=each) for each in people)))) == 1
    assert fresh(nina).is_clerk and SettingsChange.objects.filter(summary__startswith="Joined").count() == 1


def test_of_two_uses_of_a_reset_link_at_once_one_sets_the_password(village, rf):
    first, second = fresh(village.owner), fresh(village.owner)  # As each request has it, once the link has passed.
    with request_context(rf.post("/")):
        Adapter().set_password(first, "the first phrase")
        with refused("just been changed"):
            Adapter().set_password(second, "the second phrase")
    assert fresh(village.owner).check_password("the first phrase")


@pytest.mark.parametrize(("hours", "works"), [(23, True), (25, False)])
def test_a_reset_link_lasts_a_day(village, visitor, monkeypatch, hours, works):
    link = reset_link(village.owner)
    later = datetime.now() + timedelta(hours=hours)  # noqa: DTZ005 - as Django's generator reads the time
    monkeypatch.setattr(PasswordResetTokenGenerator, "_now", lambda self: later)
    assert bool(visitor.open(link).forms) == works
