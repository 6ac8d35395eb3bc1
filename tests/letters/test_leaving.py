"""Reading 8: a letter counts when it leaves. Filed on March 1, 2027, the pole barn is due on March 15."""

from datetime import time
from itertools import chain, repeat
from types import SimpleNamespace

import pytest
from django.db import IntegrityError, transaction
from django.utils import timezone

from accounts.models import User
from cases.access import locked
from cases.letters import checking
from cases.models import Letter, Mail, Party
from office import background
from office.letters import deliveries
from office.mail import postman, smtp
from reviews.services import decisions
from tests.reviews.support import answer, ask, bring_in, disapprove, due, march, refused, state
from tests.shared.visitor import Visitor
from tests.village import OWNER, fresh

OLIVE = "olive@sampleton.example"


def in_tray(village, letter):
    return letter.addressed in deliveries.tray(village.clerk)


def bodies(server, address, words):
    return [each.get_body().get_content() for each in server.to(address) if words in each["Subject"]]


def test_with_the_mail_server_down_a_disapproval_stops_no_clock_and_goes_to_the_tray_in_an_hour(village, server):
    application = village.file()
    server.stop()
    letter = disapprove(village, application)
    postman.send_mail(village.now)
    village.go_to(march(1), time(10, 59))
    assert (state(application), fresh(letter).sent_on, in_tray(village, letter)) == ("in_review", None, False)
    village.go_to(march(1), time(11))
    assert in_tray(village, letter)

    village.go_to(march(16))
    server.start()
    postman.retry_now()
    postman.send_mail(village.now)
    assert (state(application), fresh(letter).canceled) == ("deemed_approved", True)
    assert not bodies(server, OLIVE, letter.title)


def test_an_email_counts_from_the_day_that_the_server_takes_it(village, server):
    application = village.file()
    letter = disapprove(village, application)
    village.go_to(march(3))
    postman.send_mail(village.now)
    assert (state(application), fresh(application).decided_on) == ("disapproved", march(3))
    assert fresh(letter).sent_on == march(3) and not in_tray(village, letter)


def test_a_refused_email_goes_to_the_tray_at_once(village, server):
    application = village.file()
    server.unknown_addresses.add(OLIVE)
    letter = ask(village, application)
    postman.send_mail(village.now)
    assert (state(application), in_tray(village, letter)) == ("in_review", True)
    village.post(letter)
    assert state(application) == "waiting"


def test_a_late_email_does_not_overtake_a_printout_that_may_have_been_answered(village, server):
    application = village.file()
    letter = ask(village, application)
    village.go_to(march(2))
    deliveries.print_run([letter.addressed], both_sides=False, **village.by(village.clerk))
    village.go_to(march(5))
    answer(village, application)
    postman.send_mail(village.now)
    assert state(application) == "in_review"

    village.post(letter, march(2), answered=True)
    assert (state(application), due(application)) == ("in_review", march(19))  # Ten working days from March 5.


def test_a_held_office_emails_nothing_so_its_letters_go_to_the_tray(village, server):
    application = village.file()
    village.configure(held_since=timezone.now())
    letter = disapprove(village, application)
    background.drain_outbox(village.now)
    assert (state(application), in_tray(village, letter), server.received) == ("in_review", True, [])


def test_a_letter_counts_when_the_landowner_opens_it_and_not_when_anyone_else_does(village, server):
    application, engineer = village.file(), village.user("Edna Engineer")
    bring_in(village, application.case, engineer)
    letter = disapprove(village, application)
    village.go_to(march(2))
    for reader in (engineer, village.reviewer):
        assert "Not yet in effect" in Visitor(reader).open(letter)
    assert state(application) == "in_review"
    assert "Not yet in effect" not in Visitor(village.owner).open(letter)
    assert (state(application), fresh(application).decided_on) == ("disapproved", march(2))


def test_until_an_address_is_confirmed_a_legal_letter_counts_only_on_paper(village, server):
    User.objects.filter(pk=village.owner.pk).update(email_confirmed=False)
    application = village.file()
    letter = disapprove(village, application)
    postman.send_mail(village.now)
    assert [each.letter for each in deliveries.tray(village.clerk)] == [letter]  # Its receipt needs no paper.
    assert state(application) == "in_review"
    assert bodies(server, OLIVE, letter.title)[0].startswith("NOT YET IN EFFECT")


@pytest.mark.parametrize(("consents", "outcome"), [(True, "disapproved"), (False, "in_review")])
def test_a_paper_filer_is_emailed_only_at_an_address_that_they_signed_for(village, server, consents, outcome):
    application = village.file_on_paper(owner={**OWNER, "email": "paper@sampleton.example"})
    Party.objects.filter(role="owner").update(consents_to_email=consents)
    disapprove(village, application)
    postman.send_mail(village.now)
    assert (state(application), bool(server.to("paper@sampleton.example"))) == (outcome, consents)


