"""Each expected figure is counted from the story above it."""

from datetime import date, time
from decimal import Decimal

from cases.services.fees import account
from enforcement.services import citations, orders
from office.endings.violations import dismiss
from office.reports.catalog import REPORTS
from office.reports.figures import Period
from permits.services.assurances.corrections import reverse
from permits.services.bmps import upkeep
from permits.services.construction import log
from tests.bmps.steps import pond_in_service
from tests.construction import steps as site
from tests.enforcement import steps as enforcing
from tests.imports.steps import CASH, PERMIT, POND, bring_in
from tests.permits.steps import secured, settle_conditions, terminate
from tests.reviews import support
from tests.reviews.support import march


def figures(village, key, period=Period.year(2027)):  # noqa: B008
    return {each.key: each for section in REPORTS[key].run(period, village.now) for each in section.figures}


def values(village, key, keys, *period):
    found = figures(village, key, *period)
    return [found[each].value for each in keys.split()]


def bring_in_sites(village, rows):
    """Each on a parcel of its own, unless it says otherwise."""
    sites = enumerate(rows.items(), 100)
    own = ({**PERMIT, "Permit number": number, "Tax keys": f"0{n}.001", **row} for n, (number, row) in sites)
    bring_in(village, "permits", *own)


def test_two_permits_for_one_site_count_as_one_site_and_two_permits(village):
    rows = {
        "PARCEL-1": {"Acres": "5", "Tax keys": "0900.001", "Site address": "1 Elm St"},
        "PARCEL-2": {"Acres": "0.5", "Tax keys": "0900001"},
        "STREET-1": {"Acres": "0.2", "Site address": "88 Maple St."},
        "STREET-2": {"Acres": "0.3", "Site address": "88 maple street"},
        "LOT-1": {"Acres": "0.2", "Tax keys": "0901.001", "Site address": "1 Ridge Ct"},
        "LOT-2": {"Acres": "0.2", "Tax keys": "0901.001", "Site address": "2 Ridge Ct"},
    }
    bring_in_sites(village, rows)
    assert values(village, "ms4", "large-sites small-sites issued", Period.year(2024)) == [1, 3, 6]


def test_the_board_report_keeps_sites_with_no_area_and_leaves_out_those_terminated(village):
    rows = {
        "UNSIZED": {},
        "ZERO": {"Acres": "0"},
        "CLOSED-THAT-MONTH": {"Acres": "5", "Closed": "2/10/27"},
        "CLOSED-UNDATED": {"Acres": "5", "Status": "terminated", "Expires": "12/31/2029"},
        "CLOSED-LATER": {"Acres": "0.5", "Closed": "3/1/27"},
    }
    bring_in_sites(village, rows)
    keys = "large-sites small-sites unsized-sites"
    assert values(village, "board", f"{keys} terminated", Period.month(2027, 2)) == [0, 1, 2, 1]
    village.go_to(date(2028, 6, 1))
    assert values(village, "ms4", keys, Period.year(2028)) == [0, 0, 2]


def test_a_site_is_active_in_a_year_if_it_was_open_on_any_day_of_it(village):
    rows = {
        "EXACT": {"Acres": "1"},
        "UNDER": {"Sq ft": "43,559"},
        "UNSIZED": {},
        "CLOSED-BEFORE": {"Acres": "5", "Closed": "12/31/25"},
        "CLOSED-ON-DAY-1": {"Acres": "5", "Closed": "1/1/26"},
        "LAST-DAY": {"Acres": "5", "Issued": "12/31/26"},
        "NEXT-YEAR": {"Acres": "5", "Issued": "1/1/27"},
        "VOID": {"Acres": "5", "Status": "void"},
        "FORGOTTEN": {"Acres": "5", "Expires": "6/1/25"},
        "CLOSED-UNDATED": {"Acres": "5", "Expires": "6/1/25", "Status": "closed"},
    }
    bring_in_sites(village, rows)
    large = figures(village, "ms4", Period.year(2026))["large-sites"].entries
    assert {each.what.split()[1] for each in large} == {"EXACT,", "CLOSED-ON-DAY-1,", "LAST-DAY,", "FORGOTTEN,"}
    keys = "large-expired small-sites unsized-sites issued issued-large terminated"
    assert values(village, "ms4", keys, Period.year(2026)) == [1, 1, 1, 1, 1, 1]


def test_inspections_count_by_who_made_them_on_the_offices_date(village):
    permit = site.working(village)
    site.inspect(village, permit, reason="weekly")
    mistake = site.inspect(village, permit, by_village=True, reason="other")
    log.strike(mistake, reason="Wrong site.", **village.by(village.inspector))
    village.go_to(date(2027, 12, 31), time(23, 30))
    site.inspect(village, permit, by_village=True, reason="other")
    village.go_to(date(2028, 2, 1))
    keys = "large-sites inspections inspections-large month-12 month-3 log-weekly log-rain"
    assert values(village, "ms4", keys) == [1, 1, 1, 1, 0, 1, 0]
    assert values(village, "ms4", "inspections log-weekly", Period.year(2028)) == [0, 0]


