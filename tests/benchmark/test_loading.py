"""Copies are whole cases of their own, and no list makes more queries for more of them."""

from datetime import date

import pytest
from django.db import connection
from django.urls import reverse

from benchmark.copying import Copier
from benchmark.loading import plan
from benchmark.specimens import rows_of
from cases import clock
from cases.models import Case, IndexCard
from office.standing import storing
from office.standing.reading import standing_for
from office.standing.working_out import standing_of
from tests.search.steps import bmp_on, queries, stop_work
from tests.search.test_search import found


@pytest.fixture
def specimen(village, standing_at_once):
    case = village.file().case
    village.approve_permit(case.applications.get())
    bmp_on(case, next_inspection_on=date(2027, 6, 1))
    stop_work(village, case)
    return case


def multiply(case, *, finished, still_open):
    storing.store_stale(clock.now())
    Copier([case]).add(plan(finished + still_open, still_open, [case], [case]), lambda done, tables: None)
    IndexCard.rewrite_all()
    storing.store_stale(clock.now())


def sizes(case):
    return {table: len(rows) for table, rows in rows_of([case]).items()}


def test_a_copy_has_as_many_rows_as_its_specimen_and_shares_none(village, specimen):
    before = sizes(specimen)
    multiply(specimen, finished=2, still_open=1)
    connection.check_constraints()
    oldest = Case.objects.earliest("opened_on")
    assert sizes(specimen) == sizes(oldest) == before and len(before) > 15
    assert (oldest.number, oldest.permits.get().number) == ("SW-2017-0001", "SW-2017-0001-P1")
    assert oldest.events.first().happened_on == oldest.opened_on == date(2017, 3, 13)  # 520 weeks earlier.
    assert oldest.owner.user != specimen.owner.user and oldest.tax_keys != specimen.tax_keys
    copied, fresh = standing_for(oldest, village.now), standing_of(oldest, village.now)
    assert not storing.stale(village.now)
    assert [(each.about, each.path) for each in copied.items] == [(each.about, each.path) for each in fresh.items] != []
    assert found(village, q=oldest.owner.name) == [oldest.title]
    assert village.file().case.number == "SW-2027-0004"


def test_no_list_makes_more_queries_for_more_rows(village, specimen, client):
    client.force_login(village.clerk)
    cases = reverse("all_cases")
    paths = [
        "/",
        "/?list=everyone",
        "/api/v1/deadlines",
        cases,
        *(f"{cases}?{asked}" for asked in ("q=sw20", "sort=status", "sort=owner", "status=stopped")),
    ]
    paths += map(reverse, ("all_permits", "register", "register_orders", "map", "enforcement", "tray"))
    paths += [reverse("assurances_held"), f"{reverse('practices')}?q=bmp", "/api/v1/cases", "/api/v1/bmps"]
    paths += ["/office/reports/board/?month=2027-03", "/office/reports/ms4/?year=2027"]
    paths.append(reverse("parcel", args=[specimen.parcels.get().parcel_id]))

    def counted():
        return {path: queries(client, path) for path in paths}

    few = counted()
    multiply(specimen, finished=30, still_open=30)
    many = counted()
    assert {path: many[path] for path in paths if many[path] > few[path]} == {}
