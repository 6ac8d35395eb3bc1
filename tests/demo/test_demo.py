from datetime import date, datetime, time, timedelta

import pytest
from django.db.models import F
from django.utils import timezone

from accounts.models import User
from accounts.refusals import NotAllowed, Refused
from cases import clock
from cases.access import places_of
from cases.models import Case, Event, Letter, Mail, Office
from demo import build
from demo.calendar import move_today
from demo.folder import Folder
from demo.people import PERSONAS, user_for
from enforcement.models import Appeal, Citation
from office.letters.deliveries import tray
from office.mail import postman
from office.standing.working_out import standing_of
from ordinance.review import Kind
from permits.models import Assurance, Permit
from permits.readiness import termination_obstacles
from reviews.models import Application
from tests.ordinance.projects import ON_THE_CLOCK

ADDRESS = "http://127.0.0.1:8000"
State = Application.State


@pytest.fixture
def demo(db, settings):
    settings.DEMO = True


def set_real_time(monkeypatch, day, at=time(10)):
    moment = datetime.combine(day, at, timezone.get_current_timezone())
    monkeypatch.setattr(timezone, "now", lambda: moment)


def values(model, field):
    return set(model.objects.values_list(field, flat=True))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("day", "at"),
    [
        pytest.param(date(2027, 11, 28), time(23, 55), id="the Sunday night after Thanksgiving"),
        pytest.param(date(2029, 1, 2), time(0, 5), id="just after midnight on January 2"),
    ],
)
def test_it_has_every_state_and_the_same_queue_on_any_day(demo, monkeypatch, day, at):
    set_real_time(monkeypatch, day, at)
    build.open_demo(ADDRESS)

    assert values(Application, "state") == set(State.values)
    assert values(Application, "kind") == set(Kind)
    assert values(Permit, "state") == set(Permit.State.values)
    assert values(Assurance, "state") == set(Assurance.State.values)
    assert values(Appeal, "state") == {"filed", "hearing_set", "affirmed", "reversed", "variance"}
    assert {(each.outcome, each.deposited_cents) for each in Citation.objects.all()} == {("", 0), ("no_contest", 30000)}

    clients = Case.objects.filter(pk__in=places_of(user_for("engineer")).values("case"))
    assert {"stopped", "stayed"} <= {standing_of(each, clock.now()).status.key for each in clients}

    running = Application.objects.filter(state=State.IN_REVIEW, kind__in=ON_THE_CLOCK, extended_to=None)
    assert sorted(each.clock.days_left(day) for each in running) == [1, 2, 5, 5, 10, 15, 17]
    assert running.get(case__title="Kowalski pole barn").received_on == day
    assert Permit.objects.filter(state="active", expires_on=None).count() == 1
    ready = [each for each in Permit.objects.filter(state="active") if not termination_obstacles(each, clock.today())]
    assert [each.case.title for each in ready] == ["Ridge Road Animal Hospital"]
    assert Case.objects.get(title="Sandhill Meadows").lots.count() == 2
    assert not Assurance.objects.exclude(issuer="").filter(issuer_address="", case=ready[0].case).exists()
    assert 4 <= tray(user_for("clerk")).count() <= 5

    assert not Event.objects.filter(recorded_at__gt=clock.now()).exists()
    assert not Event.objects.filter(happened_on__gt=F("recorded_at__date")).exists()
    assert not postman.queued().exists()
    assert not Letter.objects.exclude(pdf=None).exists()

    assert [user_for(role).name for role in PERSONAS] == [persona.name for persona in PERSONAS.values()]
    assert not any(user.has_usable_password() for user in User.objects.all())
    own = Application.objects.filter(case__in=places_of(user_for("applicant")).values("case"))
    assert sorted(each.state for each in own) == [State.APPROVED, State.DRAFT, State.DRAFT, State.WAITING]

    a_visitor_can_watch_a_deemed_approval_and_keeps_it_after_a_restart()


def a_visitor_can_watch_a_deemed_approval_and_keeps_it_after_a_restart():
    barn = Application.objects.filter(case__title="Kowalski pole barn")
    due_on = barn.get().clock.due_on

    move_today(due_on)
    assert barn.get().state == State.IN_REVIEW
    move_today(due_on + timedelta(days=1))
    assert barn.get().state == State.DEEMED_APPROVED
    assert barn.get().lapse_letter.mail.get().state == Mail.State.SENT

    events = Event.objects.count()
    build.open_demo("http://127.0.0.1:9000")
    assert Office.load().public_url == "http://127.0.0.1:9000"
    assert Event.objects.count() == events
    assert clock.today() == due_on + timedelta(days=1)


def test_today_moves_only_forward_and_two_years_at_most(demo, monkeypatch):
    set_real_time(monkeypatch, date(2028, 2, 29))
    Office.load()
    with pytest.raises(Refused, match="two years"):
        move_today(date(2030, 3, 2))
    move_today(date(2030, 3, 1))
    with pytest.raises(Refused, match="only moves forward"):
        move_today(date(2030, 2, 28))
    assert clock.today() == date(2030, 3, 1)


def test_an_interrupted_build_leaves_nothing(demo, monkeypatch):
    def interrupt(*args):
        assert build.is_built()
        raise KeyboardInterrupt

    monkeypatch.setattr(Folder, "take_in", interrupt)
    with pytest.raises(KeyboardInterrupt):
        build.open_demo(ADDRESS)
    assert not build.is_built()
    assert not User.objects.exists()


def test_a_real_office_is_refused(db):
    Office.load()
    with pytest.raises(NotAllowed):
        build.open_demo(ADDRESS)
    with pytest.raises(NotAllowed):
        move_today(clock.today() + timedelta(days=1))
    office = Office.load()
    assert (office.public_url, office.demo_days_ahead, build.is_built()) == ("", 0, False)
