import re
from datetime import date, time

import pytest
from icalendar import Calendar

from cases.models import Mail, Party
from enforcement.services import hearings
from office import background
from office.accounts import staff
from office.today import own_tasks, subscriptions
from tests.enforcement import steps
from tests.reviews.support import bring_in
from tests.shared.visitor import Visitor


@pytest.fixture
def staffed(village):
    subscriptions.enroll([village.clerk, village.reviewer, village.inspector, village.administrator])
    return village


def digests(village, day, at=time(7)):
    """Who is sent one by a sweep at this time."""
    before = list(Mail.objects.values_list("pk", flat=True))
    village.go_to(date(2027, 3, day), at)
    assert background.sweep(village.now) == 0
    new = Mail.objects.filter(key__startswith="digest:").exclude(pk__in=before)
    return {mail.to.partition("@")[0]: mail for mail in new}


def events(path):
    page = Visitor().open(path)
    assert page.response["Content-Type"].startswith("text/calendar")
    return Calendar.from_ical(page.body).walk("VEVENT")


def feed_of(village, user):
    return f"/calendar/{subscriptions.new_feed(**village.by(user))}.ics"


def test_a_feed_with_no_dates_still_has_the_component_that_rfc_5545_asks_for(village):
    calendar = Calendar.from_ical(Visitor().open(feed_of(village, village.clerk)).body)
    assert [each.name for each in calendar.walk()] == ["VCALENDAR", "VTIMEZONE", "STANDARD"]


def test_a_digest_goes_once_on_a_working_morning_to_those_with_something_to_do(staffed):
    application = staffed.file()
    assert not digests(staffed, 2, time(5, 59))
    sent = digests(staffed, 2)
    assert list(sent) == ["rita"]
    assert "Due March 15, 2027" in sent["rita"].body
    assert f"https://permits.example{application.get_absolute_url()}" in sent["rita"].body
    assert not digests(staffed, 2, time(9))
    assert not digests(staffed, 6)  # Saturday.
    assert set(digests(staffed, 12)) == {"rita", "carl", "ivan", "ada"}  # One working day is left.


def test_a_quiet_morning_sends_nothing_even_if_work_comes_in_later(staffed):
    assert not digests(staffed, 2)
    staffed.file_on_paper()
    assert not digests(staffed, 2, time(14))
    assert digests(staffed, 3)["carl"].body.count("Print and send") == 2  # The receipt, and the code to go online.


def test_no_digest_for_someone_who_turned_it_off_or_has_left(staffed, clerk):
    staffed.file_on_paper()
    clerk.open("/office/reminders/").save(wanted=False)
    (queued,) = digests(staffed, 2).values()
    staff.change(staffed.reviewer, roles=["reviewer"], active=False, **staffed.by(staffed.administrator))
    queued.refresh_from_db()
    assert queued.state == Mail.State.CANCELED
    assert set(digests(staffed, 3)) == {"ada", "ivan"}  # With no reviewer left, the review is everyone's.


def test_the_feed_follows_a_case_and_keeps_typed_text_as_text(village):
    title = "Barn; <b>a</b>, C:\\New END:VEVENT"
    application, path = village.file(title=title), feed_of(village, village.reviewer)
    (due,) = events(path)
    assert due.decoded("dtstart") == date(2027, 3, 15)
    assert "Barn; <b>a</b>, C:" in due["summary"] and "\n" not in due["summary"] and "Barn" not in due["description"]
    assert events(path)[0]["uid"] == due["uid"]
    village.approve_permit(application)
    assert [each.decoded("dtstart") for each in events(path)] == [date(2027, 12, 31)]


def test_the_feed_leaves_out_a_case_that_its_reader_is_party_to(village):
    bring_in(village, village.file().case, village.clerk, Party.Role.REPRESENTATIVE)
    assert events(feed_of(village, village.clerk)) == []


def test_a_link_is_shown_once_and_ends_when_replaced_revoked_or_its_user_leaves(village, clerk, visitor):
    def make():
        return re.search(r"/calendar/\w+\.ics", clerk.open("/office/reminders/feed/").save().body.decode())[0]

    first, second = make(), make()
    assert second.encode() not in clerk.open("/office/reminders/").body
    assert [visitor.open(path).status for path in (first, second)] == [404, 200]
    clerk.open("/office/reminders/feed/revoke/").save()
    assert visitor.open(second).status == 404
    third = make()
    for active in (False, True):
        staff.change(village.clerk, roles=["clerk"], active=active, **village.by(village.administrator))
        assert visitor.open(third).status == 404


def test_remedial_dates_and_hearings_reach_today_and_the_feed(village):
    violation = steps.violation_on(village, steps.permitted(village).case)
    notice = steps.notice(village, violation, due=date(2027, 3, 5))
    steps.serve(village, notice)
    assert "Due Mar 5" in Visitor(village.inspector).open("/?list=waiting")

    hearing = steps.at(date(2027, 4, 7), 18)
    hearings.set_hearing(steps.appeal(village, notice), at=hearing, place="Village Hall", **village.by(village.clerk))
    starts = {
        each["summary"].split()[0]: each.decoded("dtstart") for each in events(feed_of(village, village.inspector))
    }
    assert starts == {"Permit": date(2027, 12, 31), "Remedial": date(2027, 3, 5), "Hearing": hearing}


def test_a_reminder_is_in_its_writer_s_feed_only(village):
    own_tasks.add_note(village.file().case, text="Call.", remind_on=date(2027, 3, 4), **village.by(village.clerk))
    days = [
        [each.decoded("dtstart").day for each in events(feed_of(village, user))]
        for user in (village.clerk, village.reviewer)
    ]
    assert days == [[15, 4], [15]]


def test_a_past_due_review_stays_in_the_feed_and_the_api_while_a_restored_office_is_held(village, clerk):
    village.file()
    village.configure(held_since=village.now)
    village.go_to(date(2027, 3, 20))
    assert [each.decoded("dtstart") for each in events(feed_of(village, village.clerk))] == [date(2027, 3, 15)]
    (listed,) = clerk.open("/api/v1/deadlines").response.json()["items"]
    assert (listed["kind"], listed["due_on"], listed["overdue"]) == ("review", "2027-03-15", True)
    assert "Was due Mar 15" in clerk.open("/")
    village.configure(held_since=None)
    assert not events(feed_of(village, village.clerk))