def test_people_online_get_an_early_copy_and_are_told_if_it_is_taken_out(village, server):
    application, engineer = village.file_on_paper(), village.user("Edna Engineer")
    application.case.parties.create(role="engineer", name="Edna", user=engineer, started_on=march(1))
    letter = disapprove(village, application)
    postman.send_mail(village.now)
    (copy,) = bodies(server, engineer.email, letter.title)
    assert copy.startswith("NOT YET IN EFFECT") and "The silt fence is uphill." in copy

    decisions.take_back(application, letter, **village.by(village.reviewer))
    postman.send_mail(village.now)
    assert "has no effect" in bodies(server, engineer.email, "disregard")[0]


def test_an_email_that_came_back_stays_sent_and_is_mailed_again(village):
    application = village.file()
    letter = disapprove(village, application)
    village.go_to(march(4))
    page = Visitor(village.clerk).open(letter, f"copies/{letter.addressed.pk}/came-back/")
    assert "Came back" in page.save(why="Mailbox closed.")
    assert (state(application), fresh(letter).came_back, in_tray(village, letter)) == ("disapproved", True, True)
    assert not fresh(village.owner).email_confirmed

    with refused("cannot be before March 4"):
        village.post(letter, march(3))
    letter = village.post(letter)
    assert (letter.sent_on, letter.came_back, fresh(application).decided_on) == (march(1), False, march(1))


def test_returned_post_can_be_given_up_with_a_reason(village):
    letter = village.post(disapprove(village, village.file_on_paper()))
    clerk, copy = Visitor(village.clerk), f"copies/{letter.addressed.pk}/"
    assert "came back" in clerk.open(letter, f"{copy}stop-trying/").send(reason="No idea.").problems
    clerk.open(letter, f"{copy}came-back/").save(why="No such number.")
    clerk.open(letter, f"{copy}stop-trying/").save(reason="The county has no other address.")
    assert (in_tray(village, letter), fresh(letter).came_back) == (False, True)


@pytest.mark.parametrize("change", [{"title": "Other"}, {"content": {}}, {"html": ""}, {"sent_on": None}])
def test_the_database_refuses_a_change_to_a_sent_letter(village, change):
    sent, waiting = disapprove(village, village.file()), disapprove(village, village.file_on_paper())
    assert Letter.objects.filter(pk=waiting.pk).update(**change) == 1
    with pytest.raises(IntegrityError, match="has been sent"), transaction.atomic():
        Letter.objects.filter(pk=sent.pk).update(**change)


def test_a_fault_in_checking_one_letter_holds_up_no_other_mail(village, server, monkeypatch):
    village.file()
    monkeypatch.setattr("office.letters.emailed_letters.check_before_sending", lambda *given: 1 / 0)
    postman.send_mail(village.now)
    assert not Mail.objects.filter(letter=None, state="queued").exists()
    assert "could not be prepared" in Mail.objects.exclude(letter=None).get().error


def test_an_email_whose_letter_was_remade_as_it_was_being_refused_is_not_tried_again(village, server, monkeypatch):
    application = village.file()
    postman.send_mail(village.now)
    letter = disapprove(village, application)
    first = fresh(letter).addressed.mail

    def remade_meanwhile(mail, office):
        if mail == first:
            Letter.objects.filter(pk=letter.pk).update(title="As it was first worded")
            with locked(letter.case):
                checking.check(letter.pk, village.now)
        raise smtp.NotSent("Try later.", server_down=False)

    with monkeypatch.context() as patch:
        patch.setattr(postman, "_send", remade_meanwhile)
        postman.send_mail(village.now)
    postman.retry_now()
    postman.send_mail(village.now)
    assert (len(bodies(server, OLIVE, letter.title)), fresh(first).state) == (1, "canceled")
    assert state(application) == "disapproved"


@pytest.mark.parametrize("wait", [30, 8 * 60 * 60], ids=["a slow server", "a sleeping computer"])
def test_a_letter_that_leaves_after_midnight_counts_from_that_day(village, server, monkeypatch, wait):
    letter = disapprove(village, village.file())
    village.now = village.now.replace(hour=23, minute=59, second=45)
    seconds = chain([0], repeat(wait))
    monkeypatch.setattr(postman, "time", SimpleNamespace(time=lambda: next(seconds), monotonic=lambda: 0))
    postman.send_mail(village.now)
    assert fresh(letter).sent_on == march(2)
