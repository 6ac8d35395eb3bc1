"""The tray knows what it printed, and a letter that waits stays true."""

from datetime import timedelta

import pytest
from django.utils import timezone

from cases import files
from cases.letters import rules
from cases.letters.issuing import issue
from cases.letters.rules import Rules, restate
from cases.letters.wording import say
from cases.models import AppealLimit, Delivery
from cases.services import notes, parties
from office.letters import deliveries
from office.tidying import uploads
from reviews.services import decisions
from tests.reviews.support import ask, disapprove, march, refused, state, words
from tests.shared.visitor import Visitor
from tests.village import fresh

TRAY = "/office/to-print/"


def print_out(village, *letters):
    chosen = [fresh(letter).addressed for letter in letters]
    return deliveries.print_run(chosen, both_sides=False, **village.by(village.clerk))


@pytest.fixture
def about_the_title(village, monkeypatch):
    """A letter that quotes its case's title, and is untrue once there is none."""
    rules.rules_for("")

    def rule(letter, now):
        return restate(letter, title=letter.case.title) if letter.case.title else None

    monkeypatch.setitem(rules._declared, "sent_in_error", Rules(check=rule))
    case = village.file_on_paper().case
    return issue(case, say("sent_in_error", title=case.title, dated=march(1)), **village.by(village.clerk))


def rename(village, case, title):
    type(case).objects.filter(pk=case.pk).update(title=title)
    notes.add_note(case, text="Renamed.", **village.by(village.clerk))


def test_only_what_was_printed_is_offered_and_recorded_as_sent(village):
    clerk, first, second = Visitor(village.clerk), village.file_on_paper(), village.file_on_paper()
    printed = ask(village, first)
    clerk.open(TRAY).send("print")
    village.go_to(march(2))
    unprinted = ask(village, second)

    tray = clerk.open(TRAY)
    to_print, to_record = (form.values["delivery"] for form in tray.forms)
    assert to_print == [str(unprinted.addressed.pk)] and str(printed.addressed.pk) in to_record
    tray.forms.reverse()
    assert "Nobody has printed it" in tray.send(delivery=[*to_print, *to_record])
    assert (state(first), state(second)) == ("waiting", "in_review")


def test_a_waiting_letter_is_remade_when_its_case_changes(village, about_the_title):
    village.go_to(march(3))
    rename(village, about_the_title.case, "Horse barn")
    letter = fresh(about_the_title)
    assert "“Horse barn”, dated March 1, 2027" in words(letter) and letter.dated == march(3)
    assert "Horse barn" in letter.html and letter.is_waiting


def test_a_waiting_letter_that_is_no_longer_true_is_taken_out(village, about_the_title):
    rename(village, about_the_title.case, "")
    assert fresh(about_the_title).canceled
    assert print_out(village, about_the_title).pdf is None


def test_a_sent_letter_is_left_as_it_was(village, about_the_title):
    village.post(about_the_title)
    rename(village, about_the_title.case, "Horse barn")
    assert "Pole barn" in words(fresh(about_the_title))


def test_a_waiting_letter_follows_its_addressee_to_a_corrected_address(village):
    letter = ask(village, village.file_on_paper())
    parties.update(letter.case.owner, details={"address": "5 New Rd"}, **village.by(village.clerk))
    letter = fresh(letter)
    assert letter.content["addressee"] == letter.addressed.address == ["Olive Owner", "5 New Rd"]
    assert "Show the stockpile." in words(letter)


def test_a_letter_that_waited_gives_the_whole_time_to_appeal_from_the_day_it_is_printed(village):
    AppealLimit.objects.create(days=30)
    letter = disapprove(village, village.file_on_paper())
    village.go_to(march(3))
    print_out(village, letter)
    # March 3 and 30 days is Friday, April 2.
    assert words(fresh(letter)).count("We must receive your appeal by") == 1
    assert "by April 2, 2027" in words(fresh(letter))


def test_a_printout_that_is_out_of_date_cannot_be_recorded_as_the_new_letter(village, about_the_title):
    print_out(village, about_the_title)
    rename(village, about_the_title.case, "Horse barn")
    with refused("changed since it was printed"):
        village.post(about_the_title)

    clerk = Visitor(village.clerk)
    assert "Do not send the printout" in clerk.open(TRAY)
    page = clerk.open(about_the_title, f"copies/{about_the_title.addressed.pk}/printout/").save(fate="here")
    assert "Do not send the printout" not in page and fresh(about_the_title).addressed.state == "to_print"


def test_a_printout_that_had_already_gone_is_what_the_record_shows(village, about_the_title):
    print_out(village, about_the_title)
    village.go_to(march(5))
    rename(village, about_the_title.case, "Horse barn")
    page = Visitor(village.clerk).open(about_the_title, f"copies/{about_the_title.addressed.pk}/printout/")
    page.save(fate="gone", on="3/2/2027")
    letter = fresh(about_the_title)
    assert (letter.dated, letter.sent_on) == (march(1), march(2)) and "Pole barn" in words(letter)


def test_the_pdf_of_a_printout_that_may_have_gone_is_never_tidied_away(village, about_the_title):
    print_out(village, about_the_title)
    printed = files.read(fresh(about_the_title).pdf)
    village.go_to(march(5))
    rename(village, about_the_title.case, "Horse barn")
    uploads.clear_unattached(timezone.now() + timedelta(days=365))
    page = Visitor(village.clerk).open(about_the_title, f"copies/{about_the_title.addressed.pk}/printout/")
    page.save(fate="gone", on="3/2/2027")
    assert files.read(fresh(about_the_title).pdf) == printed


def test_whoever_got_a_letter_that_was_taken_out_is_told_to_disregard_it(village):
    application = village.file_on_paper()
    letter = disapprove(village, application)
    print_out(village, letter)
    decisions.take_back(application, letter, **village.by(village.reviewer))
    deliveries.record_outdated_sent(letter.addressed, how="mailed", on=march(1), **village.by(village.clerk))
    assert (state(application), fresh(letter).addressed.state) == ("in_review", Delivery.State.SENT)
    assert "we withdraw it" in words(application.case.letters.last())
