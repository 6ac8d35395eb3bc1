"""What the Board's decision does when the case has moved on since the letter that was appealed."""

from datetime import date

from cases.letters.rewording import catalog
from enforcement.services import appeals
from office.services import stationery
from ordinance.review import Kind
from permits.services import amendments
from permits.terms import Terms
from tests.changes.support import apply_for
from tests.enforcement import steps
from tests.reviews.support import disapprove, words
from tests.village import fresh


def opposed(village, letter):
    appeal = steps.appeal_as_neighbor(village, village.user("Nora Neighbor"))
    appeals.match(appeal, letter.case, letter=letter, **village.by(village.clerk))
    return fresh(appeal)


def test_a_neighbors_win_revokes_the_permit_whatever_the_office_calls_its_letter(village):
    stationery.reword(catalog()["permit"], {"title": "Permit {number} for your site"}, actor=village.administrator)
    permit = steps.permitted(village)
    steps.rule(village, opposed(village, permit.versions.get().letter), "reversed")
    assert fresh(permit).state == "revoked"


def test_a_neighbors_win_against_an_amendment_does_not_revoke_the_whole_permit(village, permit):
    terms = Terms(expires_on=date(2028, 6, 30), engineer_waived=True)
    appeal = opposed(village, amendments.amend(permit, terms=terms, reason="Wet year.", **village.by(village.reviewer)))
    steps.rule(village, appeal, "reversed")
    assert (fresh(permit).state, fresh(appeal).left_to_staff) == ("active", True)


def test_a_reversal_that_cannot_be_carried_out_yet_is_recorded_and_left_to_staff(village, permit):
    application = apply_for(village, permit, Kind.PARTIAL_RELEASE, release_cents=1000_00)
    appeal = steps.appeal(village, disapprove(village, application))
    steps.violation_on(village, permit.case)  # Nothing is released while it is open.

    letter = steps.rule(village, appeal, "reversed")

    assert "The office will put the Board's decision into effect" in words(letter)
    assert (fresh(appeal).state, fresh(appeal).left_to_staff) == ("reversed", True)
    assert (fresh(application).state, fresh(permit).held_cents) == ("disapproved", 5000_00)
