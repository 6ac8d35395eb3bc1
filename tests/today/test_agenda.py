"""Today is one list of my tasks, right at once with no sweep, and the same whether it is stored or worked out."""

from datetime import date

import pytest

from accounts.refusals import Refused
from cases.services import notes
from office.accounts import staff
from office.standing import storing
from office.standing.agenda import Agenda, Which
from office.standing.parts import letters
from office.standing.tasks import DeadlineKind
from office.today import own_tasks
from portal.today import page
from tests.construction import steps as site_steps
from tests.enforcement.steps import complain
from tests.reviews.support import bring_in
from tests.shared.visitor import Visitor
from tests.standing.support import on_today, tasks


@pytest.fixture(autouse=True, params=["stored", "worked out"])
def _either_way(request, village, monkeypatch):
    if request.param == "stored":
        start = Agenda.__init__

        def after_a_sweep(agenda, user, now):
            assert storing.store_stale(now) == 0
            start(agenda, user, now)

        monkeypatch.setattr(Agenda, "__init__", after_a_sweep)


def titles(village, user, which="mine", most=100):
    return [row.title for row in Agenda(user, village.now).rows(Which(which), most)]


def counts(village, user):
    return list(Agenda(user, village.now).counts().values())


def review_of(village, application):
    (review,) = [each for each in tasks(village, application) if each.kind.deadline == DeadlineKind.REVIEW]
    return review


def test_by_default_it_holds_only_what_my_roles_can_act_on_with_one_row_to_a_case(village, clerk):
    application = village.file_on_paper()
    assert counts(village, village.clerk) == counts(village, village.reviewer) == [1, 0, 0, 1]
    assert counts(village, village.inspector) == [0, 0, 0, 1]
    review = review_of(village, application)
    assert review.text in on_today(village, village.reviewer) and review.text not in on_today(village, village.clerk)
    mine = clerk.open("/")
    assert mine.text.count(application.case.number) == 1 and "to Olive Owner" in mine
    everyones = Visitor(village.inspector).open("/?list=everyone")
    assert "Due Mar 15" in everyones and "approved by law" in everyones.text.lower() and "Reviewer: Review" in everyones
    assert not [link for link in everyones.links if "/tray/" in link]


def test_the_most_urgent_comes_first_and_no_legal_deadline_is_put_behind_what_has_no_date(village):
    asking = village.approve_permit(village.file(title="A question")).case
    notes.send_message(asking, text="When?", **village.by(village.owner))
    village.go_to(date(2027, 3, 8))
    village.file(title="Due March 22")
    village.file_on_paper(title="Due March 15", received_on=date(2027, 3, 1), confirmed=True)
    assert titles(village, village.reviewer) == ["Due March 15", "Due March 22", "A question"]


def test_a_task_for_a_role_that_nobody_has_is_everyone_s(village):
    village.file()
    assert not titles(village, village.administrator)
    staff.change(village.reviewer, roles=["reviewer"], active=False, **village.by(village.administrator))
    assert titles(village, village.administrator) == ["Pole barn"]


def test_a_close_legal_deadline_shows_to_all_staff_and_is_never_left_for_a_second_page(village):
    for title in ("First barn", "Second barn", "Third barn"):
        application = village.file(title=title)
        own_tasks.give(
            application.case, review_of(village, application).identity, to=village.reviewer, **village.by(village.clerk)
        )
    village.go_to(date(2027, 3, 10))
    assert titles(village, village.inspector) == [] and titles(village, village.reviewer, most=1) == ["First barn"]
    village.go_to(date(2027, 3, 11))  # Two working days are left.
    assert titles(village, village.inspector, most=1) == ["First barn", "Second barn", "Third barn"]


def test_a_colleague_s_close_deadline_does_not_fold_away_my_own_task(village, clerk):
    village.file_on_paper()
    village.go_to(date(2027, 3, 11))
    shown = clerk.open("/").text.partition("1 more")[0]
    assert "Reviewer: Review" in shown and shown.count("Print and send") == 1


