"""The index cards never fall behind the records, and long lists are paged without being counted."""

from datetime import date

import pytest
from django.apps import apps
from django.db import connection

from cases.models import IndexCard, Party
from cases.models.append_only import Permanent
from cases.models.search_card import Indexed, IndexedQuerySet
from permits.models import Permit
from tests.search.steps import bmp_on, context, imported_permit, open_case, stop_work
from tests.search.test_search import found
from tests.shared.visitor import Visitor


def test_every_model_on_the_cards_reports_changes_made_in_bulk():
    changeable = [
        model for model in apps.get_models() if issubclass(model, Indexed) and not issubclass(model, Permanent)
    ]
    assert Party in changeable
    assert [model for model in changeable if not isinstance(model.objects.all(), IndexedQuerySet)] == []


def test_search_follows_a_change_however_it_is_made(village):
    case = open_case(village, "Barn", "Ann Able")
    case.parties.update(name="Bo Baker")
    assert (found(village, q="able"), found(village, q="baker")) == ([], ["Barn"])
    case.address = "9 Mill Rd"
    case.save()
    assert found(village, q="mill road") == ["Barn"]
    (added,) = Party.objects.bulk_create([Party(case=case, role="engineer", name="Cy Cole", started_on=case.opened_on)])
    assert found(village, q="cole") == ["Barn"]
    added.delete()
    case.parties.all().delete()
    assert found(village, q="cole") == found(village, q="baker") == []


@pytest.mark.skipif(connection.vendor != "sqlite", reason="PostgreSQL's index needs no triggers")
def test_the_text_index_forgets_what_leaves_a_card(village):
    def indexed(text):
        with connection.cursor() as cursor:
            cursor.execute("SELECT rowid FROM card_trigrams WHERE card_trigrams MATCH %s", [text])
            return [key for (key,) in cursor.fetchall()]

    case = open_case(village, "Barn", "Ann Able")
    assert indexed("abl") == [case.pk]
    case.parties.update(name="Bo Baker")
    assert (indexed("abl"), indexed("bak")) == ([], [case.pk])
    IndexCard.objects.all().delete()
    assert indexed("bak") == []


def test_a_shoreland_permit_is_found_by_its_number(village):
    case = open_case(village, "Patio")
    number = f"{case.number}-S1"
    case.shoreland_permits.create(number=number, allows=[], needs_instrument=False, approved_on=case.opened_on)
    assert found(village, q=number) == ["Patio"]


def test_cards_kept_along_the_way_equal_cards_written_afresh(village):
    case = village.file().case
    village.approve_permit(case.applications.get())
    bmp_on(case)
    stop_work(village, case)
    kept = list(IndexCard.objects.values())
    IndexCard.objects.all().delete()
    IndexCard.rewrite_all()
    assert kept and list(IndexCard.objects.values()) == kept


def test_a_word_on_many_cases_finds_the_same_as_one_on_few(village, monkeypatch):
    for title in ("Red barn", "Pool", "Old barn"):
        imported_permit(open_case(village, title, "Ann Able", address="1 Elm St"))
    monkeypatch.setattr("portal.shared.lists.matching.FEW", 1)
    monkeypatch.setattr("portal.shared.lists.statuses.FEW", 1)
    open_case(village, "Bare")
    assert found(village, status="active") == ["Old barn", "Pool", "Red barn"]
    assert len(context(village.clerk, "/office/permits/?status=active")["rows"]) == 3
    assert found(village, q="barn elm") == ["Old barn", "Red barn"]
    assert len(context(village.clerk, "/office/permits/?q=able")["rows"]) == 3
    assert [len(context(village.clerk, f"/register/?q={words}")["rows"]) for words in ("elm", "able")] == [3, 0]


@pytest.mark.parametrize(
    ("page", "titles", "says"),
    [
        ("1", "GF", "More than 4 cases"),
        ("2", "ED", "More than 6 cases"),
        ("3", "CB", "Page 3 of 4"),
        ("9", "A", "7 cases"),
    ],
)
def test_a_long_list_is_counted_only_a_little_way_ahead(village, monkeypatch, page, titles, says):
    monkeypatch.setattr("portal.shared.lists.paging.PAGE_SIZE", 2)
    monkeypatch.setattr("portal.shared.lists.paging.COUNTED_AHEAD", 4)
    for title in "ABCDEFG":
        open_case(village, title)
    assert found(village, page=page) == list(titles)
    shown = Visitor(village.clerk).open(f"/office/cases/?page={page}")
    assert says in shown and (b'rel="next"' in shown.body) == (page != "9")


def test_each_order_and_status_lists_every_case_once(village):
    for state in Permit.State.values:
        imported_permit(open_case(village, state), state)
    imported_permit(village.file(title="refiled").case, "terminated")
    imported_permit(open_case(village, "lapsing"), expires_on=date(2020, 1, 1))
    open_case(village, "bare").parties.all().delete()
    by_status = ["revoked", "expired", "lapsing", "active", "approved", "refiled", "terminated", "void", "bare"]
    assert found(village, sort="status") == found(village, sort="-status")[::-1] == by_status
    assert found(village, sort="owner")[-1] == found(village, sort="-owner")[-1] == "bare"
    statuses = ("revoked", "expired", "active", "unissued", "in_review", "terminated", "void", "none")
    assert [title for status in statuses for title in found(village, status=status, sort="opened")] == by_status


def test_a_crowded_map_keeps_open_work_and_the_download_keeps_all(village, monkeypatch):
    monkeypatch.setattr("portal.maps.pages.MOST_ON_MAP", 1)
    imported_permit(open_case(village, "Working"))
    imported_permit(open_case(village, "Finished"), "terminated")
    shown = Visitor(village.clerk).open("/office/map/")
    assert "Working" in shown and "Finished" not in shown and "Use the filters to find others" in shown
    assert b"Finished" in Visitor(village.clerk).open("/office/map.geojson").body
