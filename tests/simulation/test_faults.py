"""With a fix taken out, the simulation finds its fault.

Each search starts near the fault and chooses among a few moves, so that it is quick and does not hang on luck.
"""

import pytest

from cases.clock import day_of
from cases.letters import checking, routing
from cases.models import Delivery, Letter
from enforcement.services import reversed_grants
from office.standing import working_out
from permits.construction.record import Site
from permits.models import Assurance
from permits.services.construction import rainfall
from reviews.services import out_of_order
from tests.simulation.machine import simulate
from tests.simulation.world import Project

pytestmark = pytest.mark.slow


def finds(village, words, opening, project, moves, steps=10):
    with pytest.raises(AssertionError, match=words) as failure:
        for seed in range(2, 17):
            simulate(village, seed, steps, opening=(opening, project), only=["sweep", *moves.split()])
    assert "Replay it with SIMULATION=" in failure.value.__notes__[0]


def test_an_email_that_counts_once_it_is_queued(simulated, monkeypatch):
    def route(delivery, now, really=routing.route, **options):
        really(delivery, now, **options)
        if delivery.state == Delivery.State.EMAILING and delivery.letter.stops_clock:
            Letter.objects.filter(pk=delivery.letter_id).update(sent_on=day_of(now))

    monkeypatch.setattr(routing, "route", route)
    finds(simulated, "counts from a day it did not leave", "filed", Project(), "disapprove")


def test_an_answer_that_is_lost_when_the_mailing_is_recorded_late(simulated, monkeypatch):
    monkeypatch.setattr(out_of_order, "note_answer", lambda request, on, answered: None)
    moves = "answer_before_the_mailing_is_recorded record_mailing_late"
    finds(simulated, "came before the mailing was recorded", "asked", Project("paper"), moves)


def test_work_that_may_go_ahead_under_a_stop_work_order(simulated, monkeypatch):
    monkeypatch.setattr(working_out, "_under", lambda stops, item: item)
    moves = "open_a_violation order_work_stopped mail_one_letter"
    finds(simulated, "in spite of the stop_work order", "issued", Project(public=True), moves)


def test_a_waiting_letter_that_goes_stale(simulated, monkeypatch):
    monkeypatch.setattr(checking, "check", lambda pk, now, leaving=False: Letter.objects.get(pk=pk))
    finds(simulated, "gives a balance of", "filed", Project("paper"), "charge pay")


def test_a_buyers_money_that_is_kept_when_the_transfer_is_withdrawn(simulated, monkeypatch):
    monkeypatch.setattr(Assurance, "set_aside", lambda assurance: None)
    finds(simulated, "held for a transfer that did not go ahead", "being sold", Project(), "withdraw")


def test_a_reversal_that_changes_nothing(simulated, monkeypatch):
    monkeypatch.setattr(reversed_grants, "reverse", lambda *arguments, **options: "Carried out.")
    moves = "set_a_hearing board_decides"
    finds(simulated, "in spite of an appeal|still stands", "stayed", Project(public=True), moves, steps=6)


def test_a_miss_that_a_late_rain_reading_erases(simulated, monkeypatch):
    class Forgetful(Site):
        missed = ()

    def site_of(case, now, really=rainfall.site_of):
        site = really(case, now)
        return Forgetful(site.case, site.village_rain, now)

    monkeypatch.setattr(rainfall, "site_of", site_of)
    moves = "holder_enters_less_rain"
    finds(simulated, "is no longer missed", "behind on its log", Project(size="acre", public=True), moves)
