"""Termination settles what is still open, and its letter says what became of the assurance."""

from datetime import date

import pytest

from cases.models import Contact
from cases.services import holds
from cases.services.fees import account
from office.standing.parts import close_out
from ordinance.review import Kind
from permits.services.assurances import instruments
from permits.services.construction import notices, stabilization
from tests.assurances.steps import CREDIT, in_force
from tests.cases.steps import refused, text_of
from tests.construction.steps import FENCE_DOWN, go, inspect, working
from tests.permits.changes import apply_for
from tests.permits.steps import settle_conditions, terminate
from tests.shared.visitor import Visitor
from tests.standing.support import tasks, the_task
from tests.village import fresh

OPEN = {
    "amendment application is still under review": lambda village, permit: apply_for(village, permit, Kind.AMENDMENT),
    "repair is not recorded as done": lambda village, permit: inspect(village, permit, FENCE_DOWN),
    "overdue duty": lambda village, permit: stabilization.start_duty(permit, "inactive", **village.by(village.owner)),
    "drain tile": lambda village, permit: notices.give_notice(
        permit, "drain_tile", what="Clay", **village.by(village.owner)
    ),
    "Hold: Lawsuit": lambda village, permit: holds.place(
        permit.case, blocks="termination", reason="Lawsuit", **village.by(village.clerk)
    ),
}


@pytest.mark.parametrize("reason", OPEN)
def test_today_and_termination_give_the_same_reason_to_wait(village, reason):
    permit = working(village)
    OPEN[reason](village, permit)
    go(village, 11)
    settle_conditions(village, permit)
    assert reason in the_task(village, permit, close_out.BLOCKED).text
    assert not tasks(village, permit, close_out.TERMINATE)
    with refused(reason):
        terminate(village, permit)


def test_a_duty_that_is_not_yet_due_and_an_unread_notice_end_with_the_permit(village):
    permit, owner = working(village), village.by(village.owner)
    duty = stabilization.start_duty(permit, "stockpile", **owner)
    notice = notices.give_notice(permit, "finished", what="Swale", **owner)
    settle_conditions(village, permit)
    assert tasks(village, permit, close_out.TERMINATE)
    page = Visitor(village.clerk).open(permit, "terminate/")
    assert "This ends with it" in page and "Swale" in page
    terminate(village, permit)
    assert fresh(duty).done_on == fresh(notice).answered_on == date(2027, 3, 3)
    assert {each.kind.subject for each in tasks(village, permit)} <= {"letters"}


@pytest.mark.parametrize("written_off", [True, False])
def test_a_termination_after_the_assurance_lapsed_says_so_and_gives_the_balance(village, written_off):
    permit = in_force(village, **CREDIT)
    village.go_to(date(2027, 10, 4))
    if written_off:
        instruments.write_off(permit.case.assurances.get(), **village.by(village.clerk))
    account.charge(permit.case, cents=70000, description="Cleanup", **village.by(village.clerk))
    settle_conditions(village, permit)
    text = text_of(terminate(village, permit))
    assert "lapsed before the permit ended" in text and "We held no" not in text
    assert "YOUR ACCOUNT" in text and "$700.00" in text.partition("YOUR ACCOUNT")[2]


@pytest.mark.parametrize(
    ("email", "button", "copy"),
    [
        ("", "Print the letter and its DNR copy", "in the print tray"),
        ("dnr@state.example", "Print the letter", "emailed"),
    ],
)
def test_the_print_button_names_what_the_tray_holds(village, email, button, copy):
    Contact.objects.filter(kind="dnr").update(email=email)
    settle_conditions(village, permit := working(village))
    terminate(village, permit)
    page = Visitor(village.clerk).open(permit, "close-out/")
    assert button in page and f"The copy for Sample DNR Office: {copy}" in page
    assert ("DNR copy" in page) == (not email)