def test_enforcement_is_counted_by_type(village):
    enforcing.complain(village)
    violation = enforcing.violation_on(village, enforcing.permitted(village).case)
    enforcing.notice(village, violation)  # Replaced before it left the tray.
    enforcing.serve(village, enforcing.notice(village, violation))
    enforcing.stop_work(village, violation)
    enforcing.set_up_citations(village)
    enforcing.cite(village, violation)
    enforcing.emergency(village, violation)
    keys = "complaints violations notices stop-work citations emergency-work revocation referrals"
    assert values(village, "ms4", keys) == [1, 1, 1, 1, 1, 1, 0, 0]
    assert values(village, "ms4", keys, Period.year(2026)) == [0] * 8
    board = figures(village, "board", Period.month(2027, 3))
    assert (board["stop-work"].value, "revocation" in board) == (1, False)


def test_an_order_or_citation_that_never_left_the_tray_is_not_counted(village):
    violation, by = enforcing.violation_on(village, enforcing.permitted(village).case), village.by(village.inspector)
    orders.stop_work(violation, reasons="Mud in the lake.", **by)
    enforcing.set_up_citations(village)
    cited = enforcing.cite(village, violation)
    assert values(village, "ms4", "stop-work citations") == [1, 1]
    citations.record_outcome(cited, outcome="dismissed", **by)
    dismiss(violation, reason="Wrong lot.", **by)
    assert values(village, "ms4", "stop-work citations") == [0, 0]


def test_a_bmp_inspected_twice_is_one_bmp_and_two_inspections(village):
    pond = pond_in_service(village)
    by = village.by(village.inspector)
    upkeep.inspect(pond, passed=False, found="Clogged.", repairs="Clear it.", due_on=march(30), **by)
    upkeep.inspect(pond, passed=True, found="Clear.", **by)
    bring_in(village, "permits", PERMIT)
    bring_in(village, "bmps", {**POND, "Last inspected": "1/15/27"})
    keys = "bmps-approved bmps-inspected bmp-inspections bmp-failures upkeep inspections-final"
    assert values(village, "ms4", keys) == [1, 2, 3, 1, 1, 1]


def test_review_times_count_working_days_and_a_lapse_that_no_sweep_has_seen(village):
    village.close_on(march(3))
    quick, asked, _forgotten = village.file(), village.file(), village.file()
    village.go_to(march(5))  # March 2, 4 and 5.
    village.approve_permit(quick)
    village.go_to(march(16))  # The tenth working day.
    support.ask(village, asked, "Show the stockpile.")
    village.go_to(march(20))
    keys = "received approved deemed-approved open rounds on-time last-day working-days calendar-days"
    assert values(village, "reviews", keys) == [3, 1, 1, 1, 2, 2, 1, Decimal("6.5"), 4]
    assert values(village, "reviews", "open approved", Period(march(1), march(4))) == [3, 0]
    assert values(village, "ms4", "issued issued-deemed") == [2, 1]


def test_fees_add_up_and_a_later_reversal_leaves_an_earlier_month_alone(village):
    support.publish_fee(village, "small_permit", flat_cents=20000)
    case = village.file().case
    copies = account.charge(case, cents=5000, description="Copies", **village.by(village.clerk))
    account.record_payment(
        case, cents=23000, method="Check", payer="Olive", confirmed=True, **village.by(village.clerk)
    )
    village.go_to(date(2027, 4, 2))
    account.reverse(copies, reason="None were made.", **village.by(village.clerk))
    account.refund(case, cents=1000, payee="Olive", reason="Overpaid.", **village.by(village.clerk))
    keys = "opening charged paid refunded closing owed overpaid"
    assert values(village, "fees", keys, Period.month(2027, 3)) == [0, 25000, 23000, 0, 2000, 2000, 0]
    assert values(village, "fees", keys, Period.month(2027, 4)) == [2000, -5000, 0, 1000, -2000, 0, -2000]
    assert values(village, "fees", "charged-permit charged-other") == [20000, 0]


def test_assurances_held_follow_the_ledger(village):
    bring_in(village, "permits", PERMIT)
    bring_in(village, "assurances", {**CASH, "Type": "Bond", "Bank": "Sample Surety", "Expires": "4/1/27"})
    closing, mistaken = secured(village, 300000), secured(village, 70000)
    reverse(mistaken.assurance_entries.get(), reason="Bounced.", **village.by(village.clerk))
    settle_conditions(village, closing)
    terminate(village, closing)
    keys = "held-before assurance-received assurance-released held held-bond held-cash held-expiring held-expired"
    assert values(village, "assurances", keys) == [1250000, 300000, 300000, 1250000, 1250000, 0, 1250000, 0]


def test_the_usual_period_is_the_one_that_is_due():
    ms4, board = REPORTS["ms4"].usual_period, REPORTS["board"].usual_period
    assert [str(ms4(march(31))), str(ms4(date(2027, 4, 1)))] == ["2026", "2027"]
    assert str(board(date(2027, 1, 31))) == "December 2026"
