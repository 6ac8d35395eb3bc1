from decimal import Decimal

from office.services.deliveries import tray
from permits.services import stabilization


def test_unsent_leave_to_take_out_the_silt_fence_is_taken_back_when_the_cover_fails(village, permit):
    village.configure(mail_tested=False)
    inspector = village.by(village.inspector)
    stabilization.find_stabilized(permit, cover_percent=Decimal(70), approve_removal=False, **inspector)
    stabilization.approve_removal(permit, **inspector)

    stabilization.resume_work(permit, reason="Washed out.", **inspector)

    assert {each.letter.kind for each in tray(village.clerk)} == {"not_stabilized"}
