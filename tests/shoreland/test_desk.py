from tests.permits.changes import approve
from tests.reviews.support import publish_fee
from tests.shared.visitor import Visitor
from tests.shoreland.test_permits import lot
from tests.village import fresh


def test_the_clerk_takes_a_shoreland_fee_from_the_permit_that_waits_for_it(village):
    publish_fee(village, "shoreland", flat_cents=125_00)
    application = lot(village, ("House", 1200), ("Patio", 300, "new"))
    approve(village, application)
    permit, payment = fresh(application).shoreland_permit, f"{application.case.get_absolute_url()}account/payment/"
    assert [payment in Visitor(user).open(permit).links for user in (village.clerk, village.owner)] == [True, False]
