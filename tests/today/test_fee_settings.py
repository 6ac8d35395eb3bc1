from django.db import connection
from django.test.utils import CaptureQueriesContext

from cases.services import account
from ordinance.review import Kind
from tests.reviews.support import approve


def test_the_fees_page_says_when_a_change_is_already_published(administrator):
    assert "already published" not in administrator.open("/settings/fees/")
    administrator.open("/settings/fees/").save(effective_on="1/1/2028", small_permit_flat_cents="175")
    assert "already published from January 1, 2028" in administrator.open("/settings/fees/")


def test_contributions_show_who_has_paid_with_no_query_for_each(village, clerk):
    def exempt():
        application = village.file(Kind.TECHNICAL_EXEMPTION)
        approve(village, application, watershed="Bark River", contribution=[("Basin", 2500_00)])
        with CaptureQueriesContext(connection) as queries:
            clerk.open("/office/contributions/")
        return application.case, len(queries)

    paid, with_one = exempt()
    assert exempt()[1] <= with_one
    account.record_payment(paid, cents=2500_00, method="Check", payer="Olive", **village.by(village.clerk))
    shown = clerk.open("/office/contributions/").text
    assert (shown.count("Paid"), shown.count("has a balance due")) == (1, 1)
