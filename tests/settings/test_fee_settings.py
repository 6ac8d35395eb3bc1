from datetime import date

from django.db import connection
from django.test.utils import CaptureQueriesContext

from cases import fees
from cases.services.fees import account
from office.settings import fee_schedule
from ordinance.review import Kind
from tests.reviews.support import approve

NEW_YEAR = date(2028, 1, 1)


def test_the_fees_page_says_when_a_change_is_already_published(administrator):
    assert "already published" not in administrator.open("/settings/fees/")
    administrator.open("/settings/fees/").save(effective_on="1/1/2028", small_permit_flat_cents="175")
    assert "already published from January 1, 2028" in administrator.open("/settings/fees/")


def fee_on(day, item="small_permit"):
    rate = fees.rates_on(day).get(item)
    return rate and (rate.flat_cents, rate.per_acre_cents)


def publish(administrator, on, path="/settings/fees/", **boxes):
    administrator.open(path).save(effective_on=on, **boxes)


def test_a_second_fee_from_the_same_day_leaves_the_first(administrator):
    publish(administrator, "3/1/2027", small_permit_flat_cents="150", certification_flat_cents="90")
    publish(administrator, "1/1/2028", small_permit_flat_cents="175")
    assert "$175.00" in administrator.open("/settings/fees/")
    publish(administrator, "1/1/2028", certification_flat_cents="95")
    publish(administrator, "6/1/2027", small_permit_per_acre_cents="10")
    assert (fee_on(NEW_YEAR), fee_on(NEW_YEAR, "certification")) == ((175_00, 10_00), (95_00, 0))

    publish(administrator, "1/1/2028", "/settings/fees/?from=2028-01-01", small_permit_flat_cents="150")
    assert (fee_on(NEW_YEAR), fee_on(NEW_YEAR, "certification")) == ((150_00, 10_00), (95_00, 0))


def test_a_back_dated_fee_applies_today_and_back_dates_no_other(administrator):
    publish(administrator, "3/1/2027", small_permit_flat_cents="150", certification_flat_cents="90")
    publish(administrator, "1/1/2028", small_permit_flat_cents="175")
    publish(administrator, "1/1/2027", small_permit_flat_cents="160")
    days = (date(2027, 1, 1), date(2027, 3, 1), NEW_YEAR)
    assert [fee_on(day)[0] for day in days] == [160_00, 160_00, 175_00]
    assert fee_on(date(2027, 2, 28), "certification") is None


def test_a_fees_page_left_open_undoes_nobodys_change(administrator):
    publish(administrator, "3/1/2027", small_permit_flat_cents="150", certification_flat_cents="90")
    left_open = administrator.open("/settings/fees/")
    publish(administrator, "3/1/2027", small_permit_flat_cents="160")
    left_open.save(certification_flat_cents="95")
    assert (fee_on(NEW_YEAR), fee_on(NEW_YEAR, "certification")) == ((160_00, 0), (95_00, 0))


def test_a_back_dated_contribution_rate_applies_today(village):
    for cents, month in ((900, 3), (950, 1)):
        fee_schedule.set_contribution_rate(
            practice="Pond", unit="cu yd", cents=cents, effective_on=date(2027, month, 1), actor=village.administrator
        )
    assert [each.cents for each in fees.contribution_rates_on(date(2027, 3, 1))] == [950]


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
