from cases.services.fees import account
from tests.assurances import steps as assurances
from tests.enforcement import steps as enforcing
from tests.village import fresh


def test_a_waiting_letter_follows_the_balance_when_taking_a_later_one_out_undoes_a_charge(village):
    permit = assurances.in_force(village, **assurances.CREDIT)
    notice = assurances.notice(village, permit, 8000_00)
    village.mail_waits = True
    account.charge(permit.case, cents=150_00, description="Reinspection", **village.by(village.clerk))
    earlier = permit.case.letters.last()
    assurances.draw(village, notice, 8000_00)

    enforcing.appeal(village, fresh(notice.letter))  # The stay takes the demand on the bank out of the tray.

    assert account.balance(permit.case) == 150_00
    assert {block["balance"] for block in fresh(earlier).content["blocks"] if "balance" in block} == {150_00}