def test_a_changed_calendar_is_told_with_how_many_deadlines_would_move(village, clerk):
    village.file(), village.file()
    assert "would move" not in clerk.open("/")
    village.close_on(date(2027, 3, 5))
    assert "2 deadlines would move" in clerk.open("/")


def test_a_long_list_counts_what_it_leaves_out(village, monkeypatch):
    monkeypatch.setattr(page, "ROWS_SHOWN", 2)
    _, second, third = (complain(village).number for _ in range(3))
    inspector = Visitor(village.inspector)
    first = inspector.open("/")
    assert "Mine (3)" in first and second in first and third not in first and "Show more (1 left)" in first
    rest = inspector.open("/?list=mine&rows=52")
    assert third in rest and "Show more" not in rest
    assert second in inspector.open("/?list=nonsense&rows=-1")


def test_what_others_owe_becomes_mine_once_it_is_overdue(village):
    site_steps.start(village, site_steps.permitted(village))
    village.go_to(date(2027, 3, 9))
    assert not titles(village, village.inspector) and titles(village, village.inspector, "waiting")
    village.go_to(date(2027, 3, 11))  # The first weekly inspection was due on March 10.
    assert titles(village, village.inspector) and "Was due Mar 10" in Visitor(village.inspector).open("/")


def test_a_change_of_role_or_of_case_shows_on_the_next_view(village):
    case, inspector = village.file_on_paper().case, Visitor(village.inspector)
    assert case.number not in inspector.open("/")
    village.inspector.is_clerk = True
    village.inspector.save()
    assert case.number in inspector.open("/")
    online = village.file().case
    assert online.number in inspector.open("/?list=everyone")
    bring_in(village, online, village.inspector)
    assert online.number not in inspector.open("/?list=everyone")


def test_a_task_that_is_given_to_a_colleague_is_theirs_until_they_leave(village, clerk):
    case = village.file_on_paper().case
    letter = tasks(village, case, letters.TO_PRINT)[0]
    form = clerk.open(f"/cases/{case.number}/give/?task={letter.identity}")
    assert "Ivan Inspector" not in form
    form.save(to=village.reviewer.pk)
    assert letter.text in on_today(village, village.reviewer) and letter.text not in on_today(village, village.clerk)
    assert "Rita Reviewer: Print" in clerk.open("/?list=everyone")
    with pytest.raises(Refused, match="no role that can do this"):
        own_tasks.give(case, letter.identity, to=village.inspector, **village.by(village.clerk))
    staff.change(village.reviewer, roles=["reviewer"], active=False, **village.by(village.administrator))
    assert letter.text in on_today(village, village.clerk)
    assert "no longer open" in clerk.open(f"/cases/{case.number}/give/?task=gone")


def test_a_task_does_not_vanish_with_a_colleague_who_joins_its_case(village):
    case = village.file().case
    notes.send_message(case, text="When?", **village.by(village.owner))
    (message,) = [each for each in tasks(village, case) if each.kind.subject == "messages"]
    own_tasks.give(case, message.identity, to=village.reviewer, **village.by(village.clerk))
    assert not titles(village, village.clerk)
    bring_in(village, case, village.reviewer)
    assert titles(village, village.clerk)


def test_a_note_comes_back_to_its_writer_on_its_day_until_it_is_cleared(village, clerk):
    case, text = village.file().case, "Reminder: Call the engineer."
    assert "later day" in clerk.open(case, "note/").send(text="Too late.", remind_on="2/1/2027").problems
    clerk.open(case, "note/").save(text="Call the engineer.", remind_on="3/4/2027")
    assert on_today(village, village.clerk, "coming") == [text] and not on_today(village, village.clerk)
    village.go_to(date(2027, 3, 4))
    assert on_today(village, village.clerk) == [text] and not on_today(village, village.inspector)
    assert "Call the engineer" not in Visitor(village.owner).open(case)
    path = f"/reminders/{case.reminders.get().pk}/"
    clerk.open(path).save(again_on="3/5/2027")
    assert on_today(village, village.clerk, "coming") == [text]
    clerk.open(path).save()
    assert counts(village, village.clerk)[:3] == [0, 0, 0]
